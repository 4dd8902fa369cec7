package crawl

import (
	"context"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/domain"
)

// The stated limits on what is fetched.
const (
	MaxSpecBytes = 128 << 20
	MaxPageBytes = 20 << 20
)

const (
	maxRedirects = 10
	// fetchTime bounds a whole download. The wait for a reply to start is the
	// user's timeout.
	fetchTime = 5 * time.Minute
)

// ErrNotCached is the failure of a cache-only fetch of a URL never fetched.
var ErrNotCached = errors.New("it is not in the cache; run once without --cache-only")

// Page is what a URL answered.
type Page struct {
	// URL is where the redirects ended. It has no user or password.
	URL    *url.URL
	Status int
	Type   string
	Body   []byte
}

// Text decodes the body.
func (p *Page) Text() string { return upstream.Decode(p.Body, p.Type) }

// Media is the content type without its parameters.
func (p *Page) Media() string {
	media, _, _ := mime.ParseMediaType(p.Type)
	return media
}

// StatusError is a reply that is not a success.
type StatusError int

func (e StatusError) Error() string {
	return fmt.Sprintf("it answered %d %s", int(e), http.StatusText(int(e)))
}

// CacheUse says how a Fetcher treats its cache.
type CacheUse int

// The uses of the cache.
const (
	// Revalidate uses a cached page only when its server says that it is current.
	Revalidate CacheUse = iota
	// Afresh fetches everything, and replaces what was cached.
	Afresh
	// CacheOnly uses no network.
	CacheOnly
)

// Fetcher gets pages and specs. It is safe for concurrent use.
type Fetcher struct {
	polite    *Polite
	transport *http.Transport
	network   domain.Network
	cache     cache
	use       CacheUse
	// logins holds, by origin, the *url.Userinfo that came in a URL.
	logins sync.Map
	// sawSecret is set once a page has repeated a secret. No analysis is cached
	// after that, since it may quote the page.
	sawSecret atomic.Bool
}

// NewFetcher makes a Fetcher that reaches the network as the settings say.
func NewFetcher(settings domain.Settings, use CacheUse) (*Fetcher, error) {
	transport, err := upstream.Transport(settings.Network)
	if err != nil {
		return nil, err
	}
	transport.ResponseHeaderTimeout = settings.Timeout
	return &Fetcher{polite: NewPolite(transport), transport: transport, network: settings.Network, cache: cache(settings.CacheDir), use: use}, nil
}

// Close drops the open connections.
func (f *Fetcher) Close() { f.transport.CloseIdleConnections() }

// Offline reports whether the Fetcher may not use the network.
func (f *Fetcher) Offline() bool { return f.use == CacheOnly }

// Get fetches a URL of at most limit bytes. A user and password in it go, from
// then on, to its origin and no other. An error does not repeat the URL. With a
// StatusError, the page is returned too.
func (f *Fetcher) Get(ctx context.Context, address *url.URL, limit int64) (*Page, error) {
	u := *address
	if u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("only http and https URLs can be read")
	}
	if u.User != nil {
		if err := upstream.CheckSecure(&u, f.network); err != nil {
			return nil, err
		}
		f.logins.Store(upstream.Origin(&u), u.User)
	}
	u.User, u.Fragment, u.RawFragment = nil, "", ""

	var saved *entry
	if f.use != Afresh {
		saved = load[entry](f.cache, u.String())
	}
	if f.Offline() {
		if saved == nil {
			return nil, ErrNotCached
		}
		return saved.page()
	}
	current, err := f.download(ctx, &u, saved, limit)
	if err != nil {
		return nil, err
	}
	private := repeatsSecret(current.Body, u.String(), current.URL)
	if current != saved && !private && current.Status < http.StatusInternalServerError && current.Status != http.StatusTooManyRequests {
		kept := *current
		kept.URL = Clean(kept.URL)
		store(f.cache, u.String(), kept)
	}
	if private {
		f.sawSecret.Store(true)
	}
	return current.page()
}

// download returns saved itself if the server vouches for it.
func (f *Fetcher) download(ctx context.Context, u *url.URL, saved *entry, limit int64) (*entry, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTime)
	defer cancel()
	if saved != nil && saved.ETag == "" && saved.Modified != "" {
		// If-Modified-Since would pass a file that was replaced by an older one.
		if head, err := f.send(ctx, http.MethodHead, u, nil); err == nil {
			_ = head.Body.Close()
			if saved.describedBy(head) {
				return saved, nil
			}
		}
	}
	response, err := f.send(ctx, http.MethodGet, u, saved)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if saved != nil && response.StatusCode == http.StatusNotModified {
		return saved, nil
	}
	body, err := upstream.ReadBody(response, limit)
	if err != nil {
		if upstream.Failure(err).Code == domain.ResponseTooLarge {
			return nil, TooLarge(limit)
		}
		return nil, err
	}
	return newEntry(response, body), nil
}

// TooLarge is the failure of an input that is past a limit of so many bytes.
type TooLarge int64

func (e TooLarge) Error() string {
	return fmt.Sprintf("it is larger than the limit of %d MiB; split it or use a smaller one", e>>20)
}

var errRedirects = errors.New("it redirects in a loop; check the address in a browser")

func (f *Fetcher) send(ctx context.Context, method string, u *url.URL, saved *entry) (*http.Response, error) {
	// Each hop gets only the headers that belong to it.
	prepare := func(request *http.Request) {
		request.Header = http.Header{"Accept": {"*/*"}}
		if login, ok := f.logins.Load(upstream.Origin(request.URL)); ok {
			user, _ := login.(*url.Userinfo)
			password, _ := user.Password()
			request.SetBasicAuth(user.Username(), password)
		}
		if saved != nil && saved.ETag != "" && saved.URL == request.URL.String() {
			request.Header.Set("If-None-Match", saved.ETag)
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, u.String(), nil)
	if err != nil {
		return nil, errors.New("it is not a valid URL")
	}
	prepare(request)
	client := http.Client{Transport: f.polite, CheckRedirect: func(next *http.Request, before []*http.Request) error {
		if len(before) >= maxRedirects {
			return errRedirects
		}
		prepare(next)
		return nil
	}}
	response, err := client.Do(request)
	switch {
	case errors.Is(err, errRedirects):
		return nil, errRedirects
	case err != nil:
		return nil, upstream.Failure(err)
	}
	return response, nil
}
