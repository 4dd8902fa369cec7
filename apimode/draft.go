package apimode

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// Draft adds each operation to the plan, as a tool or as dropped with a reason.
// Give it all of a source's operations at once, with p.Auth as the source
// declares it: where the credentials go is judged from the whole API.
func Draft(p *plan.Plan, ops []Operation) {
	credentials := findCredentials(&p.Auth, ops)
	schemas := portable{}
	p.Tools = slices.Grow(p.Tools, len(ops))
	for i := range ops {
		op := &ops[i]
		reason, by := op.Fault, plan.BySource
		if reason == "" && op.Deprecated {
			reason, by = "deprecated", plan.ByRule
		}
		if reason != "" {
			p.Dropped = append(p.Dropped, plan.Dropped{Name: plan.ToolName(op.ID), Method: op.Method, Path: op.Path, Reason: reason, By: by})
			continue
		}
		tool := lower(op, credentials, schemas)
		if api := tool.Routes[0].API; op.Server != "" {
			api.Server, api.InsteadOf = op.Server, p.BaseURL
		}
		p.Tools = append(p.Tools, tool)
	}
}

func lower(op *Operation, credentials credentials, schemas portable) plan.Tool {
	api := &domain.API{Media: op.Media, Parts: op.Parts, Accept: op.Accept, Public: op.Public}
	tool := plan.Tool{
		Name: op.ID, Description: describe(op), Tags: op.Tags, Scopes: op.Scopes, From: op.From,
		Routes: []domain.Route{{Method: op.Method, Path: op.Path, API: api}},
	}
	params := slices.DeleteFunc(withPathParams(op), func(param Param) bool { return credentials.supply(param, api) })
	if plan.Reads(&tool) {
		params = foldPaging(op, params, api)
		tool.Paged = api.Paging != nil || canBeLarge(op)
	}
	tool.Input = &plan.Schema{Type: objectType, Properties: make(plan.Properties, 0, len(params))}
	api.Params = slices.Grow(api.Params, len(params))
	var example []string
	for i, arg := range argNames(params, tool.Paged) {
		param := params[i]
		placed := place(param, arg, op, api)
		schema := schemas.rewrite(cmp.Or(param.Schema, &plan.Schema{}))
		if placed.Needed {
			schema = withNote(schema, "Required, unless no field of the body is given.")
		} else if param.Required {
			tool.Input.Required = append(tool.Input.Required, arg)
		}
		if param.Required && param.Example != "" {
			example = append(example, string(domain.Quote(arg)+":"+param.Example))
		}
		tool.Input.Properties = append(tool.Input.Properties, plan.Property{Name: arg, Schema: schema})
		api.Params = append(api.Params, placed)
	}
	if len(example) > 0 {
		tool.Example = domain.JSON("{" + strings.Join(example, ",") + "}")
	}
	return tool
}

var (
	objectType = plan.Types{"object"}
	anyString  = &plan.Schema{Type: plan.Types{"string"}}
)

// place says where an argument goes, and notes in api what follows from that.
func place(param Param, arg string, op *Operation, api *domain.API) domain.Param {
	placed := domain.Param{Arg: arg, In: param.In, Style: param.Style, Media: param.Media, Reserved: param.Reserved, File: param.File}
	if param.Name != arg && param.In != domain.InBody && param.In != domain.InQueryString {
		placed.Name = param.Name
	}
	switch param.In {
	case domain.InField:
		placed.Needed, api.OptionalBody = param.Required && op.OptionalBody, op.OptionalBody
		fallthrough
	case domain.InBody:
		api.Media = cmp.Or(api.Media, "application/json")
	case domain.InHeader:
		if isIdempotencyKey(param) {
			api.Idempotency = param.Name
		}
	}
	return placed
}

func isIdempotencyKey(param Param) bool {
	return param.In == domain.InHeader && strings.Contains(domain.Squash(param.Name), "idempoten")
}

func withNote(schema *plan.Schema, note string) *plan.Schema {
	noted := *cmp.Or(schema, anyString)
	noted.Description = strings.TrimSpace(note + " " + noted.Description)
	return &noted
}

// withPathParams gives an operation's parameters, led by exactly one for each
// placeholder in its path. Sources leave some out, and list others in vain.
func withPathParams(op *Operation) []Param {
	params := make([]Param, 0, len(op.Params)+1)
	path, _, _ := strings.Cut(op.Path, "#")
	for {
		_, rest, _ := strings.Cut(path, "{")
		name, after, closed := strings.Cut(rest, "}")
		if !closed {
			break
		}
		if path = after; !slices.ContainsFunc(params, func(param Param) bool { return param.Name == name }) {
			params = append(params, pathParam(op.Params, name))
		}
	}
	for _, param := range op.Params {
		if isIdempotencyKey(param) {
			param.Required, param.Schema = false, withNote(param.Schema, "Made for you if left out.")
		}
		if param.In != domain.InPath {
			params = append(params, param)
		}
	}
	return params
}

func pathParam(declared []Param, placeholder string) Param {
	param := Param{In: domain.InPath, Schema: anyString}
	for _, candidate := range declared {
		if candidate.In == domain.InPath && candidate.Name == placeholder {
			param = candidate
			break
		}
		if squashed := domain.Squash(placeholder); candidate.In == domain.InPath && squashed != "" && domain.Squash(candidate.Name) == squashed {
			param = candidate
		}
	}
	// {+name} and {name+} are the usual ways to say that a value spans segments.
	param.Reserved = param.Reserved || strings.HasPrefix(placeholder, "+") || strings.HasSuffix(placeholder, "+")
	param.Name, param.Required = placeholder, true
	return param
}

// argNames gives each parameter a valid name of its own. Of two that clash, the
// earlier keeps its name and the later is prefixed with its place.
func argNames(params []Param, paged bool) []string {
	names := make([]string, len(params))
	taken := make(map[string]bool, 8)
	taken[domain.ArgCursor], taken[domain.ArgJQ] = paged, paged
	for i, param := range params {
		if name := plan.ArgName(param.Name); name == param.Name && !taken[name] {
			names[i], taken[name] = name, true
		}
	}
	for i, param := range params {
		if names[i] != "" {
			continue
		}
		place := string(param.In)
		if param.In == domain.InField {
			place = "body"
		}
		name := plan.ArgName(cmp.Or(param.Name, place))
		if taken[name] && param.In == domain.InBody {
			name = "request_body"
		}
		for n, plain := 1, name; taken[name]; n++ {
			if name = plan.ArgName(place + "_" + plain); n > 1 {
				name = plan.ArgName(name + "_" + strconv.Itoa(n))
			}
		}
		names[i], taken[name] = name, true
	}
	return names
}
