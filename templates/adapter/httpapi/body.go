package httpapi

import (
	"bytes"
	"cmp"
	"slices"

	"mcpgen/templates/app/rawjson"
	"mcpgen/templates/domain"
)

func (r *request) setBody(api *domain.API, inputs []input) (err error) {
	var whole input
	var fields []input
	for _, in := range inputs {
		switch in.In {
		case domain.InBody:
			whole = in
		case domain.InField:
			fields = append(fields, in)
		}
	}
	if whole.value == "" && len(fields) == 0 && !needsEmptyBody(api) {
		return nil
	}
	for _, param := range api.Params {
		if param.Needed && param.Arg != "" && !slices.ContainsFunc(fields, func(in input) bool { return in.Arg == param.Arg }) {
			return invalid("%s is required", param.Arg)
		}
	}
	media := cmp.Or(api.Media, "application/json")
	if whole.value.IsObject() && !whole.File && (len(fields) > 0 || domain.IsForm(media) || domain.IsMultipart(media)) {
		whole, fields = input{}, append(split(whole.value, api.Parts), fields...)
	}
	switch {
	case whole.value != "":
		r.body, media, err = encodeWhole(whole, media)
	case domain.IsForm(media):
		r.body = []byte(encodeForm(fields))
	case domain.IsMultipart(media):
		r.body, media, err = encodeMultipart(fields, media)
	default:
		r.body = []byte(encodeObject(fields))
	}
	r.header.Set("Content-Type", media)
	return err
}

// needsEmptyBody reports whether a body is due though no field of it was given.
func needsEmptyBody(api *domain.API) bool {
	return api.Media != "" && !api.OptionalBody &&
		slices.ContainsFunc(api.Params, func(param domain.Param) bool { return param.In == domain.InField })
}

// split takes an object apart into fields, encoded as parts says.
func split(value domain.JSON, parts []domain.Param) []input {
	var fields []input
	for _, m := range rawjson.Members(value) {
		field := input{domain.Param{Name: m.Name}, m.Value}
		if i := slices.IndexFunc(parts, func(part domain.Param) bool { return part.Name == m.Name }); i >= 0 {
			field.Param = parts[i]
		}
		field.Arg = m.Name
		fields = append(fields, field)
	}
	return fields
}

func encodeWhole(whole input, media string) (body []byte, contentType string, err error) {
	switch {
	case whole.File:
		f, err := readFile(whole.Arg, whole.value, media)
		return f.content, f.media, err
	case domain.IsJSONLines(media) && whole.value.IsList():
		var lines bytes.Buffer
		for _, item := range rawjson.Items(whole.value) {
			line, _ := rawjson.Tidy(item) // a plan's template may span lines
			lines.WriteString(string(line) + "\n")
		}
		return lines.Bytes(), media, nil
	default:
		return []byte(inMedia(whole.value, media)), media, nil
	}
}

func encodeObject(fields []input) domain.JSON {
	all := make([]rawjson.Member, len(fields))
	for i, field := range fields {
		all[i] = rawjson.Member{Name: field.WireName(), Value: field.value}
	}
	return rawjson.Object(all)
}

func encodeForm(fields []input) string {
	var all []pair
	for _, field := range fields {
		if field.Style == "" && field.Media == "" && field.value.IsObject() {
			field.Media = "application/json" // what OpenAPI prescribes when no style is given
		}
		all = append(all, pairs(field.Param, field.value, escapeAll)...)
	}
	return joinPairs(all, "&")
}
