package mcp

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"strings"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mcpgen/templates/app"
	"mcpgen/templates/domain"
)

const version = "1.0.0"

// bridge turns the protocol's requests into an app's calls.
type bridge struct {
	app       atomic.Pointer[app.App]
	server    *server.MCPServer
	questions questions
	// greetings holds one for each session, for longer than mcp-go keeps an idle session.
	greetings recent[greeting]
}

// greeting is what was agreed when a session opened. It is zero if that was
// elsewhere, or if the client's version has no sessions.
type greeting struct {
	version     string
	elicitation *mcp.ElicitationCapability
}

func (b *bridge) greeting(ctx context.Context) greeting {
	agreed, _ := b.greetings.get(server.ClientSessionFromContext(ctx).SessionID())
	return agreed
}

func newBridge(a *app.App) *bridge {
	b := &bridge{}
	service := a.Service()
	hooks := &server.Hooks{}
	hooks.AddAfterListTools(func(ctx context.Context, _ any, _ *mcp.ListToolsRequest, result *mcp.ListToolsResult) {
		result.Tools = b.tools(ctx)
	})
	hooks.AddAfterInitialize(func(ctx context.Context, _ any, request *mcp.InitializeRequest, result *mcp.InitializeResult) {
		current := b.app.Load().Service()
		result.ServerInfo.Name, result.Instructions = current.Name, current.Description
		b.greetings.put(server.ClientSessionFromContext(ctx).SessionID(), greeting{result.ProtocolVersion, request.Params.Capabilities.Elicitation})
	})
	hooks.AddAfterDiscover(func(_ context.Context, _ any, _ *mcp.DiscoverRequest, result *mcp.DiscoverResult) {
		current := b.app.Load().Service()
		result.Instructions = current.Description
		result.EnsureResultMeta().SetServerInfo(mcp.Implementation{Name: current.Name, Version: version})
	})
	b.server = server.NewMCPServer(service.Name, version, server.WithToolCapabilities(false), server.WithHooks(hooks))
	b.use(a)
	for _, resource := range service.Resources {
		b.addResource(resource)
	}
	return b
}

// use sends the calls from now on to an app.
func (b *bridge) use(a *app.App) {
	b.app.Store(a)
	// mcp-go parses each schema that it is given, and sorts tools by name. So
	// it gets the names alone, and the list comes from the hook.
	listed := a.List()
	names := make([]server.ServerTool, len(listed))
	for i := range listed {
		names[i] = server.ServerTool{Tool: mcp.Tool{Name: listed[i].Name, RawInputSchema: json.RawMessage("{}")}, Handler: b.call}
	}
	b.server.SetTools(names...)
}

func (b *bridge) addResource(r domain.Resource) {
	listing := mcp.Resource{URI: r.URI, Name: r.Name, Description: r.Description, MIMEType: r.MIMEType, Meta: meta(r.Meta)}
	b.server.AddResource(listing, func(context.Context, mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
		return []mcp.ResourceContents{mcp.TextResourceContents{URI: r.URI, MIMEType: r.MIMEType, Text: r.Text, Meta: metaFields(r.Meta)}}, nil
	})
}

// call never returns an error, which a model would not get to read.
func (b *bridge) call(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	caller, _ := domain.CallerOf(ctx)
	person := &prompt{bridge: b, reply: request.Params.MultiRoundTripParams}
	ctx, stop := b.withProgress(app.WithPrompt(ctx, person), request.Params.Meta)
	defer stop()
	result := b.app.Load().Call(ctx, caller, request.Params.Name, request.Params.RawArguments)
	if question := person.question.Load(); question != nil {
		return question, nil
	}
	s := splicerOf(ctx)
	content := []mcp.Content{mcp.NewTextContent(s.text(string(result.JSON)))}
	if result.Media != nil {
		content = append(content, b.mediaContent(ctx, result.Media))
	}
	return &mcp.CallToolResult{Content: content, RawStructuredContent: s.value(result.Structured), IsError: result.Err != nil}, nil
}

func (b *bridge) mediaContent(ctx context.Context, media *domain.Media) mcp.Content {
	data := splicerOf(ctx).text(base64.StdEncoding.EncodeToString(media.Bytes))
	switch {
	case strings.HasPrefix(media.Type, "image/"):
		return mcp.NewImageContent(data, media.Type)
	// The first version has no audio, and its clients refuse a result with a type that they do not know.
	case strings.HasPrefix(media.Type, "audio/") && b.greeting(ctx).version != mcp.ProtocolVersion20241105:
		return mcp.NewAudioContent(data, media.Type)
	}
	return mcp.NewEmbeddedResource(mcp.BlobResourceContents{URI: "reply:///body", MIMEType: media.Type, Blob: data})
}
