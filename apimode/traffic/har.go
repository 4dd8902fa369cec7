package traffic

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"mcpgen/apimode/openapi/tree"
	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// harStart allows a line before the archive, so that the message about it is the right one.
var harStart = regexp.MustCompile(`^[^{<]{0,200}\{\s*"log"\s*:\s*\{`)

var schemeName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*$`)

// IsHAR reports whether data is an HTTP Archive, as browsers' developer tools save it.
func IsHAR(data []byte) bool {
	return harStart.Match(bytes.TrimSpace(tree.UTF8(data[:min(len(data), 1024)])))
}

// ReadHAR drafts a plan from an HTTP Archive. The plan holds none of the
// archive's credentials or records.
func ReadHAR(data []byte, location string) (*plan.Plan, error) {
	root, err := tree.Parse(data)
	if err != nil {
		return nil, plan.ExitInvalid.Errorf("cannot read %s: %w; save the HAR file again", location, err)
	}
	var scenes []*Scene
	calls := map[string]int{}
	entries := root.Get("log").Get("entries").Items()
	for i := range entries {
		scene, err := sceneOf(&entries[i])
		if err != nil {
			return nil, plan.ExitInvalid.Errorf("%s: entry %d %w; correct it, or save the HAR file again", location, i+1, err)
		}
		exchange := scene.Exchanges[0]
		if address, err := url.Parse(exchange.URL); err == nil && strings.HasPrefix(address.Scheme, "http") {
			scenes = append(scenes, scene)
			if exchange.Document {
				calls[originOf(address)]++
			} else if domain.IsJSON(exchange.Media) && !plumbing.MatchString(address.Path) {
				calls[originOf(address)] += 1 + min(len(exchange.Reply)/100, 10)
			}
		}
	}
	// The API is where most of the data came from.
	origins := slices.SortedFunc(maps.Keys(calls), func(a, b string) int { return cmp.Or(calls[b]-calls[a], strings.Compare(a, b)) })
	var api API
	var base *url.URL
	if len(origins) > 0 {
		base, _ = url.Parse(origins[0]) // it was parsed before
		api = (&learner{base: base, blind: true}).learn(scenes)
	}
	if len(api.Findings) == 0 {
		return nil, plan.ExitInvalid.Errorf("%s has no calls to a JSON API; record it again while you use the site, and save it with content", location)
	}

	p := &plan.Plan{Format: plan.Format, BaseURL: base.String(), Source: plan.Source{Kind: plan.UI, Location: location},
		Description: "The API behind " + base.Hostname() + ", learned from recorded traffic.",
		Origins:     api.Origins, Dropped: api.Dropped, Auth: domain.Auth{Mode: domain.AuthNone}}
	for _, finding := range api.Findings {
		p.Tools = append(p.Tools, finding.Tool)
	}
	signInAs(p, api.Carried, scenes)
	return p, nil
}

// signInAs gives the plan the kind of credential that the recording used: a token
// from the environment if it sent one, and otherwise the cookies of a saved login.
func signInAs(p *plan.Plan, carried []domain.Carried, scenes []*Scene) {
	for _, token := range carried {
		if token.From != domain.InScript || domain.SecretField(token.Header) && strings.Contains(strings.ToLower(token.Header), "srf") {
			continue
		}
		p.Auth = domain.Auth{Mode: domain.AuthEnvToken, Scheme: domain.SchemeHeader, Name: token.Header, Prefix: token.Prefix}
		if token.Header == "Authorization" && (token.Prefix == "Bearer " || token.Prefix == "Basic ") {
			p.Auth = domain.Auth{Mode: domain.AuthEnvToken, Scheme: domain.Scheme(strings.ToLower(strings.TrimSpace(token.Prefix)))}
		}
		return
	}
	// Browsers leave cookies out of a HAR file unless asked, so a login may be needed even where none shows.
	p.Site = &domain.Site{Carried: carried}
	if slices.ContainsFunc(scenes, func(scene *Scene) bool { return len(scene.Login.Cookies) > 0 }) {
		p.Site.LoginURL = "/"
		p.Notes = append(p.Notes, "The recording was signed in. Its cookies are not kept: sign in once with `mcpgen login`.")
	}
}

var methods = strings.Fields("GET HEAD POST PUT PATCH DELETE OPTIONS CONNECT TRACE QUERY SEARCH REPORT PROPFIND PROPPATCH MKCOL MKCALENDAR COPY MOVE LOCK UNLOCK PURGE")

// statusOf reads a reply's status. Browsers write 0 or -1 for a request that got none.
func statusOf(response *tree.Node) (int, error) {
	text := strings.TrimSpace(response.Str("status"))
	number, err := strconv.ParseFloat(text, 64)
	if status := int(number); err == nil && float64(status) == number && (status == 0 || status == -1 || status >= 100 && status <= 999) {
		return status, nil
	}
	return 0, fmt.Errorf("has the status %.20q, which is no HTTP status", text)
}

func sceneOf(entry *tree.Node) (*Scene, error) {
	request, response := entry.Get("request"), entry.Get("response")
	content := response.Get("content")
	exchange := domain.Exchange{
		Method: strings.ToUpper(strings.TrimSpace(request.Str("method"))), URL: strings.TrimSpace(request.Str("url")),
		Header: http.Header{}, Body: request.Get("postData").Str("text"), Media: domain.MediaType(content.Str("mimeType")),
		Reply: content.Str("text"),
	}
	var err error
	if exchange.Status, err = statusOf(response); err != nil {
		return nil, err
	}
	if !slices.Contains(methods, exchange.Method) {
		return nil, fmt.Errorf("has the method %.20q, which is no HTTP method", exchange.Method)
	}
	if scheme, _, _ := strings.Cut(exchange.URL, ":"); !schemeName.MatchString(scheme) || scheme == exchange.URL {
		return nil, errors.New("has no absolute url")
	}
	exchange.Document = entry.Str("_resourceType") == "document" || exchange.Media == "text/html"
	for _, header := range request.Get("headers").Items() {
		exchange.Header.Add(header.Str("name"), header.Str("value"))
	}
	if media := request.Get("postData").Str("mimeType"); media != "" {
		exchange.Header.Set("Content-Type", media)
	}
	if exchange.Body == "" {
		form := url.Values{}
		for _, field := range request.Get("postData").Get("params").Items() {
			form.Add(field.Str("name"), field.Str("value"))
		}
		exchange.Body = form.Encode()
	}
	if content.Str("encoding") == "base64" && domain.IsJSON(exchange.Media) {
		decoded, _ := base64.StdEncoding.DecodeString(exchange.Reply) // what does not decode is not JSON either
		exchange.Reply = string(decoded)
	}
	if exchange.Status == http.StatusNotModified {
		exchange.Status = http.StatusOK // the content is the cached one
	}
	scene := &Scene{Exchanges: []domain.Exchange{exchange}}
	scene.At, _ = time.Parse(time.RFC3339, entry.Str("startedDateTime")) // without it, times are plain values
	scene.Login.Cookies = (&http.Request{Header: exchange.Header}).Cookies()
	return scene, nil
}
