package page

import (
	"cmp"
	"net/http"

	"mcpgen/templates/domain"
)

// View gives all that a page shows, for a caller who knows nothing about it: its
// record, the forms on it, and the links that are safe to follow.
func (p *Page) View(site *domain.Site) Object {
	view := p.Record(site).Object()
	if next := p.Next(); next != nil {
		view.Add("next_page", quote(p.short(next)))
	}
	var forms []Object
	for _, form := range p.Forms() {
		if form.Hidden || len(form.Fields()) == 0 && form.Zone != Content {
			continue
		}
		var labels, buttons []string
		for _, c := range form.Fields() {
			if name := cmp.Or(c.Label, c.Name); form.Method == http.MethodGet && name != c.Name {
				labels = append(labels, name+" ("+c.Name+")")
			} else if !c.InRow {
				labels = append(labels, name)
			}
		}
		for _, button := range form.Buttons {
			buttons = append(buttons, button.Text)
		}
		var object Object
		object.Add("fields", list(labels))
		object.Add("buttons", list(buttons))
		if len(object) > 0 {
			forms = append(forms, object)
		}
	}
	if len(forms) > 0 {
		view.Add("forms", Array(forms))
	}
	if links := p.otherLinks(site); len(links) > 0 {
		view.Add("links", links.JSON())
	}
	return view
}

const mostLinks = 80

// otherLinks maps text to address for the links that are not in an item or a sentence.
func (p *Page) otherLinks(site *domain.Site) Object {
	seen := set{p.URL.RequestURI(): true}
	for _, c := range p.Collections() {
		for _, item := range c.Items {
			for _, link := range item.Links {
				seen[link.URL.RequestURI()] = true
			}
		}
	}
	var links Object
	for _, zone := range []Zone{Content, Menu, Frame, Trail} {
		for _, link := range p.Links() {
			address := link.URL.RequestURI()
			if link.Zone == zone && p.Local(link.URL) && !link.Acts && hasWord(link.Text) && len(link.Text) < 80 && !seen[address] && len(links) < mostLinks && !Refused(site, link.URL) {
				seen[address] = true
				links.Add(link.Text, quote(address))
			}
		}
	}
	return links
}

func list(texts []string) domain.JSON {
	if len(texts) == 0 {
		return ""
	}
	encoded, _ := domain.Encode(texts) // strings always encode
	return encoded
}
