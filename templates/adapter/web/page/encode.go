package page

import (
	"cmp"
	"mime"
	"strings"

	"golang.org/x/net/html/charset"
)

// Encoder gives the function that writes a form's values as a browser would: in the
// page's own character set. In any other, the site would garble what it gets back.
func (p *Page) Encoder(form *Form) func(string) string {
	accepted := ""
	if form.node != nil {
		accepted, _, _ = strings.Cut(strings.ReplaceAll(attr(form.node, "accept-charset"), ",", " "), " ")
	}
	_, declared, _ := mime.ParseMediaType(p.document.Find("meta[http-equiv=content-type i]").AttrOr("content", ""))
	encoding, name := charset.Lookup(cmp.Or(accepted, p.Charset, p.document.Find("meta[charset]").AttrOr("charset", declared["charset"])))
	return func(value string) string {
		if encoding == nil || strings.HasPrefix(name, "utf-") {
			return value
		}
		encoded, _ := encoding.NewEncoder().String(value) // what it lacks becomes a character reference
		return encoded
	}
}
