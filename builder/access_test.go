package builder

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"mcpgen/builder/address"
	bt "mcpgen/builder/buildertest"
	"mcpgen/builder/secrets"
	"mcpgen/builder/store/storetest"
	"mcpgen/templates/domain"
)

const (
	ann = "Authorization: Bearer key-of-ann-0001"
	bob = "X-Api-Key: key-of-bob-0002"
)

func shared(c *Config) {
	c.Settings.ClientKeys = map[string]domain.Caller{"key-of-ann-0001": {Tenant: "ann"}, "key-of-bob-0002": {Tenant: "bob"}}
}

func allowLoopback(c *Config) { c.Allowed, _ = address.Parse([]string{"127.0.0.1"}) }

func sent(shop *bt.Shop) string { return strings.Join(shop.Received("/api/", "Authorization"), ",") }

func TestTenantsSeeOnlyTheirOwn(t *testing.T) {
	shop := bt.NewShop(t)
	r := launch(t, storetest.SQLite(t), shared, allowLoopback, func(c *Config) {
		c.Secrets = []secrets.Secret{{Name: "shop", Origin: shop.URL, Token: "token-of-ann", Tenants: []string{"ann"}}}
	})
	asAnn, asBob := bt.Connect(t, r.url+"/mcp", ann), bt.Connect(t, r.url+"/mcp", bob)
	server := bt.Call[bt.Server](asAnn, create, bt.Args{"spec_url": shop.SpecURL, "auth_provider": "shop"})
	bt.Connect(t, server.GatewayURL, ann).Gives("list_orders", nil)

	for _, url := range []string{r.url + "/mcp", server.GatewayURL, r.url + pickerPath + "tools/" + pickTool} {
		equal(t, "no key at "+url, status(t, url), http.StatusUnauthorized)
		equal(t, "a wrong key at "+url, status(t, url, "X-Api-Key: guess"), http.StatusUnauthorized)
	}
	equal(t, "another's server", status(t, server.GatewayURL, bob), http.StatusNotFound)
	asBob.Gives(listAll, nil, `"servers":[]`)
	for _, tool := range []string{get, update, refresh, remove, "list_openapi_mcp_server_tools"} {
		asBob.Refuses(tool, bt.Args{"id": server.ID}, "no server with that id")
	}
	asBob.Refuses(create, bt.Args{"spec_url": shop.SpecURL, "auth_provider": "shop"}, `use one of none, passthrough"`)
	asAnn.Gives(get, bt.Args{"id": server.ID}, `"revision":1`)
}

func TestSharedBuilderKeepsOffPrivateAddresses(t *testing.T) {
	shop, database := bt.NewShop(t), storetest.SQLite(t)
	allowing, strict := launch(t, database, shared, allowLoopback), launch(t, database, shared)
	id := bt.Call[bt.Server](bt.Connect(t, allowing.url+"/mcp", ann), create, bt.Args{"spec_url": shop.SpecURL}).ID
	before := len(shop.Received("/", ""))

	c := bt.Connect(t, strict.url+"/mcp", ann)
	for _, url := range []string{shop.SpecURL, strings.Replace(shop.SpecURL, "127.0.0.1", "localhost", 1)} {
		c.Refuses(create, bt.Args{"spec_url": url}, "BLOCKED", "--allow-network")
		c.Refuses("analyze_openapi_spec_url", bt.Args{"spec_url": url}, "BLOCKED")
		c.Refuses("create_mcp_from_url", bt.Args{"url": url}, "--allow-network")
		c.Refuses("create_mcp_from_url", bt.Args{"url": url, "mode": "ui"}, "--allow-network")
	}
	bt.Connect(t, strict.hosted(id), ann).Refuses("list_orders", nil, "BLOCKED")
	equal(t, "requests that got through", len(shop.Received("/", "")), before)
}

func TestWebPagesCannotUseALocalBuilder(t *testing.T) {
	shop, r, c := local(t)
	server := bt.Call[bt.Server](c, create, bt.Args{"spec_url": shop.SpecURL})
	for _, url := range []string{r.url + "/mcp", server.GatewayURL, r.url + pickerPath + "tools/" + pickTool} {
		equal(t, "another origin at "+url, status(t, url, "Origin: https://other.example"), http.StatusForbidden)
		equal(t, "another host at "+url, status(t, url, "Host: other.example"), http.StatusForbidden)
	}
	equal(t, "a hosting tool by way of the picker", status(t, r.url+pickerPath+"tools/"+create), http.StatusNotFound)
}

func TestSecretGoesOnlyToItsOrigin(t *testing.T) {
	shop, other, database := bt.NewShop(t), bt.NewShop(t), storetest.SQLite(t)
	shop.Routes.HandleFunc("GET /api/notes", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "you sent "+r.Header.Get("Authorization"))
	})
	r := launch(t, database, func(c *Config) {
		c.Secrets = []secrets.Secret{{Name: "shop", Origin: shop.URL, Token: "token-of-shop"}}
		c.Settings.UpstreamToken, c.Settings.BaseURL = "token-of-operator", other.URL
	})
	c := bt.Connect(t, r.url+"/mcp")
	bt.Connect(t, bt.Call[bt.Server](c, create, bt.Args{"spec_url": shop.SpecURL}).GatewayURL).Gives("list_orders", nil)
	server := bt.Call[bt.Server](c, create, bt.Args{"spec_url": shop.SpecURL, "auth_provider": "Shop"})
	if echo := bt.Connect(t, server.GatewayURL).Gives("list_notes", nil, "you sent"); strings.Contains(echo, "token-of-shop") {
		t.Errorf("the secret came back: %s", echo)
	}
	equal(t, "tokens sent", sent(shop), ",Bearer token-of-shop")

	c.Refuses(create, bt.Args{"spec_url": other.SpecURL, "auth_provider": "shop"}, "is bound to "+shop.URL)
	c.Refuses(update, bt.Args{"id": server.ID, "base_url": other.URL + "/api"}, "is bound to")
	oneElsewhere := strings.Replace(bt.ShopSpec, "summary: List orders", "servers: [{url: "+other.URL+"/api}]", 1)
	c.Gives(reupload, bt.Args{"id": server.ID, "spec_text": oneElsewhere})
	_, _ = bt.Connect(t, server.GatewayURL).Try("list_orders", nil) // it may be refused, or go without the token
	equal(t, "tokens sent elsewhere", strings.Join(other.Received("/", "Authorization"), ""), "")

	equal(t, "once the secret is withdrawn", status(t, launch(t, database).hosted(server.ID)), http.StatusServiceUnavailable)
}

func TestAdviceOnSigningInSuitsTheBuilder(t *testing.T) {
	shop, _, c := local(t)
	const advice = "signs in only by its auth_provider"
	shop.Routes.HandleFunc("GET /api/notes", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) })
	bt.Connect(t, bt.Call[bt.Server](c, create, bt.Args{"spec_url": shop.SpecURL}).GatewayURL).Refuses("list_notes", nil, "401", advice)
	page := shop.Publish("/login", `<html><h1>Sign in</h1><form method="post"><input name="user"><input type="password" name="pw"><button>Sign in</button></form></html>`)
	c.Refuses("create_mcp_from_url", bt.Args{"url": page, "mode": "ui"}, "LOGIN_REQUIRED", advice)
}

func TestClientCredentials(t *testing.T) {
	shop := bt.NewShop(t)
	shop.Routes.HandleFunc("POST /token", func(w http.ResponseWriter, r *http.Request) {
		if id, secret, _ := r.BasicAuth(); id == "builder" && secret == "client-secret" {
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, `{"access_token":"issued-token","token_type":"bearer"}`)
		}
	})
	_, _, c := local(t, func(c *Config) {
		c.Secrets = []secrets.Secret{{Name: "shop", Origin: shop.URL, OAuth: domain.OAuth{ClientID: "builder", ClientSecret: "client-secret", TokenURL: shop.URL + "/token"}}}
	})
	server := bt.Call[bt.Server](c, create, bt.Args{"spec_url": shop.SpecURL, "auth_provider": "shop"})
	bt.Connect(t, server.GatewayURL).Gives("list_orders", nil)
	equal(t, "tokens sent", sent(shop), "Bearer issued-token")
}

func TestPassthroughNeverForwardsTheBuildersKey(t *testing.T) {
	shop, other := bt.NewShop(t), bt.NewShop(t)
	r := launch(t, storetest.SQLite(t), shared, allowLoopback)
	c := bt.Connect(t, r.url+"/mcp", ann)
	server := bt.Call[bt.Server](c, create, bt.Args{"spec_url": shop.SpecURL, "auth_provider": "passthrough"})
	bt.Connect(t, server.GatewayURL, ann).Refuses("list_orders", nil, "UPSTREAM_AUTH_MISSING")
	bt.Connect(t, server.GatewayURL, "X-Api-Key: key-of-ann-0001", "Authorization: Bearer her-own-token").Gives("list_orders", nil)
	equal(t, "tokens sent", sent(shop), "Bearer her-own-token")

	moved := bt.Args{"id": server.ID, "spec_url": other.SpecURL}
	c.Refuses("reupload_openapi_spec_from_url", moved, "credentials would now go to "+other.URL)
	moved["auth_provider"] = "passthrough"
	c.Gives("reupload_openapi_spec_from_url", moved, other.URL)
}
