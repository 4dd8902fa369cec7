package builder

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	keys "github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/mark3labs/mcp-go/mcp"

	bt "mcpgen/builder/buildertest"
	"mcpgen/builder/picker"
	"mcpgen/builder/store/storetest"
	"mcpgen/templates/adapter/browser"
	"mcpgen/templates/domain"
)

func chromium(t *testing.T) *rod.Browser {
	program, err := browser.Find(domain.Settings{Browser: os.Getenv("MCPGEN_BROWSER")})
	check(t, err)
	// The driver cannot look into a frame that has a process of its own.
	launched := launcher.New().Bin(program).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("disable-component-update").Append("disable-features", "IsolateSandboxedIframes").
		Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	control, err := launched.Launch()
	check(t, err)
	t.Cleanup(func() {
		launched.Kill()
		launched.Cleanup()
	})
	return rod.New().ControlURL(control).NoDefaultDevice().MustConnect()
}

// says waits for an element to show a text.
func says(t *testing.T, page *rod.Page, selector, text string) {
	t.Helper()
	const holds = `(selector, text) => document.querySelector(selector)?.textContent.includes(text)`
	if err := page.Timeout(time.Minute).Wait(rod.Eval(holds, selector, text)); err != nil {
		t.Fatalf("%s never said %q: %v\n%s", selector, text, err, page.MustEval(`() => document.querySelector("footer")?.innerText`))
	}
}

func TestPicker(t *testing.T) {
	chrome := chromium(t)
	for name, test := range map[string]func(*testing.T, *rod.Browser){
		"alone, by keyboard": testPickerAlone, "asks for a key": testPickerKey, "in a chat": testPickerInChat,
	} {
		t.Run(name, func(t *testing.T) {
			// Closing a profile drops its spare connections, which a stopping server would wait for.
			profile := chrome.MustIncognito()
			defer profile.Close()
			check(t, rod.Try(func() { test(t, profile.Timeout(3*time.Minute)) }))
		})
	}
}

func testPickerAlone(t *testing.T, chrome *rod.Browser) {
	shop, _, c := local(t)
	link := bt.Call[listing](c, pickTool, bt.Args{"spec_url": shop.SpecURL}).PickerURL
	page := chrome.MustPage(link).MustWait(`() => document.activeElement.id === "load"`)
	page.Keyboard.MustType(keys.Enter)
	says(t, page, "#count", "0 ticked, 5 of 5 shown")
	says(t, page, ".summary", `List notes <img src=x`)
	equal(t, "elements made of spec text", len(page.MustElements("img")), 0)
	equal(t, "badges", page.MustEval(`() => [...document.querySelectorAll(".badge")].map((b) => b.textContent).join()`).Str(), "read,write,read,read,destructive")

	page.Keyboard.MustType(keys.Slash)
	page.MustInsertText("ORDER get")
	says(t, page, "#count", "2 of 5 shown")
	// Down past the group's heading, its own box and its first row.
	page.Keyboard.MustType(keys.ArrowDown, keys.ArrowDown, keys.ArrowDown, keys.ArrowDown, keys.Space, keys.Tab, keys.Enter)
	says(t, page, "#message", "include_operation_keys")
	equal(t, "keys", page.MustElement("#output").MustText(), "[\n  \"GET /orders/{id}\"\n]")

	folder := t.TempDir()
	downloaded := chrome.WaitDownload(folder)
	page.MustElement("#export").MustType(keys.Enter)
	file, err := os.ReadFile(filepath.Join(folder, downloaded().GUID))
	check(t, err)
	if text := string(file); !strings.Contains(text, "9007199254740993") || !strings.Contains(text, "getOrder") || strings.Contains(text, "listOrders") {
		t.Errorf("exported:\n%s", text)
	}
}

func testPickerKey(t *testing.T, chrome *rod.Browser) {
	shop, r := bt.NewShop(t), launch(t, storetest.SQLite(t), shared, allowLoopback)
	page := chrome.MustPage(r.url + pickerPath).MustWait(`() => document.activeElement.id === "spec-url"`)
	page.MustInsertText(shop.URL + "/missing").Keyboard.MustType(keys.Enter)
	says(t, page, "#message", "Enter your key")
	page.MustInsertText("key-of-ann-0001").Keyboard.MustType(keys.Enter)
	says(t, page, "#message", "404 Not Found")
}

func testPickerInChat(t *testing.T, chrome *rod.Browser) {
	shop, _, c := local(t)
	shop.Routes.HandleFunc("GET /chat", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, "testdata/chat.html") })
	shop.Routes.HandleFunc("GET /app", func(w http.ResponseWriter, r *http.Request) {
		if resource, err := c.ReadResource(r.Context(), mcp.ReadResourceRequest{Params: mcp.ReadResourceParams{URI: picker.URI}}); err == nil {
			page, _ := mcp.AsTextResourceContents(resource.Contents[0])
			_, _ = io.WriteString(w, page.Text)
		}
	})
	shop.Routes.HandleFunc("POST /call", func(w http.ResponseWriter, r *http.Request) {
		var call mcp.CallToolRequest
		_ = json.NewDecoder(r.Body).Decode(&call.Params)
		result, _ := c.CallTool(r.Context(), call)
		_ = json.NewEncoder(w).Encode(result)
	})
	chat := chrome.MustPage(shop.URL + "/chat?spec_url=" + shop.Publish("/large.json", bt.LargeSpec(300)))
	heard := func(what string) string {
		const find = `(what) => window.heard?.map((message) => JSON.stringify(message)).find((text) => text.includes(what))`
		return chat.MustWait(`(what) => Boolean((`+find+`)(what))`, what).MustEval(find, what).Str()
	}
	heard("tools/call")
	app := chat.MustElement("iframe").MustFrame()
	says(t, app, "#count", "1200 of 1200 shown")
	equal(t, "groups", len(app.MustElements("details")), 40)
	equal(t, "theme", app.MustEval(`() => document.documentElement.style.colorScheme`).Str(), "dark")

	app.MustElement("#search").MustInput("thing299")
	app.MustElement("#risk").MustSelect("destructive")
	app.MustElement("#tick-shown").MustClick()
	says(t, app, "#count", "1 ticked, 1 of 1200 shown")
	for button, method := range map[string]string{"#send": "ui/message", "#export": "ui/download-file"} {
		app.MustElement(button).MustClick()
		if message := heard(method); !strings.Contains(message, "/thing299/{id}") || strings.Contains(message, "thing298") {
			t.Errorf("%s sent %s", button, message)
		}
	}
	chat.MustEval(`() => post({id: "bye", method: "ui/resource-teardown", params: {}})`)
	heard(`"id":"bye","result":{}`)
}
