package apimode

import (
	"cmp"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"mcpgen/plan"
	"mcpgen/templates/domain"
)

const (
	// descriptionBytes bounds a source's prose in a tool's description, which some
	// clients refuse above 1,024 characters.
	descriptionBytes = 480
	summaryBytes     = 160
	namedFields      = 8
)

// describe says what an operation does and what comes back.
func describe(op *Operation) string {
	summary, detail := Prose(op.Summary, summaryBytes), Prose(op.Description, descriptionBytes)
	bare := strings.TrimRight(summary, ".…")
	switch {
	case detail == "":
		summary = Prose(op.Summary, descriptionBytes)
	case len(detail) >= len(bare) && strings.EqualFold(detail[:len(bare)], bare):
		summary = ""
	}
	text := strings.TrimSpace(sentence(summary) + " " + sentence(detail))
	if text == "" {
		text = sentence(cmp.Or(strings.Join(plan.Words(op.ID), " "), op.Method+" "+op.Path))
	}
	if reply := describeReply(op.Reply); reply != "" {
		text += " Returns " + reply + "."
	}
	return text
}

func sentence(text string) string {
	last, _ := utf8.DecodeLastRuneInString(text)
	if text == "" || strings.ContainsRune(".!?…。", last) {
		return text
	}
	return strings.TrimSuffix(text, ":") + "."
}

func describeReply(reply *plan.Schema) string {
	if reply == nil {
		return ""
	}
	if reply.Items != nil && len(reply.Items.Properties) > 0 {
		return "a list of " + fieldList(reply.Items, false)
	}
	if len(reply.Properties) == 0 {
		return ""
	}
	return fieldList(reply, len(reply.Properties) <= namedFields)
}

// telling are the fields that say most about a record.
var telling = []string{"id", "key", "number", "name", "title", "login", "email", "state", "status", "description"}

// fieldList names a record's main fields. With open, it also names those of the
// first list of records in it, as that is where a page keeps its items.
func fieldList(record *plan.Schema, open bool) string {
	names := make([]string, 0, namedFields+1)
	rank := func(field plan.Property) int {
		switch name := field.Name; {
		case len(record.Properties) <= namedFields || slices.Contains(telling, name):
			return 0
		case strings.HasSuffix(name, "url") || strings.HasSuffix(name, "Url") || strings.HasPrefix(name, "_") || strings.HasPrefix(name, "@"):
			return 2
		}
		return 1
	}
	for pass := 0; pass <= 2 && len(names) < namedFields; pass++ {
		for _, field := range record.Properties {
			if len(names) == namedFields || rank(field) != pass {
				continue
			}
			name := Prose(field.Name, 40)
			if open && field.Schema != nil && field.Schema.Items != nil && len(field.Schema.Items.Properties) > 0 {
				name, open = name+": ["+fieldList(field.Schema.Items, false)+"]", false
			}
			names = append(names, name)
		}
	}
	if rest := len(record.Properties) - len(names); rest > 0 {
		names = append(names, strconv.Itoa(rest)+" more")
	}
	return "{" + strings.Join(names, ", ") + "}"
}

// canBeLarge is false only for a reply that is known to be a few plain fields.
func canBeLarge(op *Operation) bool {
	reply := op.Reply
	if reply == nil || len(reply.Properties) == 0 || len(reply.Properties) > namedFields || reply.Values != nil {
		return op.Method != "HEAD"
	}
	return slices.ContainsFunc(reply.Properties, func(field plan.Property) bool {
		return !hasType(field.Schema, "integer") && !hasType(field.Schema, "number") && !hasType(field.Schema, "boolean")
	})
}

func hasType(schema *plan.Schema, kind string) bool {
	return schema != nil && slices.Contains(schema.Type, kind)
}

// htmlTag matches real tags only: <id> and List<Pet> in prose are content.
var htmlTag = regexp.MustCompile(`^</?(?i:(p|br|div|ul|ol|li|h[1-6]|table|t[rdh]|thead|tbody|d[dlt]|pre|hr|note|important|img)|a|b|i|u|em|strong|code|span|tt|sup|small|font)(?:\s[^<>]*)?/?>`)

// Prose gives a source's text as one plain line of at most limit bytes: without
// tags, link targets and control characters, and cut after a sentence if it can be.
func Prose(text string, limit int) string {
	if len(text) <= limit && isPlain(text) {
		return text
	}
	out := make([]byte, 0, min(len(text), limit+utf8.UTFMax))
	space := func() {
		if len(out) > 0 && out[len(out)-1] != ' ' {
			out = append(out, ' ')
		}
	}
	for text != "" && len(out) <= limit {
		r, size := utf8.DecodeRuneInString(text)
		if markup, breaks := markupAt(text); markup > 0 {
			if size = markup; breaks {
				space()
			}
		} else if unicode.IsSpace(r) || unicode.IsControl(r) {
			space()
		} else if r < utf8.RuneSelf || !unicode.Is(unicode.Cf, r) || r == '\u200c' || r == '\u200d' {
			out = utf8.AppendRune(out, r) // invisible characters could hide text from a reviewer
		}
		text = text[size:]
	}
	line := strings.TrimSpace(string(out))
	if len(out) > limit {
		line = cut(line, limit)
	}
	if strings.Contains(line, ";") {
		line = entity.ReplaceAllStringFunc(line, html.UnescapeString)
	}
	return line
}

var entity = regexp.MustCompile(`&(?:amp|lt|gt|quot|apos|#39|#x27);`)

func isPlain(text string) bool {
	for i := range len(text) {
		switch c := text[i]; {
		case c < ' ' || c > '~' || c == '<' || c == '[' || c == '&':
			return false
		case c == ' ' && (i == 0 || i == len(text)-1 || text[i-1] == ' '):
			return false
		}
	}
	return true
}

// markupAt gives the length of the markup that text starts with, and whether it
// separates words.
func markupAt(text string) (length int, breaks bool) {
	const longest = 400
	switch near := text[:min(len(text), longest)]; text[0] {
	case '<':
		if match := htmlTag.FindStringSubmatchIndex(near); match != nil {
			return match[1], match[2] >= 0
		}
	case '[':
		if end := strings.IndexByte(near, ']'); end > 0 && linkTarget(text[end:min(len(text), end+longest)]) > 0 {
			return 1, false
		}
	case ']':
		return linkTarget(near), false
	}
	return 0, false
}

// linkTarget gives the length of the "](url)" that text starts with. It leaves
// "[a-z](x|y)" alone.
func linkTarget(text string) int {
	target, isLink := strings.CutPrefix(text, "](")
	if !isLink || target == "" || !strings.HasPrefix(target, "http") && !strings.ContainsRune("/#.", rune(target[0])) {
		return 0
	}
	return strings.IndexByte(text, ')') + 1
}

func cut(line string, limit int) string {
	line = strings.ToValidUTF8(line[:min(len(line), limit-len("…"))], "")
	if end := strings.LastIndex(line, ". "); end > limit/3 {
		return line[:end+1]
	}
	if end := strings.LastIndexByte(line, ' '); end > limit/2 {
		line = line[:end]
	}
	return line + "…"
}

func description(param Param) string {
	if param.Schema == nil {
		return ""
	}
	return strings.ToLower(param.Schema.Description)
}

func mentions(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

func wholeNumber(value domain.JSON) (int, bool) {
	number, err := strconv.Atoi(value.Text())
	return number, err == nil
}
