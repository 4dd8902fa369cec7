package scaffold

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// listedTool is a tool as it is on the wire. A client library would mend or
// drop the very faults that are looked for here.
type listedTool struct {
	Name         string          `json:"name"`
	Description  string          `json:"description"`
	InputSchema  json.RawMessage `json:"inputSchema"`
	OutputSchema json.RawMessage `json:"outputSchema"`
}

const listRequests = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"mcp-scaffold","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/list"}
`

// listTools starts a server, and gives its answer to tools/list.
func listTools(ctx context.Context, server string, env []string) ([]listedTool, error) {
	ctx, stop := context.WithTimeout(ctx, 30*time.Second)
	defer stop()
	var logged bytes.Buffer
	command := exec.CommandContext(ctx, server)
	command.Env, command.Stderr, command.WaitDelay = append(os.Environ(), env...), &logged, time.Second
	in, inErr := command.StdinPipe()
	out, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr, command.Start()); err != nil {
		return nil, err
	}
	_, _ = in.Write([]byte(listRequests)) // a server that has gone is noticed below
	var reply struct {
		ID     int
		Result struct{ Tools []listedTool }
	}
	var err error
	for decoder := json.NewDecoder(out); err == nil && reply.ID != 2; {
		err = decoder.Decode(&reply)
	}
	stop()
	_ = command.Wait() // it was just stopped
	if _, garbled := errors.AsType[*json.SyntaxError](err); garbled {
		return nil, errors.New("it printed something other than MCP to standard output as it started; print to standard error instead")
	}
	if err != nil {
		return nil, fmt.Errorf("it gave no list of tools: %s", strings.Join(strings.Fields(logged.String()), " "))
	}
	return reply.Result.Tools, nil
}

var validName = regexp.MustCompile(`^[a-z0-9_]{1,64}$`)

func (v *Validation) checkListing(ctx context.Context, server string, env []string) {
	tools, err := listTools(ctx, server, env)
	if err == nil && len(tools) == 0 {
		err = errors.New("it lists no tools; add one with `mcp-scaffold new-tool`")
	}
	if err != nil {
		v.Findings = append(v.Findings, "the server: "+err.Error())
	}
	for _, tool := range tools {
		note := func(broken bool, fault string) {
			if broken {
				v.Findings = append(v.Findings, fmt.Sprintf("tool %q: %s", tool.Name, fault))
			}
		}
		note(!validName.MatchString(tool.Name), "its name must be 1 to 64 of a-z, 0-9 and _")
		note(slices.Contains(v.Tools, tool.Name), "it is listed twice")
		note(strings.TrimSpace(tool.Description) == "", "it has no description")
		fault := schemaFault(tool.InputSchema)
		note(fault != "", "its input schema "+fault)
		if tool.OutputSchema != nil {
			fault = schemaFault(tool.OutputSchema)
			note(fault != "", "its output schema "+fault)
		}
		v.Tools = append(v.Tools, tool.Name)
	}
}

func schemaFault(text json.RawMessage) string {
	var root struct {
		Type                string
		OneOf, AnyOf, AllOf []json.RawMessage
	}
	if json.Unmarshal(text, &root) != nil || root.Type != "object" || len(root.OneOf)+len(root.AnyOf)+len(root.AllOf) > 0 {
		return "must be a plain object"
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // a reference must not read a file
	// Clients' patterns are JavaScript's, which can say more than Go's.
	compiler.UseRegexpEngine(func(string) (jsonschema.Regexp, error) { return validName, nil })
	if err == nil {
		err = compiler.AddResource("urn:tool", document)
	}
	if err == nil {
		_, err = compiler.Compile("urn:tool")
	}
	if err != nil {
		return "is not valid: " + strings.Join(strings.Fields(err.Error()), " ")
	}
	return ""
}
