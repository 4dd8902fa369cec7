package infer

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
	"mcpgen/uimode/explore"
	"mcpgen/uimode/shape"
)

// actions makes a tool of each link that acts on a record.
func (in *inference) actions(k *kind, sample *explore.Sample) {
	for _, link := range sample.Page.Links() {
		if !link.Acts && !link.Doubted || link.Scripted || !sample.Page.Local(link.URL) || link.Text == "" || page.Leaves(link.URL.RequestURI()+" "+link.Text) || in.isRecord(link.Text) || len(link.Text) > 40 {
			continue
		}
		// Among the entries of an index, "remove" is one more.
		pattern := in.model.Of(link.URL).Pattern
		entries := in.kinds[strings.TrimSuffix(pattern, link.Text)+shape.Slot]
		if entries != nil && len(entries.samples) > 0 && strings.HasSuffix(pattern, "/"+link.Text) && link.Method == "" && !numeric(entries.Vars[len(entries.Vars)-1]) {
			continue
		}
		if among(strings.ToLower(link.Text), "yes no on off") || page.IsNumber(link.Text) || slices.Contains(in.model.Of(link.URL).Values, link.Text) {
			continue // it shows a value, and does not say what a click does
		}
		if words := page.Words(link.Text); !page.Acts(link.URL) && link.Method == "" && (len(words) != 1 || sideButton.MatchString(link.Text)) {
			continue // only its words suggest that it acts, and it may well lead to a form
		}
		if link.Doubted && !strings.ContainsFunc(link.Text, unicode.IsLetter) {
			continue
		}
		target := in.model.Of(link.URL)
		record, ofRecord := in.recordOf(k, sample.Page, link)
		said := link.Text + " " + strings.Join(target.Literals(), " ")
		if ofRecord {
			target = record
		}
		identity := target.Pattern + "\x00" + link.Text
		if known := in.kinds[target.Pattern]; len(target.Vars) == 0 || in.written[identity] || !ofRecord && known != nil && len(known.samples) > 0 && link.Method == "" {
			continue
		}
		// A page of one record is a surer place to find the link than a list of many.
		if !ofRecord && len(target.Vars) > len(k.Vars) && slices.ContainsFunc(in.order, func(other *kind) bool {
			return len(other.Vars) == len(target.Vars) && slices.ContainsFunc(other.samples[0].Page.Links(), func(l *page.Link) bool { return l.Acts && in.model.Of(l.URL).Pattern == target.Pattern })
		}) {
			continue
		}
		in.written[identity] = true
		c := in.write(k, sample, cmp.Or(link.Method, http.MethodGet), target)
		c.Route.Web.Action, c.label = &domain.Action{Text: link.Text, OfRecord: ofRecord}, link.Text
		c.verb, c.noun = command(link.Text, in.varNoun(target.Vars[len(target.Vars)-1].Root()))
		in.finishWrite(c, said)
	}
}

// recordOf gives the record that a link is for, if the link names it by a key which
// no tool gives, as a button to buy a product may by its number in the stock.
func (in *inference) recordOf(k *kind, p *page.Page, link *page.Link) (record shape.Shape, found bool) {
	target := in.model.Of(link.URL)
	if last := len(target.Vars) - 1; last >= 0 && (in.owner(&kind{Shape: target}) != nil || slices.ContainsFunc(in.order, func(other *kind) bool {
		return other.commanded && len(other.Vars) > 0 && other.Vars[len(other.Vars)-1].Root() == target.Vars[last].Root()
	})) {
		return record, false
	}
	if len(target.Vars) == 0 && !slices.ContainsFunc(page.Words(link.URL.RawQuery), page.IsIdentifier) {
		return record, false
	}
	if k.list != nil && k.target != nil && p.Main() != nil {
		for _, item := range p.Main().Items {
			if item.Link != nil && slices.Contains(item.Links, link) && in.kindOf(item.Link.URL) == k.target {
				return in.model.Of(item.Link.URL), true
			}
		}
	}
	record = in.model.Of(p.URL)
	return record, k.listed && record.Pattern == k.Pattern && len(target.Vars) <= len(k.Vars) && slices.Contains(p.OwnLinks(), link)
}
