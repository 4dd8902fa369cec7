package scaffold

import (
	"bytes"
	"fmt"
	"go/format"
	"path"
	"slices"
	"strings"
	"text/template"

	"mcpgen/plan"
	"mcpgen/scaffold/output"
	"mcpgen/templates"
	"mcpgen/templates/domain"
)

// statics are the files that come from templates/project, by template name.
var statics = []struct {
	template string
	file     output.File
}{
	{"main.go", output.File{Path: "main.go", Policy: output.Once}},
	{"doc.go", output.File{Path: toolsDir + "/doc.go", Policy: output.Starter}},
	{"server_gen_test.go", output.File{Path: "server_gen_test.go"}},
	{"README.md", output.File{Path: "README.md", Policy: output.Starter}},
	{"env.example", output.File{Path: ".env.example", Policy: output.Starter}},
	{"gitignore", output.File{Path: ".gitignore", Policy: output.Starter}},
	{"gitattributes", output.File{Path: ".gitattributes", Policy: output.Starter}},
	{"golangci.yml", output.File{Path: ".golangci.yml", Policy: output.Starter}},
	{"Dockerfile", output.File{Path: "Dockerfile", Policy: output.Starter}},
	{"dockerignore", output.File{Path: ".dockerignore", Policy: output.Starter}},
	{"ci.yml", output.File{Path: ".github/workflows/ci.yml", Policy: output.Starter}},
}

// scripts are a project's everyday commands, for a POSIX shell and for Windows.
var scripts = []struct{ name, sh, bat string }{
	{"run", "go build -o server .\nexec ./server \"$@\"", `go build -o server.exe . && .\server.exe %*`},
	{"test", `exec go test ./... "$@"`, "go test ./... %*"},
	{"lint", `exec golangci-lint run "$@"`, "golangci-lint run %*"},
	{"typecheck", "exec go vet ./...", "go vet ./..."},
}

// page is what the templates can use. Text from a source goes through the
// text function, and only into Markdown.
type page struct {
	Mark, Module, Program, Folder string

	Service *domain.Service
	Source  *plan.Source
	Planned bool
	domain.Needs
	// Shown are the tools that the README lists, and Hidden counts the others.
	Shown    []domain.Tool
	Hidden   int
	Launch   Launch
	Settings []setting
}

func newPage(module string, service *domain.Service, source *plan.Source) page {
	const mostShown = 100
	p := page{
		Mark: generatedMark, Module: module, Program: DirName(service.Name),
		Service: service, Source: source, Planned: source != nil, Needs: service.Needs(),
		Shown:    service.Tools[:min(mostShown, len(service.Tools))],
		Hidden:   max(0, len(service.Tools)-mostShown),
		Settings: settingsOf(service),
	}
	if source == nil {
		p.Program = slug(service.Name)
	}
	p.Folder = "/path/to/" + p.Program
	p.Launch = NewLaunch(service, p.Folder+"/server")
	// Whatever a project without a plan starts with, its next tool may be a write.
	p.Launch.Writes = p.Launch.Writes || source == nil
	return p
}

func staticFiles(p page) ([]output.File, error) {
	var files []output.File
	for _, static := range statics {
		var err error
		if static.file.Content, err = fill(static.template, p); err != nil {
			return nil, err
		}
		files = append(files, static.file)
	}
	for _, script := range scripts {
		sh := fmt.Appendf(nil, "#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")/..\"\n%s\n", script.sh)
		bat := fmt.Appendf(nil, "@echo off\r\nsetlocal\r\ncd /d \"%%~dp0..\"\r\n%s\r\n", script.bat)
		files = append(files,
			output.File{Path: "scripts/" + script.name + ".sh", Content: sh, Policy: output.Starter},
			output.File{Path: "scripts/" + script.name + ".bat", Content: bat, Policy: output.Starter})
	}
	return files, nil
}

// fill runs one of the templates in templates/project.
func fill[T any](name string, data T) ([]byte, error) {
	parsed, err := template.New(name+".tmpl").
		Funcs(template.FuncMap{"text": markdownText, "summary": summary}).
		ParseFS(templates.Files, "project/"+name+".tmpl")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	if err := parsed.Execute(&out, data); err != nil {
		return nil, err
	}
	if path.Ext(name) == ".go" {
		return format.Source(out.Bytes())
	}
	return out.Bytes(), nil
}

var markdownEscapes = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "[", `\[`, "]", `\]`, "|", `\|`, "<", "&lt;")

// markdownText makes text one line that Markdown shows as it is.
func markdownText(text string) string {
	return markdownEscapes.Replace(strings.Join(strings.Fields(text), " "))
}

// summary gives a description's first sentence.
func summary(description string) string {
	const longest = 160
	line, _, _ := strings.Cut(strings.TrimSpace(description), "\n")
	if sentence, _, found := strings.Cut(line, ". "); found {
		line = sentence + "."
	}
	if letters := []rune(line); len(letters) > longest {
		return string(slices.Concat(letters[:longest], []rune("…")))
	}
	return line
}
