package browser

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/domain"
)

// screen decides whether a request may leave the browser. Every request of
// every page, popup and worker comes through here.
func (in *instance) screen(paused *proto.FetchRequestPaused) {
	request := domain.Exchange{
		Method: paused.Request.Method, URL: paused.Request.URL, Header: http.Header{}, Body: paused.Request.PostData,
		Document: paused.ResourceType == proto.NetworkResourceTypeDocument,
	}
	for name, value := range paused.Request.Headers {
		request.Header.Set(name, value.Str())
	}
	// The protocol leaves out a body that is long, and the parts that are files or streams.
	whole := !paused.Request.HasPostData || request.Body != "" || len(paused.Request.PostDataEntries) > 0
	if entries := paused.Request.PostDataEntries; len(entries) > 0 {
		var body strings.Builder
		for _, entry := range entries {
			whole = whole && len(entry.Bytes) > 0
			body.Write(entry.Bytes)
		}
		request.Body = body.String()
	}
	in.mu.Lock()
	tab, foreign := in.frames[paused.FrameID], in.foreign[paused.FrameID]
	in.mu.Unlock()
	var page *Page
	if tab != nil {
		page = tab.page()
	}
	allowed := foreign || request.Reads() || in.handedOver.Load()
	if page != nil {
		allowed = page.admit(paused, request)
	}

	go func() {
		var verdict proto.Request = proto.FetchContinueRequest{RequestID: paused.RequestID}
		if relayed := !foreign && in.relays(request.URL); !allowed || relayed && !whole {
			// Unlike other reasons, this one leaves a page in place of an error page.
			verdict = proto.FetchFailRequest{RequestID: paused.RequestID, ErrorReason: proto.NetworkErrorReasonAborted}
		} else if relayed {
			verdict = in.relay(page, paused.RequestID, request)
		}
		_ = in.session(in.alive, "").send(verdict) // the page may have moved on
	}()
}

// challenged answers HTTP authentication with the site's password: once for each
// request, and only to the origin that the page was opened at.
func (in *instance) challenged(event *proto.FetchAuthRequired) {
	in.mu.Lock()
	tab, foreign := in.frames[event.FrameID], in.foreign[event.FrameID]
	in.mu.Unlock()
	answer := &proto.FetchAuthChallengeResponse{Response: proto.FetchAuthChallengeResponseResponseCancelAuth}
	switch {
	case foreign || in.handedOver.Load():
		answer.Response = proto.FetchAuthChallengeResponseResponseDefault
	case tab != nil && in.settings.Password != "" && event.AuthChallenge != nil &&
		event.AuthChallenge.Source != proto.FetchAuthChallengeSourceProxy && tab.page().maySignIn(event):
		answer = &proto.FetchAuthChallengeResponse{Response: proto.FetchAuthChallengeResponseResponseProvideCredentials,
			Username: in.settings.Username, Password: in.settings.Password}
	}
	go func() {
		_ = in.session(in.alive, "").send(proto.FetchContinueWithAuth{RequestID: event.RequestID, AuthChallengeResponse: answer}) // the page may have moved on
	}()
}

func (p *Page) maySignIn(event *proto.FetchAuthRequired) bool {
	target, err := url.Parse(event.Request.URL)
	if p == nil || err != nil || !sameOrigin(event.Request.URL, p.visit.URL) || upstream.CheckSecure(target, p.browser.settings.Network) != nil {
		return false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	refused := slices.Contains(p.answered, event.RequestID)
	p.answered = append(p.answered, event.RequestID)
	return !refused
}

// admit applies the visit's rules to one of its requests, and records it.
func (p *Page) admit(paused *proto.FetchRequestPaused, request domain.Exchange) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	asset := request.Reads() && !request.Document &&
		paused.ResourceType != proto.NetworkResourceTypeXHR && paused.ResourceType != proto.NetworkResourceTypeFetch
	if asset {
		return true
	}
	leaves := p.confined && request.Document && paused.FrameID == proto.PageFrameID(p.tab.target) && !sameOrigin(request.URL, p.visit.URL)
	request.Blocked = leaves || !p.allows(request)
	p.record(paused.NetworkID, request)
	return !request.Blocked
}

func (p *Page) allows(request domain.Exchange) bool {
	switch {
	case p.write:
		return true
	case p.confirmed:
		return false // what follows "Are you sure?" acts, whatever its method
	case !p.stepped && request.Renews():
		return true
	case p.visit.Allow != nil:
		return p.visit.Allow(request)
	case request.Reads():
		return true
	}
	target, err := url.Parse(request.URL)
	return err == nil && request.Method == http.MethodPost && slices.Contains(p.posts, target.Path)
}

// writing reports whether there is a page, and it may write.
func (p *Page) writing() bool {
	if p == nil {
		return false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.write
}

// asked notes a dialog, which is always accepted.
func (p *Page) asked(dialog *proto.PageJavascriptDialogOpening) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.events++
	p.confirmed = p.confirmed || dialog.Type == proto.PageDialogTypeConfirm || dialog.Type == proto.PageDialogTypePrompt
}
