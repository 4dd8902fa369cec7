package app

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"mcpgen/templates/app/rawjson"
	"mcpgen/templates/domain"
)

// builtin is a tool that the runtime provides. It passes no gate of its own.
type builtin struct {
	tool domain.Tool
	run  handler
}

type handler func(ctx context.Context, c *call) (domain.Result, error)

func (a *App) builtin(name string) *builtin {
	for i := range a.builtins {
		if a.builtins[i].tool.Name == name {
			return &a.builtins[i]
		}
	}
	return nil
}

const (
	callRead  = "call_read_tool"
	callWrite = "call_write_tool"
	callInput = `{"type":"object","properties":{"name":{"type":"string"},` +
		`"arguments":{"type":"object","additionalProperties":true}},"required":["name"]}`
	defaultMatches = 5
)

// searchTools are the four tools through which a model reaches all the others.
func (a *App) searchTools() []builtin {
	return []builtin{{
		tool: domain.Tool{
			Name: "search_tools", Risk: domain.Read,
			Description: fmt.Sprintf("Find which of the %d tools of %s does a task. Start here, and say the task in plain words.",
				len(a.service.Tools), a.service.Name),
			Input: `{"type":"object","properties":{"query":{"type":"string","maxLength":1000},` +
				`"limit":{"type":"integer","minimum":1,"maximum":50,"default":5}},"required":["query"]}`,
		},
		run: a.search,
	}, {
		tool: domain.Tool{
			Name: "describe_tool", Risk: domain.Read,
			Description: "Get the description and input schema of a tool that search_tools found.",
			Input:       `{"type":"object","properties":{"name":{"type":"string"}},"required":["name"]}`,
		},
		run: a.describe,
	}, {
		tool: domain.Tool{
			Name: callRead, Risk: domain.Read, Input: callInput,
			Description: "Run a tool that only reads. Its limit, cursor and jq go in arguments.",
		},
		run: a.forward,
	}, {
		tool: domain.Tool{
			Name: callWrite, Risk: domain.Destructive, Input: callInput,
			Description: "Run a tool that changes something, which is one that has a risk. It needs approval.",
		},
		run: a.forward,
	}}
}

// match is one result of a search.
type match struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Method      string `json:"method"`
	Path        string `json:"path"`
	// Risk is left out for a read.
	Risk domain.Risk `json:"risk,omitempty"`
	// Required often saves a call to describe_tool.
	Required domain.JSON `json:"required,omitempty"`
}

func (a *App) search(_ context.Context, c *call) (domain.Result, error) {
	limit, _ := strconv.ParseFloat(string(c.args["limit"]), 64) // 0 if it is absent
	matches := []match{}
	for _, i := range a.ranker().Find(c.args["query"].Text(), cmp.Or(int(limit), defaultMatches)) {
		tool := &a.service.Tools[i]
		found := match{Name: tool.Name, Description: firstSentence(tool.Description), Required: rawjson.Field(tool.Input, "required")}
		if len(tool.Routes) > 0 {
			found.Method, found.Path = tool.Routes[0].Method, tool.Routes[0].Path
		}
		if tool.Risk != domain.Read {
			found.Risk = tool.Risk
		}
		matches = append(matches, found)
	}
	return successOf(matches)
}

func firstSentence(text string) string {
	const longest = 160
	text, _, _ = strings.Cut(text, "\n")
	if end := strings.Index(text, ". "); end >= 0 {
		text = text[:end+1]
	}
	if letters := []rune(text); len(letters) > longest {
		return string(letters[:longest]) + "…"
	}
	return text
}

// description is all that a model needs to call a tool.
type description struct {
	Name        string      `json:"name"`
	Description string      `json:"description"`
	Risk        domain.Risk `json:"risk"`
	CallWith    string      `json:"call_with"`
	Input       domain.JSON `json:"input_schema"`
	Output      domain.JSON `json:"output_schema,omitempty"`
}

func (a *App) describe(_ context.Context, c *call) (domain.Result, error) {
	tool, err := a.named(c)
	if err != nil {
		return domain.Result{}, err
	}
	via := callWrite
	if tool.Risk == domain.Read {
		via = callRead
	}
	return successOf(description{tool.Name, Description(tool), tool.Risk, via, tool.Schema(), tool.Output})
}

// forward runs the named tool by the same path as a direct call, gate included.
func (a *App) forward(ctx context.Context, c *call) (domain.Result, error) {
	tool, err := a.named(c)
	if err != nil {
		return domain.Result{}, err
	}
	if c.reads() && tool.Risk != domain.Read {
		return domain.Result{}, domain.Errorf(domain.ValidationError, "%s changes something; run it with %s", tool.Name, callWrite)
	}
	return a.dispatch(ctx, c.caller, tool.Name, c.args["arguments"]), nil
}

// named finds the service's tool that a call's name argument gives.
func (a *App) named(c *call) (*domain.Tool, error) {
	name := c.args["name"].Text()
	if tool := a.byName()[name]; tool != nil && a.builtin(name) == nil {
		return tool, nil
	}
	return nil, a.unknownTool(name)
}

func (a *App) unknownTool(name string) error {
	name = fmt.Sprintf("%.100s", name)
	var near []string
	for _, i := range a.ranker().Find(strings.ReplaceAll(name, "_", " "), 3) {
		near = append(near, a.service.Tools[i].Name)
	}
	if len(near) == 0 {
		return domain.Errorf(domain.ValidationError, "there is no tool named %q; see the list of tools", name)
	}
	return domain.Errorf(domain.ValidationError, "there is no tool named %q; the nearest are %s", name, strings.Join(near, ", "))
}
