package builder

import (
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	bt "mcpgen/builder/buildertest"
	"mcpgen/builder/picker"
	"mcpgen/templates/domain"
)

func TestAnalyzeAndSearch(t *testing.T) {
	shop, _, c := local(t, func(c *Config) { c.MaxOperations = 100 })
	large := shop.Publish("/large.json", bt.LargeSpec(300))
	if text := c.Gives("analyze_openapi_spec_url", bt.Args{"spec_url": large},
		`"operation_count":1200,"max_operations":100,"exceeds_cap":true`, `"omitted":29`); len(text) > 16<<10 {
		t.Errorf("the analysis takes %d bytes", len(text))
	}
	c.Gives(pickTool, bt.Args{"spec_url": large, "offset": 1, "limit": 1},
		`[{"key":"POST /thing0","summary":"Create thing0","tags":["group0"],"risk":"write"}],"omitted":1198,"next_offset":2`, pickerPath+"?spec_url=http")
	c.Gives("search_openapi_operations", bt.Args{"spec_url": shop.SpecURL, "query": "get rid of a purchase"}, `"operations":[{"key":"DELETE /orders/{id}"`)
	c.Gives("search_openapi_operations", bt.Args{"spec_url": shop.SpecURL, "query": "xylophone"}, `"operations":[]`)

	shop.Publish("/note.json", `{"type":"object"}`)
	split := shop.Publish("/split.yaml", strings.Replace(bt.ShopSpec, "#/components/schemas/Note", "note.json", 1))
	c.Gives("analyze_openapi_spec_url", bt.Args{"spec_url": split}, `"external_refs":["note.json"]`, `"write":1`)
}

func TestFilters(t *testing.T) {
	const validate = "validate_openapi_tool_filter"
	shop, _, c := local(t)
	typo := bt.Args{"includeTags": []string{"orders"}}
	c.Gives(validate, bt.Args{"tool_filter": typo}, `"valid":true`, `"warnings":["tool_filter has the unknown key`, "include_tags")
	c.Gives(validate, bt.Args{"tool_filter": typo, "strict": true}, `"valid":false`)
	c.Gives(validate, bt.Args{"tool_filter": bt.Args{"include_paths": []string{"/orders/*", "("}, "exclude_tags": "notes", "exclude_operation_keys": []string{"/notes"}}},
		`"valid":false`, "^/orders/.*$", "not a regular expression", "list of strings", "not an operation key")
	c.Gives(validate, bt.Args{"spec_url": shop.SpecURL, "tool_filter": bt.Args{"include_paths": []string{"^/orders"}}}, `"valid":true`, `"operation_count":3`)

	c.Gives("build_tool_filter_for_tags", bt.Args{"tags": []string{" notes", "notes"}}, `"tool_filter":{"include_tags":["notes"]}`)
	c.Gives("build_tool_filter_for_tags", bt.Args{"tags": []string{"note"}, "spec_url": shop.SpecURL}, `"valid":false`, "did you mean")
	c.Refuses("build_tool_filter_for_tags", bt.Args{"tags": []string{}}, "at least one")
}

func TestExportChoices(t *testing.T) {
	shop, _, c := local(t)
	for want, args := range map[string]bt.Args{
		`["GET /notes","POST /notes"]`:               {"path_prefix": "no"},
		`["DELETE /orders/{id}","GET /orders/{id}"]`: {"path_substrings": []string{"{id}"}},
		`["GET /orders"]`:                            {"operation_keys": []string{"get /orders"}},
		`["GET /orders","GET /orders/{id}"]`: {
			"operation_keys": []string{"GET /orders"}, "include_related": true,
			"tool_filter": bt.Args{"exclude_operation_keys": []string{"DELETE /orders/{id}"}},
		},
	} {
		args["spec_url"] = shop.SpecURL
		c.Gives(exportTool, args, `"operation_keys":`+want, `"url":"`+shop.URL+`/api"`)
	}
	c.Refuses(exportTool, bt.Args{"spec_url": shop.SpecURL, "tags": []string{}}, "nothing is chosen")
	c.Refuses(exportTool, bt.Args{"spec_url": shop.SpecURL, "operation_keys": []string{"GET /order"}}, "did you mean")
}

func TestPickerIsLinkedAsAnApp(t *testing.T) {
	_, _, c := local(t)
	list, err := c.ListTools(t.Context(), mcp.ListToolsRequest{})
	check(t, err)
	equal(t, "tools", len(list.Tools), 16)
	for _, tool := range list.Tools {
		meta, err := domain.Encode(tool.Meta)
		check(t, err)
		equal(t, tool.Name+" links the page", strings.Contains(string(meta), `"resourceUri":"`+picker.URI), tool.Name == pickTool)
	}
	resource, err := c.ReadResource(t.Context(), mcp.ReadResourceRequest{Params: mcp.ReadResourceParams{URI: picker.URI}})
	check(t, err)
	page, _ := mcp.AsTextResourceContents(resource.Contents[0])
	equal(t, "type", page.MIMEType, "text/html;profile=mcp-app")
	equal(t, "the page is whole", page.Text == picker.Page(), true)
}
