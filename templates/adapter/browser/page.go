package browser

import (
	"context"
	_ "embed" // the scripts that run in pages
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"sync"

	"github.com/go-rod/rod/lib/proto"

	"mcpgen/templates/domain"
)

var (
	//go:embed page/sockets.js
	socketGuard string
	//go:embed page/watch.js
	watchScript string
	//go:embed page/snapshot.js
	snapshotScript string
	//go:embed page/storage.js
	storageScript string
	//go:embed page/controls.js
	controlsScript string
	//go:embed page/consent.js
	consentScript string
	//go:embed page/steps.js
	stepsScript string

	// pageScript runs before a document's own scripts. Its parts share one scope,
	// and add what Go calls to `api`.
	pageScript = `(() => { const api = globalThis[Symbol.for("mcp.page")] = {};` +
		watchScript + snapshotScript + storageScript + controlsScript + consentScript + stepsScript + `})();`
)

// Page is an open page. Its methods are for one goroutine at a time.
type Page struct {
	browser *Browser
	tab     *tab
	visit   domain.Visit
	// open ends when the page is closed.
	open    context.Context
	close   context.CancelFunc
	partial bool

	mu sync.Mutex
	// write is set once the steps of a visit that may write have begun.
	write bool
	// confined keeps the page on the origin that it was opened at.
	confined bool
	// stepped is set from the first gesture on.
	stepped bool
	// confirmed is set once the current step has answered a question.
	confirmed bool
	posts     []string
	// answered are the requests that have been given the password.
	answered []proto.FetchRequestID
	network
	relayFailure *domain.Error
}

func newPage(browser *Browser, tab *tab, visit domain.Visit) *Page {
	page := &Page{browser: browser, tab: tab, visit: visit, network: newNetwork()}
	page.open, page.close = context.WithCancel(tab.alive)
	for _, step := range visit.Steps {
		page.posts = append(page.posts, step.Posts...)
		// On the way to a sign-in form, an identity provider may be reached by POST.
		page.write = page.write || visit.Write && step.Do == domain.SignIn
	}
	tab.current.Store(page)
	return page
}

// Close gives the page back. It must be called once.
func (p *Page) Close() {
	p.close()
	p.mu.Lock()
	used := p.stepped || p.write || p.visit.Allow != nil
	p.mu.Unlock()
	p.tab.putBack(used)
	p.browser.release()
}

func (p *Page) load(ctx context.Context) error {
	target, err := url.Parse(p.visit.URL)
	if err != nil || target.Scheme != "http" && target.Scheme != "https" {
		return domain.Errorf(domain.ValidationError, "the browser opens only http and https URLs")
	}
	tab := p.tab.session(ctx)
	restored, err := p.restore(tab, target)
	if err != nil {
		return err
	}
	loaded, err := proto.PageNavigate{URL: p.visit.URL}.Call(tab)
	defer restored()
	if err != nil {
		return err
	}
	p.mu.Lock()
	relayFailure := p.relayFailure
	p.mu.Unlock()
	switch {
	case relayFailure != nil:
		return relayFailure
	case loaded.ErrorText != "" && loaded.ErrorText != "net::ERR_HTTP_RESPONSE_CODE_FAILURE":
		return loadFailure(target.Host, loaded.ErrorText)
	}
	return p.settle(ctx)
}

// call runs one of the page script's functions, and gives what it returns.
func call[Out, In any](ctx context.Context, p *Page, function string, argument In) (out Out, err error) {
	encoded, err := json.Marshal(argument)
	if err != nil {
		return out, err
	}
	reply, err := p.tab.session(ctx).Call(ctx, "", "Runtime.evaluate", proto.RuntimeEvaluate{
		Expression:   fmt.Sprintf(`globalThis[Symbol.for("mcp.page")].%s(%s)`, function, encoded),
		AwaitPromise: true, ReturnByValue: true,
	})
	if err != nil {
		return out, err
	}
	var evaluated struct {
		Result           struct{ Value Out }
		ExceptionDetails *struct{ Exception struct{ Description string } }
	}
	err = json.Unmarshal(reply, &evaluated)
	if thrown := evaluated.ExceptionDetails; thrown != nil {
		return out, errors.New(thrown.Exception.Description)
	}
	return evaluated.Result.Value, err
}

// Snapshot gives what the page shows now.
func (p *Page) Snapshot(ctx context.Context) (domain.Snapshot, error) {
	shown, err := call[struct{ URL, HTML string }](ctx, p, "snapshot", 0)
	if err != nil {
		return domain.Snapshot{}, failure(err)
	}
	if limit := p.browser.settings.MaxResponseBytes; limit > 0 && int64(len(shown.HTML)) > limit {
		return domain.Snapshot{}, domain.Errorf(domain.ResponseTooLarge, "the page is over %d bytes; raise MCPGEN_MAX_RESPONSE_BYTES", limit)
	}
	login, err := p.Login(ctx)
	if err != nil {
		return domain.Snapshot{}, err
	}
	traffic := p.Traffic()
	p.mu.Lock()
	defer p.mu.Unlock()
	return domain.Snapshot{URL: shown.URL, Status: p.status, HTML: shown.HTML, Login: login, Traffic: traffic, Partial: p.partial}, nil
}
