package builder

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	bt "mcpgen/builder/buildertest"
)

func TestCredentialsInAURLAreUsedAndNotKept(t *testing.T) {
	folder := t.TempDir()
	shop, r, c := local(t, func(c *Config) { c.Database, c.Settings.CacheDir = filepath.Join(folder, "builder.db"), folder })
	shop.Routes.HandleFunc("GET /private.yaml", func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password+r.FormValue("token") != "hunter2" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		w.Header().Set("ETag", `"1"`)
		_, _ = io.WriteString(w, bt.ShopSpec)
	})
	var kept strings.Builder
	for _, address := range []string{shop.URL + "/private.yaml?token=hunter2", strings.Replace(shop.URL, "//", "//al:hunter2@", 1) + "/private.yaml"} {
		id := bt.Args{"id": bt.Call[bt.Server](c, create, bt.Args{"spec_url": address}).ID}
		c.Refuses(refresh, id, "reupload_openapi_spec_from_url")
		c.Gives(update, bt.Args{"id": id["id"], "profile": "full"}, `"tool_count":5`)
		kept.WriteString(c.Gives("reupload_openapi_spec_from_url", bt.Args{"id": id["id"], "spec_url": address}, `"revision":3`))

		server, packed, err := r.store.Load(t.Context(), "", fmt.Sprint(id["id"]))
		check(t, err)
		p, err := packed.Plan()
		check(t, err)
		fmt.Fprintf(&kept, "%+v %+v", server, p)
	}
	files := os.DirFS(folder)
	check(t, fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
		content, _ := fs.ReadFile(files, name) // a folder has none
		kept.Write(content)
		return err
	}))
	if !strings.Contains(kept.String(), "/private.yaml") || strings.Contains(kept.String(), "hunter2") {
		t.Error("the replies, database and cache should hold the URL without its secret")
	}
}

func TestPathsInOtherFilesAreListedAndExported(t *testing.T) {
	shop, _, c := local(t)
	stranger := bt.NewShop(t)
	const reply = `responses: {"200": {description: OK, content: {application/json: {schema: {$ref: "%s"}}}}}`
	shop.Publish("/paths/orders.yaml", `get: {summary: List orders, tags: [orders], `+fmt.Sprintf(reply, "../split.yaml#/components/schemas/Order")+`}
post: {$ref: "more.yaml#/add"}`)
	shop.Publish("/paths/more.yaml", `add: {summary: Add an order, `+fmt.Sprintf(reply, "#/Receipt")+`}
Receipt: {type: string}
loop: {$ref: "#/loop"}`)
	spec := shop.Publish("/split.yaml", `openapi: 3.0.3
info: {title: Split, version: "1"}
paths:
  /orders: {$ref: paths/orders.yaml}
  /loop: {$ref: "paths/more.yaml#/loop"}
  /lost: {$ref: missing.yaml}
  /far: {$ref: "`+stranger.SpecURL+`#/paths/~1orders"}
components: {schemas: {Order: {type: object}, Unused: {type: string}}}`)

	c.Gives("analyze_openapi_spec_url", bt.Args{"spec_url": spec}, `"operation_count":2`, `"GET /orders"`, "paths/orders.yaml")
	text := c.Gives(exportTool, bt.Args{"spec_url": spec, "tags": []string{"orders"}}, "List orders", `"$ref":"#/components/schemas/Order"`, `"Order":{`)
	if strings.Contains(text, "Unused") || strings.Contains(text, "Add an order") {
		t.Errorf("more was kept than chosen: %s", text)
	}
	c.Gives(exportTool, bt.Args{"spec_url": spec, "operation_keys": []string{"POST /orders"}}, "Add an order", shop.URL+"/paths/more.yaml#/Receipt")
	if requests := stranger.Received("/", "Host"); len(requests) > 0 {
		t.Errorf("another origin got %d requests", len(requests))
	}
}

func TestRepliesSayWhatTheCallerCanChange(t *testing.T) {
	shop, _, c := local(t)
	picked := bt.Args{"include_operation_keys": []string{"GET /orders", "POST /notes"}}
	c.Gives(create, bt.Args{"spec_url": shop.SpecURL, "tool_filter": picked}, `"tool_count":1`, "profile read-only leaves out 1")
	c.Refuses(create, bt.Args{"spec_url": shop.SpecURL, "base_url": shop.URL + "?key=1"}, "auth_provider")
}
