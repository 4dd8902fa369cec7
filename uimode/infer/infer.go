// Package infer turns the pages that exploring sampled into candidate tools. It
// is pure: verifying them against the live site is up to its caller.
package infer

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
	"mcpgen/uimode/explore"
	"mcpgen/uimode/shape"
)

// Result is all that was inferred.
type Result struct {
	Candidates []*Candidate
	Dropped    []plan.Dropped
	// Pages, Numbers and Acting are those of domain.Site.
	Pages, Numbers, Acting []string
	// Quotes reports whether a text names one of the user's records.
	Quotes func(string) bool
}

// kind is the pages that share a shape.
type kind struct {
	shape.Shape
	samples []*explore.Sample
	leads   []*explore.Lead
	depth   int
	// listed is set if the items of some list lead here.
	listed bool
	// commanded is set if the items of some list link here beside their own pages.
	commanded bool
	// list is the collection that the kind is about, and from the sample that has it.
	list *page.Collection
	from *explore.Sample
	// target is the kind that the list's items lead to.
	target *kind
	// constants are the parameters that every link to the kind has.
	constants url.Values
	// optional are the parameters that some of its addresses have besides.
	optional []*shape.Var
	// backstage counts the signs that it is about the site's set-up.
	backstage int
}

type inference struct {
	Result
	model *shape.Model
	// user is the name that exploring signed in with.
	user  string
	kinds map[string]*kind
	order []*kind
	names map[*shape.Var]string
	// records holds, in lower case, the names and keys of the user's records.
	records map[string]bool
	// nameParts holds the words that only the names of records have.
	nameParts map[string]bool
	site      *domain.Site
	// headings counts the kinds that have each heading.
	headings map[string]int
	// forms holds the tool for each form, by its kind of page, address and button.
	forms map[string]*Candidate
	// written holds the writes that have a candidate already.
	written map[string]bool
}

// Tools infers a site's candidates. user is the name that exploring signed in with.
func Tools(site *explore.Site, user string) Result {
	in := &inference{model: site.Model, user: user, kinds: map[string]*kind{}, names: map[*shape.Var]string{}, records: map[string]bool{}, nameParts: map[string]bool{}, written: map[string]bool{}, forms: map[string]*Candidate{}, headings: map[string]int{}}
	if user != "" {
		in.records[strings.ToLower(user)] = true
	}
	in.group(site)
	for _, k := range in.order {
		in.findList(k)
	}
	in.order = slices.DeleteFunc(slices.Clone(in.order), func(k *kind) bool { return in.onlyNarrows(k) || in.namesRecord(k) || in.isInstance(k) })
	in.findPages()
	in.order = slices.DeleteFunc(slices.Clone(in.order), in.fold)
	for _, k := range in.order {
		in.reads(k)
	}
	// A form that is on many pages belongs to the one that asks least of a caller.
	// One that is on show has all its fields, where a hidden copy may not.
	plainest := slices.SortedStableFunc(slices.Values(in.order), func(a, b *kind) int { return cmp.Or(len(a.Vars)-len(b.Vars), len(a.Pattern)-len(b.Pattern)) })
	for _, hidden := range []bool{false, true} {
		for _, k := range plainest {
			in.writes(k, hidden)
		}
	}
	for _, address := range site.Acting {
		in.Acting = append(in.Acting, in.masked(address))
	}
	in.Acting, in.Quotes = slices.Compact(in.Acting), in.isRecord
	return in.Result
}

func (in *inference) kindOf(target *url.URL) *kind {
	s := in.model.Of(target)
	if in.kinds[s.Pattern] == nil {
		in.kinds[s.Pattern] = &kind{Shape: s, depth: 99}
	}
	return in.kinds[s.Pattern]
}

func (in *inference) group(site *explore.Site) {
	for _, lead := range site.Leads {
		k, s := in.kindOf(lead.URL), in.model.Of(lead.URL)
		k.leads, k.depth, k.listed = append(k.leads, lead), min(k.depth, lead.Depth), k.listed || lead.Listed && len(s.Vars) > 0
		if k.constants == nil {
			k.constants = s.Extras
		}
		maps.DeleteFunc(k.constants, func(name string, values []string) bool {
			return s.Extras.Get(name) != values[0] || !constant.MatchString(values[0]) || page.Pages(name) || page.IsToken(name)
		})
		for _, value := range s.Values {
			in.records[strings.ToLower(value)] = !page.IsNumber(value)
		}
	}
	for _, sample := range site.Samples {
		k := in.kindOf(sample.URL)
		if !k.listed {
			k = in.kindOf(sample.Page.URL)
		}
		if s := in.model.Of(sample.Page.URL).Pinned(sample.Pinned); s.Pattern != in.model.Of(sample.Page.URL).Pattern {
			k = &kind{Shape: s, depth: sample.Depth}
			in.kinds[s.Pattern] = k
		}
		if k.samples = append(k.samples, sample); len(k.samples) == 1 {
			k.backstage = explore.Backstage(k.Pattern, site.Samples[0].URL.Path)
			in.order = append(in.order, k)
			in.headings[sample.Page.Heading()]++
		}
		delete(k.constants, sample.Search)
		for _, c := range sample.Page.Collections() {
			for _, item := range c.Items {
				for _, command := range item.Commands {
					in.kindOf(command.URL).commanded = true
				}
			}
		}
	}
	in.findRecords(site)
	for _, k := range in.order {
		// The results of a search pass its words on to their pages.
		maps.DeleteFunc(k.constants, func(_ string, values []string) bool {
			return in.isRecord(values[0]) || slices.ContainsFunc(site.Samples, func(s *explore.Sample) bool { return s.Word == values[0] })
		})
		// What the site put in the address at sign-in, and its links repeat, is the user's name.
		for name, values := range in.model.Of(k.samples[0].Page.URL).Extras {
			if values[0] == in.user && k.constants != nil && site.Samples[0].Page.URL.Query().Get(name) == in.user {
				k.constants[name] = []string{page.OwnName}
			}
		}
	}
}

// findPages lists the addresses of records, those with the most fixed text first.
func (in *inference) findPages() {
	kinds := slices.DeleteFunc(slices.Clone(in.order), func(k *kind) bool {
		return len(k.Vars) == 0 || !k.listed && in.owner(k) != k && (!k.commanded || in.owner(k) != nil)
	})
	slices.SortStableFunc(kinds, func(a, b *kind) int { return cmp.Or(len(b.Literals())-len(a.Literals()), len(b.Vars)-len(a.Vars)) })
	texts := map[string]bool{}
	for _, k := range in.order {
		for i, name := range in.argNames(k.Shape) {
			texts[name] = texts[name] || !numeric(k.Vars[i]) || !numeric(k.Vars[i].Root())
		}
	}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		if !texts[name] {
			in.Numbers = append(in.Numbers, name)
		}
	}
	for _, k := range kinds {
		in.Pages = append(in.Pages, in.address(k.Shape))
	}
	in.site = &domain.Site{Pages: in.Pages, Numbers: in.Numbers}
}

func numeric(v *shape.Var) bool {
	for value := range v.Values {
		if !page.IsNumber(value) || strings.Contains(value, ".") {
			return false
		}
	}
	return len(v.Values) > 0
}

// endsInVar reports whether the last thing that the address says is which record it means.
func (k *kind) endsInVar() bool {
	path, query, _ := strings.Cut(k.Pattern, "?")
	if query != "" {
		return strings.Count(query, "=") == strings.Count(query, shape.Slot)
	}
	return strings.HasSuffix(strings.TrimSuffix(path, "/"), shape.Slot)
}

// address gives a shape's pattern with its arguments named.
func (in *inference) address(s shape.Shape) string {
	address := s.Pattern
	for _, name := range in.argNames(s) {
		address = strings.Replace(address, shape.Slot, "{"+name+"}", 1)
	}
	return address
}

// path is address with the parameters that the kind always has.
func (in *inference) path(k *kind) string {
	address, query := in.address(k.Shape), strings.ReplaceAll(k.constants.Encode(), url.QueryEscape(page.OwnName), page.OwnName)
	switch {
	case query == "":
		return address
	case strings.Contains(address, "?"):
		return address + "&" + query
	}
	return address + "?" + query
}

func (in *inference) args(s shape.Shape) domain.Args {
	args := domain.Args{}
	for i, name := range in.argNames(s) {
		args[name] = domain.Quote(s.Values[i])
	}
	return args
}

func (in *inference) drop(method, path, reason string) {
	path = in.masked(path)
	dropped := plan.Dropped{Method: method, Path: path, Reason: reason}
	if !slices.ContainsFunc(in.Dropped, func(d plan.Dropped) bool { return d.Method == method && d.Path == path }) {
		in.Dropped = append(in.Dropped, dropped)
	}
}
