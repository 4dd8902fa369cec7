package infer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
	"mcpgen/uimode/explore"
	"mcpgen/uimode/shape"
	"mcpgen/uimode/words"
)

// personal matches what reads like a person's name.
var personal = regexp.MustCompile(`^\p{Lu}\p{Ll}+( \p{Lu}[\pL'’.-]*){1,2}$`)

func isPersonal(text string) bool {
	return personal.MatchString(text) && !plan.Acts(page.Words(text)[0]) && !slices.ContainsFunc(page.Words(text), func(word string) bool { return len(word) > 2 && words.Common(word) })
}

// findRecords gathers the names of the user's records from wherever the site shows data.
func (in *inference) findRecords(site *explore.Site) {
	// The site's own words are in its menus, its addresses and the labels of its values.
	own := map[string]bool{}
	var names []string
	keep := func(text string) {
		for _, word := range page.Words(text) {
			own[word] = true
		}
	}
	show := func(fields page.Object) {
		for _, field := range fields {
			if text := field.Value.Text(); isPersonal(text) {
				names = append(names, text)
			}
		}
	}
	for _, sample := range site.Samples {
		s := in.model.Of(sample.Page.URL)
		keep(strings.Join(s.Literals(), " "))
		for _, link := range sample.Page.Links() {
			if link.Zone != page.Frame || link.Acts {
				continue
			}
			if to := in.model.Of(link.URL); len(to.Vars) == 0 {
				keep(link.Text)
			} else if isPersonal(link.Text) && strings.HasSuffix(to.Pattern, shape.Slot) {
				names = append(names, link.Text)
			}
		}
		if len(s.Vars) > 0 {
			record := sample.Page.Record(&domain.Site{})
			keep(strings.Join(record.Labels, " "))
			show(record.Fields)
			if in.isTitle(sample.Page.Heading(), s) {
				names = append(names, sample.Page.Heading())
			}
		}
		for _, c := range sample.Page.Collections() {
			for _, item := range c.Items {
				if item.Link != nil && !item.Link.Button && len(in.model.Of(item.Link.URL).Vars) > len(s.Vars) {
					in.records[strings.ToLower(item.Link.Text)] = true
					names = append(names, item.Link.Text)
				}
				if !c.Editable && !c.Bare() && item.Link != nil {
					show(item.Fields)
				}
			}
		}
	}
	for _, name := range names {
		peculiar := slices.DeleteFunc(page.Words(name), func(word string) bool { return own[word] || !words.Peculiar(word) })
		in.records[strings.ToLower(name)] = in.records[strings.ToLower(name)] || len(peculiar) > 0
		if len(strings.Fields(name)) <= 3 {
			for _, word := range peculiar {
				in.nameParts[word] = in.nameParts[word] || isPersonal(name) || strings.EqualFold(word, strings.Fields(name)[0])
			}
		}
	}
}

// isTitle reports whether the heading of a record's page is its name: it is not that of the kind's other pages.
func (in *inference) isTitle(heading string, s shape.Shape) bool {
	k := in.kinds[s.Pattern]
	if k == nil || !k.endsInVar() {
		return false
	}
	return len(k.samples) == 1 && !hasEditor(k.samples[0].Page) || slices.ContainsFunc(k.samples, func(other *explore.Sample) bool { return other.Page.Heading() != heading })
}

// isRecord reports whether text is, or quotes, the name of one of the user's records.
func (in *inference) isRecord(text string) bool {
	if in.records[strings.ToLower(text)] || strings.Contains(text, "@") {
		return true
	}
	parts := strings.Fields(text)
	for i := range parts {
		for j := i + 1; j <= min(len(parts), i+6); j++ {
			phrase := strings.TrimSuffix(strings.TrimSuffix(strings.Trim(strings.Join(parts[i:j], " "), `"'“”«».,:()?!`), "'s"), "’s")
			// Part of a name is known by its capital, where no sentence starts.
			if lower := strings.ToLower(phrase); len(phrase) > 3 && (in.records[lower] || i > 0 && lower != phrase && in.nameParts[lower]) {
				return true
			}
		}
	}
	return false
}

const mostChoices = 24

// areRecords reports whether the choices for a field are the user's data, which a
// plan must not hold, and which change. field has its label and its name.
func (in *inference) areRecords(options []domain.Choice, field ...string) bool {
	if len(options) > mostChoices || slices.ContainsFunc(field, words.NamesRecord) {
		return true
	}
	return slices.ContainsFunc(options, func(o domain.Choice) bool {
		id, err := strconv.Atoi(o.Value)
		yesOrNo := err == nil && id <= 1 && len(options) == 2 && (options[0].Value == "0" || options[1].Value == "0") && len(page.Words(options[0].Text+" "+options[1].Text)) <= 3
		return in.isRecord(o.Text) || in.isRecord(o.Value) || page.IsIdentifier(o.Value) && !yesOrNo
	}) || !slices.ContainsFunc(options, func(o domain.Choice) bool { return !isPersonal(o.Text) })
}

// withoutRecords leaves out the fields that are named after a record, as where a
// table has a column for each person.
func (in *inference) withoutRecords(fields []string) []string {
	return slices.DeleteFunc(fields, func(name string) bool {
		return strings.Contains(name, "_") && in.records[strings.ReplaceAll(name, "_", " ")] || in.records[name] && in.nameParts[name]
	})
}

var addressPart = regexp.MustCompile(`=[^&]*|/[^/?]*`)

// masked gives an address with a slot in place of each record.
func (in *inference) masked(address string) string {
	return addressPart.ReplaceAllStringFunc(address, func(part string) string {
		if lower := strings.ToLower(part[1:]); in.nameParts[lower] || in.records[lower] && words.Peculiar(lower) || strings.Contains(part, "@") || strings.Contains(part, "%40") {
			return part[:1] + shape.Slot
		}
		return part
	})
}
