package login

import (
	"net/http"
	"strings"

	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/adapter/web/page"
)

// cookies sends one request with the session's cookies, and keeps those it gets.
// It sits below the client, so that each redirect is judged by its own origin.
type cookies struct{ *Session }

func (c cookies) RoundTrip(original *http.Request) (*http.Response, error) {
	client, err := c.below.Client(original.Context(), c.caller)
	if err != nil {
		return nil, err
	}
	request := original.Clone(original.Context())
	// Cookies know no ports, so another server on the site's host would get them too.
	trusted := c.pinned(request.URL) || request.URL.Hostname() != c.Origin.Hostname()
	if trusted {
		address := *request.URL
		if upstream.Loopback(address.Hostname()) {
			address.Scheme = "https" // as a browser, which sends Secure cookies to loopback
		}
		for _, cookie := range c.jar.Cookies(&address) {
			request.AddCookie(cookie)
		}
	}
	if c.basic.Load() && c.Home(request.URL) {
		request.SetBasicAuth(c.settings.Username, c.settings.Password)
	}
	response, err := client.Transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if response.Request = original; trusted {
		c.jar.SetCookies(request.URL, response.Cookies())
	}
	if response.StatusCode == http.StatusUnauthorized && c.settings.Password != "" && c.Home(request.URL) && original.Body == nil &&
		strings.HasPrefix(strings.ToLower(response.Header.Get("WWW-Authenticate")), "basic") && request.Header.Get("Authorization") == "" {
		response.Body.Close()
		if err := upstream.CheckSecure(request.URL, c.settings.Network); err != nil {
			return nil, err
		}
		c.basic.Store(true)
		return c.RoundTrip(original)
	}
	return response, nil
}

// carrier is the transport of a site's API routes.
type carrier struct{ *Session }

func (c *carrier) RoundTrip(request *http.Request) (*http.Response, error) {
	for tries := 0; ; tries++ {
		round := c.round.Load()
		dressed, err := c.dress(request)
		if err != nil {
			return nil, err
		}
		response, err := cookies{c.Session}.RoundTrip(dressed)
		if err == nil && tries == 0 && c.staleToken(request, response) {
			response.Body.Close()
			continue
		}
		if err != nil || !c.turnedAway(request, response) {
			c.save()
			return response, err
		}
		response.Body.Close()
		if tries == 2 {
			return nil, c.required("the site keeps asking to sign in")
		}
		if err := c.renew(request.Context(), round); err != nil {
			return nil, err
		}
		if request.Method != http.MethodGet && request.Method != http.MethodHead {
			// Only a 401 says for certain that nothing was done.
			if response.StatusCode != http.StatusUnauthorized || request.Body != nil && request.GetBody == nil {
				return nil, LapsedInWrite()
			}
			if request = request.Clone(request.Context()); request.GetBody != nil {
				if request.Body, err = request.GetBody(); err != nil {
					return nil, err
				}
			}
		}
	}
}

// staleToken reports whether a read was refused for a token that loading the site
// again may replace, and loads it if so.
func (c *carrier) staleToken(request *http.Request, response *http.Response) bool {
	refused := response.StatusCode == http.StatusForbidden || response.StatusCode == http.StatusUnauthorized && c.Site.LoginURL == ""
	if !refused || len(c.Site.Carried) == 0 || request.Method != http.MethodGet {
		return false
	}
	c.tokens.Clear()
	if c.renewSilently(request.Context()) {
		return true
	}
	_, err := c.Get(request.Context(), c.Origin)
	return err == nil
}

func (c *carrier) turnedAway(request *http.Request, response *http.Response) bool {
	if c.Site.LoginURL == "" && c.settings.UpstreamToken != "" || !c.pinned(request.URL) {
		return false
	}
	next, err := response.Location()
	return response.StatusCode == http.StatusUnauthorized || err == nil && response.StatusCode/100 == 3 && page.Enters(next.RequestURI())
}
