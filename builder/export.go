package builder

import (
	"context"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// maxExport leaves room in one MCP message for a result, which is sent both as
// text and as structured content.
const maxExport = 6 << 20

type exportArgs struct {
	SpecURL        string    `json:"spec_url"`
	OperationKeys  []string  `json:"operation_keys"`
	Tags           []string  `json:"tags"`
	PathSubstrings []string  `json:"path_substrings"`
	PathPrefix     string    `json:"path_prefix"`
	IncludeRelated bool      `json:"include_related"`
	ToolFilter     filterArg `json:"tool_filter"`
}

type export struct {
	OperationCount int         `json:"operation_count"`
	OperationKeys  []string    `json:"operation_keys"`
	Spec           domain.JSON `json:"spec"`
}

// filter says the same as all of the arguments.
func (args exportArgs) filter() (plan.Filter, error) {
	f, err := args.ToolFilter.strict()
	if err != nil {
		return f, err
	}
	f.IncludeOperations = append(f.IncludeOperations, args.OperationKeys...)
	f.IncludeTags = append(f.IncludeTags, args.Tags...)
	for _, part := range args.PathSubstrings {
		f.IncludePaths = append(f.IncludePaths, regexp.QuoteMeta(part))
	}
	if args.PathPrefix != "" {
		f.IncludePaths = append(f.IncludePaths, "^"+regexp.QuoteMeta("/"+strings.TrimPrefix(args.PathPrefix, "/")))
	}
	if reflect.ValueOf(f).IsZero() {
		return f, invalid("nothing is chosen; give operation_keys, tags, path_substrings, path_prefix or tool_filter")
	}
	return f, nil
}

func (b *Builder) export(ctx context.Context, args exportArgs) (*export, error) {
	filter, err := args.filter()
	if err != nil {
		return nil, err
	}
	_, spec, err := b.fetchSpec(ctx, args.SpecURL)
	if err != nil {
		return nil, err
	}
	keys, err := matching(spec, filter)
	if err != nil {
		return nil, err
	}
	if args.IncludeRelated {
		// What was excluded stays out, however it is related.
		filter.IncludeTags, filter.IncludePaths, filter.IncludeOperations = nil, nil, slices.Collect(maps.Keys(spec.Related(keys)))
		if len(keys) > 0 {
			keys, err = matching(spec, filter)
		}
	}
	if err != nil {
		return nil, err
	}
	if len(keys) == 0 {
		return nil, invalid("no operation passes the filter; remove an exclude")
	}
	trimmed := spec.Keep(keys)
	if len(trimmed) > maxExport {
		return nil, domain.Errorf(domain.ResponseTooLarge, "the trimmed spec is over the limit of %d MiB; choose fewer operations", maxExport>>20)
	}
	return &export{len(keys), slices.Sorted(maps.Keys(keys)), domain.JSON(trimmed)}, nil
}
