package login

import (
	"cmp"
	"maps"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"mcpgen/templates/domain"
)

// jar is a cookie jar that can say what it holds, which the standard one cannot.
// As in a browser, a domain with a leading dot covers its subdomains.
type jar struct {
	mu      sync.Mutex
	sender  *cookiejar.Jar
	cookies map[string]*http.Cookie
	storage map[string]string
	// changed is set when there is something new to save.
	changed bool
}

func (j *jar) Cookies(u *url.URL) []*http.Cookie {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.sender.Cookies(u)
}

func (j *jar) SetCookies(u *url.URL, cookies []*http.Cookie) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, given := range cookies {
		cookie := *given
		cookie.Raw, cookie.RawExpires, cookie.Unparsed = "", "", nil
		host, scope := strings.ToLower(u.Hostname()), strings.ToLower(strings.TrimPrefix(cookie.Domain, "."))
		// An IP address has no subdomains to share a cookie with.
		if cookie.Domain = host; scope != "" && (scope != host || net.ParseIP(host) == nil) {
			if !strings.HasSuffix("."+host, "."+scope) {
				continue
			}
			cookie.Domain = "." + scope
		}
		if !strings.HasPrefix(cookie.Path, "/") {
			cookie.Path = path.Dir(cmp.Or(u.Path, "/"))
		}
		if cookie.MaxAge != 0 {
			cookie.Expires, cookie.MaxAge = time.Now().Add(time.Duration(cookie.MaxAge)*time.Second), 0
		}
		j.put(&cookie)
	}
}

func (j *jar) put(cookie *http.Cookie) {
	key := cookie.Domain + " " + cookie.Path + " " + cookie.Name
	old := j.cookies[key]
	if cookie.Expires.IsZero() || cookie.Expires.After(time.Now()) {
		j.cookies[key] = cookie
		j.changed = j.changed || old == nil || old.Value != cookie.Value
	} else {
		delete(j.cookies, key)
		j.changed = j.changed || old != nil
	}
	sent := *cookie
	host, wide := strings.CutPrefix(cookie.Domain, ".")
	if !wide {
		sent.Domain = ""
	}
	if strings.Contains(host, ":") {
		host = "[" + strings.Trim(host, "[]") + "]"
	}
	j.sender.SetCookies(&url.URL{Scheme: "https", Host: host}, []*http.Cookie{&sent})
}

// replace forgets everything, and then holds login. Cookies with no domain are host's.
func (j *jar) replace(login domain.Login, host string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	before := j.cookies
	j.sender, _ = cookiejar.New(nil) // it fails for no options
	j.cookies = map[string]*http.Cookie{}
	changed := j.changed || !maps.Equal(j.storage, login.Storage)
	for _, given := range login.Cookies {
		if given != nil {
			cookie := *given
			cookie.Domain, cookie.Path = cmp.Or(cookie.Domain, host), cmp.Or(cookie.Path, "/")
			j.put(&cookie)
		}
	}
	j.storage = login.Storage
	j.changed = changed || !maps.EqualFunc(before, j.cookies, func(a, b *http.Cookie) bool { return a.Value == b.Value })
}

func (j *jar) login() domain.Login {
	j.mu.Lock()
	defer j.mu.Unlock()
	login := domain.Login{Storage: j.storage}
	for _, key := range slices.Sorted(maps.Keys(j.cookies)) {
		login.Cookies = append(login.Cookies, j.cookies[key])
	}
	return login
}

// takeChange reports whether anything has changed since it was last asked.
func (j *jar) takeChange() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	changed := j.changed
	j.changed = false
	return changed
}
