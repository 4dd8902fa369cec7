package compact

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"mcpgen/templates/domain"
)

// member is an item of an array, or a field of an object. The key is quoted.
type member struct {
	key   string
	value domain.JSON
}

// overhead is the room that a member takes besides its value.
func (m member) overhead() int {
	if m.key == "" {
		return len(",")
	}
	return len(m.key) + len(":,")
}

func (m member) size() int { return m.overhead() + len(m.value) }

func members(container domain.JSON) []member {
	var all []member
	gjson.Parse(string(container)).ForEach(func(key, value gjson.Result) bool {
		all = append(all, member{key.Raw, domain.JSON(value.Raw)})
		return true
	})
	return all
}

// join makes a container of the same kind as like.
func join(like domain.JSON, all []member) domain.JSON {
	size := len("[]")
	for _, m := range all {
		size += m.size()
	}
	var out strings.Builder
	out.Grow(size)
	out.WriteByte(like[0])
	for i, m := range all {
		if i > 0 {
			out.WriteByte(',')
		}
		if m.key != "" {
			out.WriteString(m.key)
			out.WriteByte(':')
		}
		out.WriteString(string(m.value))
	}
	out.WriteByte(like[len(like)-1])
	return domain.JSON(out.String())
}

// marked joins the members that are shown, and a mark for the count that are not.
func marked(like domain.JSON, shown []member, left int) domain.JSON {
	shown = shown[:len(shown):len(shown)]
	switch {
	case left == 0:
	case IsList(like):
		shown = append(shown, member{"", domain.Quote(mark(left, "items"))})
	default:
		shown = append(shown, member{`"…"`, domain.Quote(mark(left, "fields"))})
	}
	return join(like, shown)
}

// IsList reports whether a clean value is an array.
func IsList(value domain.JSON) bool { return strings.HasPrefix(string(value), "[") }

// IsObject reports whether a clean value is an object.
func IsObject(value domain.JSON) bool { return strings.HasPrefix(string(value), "{") }

func isString(value domain.JSON) bool { return strings.HasPrefix(string(value), `"`) }

// Items gives the values in an array.
func Items(list domain.JSON) []domain.JSON {
	var items []domain.JSON
	gjson.Parse(string(list)).ForEach(func(_, item gjson.Result) bool {
		items = append(items, domain.JSON(item.Raw))
		return true
	})
	return items
}

// List makes an array.
func List(items []domain.JSON) domain.JSON {
	all := make([]member, len(items))
	for i, item := range items {
		all[i].value = item
	}
	return join("[]", all)
}

// Field gives an object's field, or nothing.
func Field(object domain.JSON, name string) domain.JSON {
	return domain.JSON(gjson.Get(string(object), gjson.Escape(name)).Raw)
}

// WithField gives an object with one field replaced, or else added at the end.
func WithField(object domain.JSON, name string, value domain.JSON) domain.JSON {
	all, field := members(object), member{string(domain.Quote(name)), value}
	for i := range all {
		if all[i].key == field.key {
			all[i] = field
			return join(object, all)
		}
	}
	return join(object, append(all, field))
}

var wordBreak = regexp.MustCompile(` |\\n`)

// cutText gives the part of a string that starts at from and fits the budget,
// and where the next part starts, or 0. Offsets count the bytes between the quotes.
func cutText(value domain.JSON, from, budget int) (part domain.JSON, next int) {
	body := string(value[1 : len(value)-1])
	from = boundary(body, 0, from) // the text may have changed since the offset was taken
	if len(body)-from+len(`""`) <= budget {
		return domain.JSON(`"` + body[from:] + `"`), 0
	}
	const longestEscape = len(`\u0000`)
	room := max(budget-markRoom, longestEscape)
	next = boundary(body, from, from+room)
	if next == len(body) {
		return domain.JSON(`"` + body[from:] + `"`), 0
	}
	// Whole words read better, where they cost little room.
	const longestWord = 80
	words := body[max(from, next-longestWord):next]
	if spaces := wordBreak.FindAllStringIndex(words, -1); spaces != nil {
		next = boundary(body, from, next-len(words)+spaces[len(spaces)-1][1])
	}
	left := utf8.RuneCountInString(gjson.Parse(`"` + body[next:] + `"`).Str)
	return domain.JSON(`"` + body[from:next] + mark(left, "characters") + `"`), next
}

// boundary gives the last offset, up to limit, that splits no character or escape.
func boundary(body string, from, limit int) int {
	for from < len(body) {
		_, size := utf8.DecodeRuneInString(body[from:])
		if strings.HasPrefix(body[from:], `\u`) {
			size = len(`\u0000`)
		} else if body[from] == '\\' {
			size = len(`\n`)
		}
		if from+size > limit {
			break
		}
		from += size
	}
	return from
}
