package auth

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"mcpgen/templates/app"
	"mcpgen/templates/domain"
)

// echo is an upstream that says what credentials it got, and remembers the last.
type echo struct {
	*httptest.Server
	last atomic.Value
}

func newEcho(t *testing.T) *echo {
	e := &echo{}
	e.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if to := r.URL.Query().Get("to"); to != "" {
			http.Redirect(w, r, to+"/?key="+r.URL.Query().Get("key"), http.StatusFound)
			return
		}
		got := strings.Join(strings.Fields(strings.Join([]string{
			r.Header.Get("Authorization"), r.Header.Get("X-Key"), r.Header.Get("Cookie"), r.URL.RawQuery, r.Referer(),
		}, " ")), " ")
		e.last.Store(got)
		user, password, _ := r.BasicAuth()
		fmt.Fprint(w, got, " ", user, " ", password)
	}))
	t.Cleanup(e.Close)
	return e
}

// getter is a runner that fetches its url argument, and fails with the reply if told to.
type getter struct{ domain.Upstream }

func (g getter) Run(ctx context.Context, call domain.Call) (domain.Reply, error) {
	client, _ := g.Client(ctx, call.Caller)
	response, err := client.Get(call.Args["url"].Text())
	if err != nil {
		return domain.Reply{}, err
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	switch call.Args["then"].Text() {
	case "fail":
		return domain.Reply{}, &domain.Error{Code: domain.UpstreamError, Message: string(body), Fields: map[string]string{"a": string(body)}}
	case "panic":
		panic(string(body))
	}
	return domain.Reply{Data: domain.Quote(string(body)), URL: response.Request.URL.String()}, nil
}

func open(base string, auth domain.Auth, settings domain.Settings, more ...domain.Tool) (*app.App, error) {
	service := &domain.Service{BaseURL: base, Auth: auth, Tools: append(more, domain.Tool{
		Name: "get", Risk: domain.Read, Input: `{"properties":{"url":{},"then":{}}}`, Routes: []domain.Route{{Method: "GET"}},
	})}
	return app.New(service, settings, Attach, func(_ *domain.Service, _ domain.Settings, ports *domain.Ports) error {
		ports.API = getter{ports.Upstream}
		return nil
	})
}

func start(t *testing.T, base string, auth domain.Auth, settings domain.Settings, more ...domain.Tool) *app.App {
	t.Helper()
	a, err := open(base, auth, settings, more...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { a.Close() })
	return a
}

func get(a *app.App, caller domain.Caller, url, extra string) string {
	return string(a.Call(context.Background(), caller, "get", json.RawMessage(fmt.Sprintf(`{"url":%q%s}`, url, extra))).JSON)
}

func TestATokenGoesWhereItsSchemeSaysAndNowhereElse(t *testing.T) {
	home, away := newEcho(t), newEcho(t)
	named := func(scheme domain.Scheme, name, prefix string) domain.Auth {
		return domain.Auth{Mode: domain.AuthEnvToken, Scheme: scheme, Name: name, Prefix: prefix}
	}
	for _, c := range []struct {
		auth        domain.Auth
		token, want string
	}{
		{domain.Auth{}, "planted-1", "Bearer planted-1"},
		{named("bearer", "", ""), "bearer  planted-1", "Bearer planted-1"},
		{named("bearer", "", ""), "Token planted-1", "Token planted-1"},
		{named("basic", "", ""), "ann:planted-1", "Basic YW5uOnBsYW50ZWQtMQ=="},
		{named("basic", "", ""), "Basic YW5uOnBsYW50ZWQtMQ==", "Basic YW5uOnBsYW50ZWQtMQ=="},
		{named("basic", "", ""), "planted-1", "Basic cGxhbnRlZC0xOg=="},
		{named("header", "X-Key", ""), "Bearer planted-1", "planted-1"},
		{named("header", "Authorization", ""), "Bearer planted-1", "Bearer planted-1"},
		{named("header", "Authorization", "token "), "planted-1", "token planted-1"},
		{named("header", "Authorization", "token "), "Bearer planted-1", "token planted-1"},
		{named("header", "Authorization", "token "), "token planted-1", "token planted-1"},
		{named("query", "key", ""), "planted/1+", "key=planted%2F1%2B"},
		{named("cookie", "sid", ""), "planted-1", "sid=planted-1"},
		{domain.Auth{Extra: []domain.Credential{{Scheme: "header", Name: "X-Key", Variable: "MCPGEN_UPSTREAM_ID"}}}, "planted-1", "Bearer planted-1 planted-2"},
		{domain.Auth{Extra: []domain.Credential{{Scheme: "header", Name: "X-Key", Variable: "HOME"}}}, "planted-1", "Bearer planted-1"},
	} {
		var output bytes.Buffer
		a := start(t, home.URL, c.auth, domain.Settings{
			UpstreamToken: c.token, Variable: func(string) string { return "planted-2" },
			Log: slog.New(slog.NewTextHandler(&output, &slog.HandlerOptions{Level: slog.LevelDebug})),
		})
		for _, extra := range []string{"", `,"then":"fail"`, `,"then":"panic"`, `,"jq":"ascii_upcase"`} {
			text := get(a, domain.Caller{}, home.URL, extra)
			output.WriteString(text)
		}
		if all := output.String(); home.last.Load() != c.want || strings.Contains(strings.ToLower(all), "planted") || strings.Contains(all, "==") {
			t.Errorf("%+v sent %q, and gave %s", c, home.last.Load(), all)
		}
		for _, url := range []string{away.URL, home.URL + "?to=" + away.URL} {
			if get(a, domain.Caller{}, url, ""); strings.TrimPrefix(away.last.Load().(string), "key=") != "" {
				t.Errorf("%+v sent %q to another origin", c, away.last.Load())
			}
		}
	}
}

func TestMissingSettings(t *testing.T) {
	for _, c := range []struct {
		mode     domain.AuthMode
		settings domain.Settings
		want     string
	}{
		{domain.AuthEnvToken, domain.Settings{}, "MCPGEN_UPSTREAM_TOKEN is not set"},
		{domain.AuthEnvToken, domain.Settings{UpstreamToken: "<your token>"}, "MCPGEN_UPSTREAM_TOKEN is still a placeholder"},
		{domain.AuthEnvToken, domain.Settings{UpstreamToken: "YOUR_API_KEY"}, "placeholder"},
		{domain.AuthOAuth2, domain.Settings{}, "MCPGEN_OAUTH_TOKEN_URL"},
		{domain.AuthOAuth2, domain.Settings{OAuth: domain.OAuth{TokenURL: "/token", ClientID: "a"}}, "MCPGEN_OAUTH_CLIENT_SECRET"},
		{domain.AuthAPIKey, domain.Settings{}, "MCPGEN_CLIENT_KEYS"},
	} {
		if _, err := open("https://a.example", domain.Auth{Mode: c.mode}, c.settings); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s started with %v, want %s", c.mode, err, c.want)
		}
	}
	site := &domain.Service{Site: &domain.Site{LoginURL: "/login"}}
	for password, refused := range map[string]bool{"replace-me": true, "changeme": false, "": false} {
		if err := Attach(site, domain.Settings{Username: "ann", Password: password}, &domain.Ports{}); (err != nil) != refused {
			t.Errorf("the password %q gave %v", password, err)
		}
	}
	public := domain.Tool{Name: "public", Routes: []domain.Route{{API: &domain.API{Public: true}}}}
	if got := get(start(t, "https://a.example", domain.Auth{Mode: domain.AuthEnvToken}, domain.Settings{}, public), domain.Caller{}, "", ""); !strings.Contains(got, "UPSTREAM_AUTH_MISSING") {
		t.Errorf("got %s", got)
	}
}

func TestNoTokenTravelsUnencrypted(t *testing.T) {
	proxy := newEcho(t)
	for allowed, want := range map[bool]string{false: "UPSTREAM_INSECURE", true: "success"} {
		settings := domain.Settings{UpstreamToken: "planted-1", Network: domain.Network{HTTPProxy: proxy.URL, AllowInsecureHTTP: allowed}}
		if got := get(start(t, "http://a.example", domain.Auth{}, settings), domain.Caller{}, "http://a.example", ""); !strings.Contains(got, want) {
			t.Errorf("got %s", got)
		}
	}
}

func TestTenantsHaveTheirOwnTokensAndRotateThem(t *testing.T) {
	home := newEcho(t)
	now := domain.Settings{
		UpstreamToken: "the-operator's", UpstreamTokens: map[string]string{"a": "token-a"},
		ClientKeys: map[string]domain.Caller{"ka": {Tenant: "a"}, "kb": {Tenant: "b"}},
	}
	settings := now
	settings.Reload = func() domain.Settings { return now }
	a := start(t, home.URL, domain.Auth{Mode: domain.AuthAPIKey}, settings)
	if got := get(a, domain.Caller{Tenant: "b"}, home.URL, ""); !strings.Contains(got, "UPSTREAM_AUTH_MISSING") {
		t.Errorf("a tenant with no token got %s", got)
	}
	for _, token := range []string{"token-a", "rotated"} {
		now.UpstreamTokens = map[string]string{"a": token}
		if get(a, domain.Caller{Tenant: "a"}, home.URL, ""); home.last.Load() != "Bearer "+token {
			t.Errorf("sent %s", home.last.Load())
		}
	}
	now.ClientKeys = nil
	if _, err := a.Access().Identify(http.Header{"X-Api-Key": {"ka"}}); err == nil {
		t.Error("a revoked key still works")
	}
}

func TestOnlyPassthroughForwardsTheCallersHeader(t *testing.T) {
	home := newEcho(t)
	for mode, want := range map[domain.AuthMode]string{domain.AuthPassthrough: "Bearer planted-1", domain.AuthNone: ""} {
		a := start(t, home.URL, domain.Auth{Mode: mode}, domain.Settings{})
		caller, _ := a.Access().Identify(http.Header{"Authorization": {"Bearer planted-1"}})
		other, _ := a.Access().Identify(http.Header{"Authorization": {"Bearer planted-2"}})
		if got := get(a, caller, home.URL, ""); home.last.Load() != want || strings.Contains(got, "planted") || want != "" && caller.Tenant == other.Tenant {
			t.Errorf("%s sent %q and gave %s", mode, home.last.Load(), got)
		}
	}
}

func TestOAuthFetchesAndRefreshes(t *testing.T) {
	for user, want := range map[string]string{"": "client_credentials refresh_token", "ann": "password refresh_token"} {
		var grants []string
		var valid string
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, secret, _ := r.BasicAuth()
			switch w.Header().Set("Content-Type", "application/json"); {
			case r.URL.Path != "/token" && r.Header.Get("Authorization") == "Bearer "+valid:
				fmt.Fprint(w, "welcome ", valid)
			case r.URL.Path == "/token" && cmp.Or(secret, r.FormValue("client_secret")) == "right-secret":
				grants = append(grants, r.FormValue("grant_type"))
				valid = fmt.Sprint("planted-", len(grants))
				fmt.Fprintf(w, `{"access_token":%q,"refresh_token":"again","expires_in":3600}`, valid)
			default:
				http.Error(w, `{"error":"invalid_client"}`, http.StatusUnauthorized)
			}
		}))
		defer server.Close()
		auth := domain.Auth{Mode: domain.AuthOAuth2, TokenURL: "/token"}
		settings := domain.Settings{Username: user, Password: "a-password", OAuth: domain.OAuth{ClientID: "id", ClientSecret: "right-secret"}}
		a := start(t, server.URL, auth, settings)
		for i := range 3 {
			if i == 2 {
				valid = "revoked"
			}
			if got := get(a, domain.Caller{}, server.URL, ""); !strings.Contains(got, "welcome [redacted") {
				t.Errorf("call %d gave %s", i, got)
			}
		}
		settings.OAuth.ClientSecret = "wrong"
		if got := get(start(t, server.URL, auth, settings), domain.Caller{}, server.URL, ""); strings.Join(grants, " ") != want || !strings.Contains(got, "UPSTREAM_AUTH_INVALID") {
			t.Errorf("the grants were %v, and a wrong secret gave %s", grants, got)
		}
	}
}

func TestThePasswordFlowNeedsNoClient(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/token" {
			fmt.Fprint(w, "welcome")
			return
		}
		if r.Header.Get("Authorization") != "" || r.FormValue("password") != "a-password" || r.Form.Has("client_id") {
			t.Errorf("the token endpoint got %v and %v", r.Header, r.Form)
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"access_token":"planted"}`)
	}))
	defer server.Close()
	a := start(t, server.URL, domain.Auth{Mode: domain.AuthOAuth2, TokenURL: "/token"}, domain.Settings{Username: "ann", Password: "a-password"})
	if got := get(a, domain.Caller{}, server.URL, ""); !strings.Contains(got, "welcome") {
		t.Errorf("got %s", got)
	}
}

func TestARefusedScopeIsNotBlamedOnTheSecret(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(w, `{"error":"invalid_scope"}`)
	}))
	defer server.Close()
	settings := domain.Settings{OAuth: domain.OAuth{ClientID: "id", ClientSecret: "right-secret"}}
	a := start(t, server.URL, domain.Auth{Mode: domain.AuthOAuth2, TokenURL: "/token"}, settings)
	if got := get(a, domain.Caller{}, server.URL, ""); !strings.Contains(got, "the plan's scopes") {
		t.Errorf("got %s", got)
	}
}
