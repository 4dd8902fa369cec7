package scaffold

import (
	"fmt"
	"slices"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// Launch says how an MCP client starts a server.
type Launch struct {
	Name    string
	Command []string
	Env     []Variable
	// Writes is set if some tool needs an approval that the server asks the client for.
	Writes bool
}

// Variable is one entry of a server's environment.
type Variable struct{ Name, Value string }

// Placeholder stands for a value that the user has to supply.
const Placeholder = "replace-me"

// NewLaunch describes a service that command starts. Env holds a Placeholder
// for each variable that the service needs.
func NewLaunch(service *domain.Service, command ...string) Launch {
	l := Launch{Name: slug(service.Name), Command: command}
	for _, name := range required(service) {
		l.Env = append(l.Env, Variable{name, Placeholder})
	}
	l.Writes = (service.Approval == "" || service.Approval == domain.ApprovalElicit) &&
		slices.ContainsFunc(service.Tools, func(tool domain.Tool) bool { return tool.Risk != domain.Read })
	return l
}

// section is a sentence and the text to paste.
type section struct{ lead, language, code string }

func (l Launch) sections(quote func(string) string) []section {
	words := []string{"claude", "mcp", "add", l.Name}
	for _, variable := range l.Env {
		words = append(words, "-e", variable.Name+"="+variable.Value)
	}
	words = append(append(words, "--"), l.Command...)
	for i, word := range words {
		words[i] = quote(word)
	}
	sections := []section{
		{"Claude Code:", "sh", strings.Join(words, " ")},
		{"Claude Desktop (claude_desktop_config.json) or Cursor (.cursor/mcp.json):", "json", l.entry()},
	}
	if l.Writes {
		sections = append(sections, section{
			"Writes need approval, which the server asks for through the client. If yours cannot show that\n" +
				"question (Claude Desktop is reported not to), rely on its own prompt by adding this to \"env\":",
			"json", `"MCPGEN_APPROVAL": "client"`,
		})
	}
	return sections
}

// entry gives the JSON that clients' configuration files share.
func (l Launch) entry() string {
	var args, env []string
	for _, arg := range l.Command[1:] {
		args = append(args, string(domain.Quote(arg)))
	}
	for _, variable := range l.Env {
		env = append(env, fmt.Sprintf("%s: %s", domain.Quote(variable.Name), domain.Quote(variable.Value)))
	}
	return fmt.Sprintf(`{
  "mcpServers": {
    %s: {
      "command": %s,
      "args": [%s],
      "env": {%s}
    }
  }
}`, domain.Quote(l.Name), domain.Quote(l.Command[0]), strings.Join(args, ", "), strings.Join(env, ", "))
}

// Text gives the set-up for Claude Code, Claude Desktop and Cursor, for this system's terminal.
func (l Launch) Text() string {
	var parts []string
	for _, s := range l.sections(plan.ShellWord) {
		parts = append(parts, s.lead+"\n  "+strings.ReplaceAll(s.code, "\n", "\n  ")+"\n")
	}
	return strings.Join(parts, "\n")
}

// Markdown gives the same set-up for a README.
func (l Launch) Markdown() string {
	var parts []string
	for _, s := range l.sections(plan.POSIXWord) {
		parts = append(parts, s.lead+"\n\n```"+s.language+"\n"+s.code+"\n```\n")
	}
	return strings.Join(parts, "\n")
}
