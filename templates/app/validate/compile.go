package validate

import (
	"errors"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"mcpgen/templates/domain"
)

const location = "tool:///input"

// Compile prepares a JSON Schema 2020-12. A keyword that cannot be compiled
// loses its own check, and every other check stays.
func Compile(schema domain.JSON) (*Schema, error) {
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(string(schema)))
	if err != nil {
		return nil, err
	}
	root, ok := document.(map[string]any)
	if !ok {
		return nil, errors.New("the schema is not an object")
	}
	dropUnusable(root, root)
	for {
		compiler := jsonschema.NewCompiler()
		compiler.DefaultDraft(jsonschema.Draft2020)
		compiler.UseLoader(jsonschema.SchemeURLLoader{}) // a schema reads no file and no URL
		if err := compiler.AddResource(location, root); err != nil {
			return nil, err
		}
		compiled, err := compiler.Compile(location)
		if err == nil {
			properties, _ := root["properties"].(map[string]any)
			return &Schema{compiled: compiled, names: slices.Sorted(maps.Keys(properties)), open: isOpen(root)}, nil
		}
		if !dropRefused(root, err) {
			return nil, err
		}
	}
}

func isOpen(root map[string]any) bool {
	if extra, stated := root["additionalProperties"]; stated && extra != false {
		return true
	}
	return slices.ContainsFunc([]string{"patternProperties", "$ref", "allOf", "anyOf", "oneOf"},
		func(keyword string) bool { return root[keyword] != nil })
}

// dropUnusable removes the keywords that are well formed and still cannot be
// used: patterns that Go lacks, and references that lead nowhere.
func dropUnusable(root map[string]any, node any) {
	switch node := node.(type) {
	case []any:
		for _, child := range node {
			dropUnusable(root, child)
		}
	case map[string]any:
		patterns, _ := node["patternProperties"].(map[string]any)
		for pattern := range patterns {
			if !usable(root, "pattern", pattern) {
				delete(patterns, pattern)
				// The properties that it matched would now count as additional.
				node["additionalProperties"] = true
			}
		}
		for keyword, child := range node {
			text, isText := child.(string)
			switch {
			case isText && !usable(root, keyword, text):
				delete(node, keyword)
			case keyword == "properties" || keyword == "$defs" || keyword == "patternProperties":
				named, _ := child.(map[string]any)
				dropUnusable(root, slices.Collect(maps.Values(named)))
			case keyword != "enum" && keyword != "const":
				dropUnusable(root, child)
			}
		}
	}
}

func usable(root map[string]any, keyword, text string) bool {
	switch keyword {
	case "$schema", "$id", "$anchor", "$dynamicRef", "$dynamicAnchor":
		return false
	case "pattern":
		_, err := regexp.Compile(text)
		return err == nil
	case "$ref":
		pointer, err := url.PathUnescape(text)
		path := strings.Split(pointer, "/")
		for i := range path {
			path[i] = strings.ReplaceAll(strings.ReplaceAll(path[i], "~1", "/"), "~0", "~")
		}
		_, isSchema := find(root, path[1:]).(map[string]any)
		return err == nil && path[0] == "#" && isSchema
	}
	return true
}

// dropRefused removes the keywords that the metaschema refused, and reports
// whether it found any.
func dropRefused(root map[string]any, err error) (dropped bool) {
	refusal, ok := errors.AsType[*jsonschema.SchemaValidationError](err)
	if !ok {
		return false
	}
	faults, ok := errors.AsType[*jsonschema.ValidationError](refusal.Err)
	if !ok {
		return false
	}
	for _, fault := range leaves(faults) {
		dropped = dropAt(root, fault.InstanceLocation) || dropped
	}
	return dropped
}

// dropAt removes the innermost keyword on a path. A faulty property stays, as
// one that takes any value.
func dropAt(root map[string]any, path []string) bool {
	for last, key := range slices.Backward(path) {
		holder, isObject := find(root, path[:last]).(map[string]any)
		if !isObject {
			continue
		}
		value, present := holder[key]
		if _, isSchema := value.(map[string]any); present && value != true && !isSchema && last > 0 && path[last-1] == "properties" {
			holder[key] = true
		} else {
			delete(holder, key)
		}
		return present
	}
	return false
}

func find(node any, path []string) any {
	for _, step := range path {
		switch parent := node.(type) {
		case map[string]any:
			node = parent[step]
		case []any:
			index, err := strconv.Atoi(step)
			if err != nil || index < 0 || index >= len(parent) {
				return nil
			}
			node = parent[index]
		default:
			return nil
		}
	}
	return node
}
