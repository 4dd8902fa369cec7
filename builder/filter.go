package builder

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcpgen/plan"
)

// filterArg is a tool_filter as it was given, unknown keys included.
type filterArg map[string]json.RawMessage

func filterFields(f *plan.Filter) map[string]*[]string {
	return map[string]*[]string{
		"include_tags": &f.IncludeTags, "include_paths": &f.IncludePaths, "include_operation_keys": &f.IncludeOperations,
		"exclude_tags": &f.ExcludeTags, "exclude_paths": &f.ExcludePaths, "exclude_operation_keys": &f.ExcludeOperations,
	}
}

// read gives the filter, and a line for each unknown key and each faulty value.
func (given filterArg) read() (filter plan.Filter, unknown, faults []string) {
	fields := filterFields(&filter)
	for _, key := range slices.Sorted(maps.Keys(given)) {
		switch field := fields[key]; {
		case field == nil:
			unknown = append(unknown, fmt.Sprintf("tool_filter has the unknown key %q; %s", key, plan.Suggest(key, slices.Sorted(maps.Keys(fields)))))
		case json.Unmarshal(given[key], field) != nil:
			faults = append(faults, fmt.Sprintf("tool_filter.%s must be a list of strings", key))
			*field = nil
		}
	}
	for _, path := range slices.Concat(filter.IncludePaths, filter.ExcludePaths) {
		if _, err := (plan.Filter{IncludePaths: []string{path}}).Matcher(); err != nil {
			faults = append(faults, err.Error())
		}
	}
	for _, key := range slices.Concat(filter.IncludeOperations, filter.ExcludeOperations) {
		if !strings.Contains(strings.TrimSpace(key), " ") {
			faults = append(faults, fmt.Sprintf(`%q is not an operation key; write a method and a path, as in "GET /orders/{id}"`, key))
		}
	}
	return filter, unknown, faults
}

// strict refuses unknown keys too: to ignore one would expose more than was meant.
func (given filterArg) strict() (plan.Filter, error) {
	filter, unknown, faults := given.read()
	if problems := slices.Concat(unknown, faults); len(problems) > 0 {
		return filter, invalid("%s", strings.Join(problems, ". "))
	}
	return filter, nil
}

type filterArgs struct {
	SpecURL    string    `json:"spec_url"`
	ToolFilter filterArg `json:"tool_filter"`
	Strict     bool      `json:"strict"`
	Tags       []string  `json:"tags"`
}

type verdict struct {
	Valid    bool     `json:"valid"`
	Errors   []string `json:"errors"`
	Warnings []string `json:"warnings"`
	// ToolFilter holds only the known keys.
	ToolFilter plan.Filter `json:"tool_filter"`
	// OperationCount is how many operations pass, if a spec was named.
	OperationCount *int `json:"operation_count,omitempty"`
}

func (b *Builder) validateFilter(ctx context.Context, args filterArgs) (*verdict, error) {
	filter, unknown, faults := args.ToolFilter.read()
	v := &verdict{ToolFilter: filter, Errors: append([]string{}, faults...), Warnings: []string{}}
	if args.Strict {
		v.Errors = append(v.Errors, unknown...)
	} else {
		v.Warnings = append(v.Warnings, unknown...)
	}
	if args.SpecURL != "" && len(faults) == 0 {
		if err := b.tryFilter(ctx, args.SpecURL, v); err != nil {
			return nil, err
		}
	}
	v.Valid = len(v.Errors) == 0
	return v, nil
}

// tryFilter adds to a verdict what only the spec can tell.
func (b *Builder) tryFilter(ctx context.Context, address string, v *verdict) error {
	_, spec, err := b.fetchSpec(ctx, address)
	if err != nil {
		return err
	}
	keys, err := matching(spec, v.ToolFilter)
	if err != nil {
		v.Errors = append(v.Errors, err.Error())
		return nil
	}
	v.OperationCount = new(len(keys))
	if limit := b.config.MaxOperations; limit > 0 && len(keys) > limit {
		v.Warnings = append(v.Warnings, fmt.Sprintf("%d operations pass, and this builder's cap is %d", len(keys), limit))
	}
	if len(keys) == 0 {
		v.Errors = append(v.Errors, "no operation passes the filter; remove an exclude")
	}
	return nil
}

func (b *Builder) filterForTags(ctx context.Context, args filterArgs) (*verdict, error) {
	var tags []string
	for _, tag := range args.Tags {
		if tag = strings.TrimSpace(tag); tag != "" && !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	if len(tags) == 0 {
		return nil, invalid("tags is empty; name at least one tag from analyze_openapi_spec_url")
	}
	list, err := json.Marshal(tags)
	if err != nil {
		return nil, err
	}
	return b.validateFilter(ctx, filterArgs{SpecURL: args.SpecURL, ToolFilter: filterArg{"include_tags": list}})
}
