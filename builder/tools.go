package builder

import (
	"context"
	"encoding/json"

	"mcpgen/builder/picker"
	"mcpgen/templates/domain"
)

// The tools that the picker page calls.
const (
	pickTool   = "pick_openapi_endpoints"
	exportTool = "export_trimmed_openapi_spec"
)

// choices are the arguments that shape a hosted server.
const choices = " name description tags:labels profile base_url auth_provider tool_filter"

func (b *Builder) service() *domain.Service {
	return &domain.Service{
		Name: "mcp-builder",
		Description: "Turns the URL of an OpenAPI spec, API documentation or a website into a hosted MCP server. " +
			"Create one and give the user its gateway_url. For a large spec, analyze it and choose a tool_filter first.",
		Surface: domain.SurfaceDirect,
		Tools:   append(b.lookingTools(), b.hostingTools()...),
		Resources: []domain.Resource{{
			URI: picker.URI, Name: "Endpoint picker", Description: "A page on which to tick the operations of a spec.",
			MIMEType: picker.MIMEType, Text: picker.Page(),
			Meta: `{"ui":{"prefersBorder":true,"permissions":{"clipboardWrite":{}}}}`,
		}},
	}
}

func (b *Builder) lookingTools() []domain.Tool {
	const spec = `"spec_url":"https://example.com/openapi.json"`
	return []domain.Tool{{
		Name: "analyze_openapi_spec_url", Risk: domain.Read, Func: run(b.analyze),
		Description: "Summarize a spec: its operations by tag, external references, and size against this builder's cap. " +
			"Use it before hosting a large spec. To find particular operations, use search_openapi_operations.",
		Input: input("spec_url!"), Example: `{` + spec + `}`,
	}, {
		Name: "search_openapi_operations", Risk: domain.Read, Func: run(b.search),
		Description: "Find a spec's operations from a request in plain words, best first. Their keys go in " +
			"tool_filter.include_operation_keys. To let the user choose, use pick_openapi_endpoints.",
		Input: input("spec_url! query! limit offset"), Example: `{` + spec + `,"query":"refund an order"}`,
	}, {
		Name: pickTool, Risk: domain.Read, Func: run(b.pick),
		Description: "Show the user a page on which to tick a spec's operations, and list them. If the page does not appear " +
			"in the chat, give the user picker_url. To choose by yourself, use search_openapi_operations.",
		Input: input("spec_url! query limit offset"), Example: `{` + spec + `}`,
		Meta: `{"ui":{"resourceUri":"` + picker.URI + `"}}`,
	}, {
		Name: "validate_openapi_tool_filter", Risk: domain.Read, Func: run(b.validateFilter),
		Description: "Check a tool_filter for unknown keys, and for globs where regular expressions belong. With spec_url, " +
			"also check its names and count the operations that pass. To make one from tags, use build_tool_filter_for_tags.",
		Input: input("tool_filter:unchecked! strict spec_url"), Example: `{"tool_filter":{"include_paths":["^/orders"]}}`,
	}, {
		Name: "build_tool_filter_for_tags", Risk: domain.Read, Func: run(b.filterForTags),
		Description: "Make the tool_filter that keeps the operations with any of some tags. With spec_url, also check and " +
			"count them. For any other filter, use validate_openapi_tool_filter.",
		Input: input("tags! spec_url"), Example: `{"tags":["orders"]}`,
	}, {
		Name: exportTool, Risk: domain.Read, Func: run(b.export),
		Description: "Return a spec cut down to the operations that match any of the choices, with only the components that " +
			"they use. It can be long. To host part of a spec, give create_mcp_from_openapi_url a tool_filter instead.",
		Input:   input("spec_url! operation_keys tags path_substrings path_prefix include_related tool_filter"),
		Example: `{` + spec + `,"operation_keys":["GET /orders/{id}"]}`,
	}}
}

func (b *Builder) hostingTools() []domain.Tool {
	const id = `"id":"k3vq7m2xw5rt6yb4nd2hs7cjfa"`
	return []domain.Tool{{
		Name: "create_mcp_from_openapi_url", Risk: domain.Write, Func: run(b.createFromSpec),
		Description: "Host an MCP server for an OpenAPI or Swagger spec. It is live at gateway_url at once. " +
			"For documentation or a website, use create_mcp_from_url.",
		Input: input("spec_url!" + choices), Example: `{"spec_url":"https://example.com/openapi.json"}`,
	}, {
		Name: "create_mcp_from_url", Risk: domain.Write, Func: run(b.createFromSite),
		Description: "Host an MCP server for the API documentation or the website at url. It reads many pages, which can take " +
			"minutes, and reports progress. For a spec, use create_mcp_from_openapi_url.",
		Input: input("url spec_url:alias mode max_pages" + choices), Example: `{"url":"https://example.com/docs"}`,
	}, {
		Name: "list_openapi_mcp_servers", Risk: domain.Read, Func: run(b.listServers),
		Description: "List your hosted servers, newest first, with their ids. For one, use get_openapi_mcp_server.",
		Input:       input("query:name tags:labels limit offset"),
	}, {
		Name: "get_openapi_mcp_server", Risk: domain.Read, Func: run(b.getServer),
		Description: "Get a hosted server's gateway_url and settings. For its tools, use list_openapi_mcp_server_tools.",
		Input:       input("id!"), Example: `{` + id + `}`,
	}, {
		Name: "list_openapi_mcp_server_tools", Risk: domain.Read, Func: run(b.listTools),
		Description: "List a hosted server's tools, and why other operations were left out. To call one, connect to its gateway_url.",
		Input:       input("id! limit offset"), Example: `{` + id + `}`,
	}, {
		Name: "update_openapi_mcp_server", Risk: domain.Write, Func: run(b.update),
		Description: "Change the settings that you give, and keep the rest. The URL stays, and on failure so does the old " +
			"server. To take in changes to the source, use refresh_openapi_mcp_server.",
		Input: input("id!" + choices), Example: `{` + id + `,"profile":"standard"}`,
	}, {
		Name: "refresh_openapi_mcp_server", Risk: domain.Write, Func: run(b.refresh),
		Description: "Read a hosted server's source again, and report the tools added and removed. " +
			"For a spec at another URL, use reupload_openapi_spec_from_url.",
		Input: input("id! auth_provider tool_filter"), Example: `{` + id + `}`,
	}, {
		Name: "reupload_openapi_spec_from_url", Risk: domain.Write, Func: run(b.reuploadURL),
		Description: "Replace a hosted server's spec with the one at spec_url, keeping its URL and settings. " +
			"For a spec that has no URL, use reupload_openapi_spec_text.",
		Input: input("id! spec_url! base_url auth_provider tool_filter"), Example: `{` + id + `,"spec_url":"https://example.com/v2.json"}`,
	}, {
		Name: "reupload_openapi_spec_text", Risk: domain.Write, Func: run(b.reuploadText),
		Description: "Replace a hosted server's spec with text, keeping its URL and settings. " +
			"For a spec that has a URL, use reupload_openapi_spec_from_url.",
		Input: input("id! spec_text! base_url auth_provider tool_filter"), Example: `{` + id + `,"spec_text":"openapi: 3.1.0\n..."}`,
	}, {
		Name: "delete_openapi_mcp_server", Risk: domain.Destructive, Func: run(b.deleteServer),
		Description: "Delete a hosted server for good; its gateway_url stops working. To change it, use update_openapi_mcp_server.",
		Input:       input("id!"), Example: `{` + id + `}`,
	}}
}

// run makes a typed method a tool's function.
func run[Args, Answer any](method func(context.Context, Args) (Answer, error)) domain.Func {
	return func(ctx context.Context, arguments json.RawMessage) (json.RawMessage, error) {
		var args Args
		if err := json.Unmarshal(arguments, &args); err != nil {
			return nil, invalid("the arguments do not fit the tool's schema: %v", err)
		}
		answer, err := method(ctx, args)
		if err != nil {
			return nil, err
		}
		text, err := domain.Encode(answer)
		return json.RawMessage(text), err
	}
}
