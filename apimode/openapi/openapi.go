// Package openapi reads Swagger 2.0 and OpenAPI 3.0 to 3.2, as found in the wild,
// into a draft plan. It looks only at what a tool needs and follows references
// on demand, so a fault costs at most the operation that has it.
package openapi

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"mcpgen/apimode"
	"mcpgen/apimode/openapi/tree"
	"mcpgen/plan"
)

// MaxOperations is the most operations that a spec may have.
const MaxOperations = 50_000

// Options say how to read a spec.
type Options struct {
	// BaseURL replaces every server that the spec names.
	BaseURL string
	// Fetch gets a document that the spec refers to, by URL or by file path. A spec
	// from a URL is given only URLs on its own origin. If Fetch is nil, operations
	// that need another document are dropped.
	Fetch func(ctx context.Context, location string) ([]byte, error)
}

var (
	jsonMark = regexp.MustCompile(`^(?:openapi|swagger)"\s*:\s*"?\s*\d`)
	yamlMark = regexp.MustCompile(`^(?:openapi|swagger)["']?\s*:\s*["']?\s*\d`)
)

// Is reports whether data claims to be a spec. It does not parse it, so that a
// broken spec is still reported as one.
func Is(data []byte) bool {
	data = bytes.TrimSpace(tree.UTF8(data))
	isJSON := bytes.HasPrefix(data, []byte("{"))
	if bytes.HasPrefix(data, []byte("<")) {
		return false
	}
	for _, word := range []string{"openapi", "swagger"} {
		for at := 0; ; at += len(word) {
			i := bytes.Index(data[at:], []byte(word))
			if i < 0 {
				break
			}
			at += i
			before, after := data[:at], data[at:min(len(data), at+64)]
			if isJSON && bytes.HasSuffix(before, []byte(`"`)) && jsonMark.Match(after) {
				return true
			}
			before = bytes.TrimRight(before, `"'`)
			if !isJSON && (len(before) == 0 || bytes.HasSuffix(before, []byte("\n"))) && yamlMark.Match(after) {
				return true
			}
		}
	}
	return false
}

// Read drafts a plan with every operation of a spec. Location is the URL or the
// path that data came from; relative servers and references start there. The
// plan shares memory with data, which must not change afterwards.
func Read(ctx context.Context, data []byte, location string, o Options) (*plan.Plan, error) {
	root, err := tree.Parse(data)
	if err == nil {
		err = checkVersion(root)
	}
	if err != nil {
		return nil, plan.ExitInvalid.Errorf("cannot read the spec %s: %w", location, err)
	}
	r := newReader(ctx, root, location, o)
	info := root.Get("info")
	p := &plan.Plan{
		Name:        apimode.Prose(info.Str("title"), titleBytes),
		Description: apimode.Prose(info.Str("description"), introBytes),
		Source:      plan.Source{Kind: plan.OpenAPI, Location: location},
	}
	ops, err := r.operations()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, plan.ExitInvalid.Errorf("cannot read the spec %s: %w", location, err)
	}
	r.settleServers(p, ops)
	p.Auth = r.auth(p.BaseURL)
	apimode.Draft(p, ops)
	p.Notes = r.notes
	return p, nil
}

const (
	titleBytes = 120
	introBytes = 300
)

func checkVersion(root *tree.Node) error {
	switch version := strings.TrimSpace(root.Str("openapi") + root.Str("swagger")); {
	case strings.HasPrefix(version, "2") || strings.HasPrefix(version, "3"):
		return nil
	case version != "":
		return fmt.Errorf("its version is %q; convert it to Swagger 2.0 or OpenAPI 3", apimode.Prose(version, titleBytes))
	}
	return errors.New(`it has no "openapi" or "swagger" version; give an OpenAPI 3 or Swagger 2.0 document`)
}

// reader holds what is known about one spec while it is read.
type reader struct {
	ctx     context.Context
	options Options
	spec    value
	swagger bool
	// documents holds the spec and those that it refers to, by location.
	documents map[string]*document

	shapes   map[*tree.Node]*shape
	expanded map[*shape]expansion
	outlines map[outlineKey]*plan.Schema
	params   map[*tree.Node]apimode.Param
	// budget is roughly how many bytes the nested parts of one schema may take.
	budget int
	// securityUses counts the operations that accept each way to sign in.
	securityUses map[*tree.Node]int
	notes        []string
	// skipped counts the optional parameters that could not be used.
	skipped int
}

func newReader(ctx context.Context, root *tree.Node, location string, o Options) *reader {
	main := newDocument(root, location)
	return &reader{
		ctx: ctx, options: o, spec: value{root, main},
		swagger:      strings.HasPrefix(strings.TrimSpace(root.Str("openapi")+root.Str("swagger")), "2"),
		documents:    map[string]*document{location: main},
		shapes:       map[*tree.Node]*shape{},
		expanded:     map[*shape]expansion{},
		outlines:     map[outlineKey]*plan.Schema{},
		params:       map[*tree.Node]apimode.Param{},
		securityUses: map[*tree.Node]int{},
	}
}
