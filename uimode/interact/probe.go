package interact

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/html"

	"mcpgen/apimode/traffic"
	"mcpgen/templates/adapter/browser"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
)

// tenant keeps the explorer's clicks away from any other user of the browser.
const tenant = "interact"

// gate decides which of one probe's requests may leave the browser.
type gate struct {
	x *explorer

	mu sync.Mutex
	// move is the gesture in progress, and is nil while the page loads.
	move *move
	// read holds the addresses that the page has already read by itself.
	read  map[string]bool
	posts []string
}

func (g *gate) allow(request domain.Exchange) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	acting := g.move != nil && g.move.acts()
	switch {
	case acts(request) && !request.Reads(), request.Document && g.move != nil && (acting || acts(request)):
		return false
	case request.Document:
		address, err := url.Parse(request.URL)
		// Loading may pass through an identity provider, but a click may not leave the site.
		return request.Reads() && err == nil && (g.move == nil || address.Host == g.x.origin.Host) && !page.Leaves(address.Path)
	case request.Method == http.MethodPost && request.Reads():
		return true
	case request.Reads():
		// A button that acts may do so by GET.
		allowed := !acts(request) && (!acting || g.read[request.URL])
		g.read[request.URL] = allowed
		return allowed
	case request.Method != http.MethodPost || acting:
		return false
	}
	path := pathOf(request.URL)
	if g.move != nil && (g.move.kind == search || g.move.kind == turn || g.move.kind == scroll) && g.move.explains(request) {
		g.posts = append(g.posts, path)
		return true
	}
	// The same address may also take writes, unless it says that it searches.
	return (g.x.posts[path] || slices.Contains(g.posts, path)) && traffic.Searches(request)
}

// try reaches a probe's state in a fresh page, and watches its last move.
func (x *explorer) try(ctx context.Context, p probe) outcome {
	result := outcome{probe: p}
	if address, err := url.Parse(p.url); err == nil && x.Pace != nil {
		if result.err = x.Pace(ctx, address); result.err != nil {
			return result
		}
	}
	ctx, cancel := context.WithTimeout(ctx, max(probeTimeout, x.Settings.Timeout))
	defer cancel()
	g := &gate{x: x, read: map[string]bool{}}
	tab, err := x.Browser.Open(ctx, domain.Visit{Tenant: tenant, URL: p.url, Login: x.login, Allow: g.allow, Record: true})
	if err != nil {
		result.err = err
		return result
	}
	defer tab.Close()

	scene := &traffic.Scene{At: time.Now(), Record: p.record}
	if p.via != nil {
		scene.Label, scene.Clicked, scene.Pager = p.via.Name, true, isPager(*p.via)
	}
	earlier := 0
	for i := range p.moves {
		m := &p.moves[i]
		earlier = len(tab.Traffic())
		if result.err = m.play(ctx, tab, g); result.err != nil {
			return result
		}
		m.describe(scene, i > 0 && len(p.moves[i-1].fills) == 0)
	}
	if n := len(p.moves); n > 1 && (generic.MatchString(scene.Label) || strings.HasPrefix(label(p.moves[n-2].control), scene.Label)) {
		scene.Label = cmp.Or(label(p.moves[n-2].control), scene.Label) // what was asked for, not its "OK"
	}
	result.sent = len(p.moves) > 0 && tab.Sent(ctx)
	snapshot, err := tab.Snapshot(ctx)
	if err == nil {
		result.controls, err = tab.Controls(ctx)
	}
	if result.err = err; err != nil {
		return result
	}
	scene.Page, scene.Login = snapshot.URL, snapshot.Login
	scene.Before, scene.Exchanges = snapshot.Traffic[:earlier], snapshot.Traffic[earlier:]
	scene.Text, scene.Tokens = readable(snapshot.HTML)
	g.mu.Lock()
	defer g.mu.Unlock()
	result.scene, result.html, result.status, result.posts = scene, snapshot.HTML, snapshot.Status, g.posts
	return result
}

// play makes a move. Each control is found again by its signals, as at run time.
func (m *move) play(ctx context.Context, tab *browser.Page, g *gate) error {
	g.mu.Lock()
	g.move = m
	g.mu.Unlock()
	if m.kind == scroll {
		return tab.Do(ctx, domain.Step{Do: domain.Scroll, Value: "4"}, nil)
	}
	use := func(wanted browser.Control, gesture domain.Gesture, value string) error {
		// A large app may still be starting, behind a page that looks ready.
		for wait := 100 * time.Millisecond; wait < 2*time.Second; wait *= 2 {
			controls, err := tab.Controls(ctx)
			if err != nil {
				return err
			}
			controls = slices.DeleteFunc(controls, func(c browser.Control) bool { return !identical(c, wanted) })
			if len(controls) > 0 {
				return tab.Use(ctx, controls[max(0, slices.IndexFunc(controls, func(c browser.Control) bool { return c.Item == wanted.Item }))], gesture, value)
			}
			time.Sleep(wait)
		}
		return errors.New("the control has gone")
	}
	for _, f := range m.fills {
		err := use(f.control, f.gesture(), f.value)
		if err != nil && (m.kind != submit || ctx.Err() != nil) {
			return err
		}
	}
	switch m.kind {
	case choose:
		return nil
	case search, enter:
		return tab.Do(ctx, domain.Step{Do: domain.Press, Value: "Enter"}, nil)
	}
	return use(m.control, m.gesture(), "")
}

func identical(a, b browser.Control) bool {
	return a.Role == b.Role && a.Key == b.Key && a.Area == b.Area && a.Label == b.Label && a.Icon == b.Icon && withoutDigits(a.Name) == withoutDigits(b.Name)
}

// describe tells a scene what a move was.
func (m *move) describe(scene *traffic.Scene, afresh bool) {
	scene.Label, scene.Clicked, scene.Pager = label(m.control), m.kind == click, m.kind == turn || m.kind == scroll
	if afresh || len(m.fills) > 0 {
		scene.Inputs = nil // otherwise this move confirms the form before it
	}
	for _, f := range m.fills {
		input := traffic.Input{Label: caption(f.control), Key: f.control.Key, Type: f.control.Type, Value: f.value,
			Required: f.control.Required, Search: m.kind == search, Choices: f.control.Choices, Values: f.control.Values}
		if f.control.Choices != nil {
			input.Type = "select"
		} else if isBox(f.control) {
			input.Type = "checkbox"
		}
		scene.Inputs = append(scene.Inputs, input)
	}
}

// explains reports whether a POST can be the move's own, and not one that merely
// happened at the same time: it holds what was typed, or it names a page.
func (m *move) explains(request domain.Exchange) bool {
	sent := strings.ToLower(request.URL + " " + request.Body)
	if saves.MatchString(pathOf(request.URL)) {
		return false
	}
	if m.kind == search {
		typed := strings.ToLower(m.fills[0].value)
		return strings.Contains(sent, typed) || strings.Contains(sent, strings.ToLower(url.QueryEscape(typed)))
	}
	return pageWord.MatchString(sent)
}

// readable gives all the text that a person could read on a page, and its named tokens.
func readable(source string) (string, map[string]string) {
	root, _ := html.Parse(strings.NewReader(source)) // a string cannot fail to read
	var text strings.Builder
	tokens := map[string]string{}
	var walk func(*html.Node, bool)
	walk = func(node *html.Node, seen bool) {
		attributes := map[string]string{}
		for _, attribute := range node.Attr {
			attributes[attribute.Key] = attribute.Val
		}
		_, hidden := attributes["hidden"]
		if node.Data == "meta" || attributes["type"] == "hidden" {
			tokens[attributes["name"]], hidden = attributes["content"]+attributes["value"], true
		}
		if seen = seen && !hidden && (node.Type == html.TextNode || node.Data != "script"); seen && node.Type == html.TextNode {
			text.WriteString(node.Data + " ")
		} else if seen {
			for _, name := range []string{"title", "aria-label", "alt", "value"} {
				text.WriteString(attributes[name])
			}
		}
		for child := range node.ChildNodes() {
			walk(child, seen)
		}
	}
	walk(root, true)
	return text.String(), tokens
}
