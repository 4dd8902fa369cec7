package auth

import (
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/domain"
)

// signer adds one caller's credentials to requests. It sits below the client,
// so that each redirect and each next page is judged by its own origin.
type signer struct {
	*keeper
	caller domain.Caller
}

func (s *signer) RoundTrip(original *http.Request) (*http.Response, error) {
	response, issued, err := s.send(original, original.Body)
	// A provider can end a token early, and a 401 means that nothing was done.
	if err == nil && response.StatusCode == http.StatusUnauthorized && issued != "" {
		s.oauth.discard(issued)
		if body, ok := rewound(original); ok {
			response.Body.Close()
			response, _, err = s.send(original, body)
		}
	}
	if err != nil {
		return nil, err
	}
	response.Request = original // whose URL holds no token
	return response, nil
}

func rewound(request *http.Request) (io.ReadCloser, bool) {
	if request.GetBody == nil {
		return request.Body, request.Body == nil || request.Body == http.NoBody
	}
	body, err := request.GetBody()
	return body, err == nil
}

// send also gives the OAuth token that it used, if any.
func (s *signer) send(original *http.Request, body io.ReadCloser) (response *http.Response, issued string, err error) {
	request := original.Clone(original.Context())
	request.Body = body
	if request.Header.Get("User-Agent") == "" {
		request.Header.Set("User-Agent", upstream.UserAgent)
	}
	if s.origins[upstream.Origin(request.URL)] {
		issued, err = s.sign(request)
	} else {
		s.strip(request)
	}
	if err != nil {
		if body != nil {
			body.Close()
		}
		return nil, "", err
	}
	response, err = s.transport.RoundTrip(request)
	return response, issued, err
}

func (s *signer) sign(request *http.Request) (issued string, err error) {
	settings, auth := s.current(), s.service.Auth
	signed := false
	for _, extra := range auth.Extra {
		if value := variable(settings, extra.Variable); value != "" && extra.Scheme != "" {
			place(request, domain.Auth{Scheme: extra.Scheme, Name: extra.Name}, value)
			signed = true
		}
	}
	token := s.token(s.caller, settings)
	fetches := token == "" && s.oauth != nil && s.oauth.lacks() == nil
	if !signed && token == "" && !fetches {
		return "", nil
	}
	if err := upstream.CheckSecure(request.URL, s.settings.Network); err != nil {
		return "", err
	}
	switch {
	case fetches:
		if issued, err = s.oauth.token(request.Context()); err == nil {
			request.Header.Set("Authorization", "Bearer "+issued)
		}
	case token != "" && s.mode == domain.AuthPassthrough && auth.Scheme != domain.SchemeQuery && auth.Scheme != domain.SchemeCookie:
		request.Header.Set(s.passedHeader(), token)
	case token != "":
		place(request, auth, token)
	}
	return issued, err
}

// strip removes a credential that the upstream copied into a link or a
// redirect to another origin.
func (s *signer) strip(request *http.Request) {
	request.Header.Del("Referer")
	secrets := s.Secrets(s.caller)
	request.URL.RawQuery = withoutPairs(request.URL.RawQuery, "&", func(_, value string) bool {
		decoded, _ := url.QueryUnescape(value)
		return value != "" && (slices.Contains(secrets, value) || decoded != "" && slices.Contains(secrets, decoded))
	})
}

// setQuery leaves the other parameters exactly as they were written.
func setQuery(address *url.URL, name, value string) {
	name = url.QueryEscape(name)
	others := withoutPairs(address.RawQuery, "&", func(key, _ string) bool { return key == name })
	address.RawQuery = strings.TrimPrefix(others+"&"+name+"="+url.QueryEscape(value), "&")
}

func setCookie(header http.Header, name, value string) {
	others := withoutPairs(header.Get("Cookie"), "; ", func(key, _ string) bool { return key == name })
	header.Set("Cookie", strings.TrimPrefix(others+"; "+name+"="+value, "; "))
}

func withoutPairs(text, separator string, drop func(key, value string) bool) string {
	return strings.Join(slices.DeleteFunc(strings.Split(text, separator), func(pair string) bool {
		key, value, _ := strings.Cut(pair, "=")
		return drop(key, value)
	}), separator)
}
