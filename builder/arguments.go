package builder

import (
	"maps"
	"slices"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// arguments describes each argument once. A name that has several meanings has
// an entry for each, told apart after a colon.
var arguments = map[string]*plan.Schema{
	"id":             text("The hosted server's id.", 0),
	"spec_url":       text("The http or https URL of an OpenAPI or Swagger spec.", 8192),
	"url":            text("The http or https URL of the documentation or website.", 8192),
	"spec_url:alias": text("Another name for url.", 8192),
	"spec_text":      text("A whole spec, in JSON or YAML.", 0),
	"query":          text("What the operation should do, in plain words.", 1000),
	"query:name":     text("Text that the name or description must hold.", 1000),
	"name":           text("The server's name. The default comes from the source.", 200),
	"description":    text("What the server is for. Its clients read this.", 4000),
	"base_url":       text("Where the API is, if not where the source says.", 8192),
	"path_prefix":    text("Keep the paths that start with this.", 0),
	"auth_provider": text(`How the server signs in upstream: "none" (the default), "passthrough" (each caller's own header), `+
		`or the name of a secret that the operator has set. Never a token.`, 0),

	"tags":            list("Tags of the spec."),
	"tags:labels":     list("Your own labels for the server. They choose no operations; tool_filter does."),
	"operation_keys":  list(`Operations, as in "GET /orders/{id}".`),
	"path_substrings": list("Keep the paths that hold any of these."),

	"strict":          {Type: plan.Types{"boolean"}, Description: "Count unknown keys as errors, as the hosting tools do, and not as warnings."},
	"include_related": {Type: plan.Types{"boolean"}, Description: "Also keep operations on the same collection or item, and those that replies link to."},
	"limit":           {Type: plan.Types{"integer"}, Minimum: "1", Maximum: "50000", Description: "How many to list."},
	"offset":          {Type: plan.Types{"integer"}, Minimum: "0", Maximum: "1000000", Description: "The next_offset of an earlier reply."},
	"max_pages":       {Type: plan.Types{"integer"}, Minimum: "1", Maximum: "5000", Description: "How many pages to read at most."},

	"mode": choice("How to read the URL. The default is auto.", "auto", "api_docs", "ui"),
	"profile": choice("read-only (the default) exposes reads; standard adds writes; full adds destructive and financial operations.",
		"read-only", "standard", "full"),

	"tool_filter":           filterSchema(),
	"tool_filter:unchecked": {Type: plan.Types{"object"}, Values: &plan.Schema{}, Description: "The tool_filter to check."},
}

// input makes a tool's schema from names in arguments. A "!" marks one as required.
func input(names string) domain.JSON {
	schema := plan.Schema{Type: plan.Types{"object"}}
	for entry := range strings.FieldsSeq(names) {
		entry, required := strings.CutSuffix(entry, "!")
		name, _, _ := strings.Cut(entry, ":")
		schema.Properties = append(schema.Properties, plan.Property{Name: name, Schema: arguments[entry]})
		if required {
			schema.Required = append(schema.Required, name)
		}
	}
	return schema.JSON()
}

func text(description string, longest int) *plan.Schema {
	return &plan.Schema{Type: plan.Types{"string"}, Description: description, MaxLength: longest}
}

func list(description string) *plan.Schema {
	return &plan.Schema{Type: plan.Types{"array"}, Description: description, Items: text("", 2000)}
}

func choice(description string, values ...string) *plan.Schema {
	schema := text(description, 0)
	for _, value := range values {
		schema.Enum = append(schema.Enum, domain.Quote(value))
	}
	return schema
}

func filterSchema() *plan.Schema {
	schema := &plan.Schema{
		Type: plan.Types{"object"},
		Description: `Keeps the operations that match any include (all, if there is none) and no exclude. ` +
			`Paths are regular expressions; keys look like "GET /orders/{id}". It replaces the whole of an earlier filter.`,
	}
	for _, name := range slices.Sorted(maps.Keys(filterFields(&plan.Filter{}))) {
		schema.Properties = append(schema.Properties, plan.Property{Name: name, Schema: list("")})
	}
	return schema
}
