package plan

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Filter chooses operations. Paths are regular expressions, and operation keys
// look like "GET /orders/{id}". An operation passes if it matches any include
// (or there is none) and no exclude.
type Filter struct {
	IncludeTags       []string `json:"include_tags,omitempty"`
	IncludePaths      []string `json:"include_paths,omitempty"`
	IncludeOperations []string `json:"include_operation_keys,omitempty"`
	ExcludeTags       []string `json:"exclude_tags,omitempty"`
	ExcludePaths      []string `json:"exclude_paths,omitempty"`
	ExcludeOperations []string `json:"exclude_operation_keys,omitempty"`
}

func (f Filter) or(defaults Filter) Filter {
	or := func(chosen, saved []string) []string {
		if len(chosen) > 0 {
			return chosen
		}
		return saved
	}
	return Filter{
		IncludeTags:       or(f.IncludeTags, defaults.IncludeTags),
		IncludePaths:      or(f.IncludePaths, defaults.IncludePaths),
		IncludeOperations: or(f.IncludeOperations, defaults.IncludeOperations),
		ExcludeTags:       or(f.ExcludeTags, defaults.ExcludeTags),
		ExcludePaths:      or(f.ExcludePaths, defaults.ExcludePaths),
		ExcludeOperations: or(f.ExcludeOperations, defaults.ExcludeOperations),
	}
}

// Matcher is a Filter that is ready to use.
type Matcher struct{ include, exclude selection }

type selection struct {
	tags, keys set
	paths      []*regexp.Regexp
}

// Matcher compiles the filter. It refuses a glob, and suggests the regular
// expression that was meant.
func (f Filter) Matcher() (*Matcher, error) {
	include, err := newSelection(f.IncludeTags, f.IncludePaths, f.IncludeOperations)
	if err != nil {
		return nil, err
	}
	exclude, err := newSelection(f.ExcludeTags, f.ExcludePaths, f.ExcludeOperations)
	return &Matcher{include, exclude}, err
}

// globStar finds a star that repeats nothing useful, as in /users/* or /user*.
var globStar = regexp.MustCompile(`(^|[^\\])[/\pL*]\*|^/?\*`)

func newSelection(tags, paths, keys []string) (selection, error) {
	s := selection{tags: set{}, keys: set{}}
	for _, tag := range tags {
		s.tags[foldTag(tag)] = true
	}
	for _, key := range keys {
		s.keys[foldKey(key)] = true
	}
	for _, path := range paths {
		if globStar.MatchString(path) {
			meant := regexp.MustCompile(`(\\\*)+`).ReplaceAllString(regexp.QuoteMeta(path), ".*")
			return s, ExitUsage.Errorf("path filter %q looks like a glob, but path filters are regular expressions; use '^%s$'", path, meant)
		}
		pattern, err := regexp.Compile(path)
		if err != nil {
			return s, ExitUsage.Errorf("path filter %q is not a regular expression (%w); for that exact text, use '%s'", path, err, regexp.QuoteMeta(path))
		}
		s.paths = append(s.paths, pattern)
	}
	return s, nil
}

func foldTag(tag string) string { return strings.ToLower(strings.TrimSpace(tag)) }

func foldKey(key string) string {
	method, path, _ := strings.Cut(strings.TrimSpace(key), " ")
	return strings.ToUpper(method) + " " + strings.TrimSpace(path)
}

func (s selection) empty() bool { return len(s.tags)+len(s.keys)+len(s.paths) == 0 }

func (s selection) has(method, path string, tags []string) bool {
	return !s.empty() && (s.keys[method+" "+path] ||
		slices.ContainsFunc(tags, func(tag string) bool { return s.tags[foldTag(tag)] }) ||
		slices.ContainsFunc(s.paths, func(p *regexp.Regexp) bool { return p.MatchString(path) }))
}

// Refuses gives the reason why the filter leaves an operation out, or "".
func (m *Matcher) Refuses(method, path string, tags []string) string {
	switch {
	case m.exclude.has(method, path, tags):
		return "matches an exclude filter"
	case !m.include.empty() && !m.include.has(method, path, tags):
		return "matches no include filter"
	}
	return ""
}

// CheckAgainst finds the tags, keys and include paths that match nothing in a
// draft, since they are most likely mistyped.
func (f Filter) CheckAgainst(p *Plan) error {
	m, err := f.Matcher()
	if err != nil || m.include.empty() && m.exclude.empty() {
		return err
	}
	tags, keys, paths := set{}, set{}, set{}
	for i := range p.Tools {
		for _, tag := range p.Tools[i].Tags {
			tags[foldTag(tag)] = true
		}
		for _, route := range p.Tools[i].Routes {
			keys[route.Key()], paths[route.Path] = true, true
		}
	}
	for _, d := range p.Dropped {
		keys[d.Key()], paths[d.Path] = true, true
	}
	for _, tag := range slices.Concat(f.IncludeTags, f.ExcludeTags) {
		if !tags[foldTag(tag)] {
			return ExitUsage.Errorf("no usable operation has the tag %q; %s", tag, Suggest(tag, tags.sorted()))
		}
	}
	for _, key := range slices.Concat(f.IncludeOperations, f.ExcludeOperations) {
		if !keys[foldKey(key)] {
			return ExitUsage.Errorf("there is no operation %q; %s", key, Suggest(key, keys.sorted()))
		}
	}
	known := paths.sorted()
	for _, pattern := range m.include.paths {
		if !slices.ContainsFunc(known, pattern.MatchString) {
			return ExitUsage.Errorf("no path matches %q; %s", pattern, Suggest(strings.Trim(pattern.String(), "^$"), known))
		}
	}
	return nil
}

// set is a set of words or keys.
type set map[string]bool

func setOf(words string) set {
	s := set{}
	for word := range strings.FieldsSeq(words) {
		s[word] = true
	}
	return s
}

func (s set) has(word string) bool { return s[word] }

func (s set) sorted() []string { return slices.Sorted(maps.Keys(s)) }
