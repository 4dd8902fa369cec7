package httpapi

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"mcpgen/templates/app/rawjson"
	"mcpgen/templates/domain"
)

// sifter keeps of a reply what the site's page shows.
type sifter struct {
	*domain.Seen
	args domain.Args
}

func (s sifter) record(value domain.JSON, item bool) (domain.JSON, error) {
	if wrapped := field(value, "node"); item && wrapped.IsObject() {
		value = wrapped
	}
	if s.Expect != "" && field(value, s.Expect) == "" || !item && !value.IsObject() {
		return "", siteChanged("its API's records no longer have " + cmp.Or(s.Expect, "fields"))
	}
	if !value.IsObject() {
		return value, nil
	}
	fields := rawjson.Members(s.sift(value, "", item))
	for i, m := range fields {
		if name := s.Rename[m.Name]; name != "" && field(value, name) == "" {
			fields[i].Name = name
		}
	}
	for _, path := range slices.Sorted(maps.Keys(s.Rename)) {
		if nested := field(value, path); strings.Contains(path, ".") && nested != "" && field(value, s.Rename[path]) == "" {
			fields = slices.Insert(fields, 0, rawjson.Member{Name: s.Rename[path], Value: nested})
		}
	}
	for _, name := range s.Carry {
		if s.args[name] != "" && !slices.ContainsFunc(fields, func(m rawjson.Member) bool { return m.Name == name }) {
			fields = append(fields, rawjson.Member{Name: name, Value: s.args[name]})
		}
	}
	return rawjson.Object(fields), nil
}

// sift drops hidden and secret fields. Terse drops empty ones too.
func (s sifter) sift(value domain.JSON, path string, terse bool) domain.JSON {
	if value.IsList() {
		var items []domain.JSON
		for _, item := range rawjson.Members(value) {
			if wrapped := field(item.Value, "node"); wrapped.IsObject() {
				item.Value = wrapped
			}
			items = append(items, s.sift(item.Value, path, terse))
		}
		return rawjson.List(items)
	}
	if !value.IsObject() {
		return value
	}
	var kept []rawjson.Member
	for _, m := range rawjson.Members(value) {
		at := strings.TrimPrefix(path+"."+m.Name, ".")
		flag := m.Value == "true" || m.Value == "false"
		if slices.Contains(s.Omit, at) || domain.SecretField(m.Name) && !flag && !slices.Contains(s.Show, at) {
			continue
		}
		m.Value = s.sift(m.Value, at, terse)
		if !terse || !slices.Contains([]domain.JSON{"null", `""`, "[]", "{}"}, m.Value) {
			kept = append(kept, m)
		}
	}
	return rawjson.Object(kept)
}
