// Package web runs the tools of a website. It loads a page over HTTP or in a
// browser, takes from it what the route describes, and sends its forms.
package web

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/adapter/web/login"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
)

// Runner implements domain.Runner for the routes that have a Web part.
type Runner struct {
	Keeper *login.Keeper
}

// Attach provides the Web port, and makes the Upstream port carry the site's login.
func Attach(service *domain.Service, settings domain.Settings, ports *domain.Ports) error {
	keeper, err := login.New(service, settings, ports.Upstream, ports.Browser)
	if err != nil {
		return err
	}
	ports.Upstream, ports.Web = keeper, Runner{keeper}
	return nil
}

// run is one call on its way.
type run struct {
	domain.Call
	session *login.Session
	site    *domain.Site
	web     *domain.Web
	// unfinished is set if a list goes on past where scrolling stopped, or behind a
	// pager with no address.
	unfinished bool
}

func (r Runner) start(call domain.Call) *run {
	return &run{Call: call, session: r.Keeper.Session(call.Caller), site: r.Keeper.Site, web: call.Route.Web}
}

// Run does one call.
func (r Runner) Run(ctx context.Context, call domain.Call) (domain.Reply, error) {
	run := r.start(call)
	reply, err := run.do(ctx)
	reply.Unfinished = run.unfinished
	return reply, err
}

func (r *run) do(ctx context.Context) (domain.Reply, error) {
	switch web := r.web; {
	case web.Form != nil && web.List != nil:
		return r.postSearch(ctx)
	case web.Form != nil:
		return r.submit(ctx)
	case web.Action != nil:
		return r.act(ctx)
	case web.List != nil:
		return r.list(ctx)
	case web.Record != nil:
		return r.record(ctx)
	}
	return r.view(ctx)
}

// address fills a path of the route with the call's arguments.
func (r *run) address(pattern string) (*url.URL, error) {
	filled, err := page.Address(pattern).Fill(r.Args)
	if err != nil {
		return nil, err
	}
	target, err := r.resolve(strings.ReplaceAll(filled, "="+page.OwnName, "="+url.QueryEscape(r.session.Username())))
	if err == nil {
		// Some sites keep the view in the fragment.
		if _, fragment, found := strings.Cut(pattern, "#"); found && r.Route.InBrowser() {
			fragment, err = page.Address(fragment).Fill(r.Args)
			target, _ = target.Parse("#" + fragment)
		}
	}
	return target, err
}

func (r *run) resolve(reference string) (*url.URL, error) {
	target, err := r.session.Origin.Parse(reference)
	if err != nil || !r.session.Home(target) || target.User != nil {
		return nil, domain.Errorf(domain.ValidationError, "%q is not a page of %s; give a path such as /", reference, r.session.Origin)
	}
	target.RawQuery = strings.ReplaceAll(target.RawQuery, " ", "%20")
	return target, nil
}

// open loads a page in the way that the route needs.
func (r *run) open(ctx context.Context, target *url.URL) (reply *login.Reply, err error) {
	if r.Route.InBrowser() {
		writes := len(r.web.Steps) > 0 && r.Tool.Risk != domain.Read
		reply, err = r.session.Show(ctx, domain.Visit{URL: target.String(), Steps: r.web.Steps, Args: r.Args, Write: writes})
	} else {
		reply, err = r.session.Open(ctx, target)
	}
	if err != nil {
		return nil, err
	}
	r.unfinished = r.unfinished || reply.Snapshot != nil && reply.Snapshot.Partial
	return reply, r.checkStatus(reply)
}

// openPage is open for what must be HTML.
func (r *run) openPage(ctx context.Context, target *url.URL) (*page.Page, error) {
	reply, err := r.open(ctx, target)
	if err != nil {
		return nil, err
	}
	if reply.Page == nil {
		return nil, changed("%s is now %s, not a page", target.Path, reply.Media)
	}
	return reply.Page, r.checkArrival(target, reply)
}

func (r *run) checkStatus(reply *login.Reply) error {
	if reply.Elsewhere != nil {
		return domain.Errorf(domain.UpstreamError, "the page leads on to %s%s, which is off the site or would change something", upstream.Origin(reply.Elsewhere), reply.Elsewhere.Path)
	}
	if reply.Status < http.StatusBadRequest {
		return nil
	}
	failure := domain.Errorf(domain.UpstreamError, "%s gave HTTP %d%s", reply.URL.Path, reply.Status, excerpt(reply))
	switch reply.Status {
	case http.StatusNotFound, http.StatusGone:
		if len(page.Address(cmp.Or(r.web.Page, r.Route.Path)).Args()) == 0 {
			failure = changed("%s is gone", reply.URL.Path)
		} else {
			failure.Message = "there is no page " + reply.URL.RequestURI() + "; take the arguments from an item of a list"
		}
	case http.StatusTooManyRequests:
		failure.Code, failure.Retryable = domain.RateLimited, true
		if wait, given := upstream.RetryAfter(&http.Response{Header: reply.Header}); given {
			failure.Message += "; try again in " + wait.String()
		}
	case http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		failure.Retryable = true
	}
	failure.Status = reply.Status
	return failure
}

// checkArrival catches a site that answers for a missing record by sending the
// visitor to some other page.
func (r *run) checkArrival(target *url.URL, reply *login.Reply) error {
	names := page.Address(cmp.Or(r.web.Page, r.Route.Path)).Args()
	if !reply.Redirected || len(names) == 0 || len(r.web.Steps) > 0 || r.Page != "" {
		return nil
	}
	arrived, _ := url.QueryUnescape(reply.URL.String())
	wanted := page.Words(r.Args[names[len(names)-1]].Text())
	_, sameKind := page.Address(cmp.Or(r.web.Page, r.Route.Path)).Match(reply.URL)
	if sameKind || strings.Contains(" "+strings.Join(page.Words(strings.TrimPrefix(arrived, r.session.Origin.String())), " ")+" ", " "+strings.Join(wanted, " ")+" ") {
		return nil
	}
	failure := domain.Errorf(domain.UpstreamError, "there is no page %s%s; take the arguments from an item of a list", target.RequestURI(), said(reply.Page.Notices()))
	failure.Status = http.StatusNotFound
	return failure
}

func changed(format string, args ...any) *domain.Error {
	return domain.Errorf(domain.SiteChanged, format+"; the site has changed, so run: mcpgen refresh", args...)
}

func excerpt(reply *login.Reply) string {
	text := strings.Join(strings.Fields(string(reply.Body[:min(len(reply.Body), 1000)])), " ")
	if reply.Page != nil {
		text = reply.Page.Text()
	}
	if letters := []rune(text); len(letters) > 200 {
		text = string(letters[:200]) + "…"
	}
	if text == "" {
		return ""
	}
	return " (it says: " + text + ")"
}

func said(notices page.Notices) string {
	if all := slices.Concat(notices.Errors, notices.Others); len(all) > 0 {
		return " (the site says: " + strings.Join(all, " ") + ")"
	}
	return ""
}

// shown gives an address without the tokens in its query.
func shown(target *url.URL) string {
	clean, query := *target, target.Query()
	for name := range query {
		if page.IsToken(name) {
			query.Del(name)
			clean.RawQuery = query.Encode()
		}
	}
	return clean.String()
}
