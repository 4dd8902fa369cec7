package toolgen

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mcpgen/templates/domain"
)

// ManifestName is the file, in the tools package, that lists the tools made from functions.
const ManifestName = "functions.json"

const manifestFormat = 1

// Manifest holds the choices made for each tool. All else comes from the function.
type Manifest struct {
	Format int     `json:"format"`
	Tools  []Entry `json:"tools"`
}

// Entry is one tool made from a function.
type Entry struct {
	Name string `json:"name"`
	// Package is an import path, or "." for the tools package.
	Package string `json:"package"`
	// Func is "Name" or "Type.Method".
	Func string      `json:"func"`
	Risk domain.Risk `json:"risk"`
	// Unions treats every sealed interface as a tagged union.
	Unions bool `json:"unions,omitempty"`
	// Receiver is the field of Receivers that a method runs on, and Interface
	// says that its type is an interface and not a pointer.
	Receiver  string `json:"receiver,omitempty"`
	Interface bool   `json:"interface,omitempty"`
}

var (
	toolName   = regexp.MustCompile(`^[a-z0-9][a-z0-9_]{0,63}$`)
	identifier = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)
	funcName   = regexp.MustCompile(`^[\pL\pN_]+(\.[\pL\pN_]+)?$`)
)

// ReadManifest reads the manifest of the tools package in dir. Without one, it is empty.
func ReadManifest(dir string) (*Manifest, error) {
	path := filepath.Join(dir, ManifestName)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &Manifest{}, nil
	}
	if err != nil {
		return nil, err
	}
	return ParseManifest(text, path)
}

// ParseManifest reads a manifest's text. The path is for errors.
func ParseManifest(text []byte, path string) (*Manifest, error) {
	m := &Manifest{}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(m)
	if m.Format > manifestFormat {
		return nil, fmt.Errorf("%s has format %d, which is newer than this release reads; upgrade mcp-scaffold", path, m.Format)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("%s:%d: %w; it must be plain JSON", path, 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("it is empty or cut short; restore it")
	}
	if err == nil && decoder.More() {
		err = errors.New("text follows the closing brace; remove it")
	}
	for i, entry := range m.Tools {
		m.Tools[i].Risk = domain.Risk(strings.ToLower(strings.TrimSpace(string(entry.Risk))))
	}
	if err == nil {
		err = m.Check()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// Check refuses entries that could not become Go code.
func (m *Manifest) Check() error {
	names := map[string]string{}
	for _, e := range m.Tools {
		switch other, clash := names[Exported(e.Name)]; {
		case !toolName.MatchString(e.Name):
			return fmt.Errorf("the name %q must be 1 to 64 of a-z, 0-9 and _", e.Name)
		case clash:
			return fmt.Errorf("the names %s and %s are too alike; change one", other, e.Name)
		case !slices.Contains(domain.Risks, e.Risk):
			return fmt.Errorf("the risk of %s must be one of %v", e.Name, domain.Risks)
		case !funcName.MatchString(e.Func):
			return fmt.Errorf("the func of %s must be Name or Type.Method", e.Name)
		case strings.Contains(e.Func, ".") != identifier.MatchString(e.Receiver):
			return fmt.Errorf("%s must name a receiver if it is a method, and only then", e.Name)
		}
		names[Exported(e.Name)] = e.Name
	}
	return nil
}

// Find gives the entry of a tool.
func (m *Manifest) Find(name string) (Entry, bool) {
	if i := m.index(name); i >= 0 {
		return m.Tools[i], true
	}
	return Entry{}, false
}

func (m *Manifest) index(name string) int {
	return slices.IndexFunc(m.Tools, func(e Entry) bool { return e.Name == name })
}

// Put adds an entry, or replaces the one of the same name.
func (m *Manifest) Put(entry Entry) {
	if i := m.index(entry.Name); i >= 0 {
		m.Tools[i] = entry
	} else {
		m.Tools = append(m.Tools, entry)
	}
}

// Text gives the manifest's file.
func (m *Manifest) Text() []byte {
	text, _ := json.MarshalIndent(Manifest{manifestFormat, m.Tools}, "", "  ") // it holds only strings and flags
	return append(text, '\n')
}

// Owner gives the type that the function is a method of, or nothing.
func (e Entry) Owner() string {
	if owner, _, isMethod := strings.Cut(e.Func, "."); isMethod {
		return owner
	}
	return ""
}

// ReceiverFor names the field of Receivers for a method's type: the one that it
// has already, or else one that no other type has.
func (m *Manifest) ReceiverFor(entry Entry) string {
	if entry.Owner() == "" {
		return ""
	}
	for _, e := range m.Tools {
		if e.Package == entry.Package && e.Owner() == entry.Owner() {
			return e.Receiver
		}
	}
	name := entry.Owner()
	for n := 2; slices.ContainsFunc(m.Tools, func(e Entry) bool { return e.Receiver == name }); n++ {
		name = fmt.Sprint(entry.Owner(), n)
	}
	return name
}
