package httpapi

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"mcpgen/templates/app/rawjson"
	"mcpgen/templates/domain"
)

var (
	reference = regexp.MustCompile(`\$\{([^}]*)\}`)
	clockName = regexp.MustCompile(`^#(s|ms|iso)([+-]\d+)$`)
)

// filler fills in the templates of a domain.Seen. Values are put in as JSON or
// as text, and are never read as templates themselves.
type filler struct {
	args    domain.Args
	current domain.JSON
}

// chosen replaces each choice's visible text with the API's value for it.
func chosen(args domain.Args, choices domain.JSON) domain.Args {
	out := domain.Args{}
	maps.Copy(out, args)
	for _, arg := range rawjson.Members(choices) {
		for _, choice := range rawjson.Members(arg.Value) {
			if given := args[arg.Name]; given != "" && given.Text() == choice.Name {
				out[arg.Name] = choice.Value
			}
		}
	}
	return out
}

// params gives the arguments together with each template's value.
func (f filler) params(templates domain.JSON) domain.Args {
	all := maps.Clone(f.args)
	for _, m := range rawjson.Members(templates) {
		all[m.Name] = f.fill(m.Value)
	}
	return all
}

// fill gives nothing for a template that needs an argument which was not given.
func (f filler) fill(template domain.JSON) domain.JSON {
	switch {
	case template.IsObject():
		var fields []rawjson.Member
		for _, m := range rawjson.Members(template) {
			m.Value = f.fill(m.Value)
			switch i := slices.IndexFunc(fields, func(had rawjson.Member) bool { return had.Name == m.Name }); {
			case m.Name == "...":
				fields = append(fields, rawjson.Members(m.Value)...)
			case m.Value == "":
			case i >= 0:
				fields[i] = m
			default:
				fields = append(fields, m)
			}
		}
		return rawjson.Object(fields)
	case template.IsList():
		return f.fillList(rawjson.Members(template))
	case !strings.HasPrefix(string(template), `"`):
		return template
	}
	source, missing := template.Text(), false
	if whole := reference.FindStringSubmatch(source); whole != nil && whole[0] == source {
		return f.lookUp(whole[1])
	}
	filled := reference.ReplaceAllStringFunc(source, func(found string) string {
		value := f.lookUp(found[2 : len(found)-1])
		missing = missing || value == ""
		return text(value)
	})
	if missing {
		return ""
	}
	return domain.Quote(filled)
}

func (f filler) fillList(templates []rawjson.Member) domain.JSON {
	var items []domain.JSON
	spread := false
	for _, template := range templates {
		if path, ok := strings.CutSuffix(template.Value.Text(), "...}"); ok && strings.HasPrefix(path, "${@") {
			for _, item := range rawjson.Members(field(f.current, path[3:])) {
				items = append(items, item.Value)
			}
			spread = true
		} else if item := f.fill(template.Value); item != "" && (!spread || !slices.Contains(items, item)) {
			items = append(items, item)
		}
	}
	if len(items) == 0 && len(templates) > 0 && !spread {
		return ""
	}
	return rawjson.List(items)
}

func (f filler) lookUp(name string) domain.JSON {
	name, otherwise, _ := strings.Cut(name, "|")
	if path, ok := strings.CutPrefix(name, "@"); ok {
		return field(f.current, path)
	}
	if past, ok := strings.CutPrefix(name, "#page+"); ok {
		offset, _ := strconv.Atoi(f.args["#page"].Text()) // the first page has none
		length, _ := strconv.Atoi(past)
		return number(offset + length)
	}
	if name == "#uuid" {
		return domain.Quote(uuid.NewString())
	}
	if clock := clockName.FindStringSubmatch(name); clock != nil {
		seconds, _ := strconv.Atoi(clock[2])
		when := time.Now().Add(time.Duration(seconds) * time.Second)
		return map[string]domain.JSON{
			"s": domain.JSON(strconv.FormatInt(when.Unix(), 10)), "ms": domain.JSON(strconv.FormatInt(when.UnixMilli(), 10)),
			"iso": domain.Quote(when.UTC().Format("2006-01-02T15:04:05.000Z")),
		}[clock[1]]
	}
	if strings.HasPrefix(otherwise, "@") {
		otherwise = string(f.lookUp(otherwise))
	}
	return cmp.Or(f.args[name], domain.JSON(otherwise))
}
