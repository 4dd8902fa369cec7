package httpapi

import (
	"cmp"
	"slices"
	"strings"

	"mcpgen/templates/domain"
)

// sifter keeps of a reply what the site's page shows.
type sifter struct {
	*domain.Seen
	args domain.Args
}

func (s sifter) record(value domain.JSON, item bool) (domain.JSON, error) {
	if wrapped := field(value, "node"); item && isObject(wrapped) {
		value = wrapped
	}
	if s.Expect != "" && field(value, s.Expect) == "" || !item && !isObject(value) {
		return "", siteChanged("its API's records no longer have " + cmp.Or(s.Expect, "fields"))
	}
	if !isObject(value) {
		return value, nil
	}
	fields := members(s.sift(value, "", item))
	for i, m := range fields {
		if name := s.Rename[m.name]; name != "" && field(value, name) == "" {
			fields[i].name = name
		}
	}
	for _, name := range s.Carry {
		if s.args[name] != "" && !slices.ContainsFunc(fields, func(m member) bool { return m.name == name }) {
			fields = append(fields, member{name, s.args[name]})
		}
	}
	return object(fields), nil
}

// sift drops hidden and secret fields. Terse drops empty ones too.
func (s sifter) sift(value domain.JSON, path string, terse bool) domain.JSON {
	if isList(value) {
		var items []string
		for _, item := range members(value) {
			if wrapped := field(item.value, "node"); isObject(wrapped) {
				item.value = wrapped
			}
			items = append(items, string(s.sift(item.value, path, terse)))
		}
		return domain.JSON("[" + strings.Join(items, ",") + "]")
	}
	if !isObject(value) {
		return value
	}
	var kept []member
	for _, m := range members(value) {
		at := strings.TrimPrefix(path+"."+m.name, ".")
		flag := m.value == "true" || m.value == "false"
		if slices.Contains(s.Omit, at) || domain.SecretField(m.name) && !flag && !slices.Contains(s.Show, at) {
			continue
		}
		m.value = s.sift(m.value, at, terse)
		if !terse || !slices.Contains([]domain.JSON{"null", `""`, "[]", "{}"}, m.value) {
			kept = append(kept, m)
		}
	}
	return object(kept)
}
