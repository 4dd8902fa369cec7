package apimode

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mcpgen/plan"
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
	default:
		if first, rest, _ := strings.Cut(detail, ". "); gist(first) == gist(summary) && gist(first) != "" {
			detail = rest
		}
	}
	text := strings.TrimSpace(sentence(summary) + " " + sentence(detail))
	if text == "" {
		text = sentence(cmp.Or(strings.Join(plan.Words(op.ID), " "), op.Method+" "+op.Path))
		first, size := utf8.DecodeRuneInString(text)
		text = strings.ToUpper(string(first)) + text[size:]
	}
	if reply := describeReply(op.Reply); reply != "" {
		text += " Returns " + reply + "."
	}
	return text
}

// gist makes "Get a pet" and "Gets the pet." compare equal.
func gist(text string) string {
	var out strings.Builder
	for word := range strings.FieldsSeq(text) {
		if word != "a" && word != "an" && word != "the" {
			out.WriteString(strings.TrimRight(strings.ToLower(word), "s."))
		}
	}
	return out.String()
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
