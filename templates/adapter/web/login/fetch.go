package login

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"net/url"
	"path"
	"strings"

	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
)

// Reply is where a request ended up.
type Reply struct {
	URL    *url.URL
	Status int
	Header http.Header
	// Page is set for HTML, and Body for anything else.
	Page *page.Page
	Body []byte
	// Media is the content type, without its parameters.
	Media string
	// Redirected is set if the site sent the request on, and Elsewhere if that
	// was to an address that is not followed.
	Redirected bool
	Elsewhere  *url.URL
	// Looped is set if the redirects had no end.
	Looped bool
	// Snapshot is set if a browser showed the page.
	Snapshot *domain.Snapshot
}

const mostRedirects = 10

// Get requests a page once, with whatever login the session has.
func (s *Session) Get(ctx context.Context, target *url.URL) (*Reply, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return nil, domain.Errorf(domain.ValidationError, "%s is not a valid address", target.Path)
	}
	return s.pastWall(ctx, func() (*Reply, error) {
		return s.Send(request, func(next *url.URL) bool { return s.Home(next) && (!page.Acts(next) || page.Enters(next.RequestURI())) })
	})
}

// Send makes a request once, and follows the redirects that follow allows.
func (s *Session) Send(request *http.Request, follow func(*url.URL) bool) (*Reply, error) {
	reply := &Reply{}
	client := &http.Client{Transport: cookies{s}, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		// A 307 or 308 would send a form's body again.
		if len(via) > mostRedirects || !follow(next.URL) || next.Method != http.MethodGet && !s.Home(next.URL) {
			reply.Elsewhere, reply.Looped = next.URL, len(via) > mostRedirects
			return http.ErrUseLastResponse
		}
		reply.Redirected = true
		return nil
	}}
	request.Header.Set("Accept", "text/html,application/xhtml+xml,*/*;q=0.8")
	response, err := client.Do(request) //nolint:bodyclose // ReadBody closes it
	if err != nil {
		return nil, upstream.Failure(err)
	}
	body, err := upstream.ReadBody(response, s.settings.MaxResponseBytes)
	if err != nil {
		return nil, err
	}
	reply.URL, reply.Status, reply.Header = response.Request.URL, response.StatusCode, response.Header
	kind := response.Header.Get("Content-Type")
	if kind == "" {
		kind = http.DetectContentType(body)
	}
	var params map[string]string
	if reply.Media, params, _ = mime.ParseMediaType(kind); !strings.Contains(reply.Media, "html") {
		reply.Body = body
		return reply, nil
	}
	if err := reply.parse(upstream.Decode(body, kind), s.styles.Load()); err != nil {
		return reply, err
	}
	reply.Page.Charset = params["charset"]
	return reply, nil
}

func (r *Reply) parse(source string, styles *page.Styles) (err error) {
	if r.Page, err = page.Parse(source, r.URL, styles); err != nil {
		return domain.Errorf(domain.UpstreamError, "cannot read %s: %v", r.URL.Path, err)
	}
	if r.Page.Status = r.Status; r.Page.Walled() {
		return domain.Errorf(domain.Blocked, "%s shows a CAPTCHA or a wall against programs; ask the site's owner for access, or use its API", upstream.Origin(r.URL))
	}
	return nil
}

// Visit shows a page in the browser once, with whatever login the session has.
func (s *Session) Visit(ctx context.Context, visit domain.Visit) (*Reply, error) {
	if s.browser == nil {
		return nil, domain.Errorf(domain.BrowserUnavailable, "this page needs a browser, and the server was built without one; run mcpgen refresh")
	}
	visit.Tenant, visit.Login = s.caller.Tenant, s.Login()
	snapshot, err := s.browser.Visit(ctx, visit)
	if err != nil {
		return nil, err
	}
	reply := &Reply{Status: snapshot.Status, Media: "text/html", Snapshot: &snapshot, Redirected: snapshot.URL != visit.URL}
	if reply.URL, err = url.Parse(snapshot.URL); err != nil {
		return nil, domain.Errorf(domain.UpstreamError, "the browser ended up at an address that is not valid")
	}
	if s.Home(reply.URL) {
		s.jar.replace(snapshot.Login, s.Origin.Hostname())
	} else {
		reply.Elsewhere = reply.URL
	}
	return reply, reply.parse(snapshot.HTML, nil)
}

// Submission makes the request that pressing a button of a form on a page would send.
func Submission(ctx context.Context, from *page.Page, form *page.Form, pressed page.Button) (*http.Request, error) {
	target := *form.Action
	if pressed.Action != nil {
		target = *pressed.Action
	}
	var body bytes.Buffer
	kind := "application/x-www-form-urlencoded"
	parts, encode := multipart.NewWriter(&body), from.Encoder(form)
	for i, entry := range form.Entries(pressed) { // writing to a buffer cannot fail
		switch {
		case form.Multipart && entry.File:
			part, _ := parts.CreatePart(textproto.MIMEHeader{
				"Content-Disposition": {multipart.FileContentDisposition(entry.Name, encode(entry.Value))},
				"Content-Type":        {cmp.Or(mime.TypeByExtension(path.Ext(entry.Value)), "application/octet-stream")},
			})
			_, _ = io.WriteString(part, entry.Content)
		case form.Multipart:
			_ = parts.WriteField(entry.Name, encode(entry.Value))
		default:
			if i > 0 {
				body.WriteByte('&')
			}
			body.WriteString(url.QueryEscape(entry.Name) + "=" + url.QueryEscape(encode(entry.Value)))
		}
	}
	if form.Multipart {
		_ = parts.Close()
		kind = parts.FormDataContentType()
	}
	if form.Method == http.MethodGet {
		target.RawQuery = body.String()
		return Once(ctx, from, http.MethodGet, &target)
	}
	request, err := http.NewRequestWithContext(ctx, form.Method, target.String(), &body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", kind)
	setSource(request, from)
	return request, nil
}

// Once makes a request with no body that net/http will not repeat, as it does
// with a plain GET whose connection breaks.
func Once(ctx context.Context, from *page.Page, method string, target *url.URL) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, method, target.String(), nil)
	if err != nil {
		return nil, err
	}
	if method == http.MethodGet {
		request.Body = io.NopCloser(strings.NewReader(""))
	}
	setSource(request, from)
	return request, nil
}

func setSource(request *http.Request, from *page.Page) {
	request.Header.Set("Referer", from.URL.String())
	request.Header.Set("Origin", upstream.Origin(from.URL))
	if _, token := from.Token(); token != "" {
		request.Header.Set("X-CSRF-Token", token)
	}
}
