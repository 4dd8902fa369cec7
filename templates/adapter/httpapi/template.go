package httpapi

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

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
	for _, arg := range members(choices) {
		for _, choice := range members(arg.value) {
			if given := args[arg.name]; given != "" && given.Text() == choice.name {
				out[arg.name] = choice.value
			}
		}
	}
	return out
}

// params gives the arguments together with each template's value.
func (f filler) params(templates domain.JSON) domain.Args {
	all := maps.Clone(f.args)
	for _, m := range members(templates) {
		all[m.name] = f.fill(m.value)
	}
	return all
}

// fill gives nothing for a template that needs an argument which was not given.
func (f filler) fill(template domain.JSON) domain.JSON {
	switch {
	case isObject(template):
		var fields []member
		for _, m := range members(template) {
			m.value = f.fill(m.value)
			switch i := slices.IndexFunc(fields, func(had member) bool { return had.name == m.name }); {
			case m.name == "...":
				fields = append(fields, members(m.value)...)
			case m.value == "":
			case i >= 0:
				fields[i] = m
			default:
				fields = append(fields, m)
			}
		}
		return object(fields)
	case isList(template):
		return f.fillList(members(template))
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

func (f filler) fillList(templates []member) domain.JSON {
	var items []string
	spread := false
	for _, template := range templates {
		if path, ok := strings.CutSuffix(template.value.Text(), "...}"); ok && strings.HasPrefix(path, "${@") {
			for _, item := range members(field(f.current, path[3:])) {
				items = append(items, string(item.value))
			}
			spread = true
		} else if item := f.fill(template.value); item != "" && (!spread || !slices.Contains(items, string(item))) {
			items = append(items, string(item))
		}
	}
	if len(items) == 0 && len(templates) > 0 && !spread {
		return ""
	}
	return domain.JSON("[" + strings.Join(items, ",") + "]")
}

func (f filler) lookUp(name string) domain.JSON {
	name, otherwise, _ := strings.Cut(name, "|")
	if path, ok := strings.CutPrefix(name, "@"); ok {
		return field(f.current, path)
	}
	if name == "#uuid" {
		return domain.Quote(newUUID())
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
