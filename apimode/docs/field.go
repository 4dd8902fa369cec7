package docs

import (
	"cmp"
	"slices"
	"strings"

	"mcpgen/templates/domain"
)

// field is a parameter as the docs describe it.
type field struct {
	name string
	// in is empty where the docs do not say.
	in domain.Place
	// kind is a JSON type, or "file", or empty. item is that of an array's items.
	kind, item         string
	required, optional bool
	readOnly           bool
	// shown is set for a field that is known only from an example.
	shown       bool
	fallback    string
	choices     []string
	description string
	example     domain.JSON
	children    []field
}

// merge adds fields to a list, where each fills the gaps of its namesake.
func merge(fields, more []field) []field {
	fields = slices.Clone(fields)
	index := make(map[string]int, len(fields))
	inner := map[int][]field{}
	for i, f := range fields {
		index[strings.TrimSuffix(f.name, "[]")] = i
	}
	for _, f := range more {
		key := strings.TrimSuffix(f.name, "[]")
		i, known := index[key]
		if known && (fields[i].in == domain.InPath) != (f.in == domain.InPath) && f.in != "" && fields[i].in != "" {
			key += " " + string(f.in)
			i, known = index[key]
		}
		if !known {
			index[key], fields = len(fields), append(fields, f)
			continue
		}
		old := &fields[i]
		if old.kind == "" && (f.in != domain.InQuery || !f.shown) {
			old.kind, old.item = f.kind, f.item
		}
		old.in, old.description, old.example = cmp.Or(old.in, f.in), cmp.Or(old.description, f.description), cmp.Or(old.example, f.example)
		if len(f.children) > 0 {
			inner[i] = append(inner[i], f.children...)
		}
	}
	for i, children := range inner {
		fields[i].children = merge(fields[i].children, children)
	}
	return fields
}

var kinds = []struct {
	kind    string
	pattern *expression
}{
	{"array", lazily(`\b(arrays?|list)\b|\[\]|^\[\w+\]`)},
	{"boolean", lazily(`\bbool(ean)?s?\b|^true\W+(or )?false$`)},
	{"string", lazily(`\b(str|strings?|text|date|datetime|date-time|uuid|url|uri|enum|email|duration|iso ?8601|rfc ?3339)\b`)},
	{"integer", lazily(`\b(u?int(eger)?s?(32|64)?|long)\b`)},
	{"number", lazily(`\b(numbers?|float(32|64)?|double|decimal|numeric)\b`)},
	{"object", lazily(`\b(objects?|hash|map|dict(ionary)?)\b`)},
	{"file", lazily(`\b(file|binary)\b`)},
}

var alternative = lazily(`\bor\b|\w ?[|/] ?\w`)

// setType reads a type as people write it. One with alternatives stays open.
func (f *field) setType(text string) {
	text = strings.ToLower(plain(text))
	if len(text) > 60 || text == "" || f.kind != "" {
		return
	}
	var found []string
	for _, k := range kinds {
		if k.pattern.MatchString(text) {
			found = append(found, k.kind)
		}
	}
	switch {
	case found == nil, alternative.MatchString(text) && found[0] != "boolean" && !strings.Contains(text, "null"):
	case strings.Contains(text, "comma"):
		f.kind = "string"
	case found[0] == "array" && len(found) > 1:
		f.kind, f.item = "array", found[1]
	default:
		f.kind = found[0]
	}
}

const literal = "(?:`[^`]+`|\"[^\"]+\"|'[^']+')"

var (
	saysOptional = lazily(`(?i)\boptional\b|\bnot required\b|\brequired\??: (no|false)\b`)
	saysRequired = lazily(`(?i)(^|[.(\[,;:–—-]\s*|\n|\b(?:is|string|integer|boolean|number|object|array) )(required|mandatory)\s*($|[.)\],;:–—\n-])|^(?-i:(Required|REQUIRED|required) [A-Z])|\b(mandatory|required)$`)
	saysReadOnly = lazily(`(?i)(^|[.(\[,]\s*)read[- ]?only\W*$|[(\[]read[- ]?only|^read[- ]?only[.,]`)
	saysDefault  = lazily("(?i)\\bdefaults?(?: value)?(?: is| to|:|=| =)?:?\\s*(" + literal + `|-?\d+(?:\.\d+)?\b|true\b|false\b)`)
	saysChoices  = lazily(`(?i)(?:\bone of(?: the following)?|\b(?:valid|possible|allowed|accepted|supported|available) (?:values|options)(?: are)?|\b(?:options|choices|enum|values):|\b(?:can|must) be(?: either)?|\beither)[:\s]*(` + literal + `(?:(?:\s*\(default\))?(?:,? or |,? and |\s*[,|/\n]\s*)` + literal + `)+)(?:\s*\(default\))?\s*(?:$|[.;)])`)
	// With no quotation marks, only single words that end their sentence are taken.
	bareDefault = lazily(`\b[Dd]efault: ([a-z][\w-]*)\s*(?:$|[.;)](?:\s|$))`)
	bareChoices = lazily(`(?i)\b(?:one of|(?:valid|possible|allowed) values(?: are)?):? ([\w-]+(?:(?:,? or |, ?| ?\| ?)[\w-]+)+)\s*(?:$|[.;)](?:\s|$))`)
	choiceGap   = lazily(`,? or |, ?| ?\| ?`)
	literals    = lazily(literal)
	several     = lazily(`(?i)comma|separated|multiple|one or more|combination|list of`)
	// openEnded is a list that goes on, or one of fields of which some must be given.
	openEnded = lazily(`(?i)\b(etc|others?|least|exactly|only|most)\b|\d-\d`)
	codeSpan  = lazily("`([^`]+)`")
	fieldName = lazily(`^[A-Za-z_$@][\w$-]*(?:\.[A-Za-z_][\w-]*|\[[\w.-]*\]|:[a-z]+)*$`)
)

func codeSpans(text string) []string {
	var spans []string
	for _, m := range codeSpan.FindAllStringSubmatch(text, -1) {
		spans = append(spans, m[1])
	}
	return spans
}

func unquote(text string) string { return strings.Trim(strings.TrimSpace(text), "`\"'") }

// describe takes from a description whatever it says of the field's rules.
func (f *field) describe(text string) {
	if text = strings.TrimSpace(text); text == "" {
		return
	}
	f.description = strings.TrimSpace(f.description + " " + strings.Join(strings.Fields(text), " "))
	f.qualify(text)
}

func (f *field) qualify(text string) {
	lower := strings.ToLower(text)
	f.optional = f.optional || (strings.Contains(lower, "optional") || strings.Contains(lower, "required")) && saysOptional.MatchString(plain(text))
	f.required = f.required || (strings.Contains(lower, "required") || strings.Contains(lower, "mandatory")) && saysRequired.MatchString(plain(text))
	f.required = f.required && !f.optional
	f.readOnly = f.readOnly || strings.Contains(lower, "only") && saysReadOnly.MatchString(plain(text))
	if f.fallback == "" && strings.Contains(lower, "default") {
		if m := saysDefault.FindStringSubmatch(text); m != nil {
			f.fallback = unquote(m[1])
		} else if m := bareDefault.FindStringSubmatch(text); m != nil && !slices.Contains([]string{"none", "null", "nil", "empty", "unset", "all", "now", "unlimited"}, m[1]) {
			f.fallback = m[1]
		}
	}
	if f.choices == nil && (strings.Contains(lower, "one of") || strings.Contains(lower, "values")) {
		if m := bareChoices.FindStringSubmatch(text); m != nil && !several.MatchString(text) && !openEnded.MatchString(text) {
			f.choices = slices.Compact(choiceGap.Split(m[1], -1))
		}
	}
	if f.choices == nil && strings.ContainsAny(text, "`\"'") {
		if m := saysChoices.FindStringSubmatch(text); m != nil && !several.MatchString(text) {
			f.setChoices(m[1])
		}
	}
}

func (f *field) setChoices(list string) {
	for _, choice := range literals.FindAllString(list, -1) {
		if choice = unquote(choice); strings.ContainsAny(choice, "<{") {
			f.choices = nil
			return
		} else if !slices.Contains(f.choices, choice) {
			f.choices = append(f.choices, choice)
		}
	}
}

var nameMarks = lazily(`(?i)^[\s↳└├─»›>*•+:?&-]+|[\s*?:†-]+$`)

// newField reads a name, with the marks that tables put on one.
func newField(written string) (field, bool) {
	written = unquote(written)
	f := field{name: unquote(nameMarks.ReplaceAllString(written, "")), required: strings.HasSuffix(written, "*"), optional: strings.HasSuffix(written, "?")}
	if len(f.name) > 2 && slices.Contains([]string{"{}", "<>", "[]"}, f.name[:1]+f.name[len(f.name)-1:]) {
		f.optional = f.optional || f.name[0] == '['
		f.name = f.name[1 : len(f.name)-1]
	}
	return f, len(f.name) <= 64 && fieldName.MatchString(f.name) && !absent.MatchString(f.name)
}

// namedFields reads a cell or a phrase that only lists names.
func namedFields(text string) []field {
	names := codeSpans(text)
	if names == nil {
		names = strings.FieldsFunc(parenthesis.ReplaceAllString(text, ""), func(r rune) bool { return r == ',' || r == '\n' })
	}
	var fields []field
	for _, name := range names {
		name, _, _ = strings.Cut(name, "=")
		if f, ok := newField(name); ok {
			fields = append(fields, f)
		}
	}
	return fields
}

var parenthesis = lazily(`\([^()]*\)`)
