package httpapi

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/google/uuid"
	"golang.org/x/net/http/httpguts"

	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/domain"
)

const defaultAccept = "application/json, */*;q=0.8"

// request is ready to send, as many times as it takes.
type request struct {
	method string
	url    *url.URL
	header http.Header
	body   []byte
	// keyed is set if the request carries an idempotency key.
	keyed bool
	// secret is set if it carries a credential that the client does not know of.
	secret bool
}

// input is a parameter with the value that a call gives it.
type input struct {
	domain.Param
	value domain.JSON
}

func newRequest(base string, route *domain.Route, api *domain.API, inputs []input) (*request, error) {
	target, err := newURL(base, route.Path, inputs, api.Parts)
	if err != nil {
		return nil, err
	}
	r := &request{method: route.Method, url: target, keyed: api.Idempotency != ""}
	r.secret = slices.ContainsFunc(inputs, func(in input) bool { return in.Variable != "" })
	if r.header, err = newHeader(api, inputs); err != nil {
		return nil, err
	}
	return r, r.setBody(api, inputs)
}

func newURL(base, template string, inputs []input, parts []domain.Param) (*url.URL, error) {
	// Specs put a fragment or a fixed query in a path to tell operations apart.
	template, _, _ = strings.Cut(template, "#")
	template, fixed, _ := strings.Cut(template, "?")
	path, err := expand(template, inputs)
	if err != nil {
		return nil, err
	}
	if fixed, err = expand(fixed, inputs); err != nil {
		return nil, err
	}
	if path != "" {
		base = strings.TrimSuffix(base, "/") + "/" + strings.TrimPrefix(path, "/")
	}
	target, err := url.Parse(base)
	if err != nil || target.Host == "" {
		return nil, domain.Errorf(domain.UpstreamUnreachable, "the API's address is not known; set MCPGEN_BASE_URL")
	}
	target.RawQuery = newQuery(fixed, inputs, parts)
	return target, nil
}

// expand fills in a template, and sees that no value leaves its segment.
func expand(template string, inputs []input) (string, error) {
	const literal = ":/?@!$&'()*+,;=%"
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(template, "{")
		name, after, closed := strings.Cut(rest, "}")
		if !closed {
			return out.String() + percentEncode(template, literal), nil
		}
		i := slices.IndexFunc(inputs, func(in input) bool { return in.In == domain.InPath && in.WireName() == name })
		if i < 0 {
			return "", invalid("%s is required: it is part of the path", name)
		}
		value, err := pathValue(inputs[i])
		if err != nil {
			return "", err
		}
		out.WriteString(percentEncode(before, literal) + value)
		template = after
	}
}

var unescapeSlashes = strings.NewReplacer("%2F", "/", "%5C", "/")

func pathValue(in input) (string, error) {
	value := single(in.Param, in.value, escapeAll)
	if in.Reserved {
		value = strings.Trim(single(in.Param, in.value, escapeSegments), "/")
	}
	if value == "" {
		return "", invalid("%s may not be empty: it is part of the path", in.Arg)
	}
	// Some servers decode an escaped slash before they resolve dots.
	for segment := range strings.SplitSeq(unescapeSlashes.Replace(value), "/") {
		if segment == ".." || value == "." || in.Reserved && segment == "." {
			return "", invalid("%s may not have %q as a segment: it would lead to another path", in.Arg, segment)
		}
	}
	return value, nil
}

func newQuery(fixed string, inputs []input, fields []domain.Param) string {
	var parts []string
	for part := range strings.SplitSeq(fixed, "&") {
		name, _, _ := strings.Cut(part, "=")
		given := func(in input) bool { return in.In == domain.InQuery && in.WireName() == name }
		if !slices.ContainsFunc(inputs, given) {
			parts = append(parts, part)
		}
	}
	for _, in := range inputs {
		switch {
		case in.In == domain.InQuery && in.Reserved:
			parts = append(parts, joinPairs(pairs(in.Param, in.value, escapeQuery), "&"))
		case in.In == domain.InQuery:
			parts = append(parts, joinPairs(pairs(in.Param, in.value, escapeAll), "&"))
		case in.In == domain.InQueryString && domain.IsForm(in.Media):
			parts = append(parts, encodeForm(split(in.value, fields)))
		case in.In == domain.InQueryString:
			parts = append(parts, escapeAll(inMedia(in.value, in.Media)))
		}
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "&")
}

func newHeader(api *domain.API, inputs []input) (http.Header, error) {
	header := http.Header{"Accept": {cmp.Or(api.Accept, defaultAccept)}, "User-Agent": {upstream.UserAgent}}
	if api.Idempotency != "" {
		header.Set(api.Idempotency, uuid.NewString()) // the form of key that every API takes
	}
	var cookies []pair
	for _, in := range inputs {
		switch {
		case in.In == domain.InCookie:
			cookies = append(cookies, pairs(in.Param, in.value, escapeCookie)...)
		case in.In == domain.InHeader && !isAbsent(in.value):
			value := single(in.Param, in.value, verbatim)
			if !httpguts.ValidHeaderFieldValue(value) {
				return nil, invalid("%s may not hold line breaks or control characters: it is sent as a header", in.Arg)
			}
			header.Set(in.WireName(), value)
		}
	}
	if len(cookies) > 0 {
		header.Set("Cookie", joinPairs(cookies, "; "))
	}
	return header, nil
}
