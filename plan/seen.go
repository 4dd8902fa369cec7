package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mcpgen/templates/domain"
)

// Sighting is one exposed operation as the source described it, before any
// edit. It keeps fingerprints in place of content, and is saved as one line.
type Sighting struct {
	key, name string
	risk      domain.Risk
	// summary is the source's own text, and description is that with its guide.
	summary, description, example, route string
	params                               []paramSighting
}

type paramSighting struct {
	name string
	// words covers the description, and rules the rest of the schema.
	words, rules string
	required     bool
}

// defsParam stands for a tool's shared definitions among its parameters.
const defsParam = "$defs"

const sightingSeparator = " | "

// MarshalText writes "GET /orders/{id} | get_order | 0.a.b.c.d id!=e.f". The risk
// is a number so that a search and replace of a tool's risk leaves it alone.
func (s Sighting) MarshalText() ([]byte, error) {
	line := fmt.Appendf(nil, "%s | %s | %d.%s.%s.%s.%s", s.key, s.name, slices.Index(domain.Risks, s.risk), s.summary, s.description, s.example, s.route)
	for _, param := range s.params {
		mark := "="
		if param.required {
			mark = "!="
		}
		line = append(line, " "+param.name+mark+param.words+"."+param.rules...)
	}
	return line, nil
}

// UnmarshalText reads what MarshalText wrote.
func (s *Sighting) UnmarshalText(text []byte) error {
	broken := errors.New("this line of seen is damaged; restore it from version control, or delete it")
	parts := strings.Split(string(text), sightingSeparator)
	last := len(parts) - 1
	if last < 2 {
		return broken
	}
	head, params, _ := strings.Cut(parts[last], " ")
	prints := strings.Split(head, ".")
	if len(prints) != 5 || len(prints[0]) != 1 || int(prints[0][0]-'0') >= len(domain.Risks) {
		return broken
	}
	*s = Sighting{
		key: strings.Join(parts[:last-1], sightingSeparator), name: parts[last-1], risk: domain.Risks[prints[0][0]-'0'],
		summary: prints[1], description: prints[2], example: prints[3], route: prints[4],
	}
	for param := range strings.FieldsSeq(params) {
		name, schema, _ := strings.Cut(param, "=")
		name, required := strings.CutSuffix(name, "!")
		words, rules, _ := strings.Cut(schema, ".")
		s.params = append(s.params, paramSighting{name, words, rules, required})
	}
	return nil
}

func (s *Sighting) paramsByName() map[string]paramSighting {
	params := make(map[string]paramSighting, len(s.params))
	for _, param := range s.params {
		params[param.name] = param
	}
	return params
}

// Remember records the tools as the source gave them. Code that edits a
// finished plan calls it first, so that a refresh keeps those edits.
func (p *Plan) Remember() {
	if p.Seen == nil && p.text == nil {
		p.Seen, p.SeenUpstream = sightings(p.listed()), p.upstreamPrints()
	}
}

// sightings has one entry for each route, in the order of routesOf.
func sightings(tools []Tool) []Sighting {
	var list []Sighting
	for _, use := range routesOf(tools) {
		t := use.tool
		list = append(list, Sighting{
			key: use.route.Key(), name: t.Name, risk: domain.Risks[max(slices.Index(domain.Risks, t.Risk), 0)],
			summary: fingerprint(withoutGuide(t.Description)), description: fingerprint(t.Description),
			example: fingerprintJSON(t.Example), route: fingerprintRoute(*use.route), params: paramSightings(t.Input),
		})
	}
	return list
}

func paramSightings(input *Schema) []paramSighting {
	if input == nil {
		return nil
	}
	var list []paramSighting
	required := input.requiredSet()
	for _, p := range input.Properties {
		list = append(list, sightParam(p.Name, p.Schema, required[p.Name]))
	}
	if len(input.Defs) > 0 {
		list = append(list, sightParam(defsParam, &Schema{Defs: input.Defs}, false))
	}
	return list
}

func sightParam(name string, schema *Schema, required bool) paramSighting {
	var rules Schema
	if schema != nil {
		rules = *schema
	}
	words := fingerprint(rules.Description)[:4]
	rules.Description = ""
	return paramSighting{name, words, fingerprintJSON(rules.JSON()), required}
}

func fingerprint(text string) string { return digest(strings.ToValidUTF8(text, "\uFFFD"))[:6] }

// fingerprintJSON ignores how strings are escaped, which saving does not keep.
func fingerprintJSON(value domain.JSON) string {
	if strings.Contains(string(value), `\`) {
		value, _ = (&decoder{}).json(jsonNode(value)) // nodes made from JSON always convert
	}
	return fingerprint(string(value))
}

// fingerprintRoute leaves out When, which is the user's to set in a merge.
func fingerprintRoute(route domain.Route) string {
	route.When = nil
	text, _ := domain.Encode(route) // a route is plain data
	return fingerprintJSON(text)
}

// routeUse is one route of one tool.
type routeUse struct {
	tool  *Tool
	route *domain.Route
}

func routesOf(tools []Tool) []routeUse {
	uses := make([]routeUse, 0, len(tools))
	for i := range tools {
		for j := range tools[i].Routes {
			uses = append(uses, routeUse{&tools[i], &tools[i].Routes[j]})
		}
	}
	return uses
}

// origins finds the sighting that each route came from, however the user has
// renamed or merged the tools. Several pages of a site may share a key.
func origins(uses []routeUse, seen []Sighting) []int {
	return pair(len(uses), len(seen),
		likeness{
			func(i int) string { return uses[i].route.Key() + " " + uses[i].tool.Name },
			func(j int) string { return seen[j].key + " " + seen[j].name },
		},
		likeness{func(i int) string { return fingerprintRoute(*uses[i].route) }, func(j int) string { return seen[j].route }},
		likeness{func(i int) string { return uses[i].route.Key() }, func(j int) string { return seen[j].key }},
		likeness{func(i int) string { return uses[i].tool.Name }, func(j int) string { return seen[j].name }},
	)
}
