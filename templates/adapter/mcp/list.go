package mcp

import (
	"bufio"
	"context"
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpgen/templates/app"
	"mcpgen/templates/app/rawjson"
	"mcpgen/templates/domain"
)

// tools gives the list for a result of tools/list.
func (b *bridge) tools(ctx context.Context) []mcp.Tool {
	listed := b.app.Load().List()
	s := splicerOf(ctx)
	if s == nil {
		tools := make([]mcp.Tool, len(listed))
		for i := range listed {
			tools[i] = describe(&listed[i])
		}
		return tools
	}
	standIn := mcp.Tool{Name: token}
	encoded, _ := json.Marshal(standIn) // it has only a name
	s.hold(string(encoded), func(out *bufio.Writer) {
		var text []byte
		for i := range listed {
			if i > 0 {
				text = append(text[:0], ',')
			}
			text = appendTool(text, describe(&listed[i]))
			_, _ = out.Write(text)
		}
	})
	return []mcp.Tool{standIn}
}

func describe(tool *domain.Tool) mcp.Tool {
	described := mcp.Tool{
		Name: tool.Name, Description: app.Description(tool), RawInputSchema: json.RawMessage(`{"type":"object"}`), Meta: meta(tool.Meta),
		Annotations: mcp.ToolAnnotation{
			ReadOnlyHint:    new(tool.Risk == domain.Read),
			DestructiveHint: new(tool.Risk != domain.Read && tool.Risk != domain.Write),
		},
	}
	// A handwritten schema that is not JSON fails its own tool's calls, and not the list.
	if input, valid := rawjson.Tidy(tool.Schema()); valid {
		described.RawInputSchema = json.RawMessage(input)
	}
	if output, valid := rawjson.Tidy(app.OutputSchema(tool)); valid {
		described.RawOutputSchema = json.RawMessage(output)
	}
	return described
}

// appendTool encodes what describe fills in, without reading the schemas again.
func appendTool(out []byte, tool mcp.Tool) []byte {
	out = rawjson.AppendQuote(append(out, `{"name":`...), tool.Name)
	if tool.Description != "" {
		out = rawjson.AppendQuote(append(out, `,"description":`...), tool.Description)
	}
	out = append(append(out, `,"inputSchema":`...), tool.RawInputSchema...)
	if tool.RawOutputSchema != nil {
		out = append(append(out, `,"outputSchema":`...), tool.RawOutputSchema...)
	}
	rest, _ := json.Marshal(struct { // its values were read from JSON
		Annotations mcp.ToolAnnotation `json:"annotations"`
		Meta        *mcp.Meta          `json:"_meta,omitempty"`
	}{tool.Annotations, tool.Meta})
	return append(append(out, ','), rest[len("{"):]...)
}

func metaFields(object domain.JSON) (fields map[string]any) {
	_ = json.Unmarshal([]byte(object), &fields) // anything but an object is no metadata
	return fields
}

func meta(object domain.JSON) *mcp.Meta {
	if object == "" {
		return nil
	}
	return &mcp.Meta{AdditionalFields: metaFields(object)}
}
