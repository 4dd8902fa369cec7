package docs

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"mcpgen/apimode"
	"mcpgen/plan"
	"mcpgen/templates/domain"
)

var secretField = lazily(`(?i)passw|secret|token|api.?key|credential`)

// param lowers a field. textual is set where the value travels as text.
func (f field) param(textual bool) apimode.Param {
	if strings.HasSuffix(f.name, "[]") && f.kind != "array" {
		f.kind, f.item = "array", f.kind
	}
	param := apimode.Param{Name: f.name, In: f.in, Required: f.required && !f.optional, Schema: f.schema(textual), File: f.kind == "file" && f.in == domain.InField}
	if f.example != "" && !secretField.MatchString(f.name) {
		if param.Example = f.example; f.kind == "array" {
			param.Example = ""
			if item := (field{kind: f.item}).typed(f.example.Text()); item != "" {
				param.Example = "[" + item + "]"
			}
		} else if textual || f.kind != "" {
			param.Example = f.typed(f.example.Text())
		}
	}
	if textual && (f.kind == "array" || f.kind == "object") && !strings.HasSuffix(f.name, "[]") {
		switch lower := strings.ToLower(f.description); {
		case strings.Contains(lower, "json"):
			param.Media = jsonMedia
		case f.kind == "object":
			param.Style = domain.StyleDeep
		case strings.Contains(lower, "comma") || strings.Contains(f.example.Text(), ","):
			param.Style = domain.StyleComma
		}
	}
	return param
}

// typed gives text as a value of the field's type, or nothing if it is not one.
func (f field) typed(text string) domain.JSON {
	switch f.kind {
	case "boolean":
		if text = strings.ToLower(text); text == "true" || text == "false" {
			return domain.JSON(text)
		}
	case "integer", "number":
		_, fraction := strconv.ParseInt(text, 10, 64)
		if _, err := strconv.ParseFloat(text, 64); err == nil && json.Valid([]byte(text)) && (fraction == nil || f.kind == "number") {
			return domain.JSON(text)
		}
	case "string", "":
		return domain.Quote(text)
	}
	return ""
}

func (f field) schema(textual bool) *plan.Schema {
	s := &plan.Schema{Description: f.description}
	if len(f.children) > 0 && f.kind == "" {
		f.kind = "object"
	}
	if slices.Equal(slices.Sorted(slices.Values(f.choices)), []string{"false", "true"}) {
		f.kind, f.choices = "boolean", nil
	}
	switch f.kind {
	case "":
		// Any scalar can be written as text, so none is refused.
		if textual && f.choices == nil {
			s.Type = plan.Types{"string", "number", "boolean"}
		}
	case "file":
		s.Type = plan.Types{"string"}
	case "array":
		s.Type, s.Items = plan.Types{"array"}, field{kind: f.item, children: f.children, choices: f.choices}.schema(textual)
		return s
	default:
		s.Type = plan.Types{f.kind}
	}
	for _, child := range f.children {
		if f.kind == "object" && !child.readOnly && s.Properties.Get(child.name) == nil {
			s.Properties = append(s.Properties, plan.Property{Name: child.name, Schema: child.schema(textual)})
		}
	}
	for _, choice := range f.choices {
		value := f.typed(choice)
		if value == "" || f.kind == "" && !textual && json.Valid([]byte(choice)) {
			s.Enum = nil
			break
		}
		s.Enum = append(s.Enum, value)
	}
	if s.Enum != nil && f.kind == "" {
		s.Type = plan.Types{"string"}
	}
	if f.fallback != "" {
		if s.Default = f.typed(f.fallback); f.kind == "" && s.Enum == nil && json.Valid([]byte(f.fallback)) {
			s.Default = domain.JSON(f.fallback)
		}
		if s.Enum != nil && s.Default != "" && !slices.Contains(s.Enum, s.Default) {
			s.Enum = append(s.Enum, s.Default)
		}
	}
	return s
}

var nestedName = lazily(`^([^.\[]+)(\[\])?(?:\.|\[)([^\]].*)$`)

// nest puts "address.city" inside "address", for a JSON body.
func nest(fields []field, body bool) []field {
	var flat []field
	for _, f := range fields {
		if f.in == domain.InField || f.in == "" && body {
			if m := nestedName.FindStringSubmatch(f.name); m != nil {
				parent := field{name: m[1], in: f.in, kind: "object", shown: f.shown}
				if m[2] != "" {
					parent.kind, parent.item = "array", "object"
				}
				if f.name = m[3]; !strings.Contains(strings.SplitN(m[3], "]", 2)[0], "[") {
					f.name = strings.Replace(m[3], "]", "", 1)
				}
				parent.children = nest([]field{f}, true)
				f = parent
			} else if name, list := strings.CutSuffix(f.name, "[]"); list {
				if f.name = name; f.kind != "array" {
					f.kind, f.item = "array", f.kind
				}
			}
		}
		flat = append(flat, f)
	}
	return merge(nil, flat)
}
