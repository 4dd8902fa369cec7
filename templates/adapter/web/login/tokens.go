package login

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/tidwall/gjson"

	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/domain"
)

// dress adds to an API request what the site's own scripts would: where it comes
// from, and its CSRF and bearer tokens. They go only to the origins in the plan.
func (s *Session) dress(original *http.Request) (*http.Request, error) {
	if !s.pinned(original.URL) {
		return original, nil
	}
	request := original.Clone(original.Context())
	request.Header.Set("Referer", s.Origin.String()+"/")
	write := request.Method != http.MethodGet && request.Method != http.MethodHead
	if write {
		request.Header.Set("Origin", s.Origin.String())
	}
	for _, carried := range s.Site.Carried {
		token, err := s.token(request.Context(), carried, write)
		if err != nil {
			return nil, err
		}
		if token == "" {
			continue // the site will say whether it needs one
		}
		if err := upstream.CheckSecure(request.URL, s.settings.Network); err != nil && s.Site.LoginURL != "" {
			return nil, err
		}
		request.Header.Set(carried.Header, carried.Prefix+token)
	}
	return request, nil
}

// token gives a header's value, loading the site first if the session lacks it.
// A write gets a page's token afresh, since it cannot be sent twice.
func (s *Session) token(ctx context.Context, carried domain.Carried, fresh bool) (string, error) {
	if token := s.held(carried); token != "" && (!fresh || carried.From != domain.InPage && carried.From != domain.InReply) {
		return token, nil
	}
	if _, sought := s.tokens.Load(carried.Header); sought && !fresh {
		return "", nil
	}
	token, home := "", s.Origin.JoinPath("/")
	if carried.From == domain.InReply {
		home = s.Origin.JoinPath(carried.Key)
	}
	if carried.From != domain.InStorage && carried.From != domain.InScript {
		reply, err := s.Get(ctx, home)
		if err != nil {
			return "", err
		}
		token = tokenIn(reply, carried)
	}
	// What plain HTTP does not bring, the page's scripts make.
	if token == "" && s.held(carried) == "" && s.browser != nil && s.Site.Browser {
		reply, err := s.Visit(ctx, domain.Visit{URL: s.Origin.String()})
		if err != nil {
			return "", err
		}
		token = tokenIn(reply, carried)
	}
	s.tokens.Store(carried.Header, token)
	return s.held(carried), nil
}

// held gives the token that the session already has, or nothing.
func (s *Session) held(carried domain.Carried) string {
	switch carried.From {
	case domain.InCookies:
		for _, cookie := range s.Login().Cookies {
			if cookie.Name == carried.Key {
				value, _ := url.PathUnescape(cookie.Value)
				return within(value, carried.Field)
			}
		}
		return ""
	case domain.InStorage:
		return within(s.Login().Storage[carried.Key], carried.Field)
	}
	kept, _ := s.tokens.Load(carried.Header)
	token, _ := kept.(string)
	return token
}

// within gives a field of a stored value. Scripts often store even a lone string as JSON.
func within(value, field string) string {
	if field != "" {
		return gjson.Get(value, field).String()
	}
	_ = json.Unmarshal([]byte(value), &value) // it stays as it is if it is no JSON string
	return value
}

func tokenIn(reply *Reply, carried domain.Carried) (token string) {
	switch {
	case reply.Snapshot != nil:
		for _, exchange := range reply.Snapshot.Traffic {
			if value := exchange.Header.Get(carried.Header); value != "" {
				token = strings.TrimPrefix(value, carried.Prefix)
			}
		}
	case carried.From == domain.InReply:
		token = within(string(reply.Body), carried.Field)
	}
	if token == "" && carried.From == domain.InPage && reply.Page != nil {
		reply.Page.Document().Find("meta, input").Each(func(_ int, holder *goquery.Selection) {
			if holder.AttrOr("name", "") == carried.Key {
				token = within(holder.AttrOr("content", holder.AttrOr("value", "")), carried.Field)
			}
		})
	}
	return token
}

// carriedSecrets lists the tokens that the session holds.
func (s *Session) carriedSecrets() (secrets []string) {
	for _, carried := range s.Site.Carried {
		if token := s.held(carried); len(token) >= 8 {
			secrets = append(secrets, token)
		}
	}
	return secrets
}

// renewSilently opens the site as its user would, so that an identity provider
// that still knows them, or the page's own refresh token, signs them in again. It
// reports whether that gave a new login.
func (s *Session) renewSilently(ctx context.Context) bool {
	before := s.Login()
	if s.browser == nil || !s.Site.Browser || len(before.Cookies)+len(before.Storage) == 0 {
		return false
	}
	for _, path := range []string{"/", s.Site.LoginURL} {
		door, err := s.Origin.Parse(path)
		if err != nil {
			return false
		}
		// With no steps, only the redirects and self-sending forms of a sign-in can post.
		reply, err := s.Visit(ctx, domain.Visit{URL: door.String(), Allow: func(e domain.Exchange) bool { return e.Reads() || e.Document }})
		if err != nil || s.Lapsed(reply) || reply.Elsewhere != nil || s.invites(reply) || refusedLast(reply.Snapshot.Traffic) {
			continue
		}
		for _, carried := range s.Site.Carried {
			s.tokens.Store(carried.Header, tokenIn(reply, carried))
		}
		s.save()
		return true
	}
	return false
}

// refusedLast reports whether a page's latest request to any address was turned away.
func refusedLast(traffic []domain.Exchange) bool {
	last := map[string]int{}
	for _, exchange := range traffic {
		last[exchange.URL] = exchange.Status
	}
	for _, status := range last {
		if status == http.StatusUnauthorized {
			return true
		}
	}
	return false
}
