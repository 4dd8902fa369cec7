package eval

import (
	"slices"
	"strings"

	"mcpgen/plan"
)

// finding is a change to one tool that would help a model.
type finding struct{ tool, fix string }

// A lintRule gives the fix for a tool, or "".
type lintRule func(t *plan.Tool) string

var lintRules = []lintRule{tooShort, tooLong, noGuidance, noExample, undescribedParameters, tooManyParameters}

func lint(p *plan.Plan) []finding {
	var findings []finding
	described := map[string]string{}
	for i := range p.Tools {
		t := &p.Tools[i]
		for _, rule := range lintRules {
			if fix := rule(t); fix != "" {
				findings = append(findings, finding{t.Name, fix})
			}
		}
		if twin, taken := described[t.Description]; taken {
			findings = append(findings, finding{t.Name, "say how it differs from " + twin + ", which has the same description"})
		}
		described[t.Description] = t.Name
	}
	return findings
}

func tooShort(t *plan.Tool) string {
	if len(t.Description) < 25 {
		return "say what it does and returns; its description is only a few words"
	}
	return ""
}

func tooLong(t *plan.Tool) string {
	if len(t.Description) > 1024 {
		return "shorten its description to 1,024 characters"
	}
	return ""
}

func noGuidance(t *plan.Tool) string {
	namesATool := strings.Contains(t.Description, "_")
	if !namesATool && !slices.ContainsFunc(plan.Words(t.Description), func(word string) bool { return word == "use" || word == "when" }) {
		return "say when to use it, and which tool to use instead"
	}
	return ""
}

func noExample(t *plan.Tool) string {
	if t.Example == "" && len(t.VisibleInput().Required) > 0 {
		return "give it an example"
	}
	return ""
}

func undescribedParameters(t *plan.Tool) string {
	var names []string
	for _, property := range t.VisibleInput().Properties {
		if s := property.Schema; s.Description == "" && s.Title == "" && len(s.Enum) == 0 {
			names = append(names, property.Name)
		}
	}
	if len(names) > 0 {
		return "describe these parameters: " + strings.Join(names, ", ")
	}
	return ""
}

func tooManyParameters(t *plan.Tool) string {
	if n := len(t.VisibleInput().Properties); n > 15 {
		return "remove or fix some of its " + plan.Count(n, "parameter")
	}
	return ""
}
