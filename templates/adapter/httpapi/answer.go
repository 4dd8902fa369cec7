package httpapi

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"mcpgen/templates/adapter/markdown"
	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/app/rawjson"
	"mcpgen/templates/domain"
)

// answer is an HTTP reply, read to its end.
type answer struct {
	method     string
	url        *url.URL
	status     int
	header     http.Header
	body       string
	retryAfter time.Duration
}

// lost reports a redirect that the client did not follow.
func (a *answer) lost() bool {
	return a.status/100 == 3 && a.status != http.StatusNotModified && a.header.Get("Location") != ""
}

func (a *answer) reply() domain.Reply {
	if len(a.body) == 0 {
		return domain.Reply{Data: a.receipt()}
	}
	contentType := a.header.Get("Content-Type")
	if media, binary := a.binary(contentType); binary {
		return domain.Reply{Media: &domain.Media{Type: media, Bytes: []byte(a.body)}}
	}
	return domain.Reply{Data: a.data(contentType), Tidy: true}
}

// receipt stands for an empty body: the status is then all that the API said,
// with the headers that carry an outcome.
func (a *answer) receipt() domain.JSON {
	fields := []rawjson.Member{{Name: "http_status", Value: domain.JSON(strconv.Itoa(a.status))}}
	names := []string{"Location"}
	if a.method == http.MethodHead || a.method == http.MethodOptions {
		names = append(names, "Allow", "Content-Type", "Content-Length", "Last-Modified", "ETag", "X-Total-Count")
	}
	for _, name := range names {
		if value := a.header.Get(name); value != "" {
			fields = append(fields, rawjson.Member{Name: strings.ReplaceAll(strings.ToLower(name), "-", "_"), Value: domain.Quote(value)})
		}
	}
	return rawjson.Object(fields)
}

// binary gives the type of a body that is not text.
func (a *answer) binary(contentType string) (string, bool) {
	media := domain.MediaType(contentType)
	family, _, _ := strings.Cut(media, "/")
	switch {
	case family == "text" || domain.IsJSON(media) || strings.HasSuffix(media, "xml"):
		return "", false
	case family == "image" || family == "audio" || family == "video" || media == "application/pdf":
		return media, true
	case media == "" || media == "application/octet-stream":
		media = domain.MediaType(http.DetectContentType([]byte(a.body)))
		return media, !strings.HasPrefix(media, "text/") || !utf8.ValidString(a.body)
	default:
		return media, !strings.Contains(contentType, "charset=") && (!utf8.ValidString(a.body) || strings.IndexByte(a.body, 0) >= 0)
	}
}

// data gives a text body as tidy JSON: itself if it is JSON, and otherwise a string.
func (a *answer) data(contentType string) domain.JSON {
	text := upstream.Decode(a.body, contentType)
	trimmed := strings.TrimSpace(text)
	if domain.IsJSONLines(contentType) {
		lines := strings.FieldsFunc(trimmed, func(r rune) bool { return r == '\n' || r == '\r' })
		trimmed = "[" + strings.Join(lines, ",") + "]"
	}
	// APIs often mislabel JSON, but text such as "007" or "true" is to stay text.
	if domain.IsJSON(contentType) || domain.JSON(trimmed).IsObject() || domain.JSON(trimmed).IsList() {
		if tidy, valid := rawjson.Tidy(domain.JSON(trimmed)); valid {
			return tidy
		}
	}
	if strings.Contains(domain.MediaType(contentType), "html") && strings.Contains(text, "<") {
		if converted, err := markdown.FromHTML(text, a.url.String()); err == nil {
			text = converted
		}
	}
	return rawjson.Quote(text)
}

func (a *answer) failure(excerptChars int, secrets []string) domain.Error {
	failure := domain.Error{Code: domain.UpstreamError, Status: a.status}
	failure.Message = strings.TrimSpace(fmt.Sprintf("the API answered %d %s", a.status, http.StatusText(a.status)))
	if said := a.excerpt(excerptChars, secrets); said != "" {
		failure.Message += ": " + said
	}
	switch a.status {
	case http.StatusUnauthorized:
		failure.Code = domain.UpstreamAuthInvalid
		if len(secrets) == 0 {
			failure.Code = domain.UpstreamAuthMissing
		}
		failure.Message += "; check the server's credential (MCPGEN_UPSTREAM_TOKEN)"
	case http.StatusTooManyRequests:
		failure.Code, failure.Retryable = domain.RateLimited, true
	case http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		failure.Retryable = true
	}
	if a.retryAfter > 0 {
		failure.Message += fmt.Sprintf("; it asks for a wait of %s", a.retryAfter.Round(time.Second))
	}
	return failure
}

// excerpt gives the start of the body. It never ends inside a secret, since the
// half that remained would not be recognised and scrubbed.
func (a *answer) excerpt(chars int, secrets []string) string {
	if len(a.body) == 0 || chars <= 0 {
		return ""
	}
	said := strings.Join(strings.Fields(a.reply().Data.Text()), " ")
	end := len(said)
	for i := range said {
		if chars--; chars < 0 {
			end = i
			break
		}
	}
	if end == len(said) {
		return said
	}
	for _, secret := range secrets {
		from := max(end-len(secret)+1, 0)
		if i := strings.Index(said[from:], secret); i >= 0 && from+i < end {
			end = from + i
		}
	}
	return said[:end] + "…"
}
