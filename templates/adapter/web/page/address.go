package page

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"mcpgen/templates/domain"
)

// Address is a path and query with arguments as {name}, each standing for one
// segment or one parameter's value. {path} stands for the rest of the path.
type Address string

const rest = "{path}"

// OwnName stands in a route's query for the name that the server signs in with, which
// some sites want in every address and no plan may hold.
const OwnName = "$USERNAME"

var argument = regexp.MustCompile(`\{([^{}]+)\}`)

// Args lists the names of the address's arguments.
func (a Address) Args() []string {
	var names []string
	for _, match := range argument.FindAllStringSubmatch(string(a), -1) {
		names = append(names, match[1])
	}
	return names
}

func (a Address) split() (path, query string) {
	text, _, _ := strings.Cut(string(a), "#")
	path, query, _ = strings.Cut(text, "?")
	return path, query
}

// Fill puts arguments into the address. No value can lead to another kind of page.
func (a Address) Fill(args domain.Args) (string, error) {
	var failure error
	path, query := a.split()
	path = argument.ReplaceAllStringFunc(path, func(slot string) string {
		name := slot[1 : len(slot)-1]
		segments := []string{args[name].Text()}
		if slot == rest {
			segments = strings.Split(strings.Trim(segments[0], "/"), "/")
		}
		for i, segment := range segments {
			if segment == "" || slices.ContainsFunc(strings.Split(strings.ReplaceAll(segment, `\`, "/"), "/"), func(s string) bool { return s == "." || s == ".." }) ||
				slot != rest && IsCommand(segment) {
				failure = domain.Errorf(domain.ValidationError, "%s cannot be %q; take it from an item of a list", name, args[name].Text())
			}
			segments[i] = url.PathEscape(segment)
		}
		return strings.Join(segments, "/")
	})
	if query != "" {
		path += "?" + argument.ReplaceAllStringFunc(query, func(slot string) string {
			return strings.ReplaceAll(url.QueryEscape(args[slot[1:len(slot)-1]].Text()), "%3A", ":")
		})
	}
	return path, failure
}

// Match gives the arguments that make the address into target, if any do.
func (a Address) Match(target *url.URL) (Object, bool) {
	path, query := a.split()
	wanted, got := strings.Split(strings.TrimSuffix(path, "/"), "/"), strings.Split(strings.TrimSuffix(target.EscapedPath(), "/"), "/")
	if last := len(wanted) - 1; wanted[last] == rest && len(got) > len(wanted) {
		got = append(got[:last:last], strings.Join(got[last:], "/"))
	}
	if len(wanted) != len(got) {
		return nil, false
	}
	var args Object
	take := func(pattern, value string) bool {
		if name, isArg := strings.CutPrefix(pattern, "{"); isArg {
			args.Add(strings.TrimSuffix(name, "}"), quote(value))
			return value != ""
		}
		return pattern == value
	}
	for i := range wanted {
		pattern, _ := url.PathUnescape(wanted[i])
		if value, _ := url.PathUnescape(got[i]); !take(pattern, value) {
			return nil, false
		}
	}
	given := target.Query()
	for pair := range strings.SplitSeq(query, "&") {
		if pair == "" {
			continue
		}
		name, pattern, _ := strings.Cut(pair, "=")
		name, _ = url.QueryUnescape(name)
		if pattern, _ = url.QueryUnescape(pattern); !given.Has(name) || !take(pattern, given.Get(name)) {
			return nil, false
		}
		given.Del(name)
	}
	for name := range given {
		if Dispatches(name) && given.Get(name) != "" {
			return nil, false
		}
	}
	return args, true
}

// Keys gives the arguments of the first of a site's record pages that an address
// matches. An integer argument matches nothing else.
func Keys(site *domain.Site, target *url.URL) Object {
	for _, address := range site.Pages {
		keys, matches := Address(address).Match(target)
		if matches && fits(site, keys) {
			return keys.Typed(site.Numbers)
		}
	}
	return nil
}

func fits(site *domain.Site, keys Object) bool {
	return !slices.ContainsFunc(keys, func(key Field) bool { return slices.Contains(site.Numbers, key.Name) && !IsNumber(key.Value.Text()) })
}
