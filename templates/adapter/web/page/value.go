package page

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"mcpgen/templates/domain"
)

// Field is one named value.
type Field struct {
	Name  string
	Value domain.JSON
}

// Object is a JSON object that keeps its order.
type Object []Field

// Get gives a value by name, or nothing.
func (o Object) Get(name string) domain.JSON {
	for _, field := range o {
		if field.Name == name {
			return field.Value
		}
	}
	return ""
}

// Add appends a value. A name that holds another value already gets a number.
func (o *Object) Add(name string, value domain.JSON) {
	if name == "" || value == "" {
		return
	}
	free := name
	for i := 2; o.Get(free) != ""; i++ {
		if o.Get(free).Text() == value.Text() {
			return
		}
		free = name + "_" + strconv.Itoa(i)
	}
	*o = append(*o, Field{free, value})
}

// Names lists the names in order.
func (o Object) Names() []string {
	names := make([]string, len(o))
	for i, field := range o {
		names[i] = field.Name
	}
	return names
}

// Shows reports whether each of some lower-case words is part of a value.
func (o Object) Shows(words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool {
		return !slices.ContainsFunc(o, func(f Field) bool { return strings.Contains(strings.ToLower(f.Value.Text()), word) })
	})
}

// JSON writes the object.
func (o Object) JSON() domain.JSON {
	members := make([]string, len(o))
	for i, field := range o {
		members[i] = string(cmp.Or(quote(field.Name), `""`) + ":" + field.Value)
	}
	return domain.JSON("{" + strings.Join(members, ",") + "}")
}

// Array writes a list of objects.
func Array(objects []Object) domain.JSON {
	items := make([]string, len(objects))
	for i, object := range objects {
		items[i] = string(object.JSON())
	}
	return domain.JSON("[" + strings.Join(items, ",") + "]")
}

// Longer runs of digits would lose their last ones in many JSON readers.
var number = regexp.MustCompile(`^-?(0|[1-9]\d{0,14})(\.\d{1,6})?$`)

// IsNumber reports whether text is a number as JSON writes one.
func IsNumber(text string) bool { return number.MatchString(text) }

// Typed turns the named fields into numbers, where that is what they hold.
func (o Object) Typed(numbers []string) Object {
	typed := slices.Clone(o)
	for i, field := range typed {
		if slices.Contains(numbers, field.Name) && IsNumber(field.Value.Text()) {
			typed[i].Value = domain.JSON(field.Value.Text())
		}
	}
	return typed
}

func quote(text string) domain.JSON {
	if text == "" {
		return ""
	}
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return domain.JSON(`"` + text + `"`) // a long table has tens of thousands
	}
	return domain.Quote(text)
}

var (
	yesSigns = newSet("✓ ✔ ✔️ ☑ ✅ yes true")
	noSigns  = newSet("✗ ✘ ✕ ✖ ☐ ❌ no false")
	yesIcons = newSet("yes true check checkmark tick ok enabled")
	noIcons  = newSet("no false times cross xmark x disabled")
	blanks   = newSet("- – — ---------")
)

// value reads a cell: its control, its text, or the icon that stands for one.
func (p *Page) value(n *html.Node) domain.JSON {
	text := p.text(n)
	if control := first(n, p.holdsValue); control != nil && (!hasWord(text) || control.Data != "input") {
		return p.control(control).Shown()
	}
	if text == "" {
		return p.icon(n)
	}
	if moment := first(n, isMoment); moment != nil && p.text(moment) == text {
		return quote(attr(moment, "datetime"))
	}
	return reading(text)
}

// reading gives what a text means: yes, no, nothing, or itself.
func reading(text string) domain.JSON {
	switch sign := strings.ToLower(text); {
	case yesSigns[sign]:
		return "true"
	case noSigns[sign]:
		return "false"
	case blanks[text]:
		return ""
	}
	return quote(text)
}

func isMoment(n *html.Node) bool { return attr(n, "datetime") != "" && !is(n, "ins", "del") }

func (p *Page) holdsValue(n *html.Node) bool {
	return isControl(n) && !p.facts[n].hidden && !slices.Contains([]string{"hidden", "password", "submit", "button", "image", "file"}, attr(n, "type"))
}

func (p *Page) icon(cell *html.Node) domain.JSON {
	icon := first(cell, func(n *html.Node) bool { return is(n, "img", "svg", "i", "span") && !p.facts[n].hidden })
	if icon == nil || closest(icon, tag("a", "button")) != nil {
		return ""
	}
	source := attr(icon, "src")
	said := p.name(cell)
	if _, state, found := strings.Cut(said, ": "); found && (reading(state) == "true" || reading(state) == "false") {
		return reading(state)
	}
	for _, words := range [][]string{Words(said), append(hints(icon), Words(source[strings.LastIndex(source, "/")+1:])...)} {
		if yes, no := yesIcons.any(words), noIcons.any(words); yes != no && len(Words(said)) <= 1 {
			return domain.JSON(strconv.FormatBool(yes))
		}
	}
	return quote(said)
}

var secretName = regexp.MustCompile(`(?i)(^|_)(password|passwd|passphrase|secret|token|api_?key|private_key|access_key)$`)

// Secret reports whether a field's name says that its value is a credential.
func Secret(name string) bool { return secretName.MatchString(name) }
