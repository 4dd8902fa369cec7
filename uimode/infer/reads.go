package infer

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
)

var constant = regexp.MustCompile(`^[A-Za-z][\w-]{0,30}$`)

// findList decides whether a kind of page is a list, and of what.
func (in *inference) findList(k *kind) {
	agreeing := 0
	for _, sample := range k.samples {
		c := sample.Page.Main()
		if c == nil {
			continue
		}
		target := in.targetOf(sample.Page, c)
		linked := slices.ContainsFunc(c.Items, func(item *page.Item) bool { return item.Link != nil })
		switch {
		case c.Bare() && target == nil && sample.Search == "":
			continue // a menu
		case c.Columns == nil && !linked && (len(c.Items) < 3 || c.Size()*2 < sample.Page.Size() || hasEditor(sample.Page) || sample.Page.SaysEmpty()):
			continue // the parts of a layout
		case c.Bare() && target != nil && len(target.samples) > 0 && sample.Search == "" && len(k.Literals()) == 0 && target.samples[0].Page.Build() == sample.Page.Build():
			continue // the record that the site opens with
		case in.owner(k) == k && (target == nil || target == k || c.Bare()) && sample.Page.Next() == nil:
			continue // a part of a record
		}
		if agreeing++; k.list == nil || len(c.Items) > len(k.list.Items) {
			k.list, k.from, k.target = c, sample, target
		}
	}
	if k.listed && agreeing*2 < len(k.samples) {
		k.list = nil
	}
}

// targetOf gives the kind of record that most items lead to.
func (in *inference) targetOf(p *page.Page, c *page.Collection) *kind {
	counts := map[*kind]int{}
	for _, item := range c.Items {
		link := item.Link
		if link != nil && !p.Local(link.URL) && len(item.Commands) > 0 {
			link = item.Commands[0].Link
		}
		if link != nil && p.Local(link.URL) {
			k := in.kindOf(link.URL)
			if counts[k]++; len(k.Vars) > 0 && counts[k]*2 > len(c.Items) {
				return k
			}
		}
	}
	return nil
}

// onlyNarrows reports whether a kind is another's list with a filter set.
func (in *inference) onlyNarrows(k *kind) bool {
	path, query, _ := strings.Cut(k.Pattern, "?")
	whole := in.kinds[path]
	name, _, _ := strings.Cut(query, "=")
	return whole != nil && whole != k && whole.list != nil && (whole.target != k || k.target == k) && k.endsInVar() && !strings.Contains(query, "&") &&
		(k.list != nil && k.target == whole.target || slices.ContainsFunc(whole.from.Page.Filters(whole.Fixes), func(f page.Filter) bool { return f.Name == name }))
}

func (in *inference) reads(k *kind) {
	if k.list != nil && len(k.Vars) > 0 && in.edits(k) && hasEditor(k.from.Page) {
		k.list = nil // it is part of the record that is being edited
	}
	if k.list != nil {
		in.Candidates = append(in.Candidates, in.list(k))
	}
	if k.list != nil && !hasSeveralTables(k.from.Page) && (len(k.Vars) == 0 || in.owner(k) != k && (!k.listed && !k.endsInVar() || k.list.Size()*2 > k.from.Page.Size())) {
		return
	}
	if k.samples[0].Search != "" {
		return
	}
	if k.list != nil && !hasSeveralTables(k.from.Page) && !k.listed && k.target != nil && k.list.Size()*10 > k.from.Page.Size()*8 {
		return // such as a tag's page, which has nothing but its list
	}
	if c := in.record(k); c != nil {
		in.Candidates = append(in.Candidates, c)
	} else if k.list == nil && k.samples[0].Page.SaysEmpty() {
		in.emptyList(k)
	}
}

func (in *inference) list(k *kind) *Candidate {
	c, p := in.candidate(k, k.from), k.from.Page
	list := &domain.List{Item: k.list.Selector, Fields: slices.Clone(k.list.Columns)}
	var objects []page.Object
	counts := map[string]int{}
	for _, item := range k.list.Items {
		objects = append(objects, item.Fields)
		for _, name := range item.Fields.Names() {
			if counts[name]++; k.list.Columns == nil && counts[name] == (len(k.list.Items)+3)/4 {
				list.Fields = append(list.Fields, name)
			}
		}
	}
	list.Fields = in.withoutRecords(list.Fields)
	list.Numbers = numbers(list.Fields, objects)
	if k.target != nil {
		list.Link = in.address(k.target.Shape)
	}
	c.verb, c.noun, c.Route.Web.List = "list", in.listNoun(k), list
	c.shows = list.Fields
	if k.from.Search != "" {
		c.verb = "search"
		if k.target != nil {
			c.noun = plan.Plural(in.recordNoun(k.target))
		}
		in.addFilter(c, page.Filter{Name: k.from.Search, Type: "search"})
		c.arg("query").Required = true
	}
	for _, filter := range p.Filters(k.Fixes) {
		if filter.Name != k.from.Search {
			in.addFilter(c, filter)
		}
	}
	in.addOptional(c)
	c.long = p.Next() != nil || p.GoesOn() || k.backstage == 0 && (k.target != nil || len(k.list.Items) > 10)
	return c
}

// Digits in these are a name, not an amount.
var codeName = regexp.MustCompile(`(^|_)(title|name|text|code|zip|postcode|phone|isbn|sku|version|tag)$`)

func numbers(names []string, objects []page.Object) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return codeName.MatchString(name) || !slices.ContainsFunc(objects, func(o page.Object) bool { return o.Get(name) != "" }) ||
			slices.ContainsFunc(objects, func(o page.Object) bool { return o.Get(name) != "" && !page.IsNumber(o.Get(name).Text()) })
	})
}

// record makes the tool that reads one page of a kind, if such a page has anything to say.
func (in *inference) record(k *kind) *Candidate {
	var objects []page.Object
	var labels []string
	var best page.Record
	from, structured := k.samples[0], true
	for i, sample := range k.samples {
		r := sample.Page.Record(in.site)
		if objects = append(objects, r.Fields); i == 0 {
			labels = slices.Compact(slices.Clone(r.Labels))
		}
		labels = slices.DeleteFunc(labels, func(name string) bool {
			return !slices.Contains(r.Labels, name) || in.isRecord(strings.ReplaceAll(name, "_", " "))
		})
		structured = structured && len(r.Text) < 400+4*len(r.Fields.JSON())
		if i == 0 || len(r.Object().JSON()) > len(best.Object().JSON()) {
			best, from = r, sample
		}
	}
	own := len(k.Vars) > 0 && (k.listed || k.endsInVar())
	editing := hasEditor(from.Page)
	switch {
	case in.creates(k) && editing, len(best.Fields)+len(best.Children) == 0 && best.Text == "":
		return nil
	case !k.listed && !editing && len(best.Fields) < 2 && len(best.Children) == 0 && len(best.Text) < 60 && from.Page.SaysEmpty():
		return nil // such as a day of a calendar
	case own && (!editing || !in.edits(k) || !in.shownElsewhere(k, labels, 0)):
	case editing && !in.edits(k) && len(best.Fields) < 3 && len(best.Children) == 0 && len(best.Text) < 200:
		return nil // a form with a default or two
		// The heading and the text of the record's own page stand for two of the form's fields.
	case editing && (len(best.Fields) == 0 || in.shownElsewhere(k, labels, 2)):
		return nil
	case !editing && len(best.Children) < 2 && (len(best.Fields) < 2 && len(best.Text) < 200 || from.Page.SaysEmpty()):
		return nil
	}
	c := in.candidate(k, from)
	c.verb, c.noun, c.Route.Web.Record = "get", in.recordNoun(k), &domain.Record{Numbers: numbers(labels, objects)}
	if structured && len(labels) > 1 {
		c.Route.Web.Record.Fields = labels
	}
	if in.owner(k) != k && editing && in.edits(k) {
		c.noun = in.subjectNoun(k) + " form"
	}
	in.addOptional(c)
	c.shows = slices.Clone(labels)
	for _, name := range best.Children.Names() {
		if !in.isRecord(strings.ReplaceAll(name, "_", " ")) && structured {
			c.shows = append(c.shows, name)
		}
	}
	if best.Text != "" {
		c.shows = append(c.shows, "text")
	}
	return c
}

// shownElsewhere reports whether the record's own page shows most of what its edit form does.
func (in *inference) shownElsewhere(k *kind, labels []string, spare int) bool {
	owner := in.owner(k)
	if owner == nil || owner == k {
		return false
	}
	r := owner.samples[0].Page.Record(in.site)
	missing := slices.DeleteFunc(slices.Clone(labels), func(name string) bool { return slices.Contains(r.Labels, name) })
	return len(r.Labels) > 0 && len(missing) <= spare
}

// owner gives the kind that is the page of the record which a kind's last argument names.
func (in *inference) owner(k *kind) *kind {
	if len(k.Vars) == 0 {
		return nil
	}
	var best *kind
	for _, other := range in.order {
		if len(other.Vars) == len(k.Vars) && other.Vars[len(k.Vars)-1].Root() == k.Vars[len(k.Vars)-1].Root() && (other.listed || other.endsInVar()) &&
			(best == nil || other.claim() > best.claim()) {
			best = other
		}
	}
	return best
}

// hasSeveralTables reports whether a list of the page's main table would leave another out.
func hasSeveralTables(p *page.Page) bool {
	return len(slices.DeleteFunc(slices.Clone(p.Collections()), func(c *page.Collection) bool { return len(c.Columns) < 2 || len(c.Items) == 0 || c.Editable })) > 1
}

func hasEditor(p *page.Page) bool {
	return slices.ContainsFunc(p.Forms(), func(f *page.Form) bool {
		return f.Method == http.MethodPost && f.Zone == page.Content && !f.Hidden && len(f.Fields()) > 0
	})
}

// emptyList makes the tool for a list that has no items yet. It learns their
// fields at each call.
func (in *inference) emptyList(k *kind) {
	noun := in.titleOf(k)
	if noun == "" || noun == plan.Singular(noun) || k.backstage > 0 {
		in.drop(http.MethodGet, in.path(k), "the list was empty, so there was nothing to learn from; add an item and run mcpgen refresh")
		return
	}
	c := in.candidate(k, k.samples[0])
	c.verb, c.noun, c.Route.Web.List = "list", noun, &domain.List{}
	in.Candidates = append(in.Candidates, c)
}

// claim is higher for the kind that has the better right to be a record's own page.
func (k *kind) claim() int {
	claim := -len(k.Pattern) - 50*k.depth
	if k.listed {
		claim += 1000
	}
	if k.Vars[len(k.Vars)-1].Same == nil && k.endsInVar() {
		claim += 500
	}
	return claim
}
