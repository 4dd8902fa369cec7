package interact

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/html"

	"mcpgen/apimode/traffic"
	"mcpgen/templates/adapter/browser"
	"mcpgen/templates/domain"
)

// tenant keeps the explorer's clicks away from any other user of the browser.
const tenant = "interact"

// try reaches a probe's state in a fresh page, and watches its last move.
func (x *explorer) try(ctx context.Context, p probe, login domain.Login, g *gate) outcome {
	p.moves = slices.Clone(p.moves)
	result := outcome{probe: p}
	if address, err := url.Parse(p.url); err == nil && x.Pace != nil {
		if result.err = x.Pace(ctx, address); result.err != nil {
			return result
		}
	}
	ctx, cancel := context.WithTimeout(ctx, max(probeTimeout, x.Settings.Timeout))
	defer cancel()
	tab, err := x.Browser.Open(ctx, domain.Visit{Tenant: tenant, URL: p.url, Login: login, Allow: g.allow, Record: true})
	if err != nil {
		result.err = err
		return result
	}
	defer tab.Close()
	tab.DeclineConsent(ctx)
	p.greeting = dismiss(ctx, tab, p.greeting, p.first)
	result.probe = p

	scene := &traffic.Scene{At: time.Now(), Record: p.record}
	if p.via != nil {
		scene.Label, scene.Clicked, scene.Pager = p.via.Name, true, isPager(*p.via)
	}
	earlier := 0
	for i := range p.moves {
		m := &p.moves[i]
		m.fills = slices.Clone(m.fills) // playing them notes what was chosen
		if earlier = len(tab.Traffic()); i == len(p.moves)-1 && m.switches() {
			result.kept, _ = tab.Controls(ctx) // the move reports a page that has gone
		}
		if result.err = m.play(ctx, tab, g); result.err != nil {
			return result
		}
		m.describe(scene, i > 0 && len(p.moves[i-1].fills) == 0)
	}
	if n := len(p.moves); n > 1 && (generic.MatchString(scene.Label) || strings.HasPrefix(label(p.moves[n-2].control), scene.Label)) {
		scene.Label = cmp.Or(label(p.moves[n-2].control), scene.Label) // what was asked for, not its "OK"
	}
	result.scriptBytes = tab.ScriptBytes()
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
	for i := range m.fills {
		if err := m.fills[i].play(ctx, tab); err != nil && (m.kind != submit || ctx.Err() != nil) {
			return err
		}
	}
	switch m.kind {
	case choose:
		return nil
	case search, enter:
		return tab.Do(ctx, domain.Step{Do: domain.Press, Value: "Enter"}, nil)
	}
	return use(ctx, tab, m.control, m.gesture(), "")
}

// play fills in a field. Of a scripted select it takes the last option, and notes what there was to choose from.
func (f *fill) play(ctx context.Context, tab *browser.Page) error {
	if !isPicker(f.control) {
		return use(ctx, tab, f.control, f.gesture(), f.value)
	}
	// Some lie under their own placeholder, and open by a key.
	if use(ctx, tab, f.control, domain.Click, "") != nil {
		if err := use(ctx, tab, f.control, domain.Press, "ArrowDown"); err != nil {
			return err
		}
	}
	options, err := tab.Controls(ctx)
	options = slices.DeleteFunc(options, func(c browser.Control) bool {
		return c.Role != "option" || c.Disabled || !plainName.MatchString(c.Name)
	})
	switch {
	case err != nil:
		return err
	case len(options) == 0 && isText(f.control):
		return use(ctx, tab, f.control, domain.Fill, f.value)
	case len(options) == 0:
		return tab.Do(ctx, domain.Step{Do: domain.Press, Value: "Escape"}, nil)
	}
	f.options, f.value = options, options[len(options)-1].Name
	return tab.Use(ctx, options[len(options)-1], domain.Click, "")
}

var plainName = regexp.MustCompile(`[\pL\pN]`)

func use(ctx context.Context, tab *browser.Page, wanted browser.Control, gesture domain.Gesture, value string) error {
	// A large app may still be starting, behind a page that looks ready.
	for wait := 100 * time.Millisecond; ; wait *= 2 {
		controls, err := tab.Controls(ctx)
		if err != nil {
			return err
		}
		controls = slices.DeleteFunc(controls, func(c browser.Control) bool { return !identical(c, wanted) })
		if len(controls) > 0 {
			return tab.Use(ctx, controls[max(0, slices.IndexFunc(controls, func(c browser.Control) bool { return c.Item == wanted.Item }))], gesture, value)
		}
		if wait > time.Second {
			return errors.New("the control has gone")
		}
		time.Sleep(wait)
	}
}

func identical(a, b browser.Control) bool {
	return a.Role == b.Role && a.Key == b.Key && a.Area == b.Area && a.Label == b.Label && a.Icon == b.Icon && a.Drawing == b.Drawing && withoutDigits(a.Name) == withoutDigits(b.Name)
}

// describe tells a scene what a move was.
func (m *move) describe(scene *traffic.Scene, afresh bool) {
	scene.Label, scene.Clicked, scene.Pager = label(m.control), m.kind == click, m.kind == turn || m.kind == scroll
	if afresh || len(m.fills) > 0 {
		scene.Inputs = nil // otherwise this move confirms the form before it
	}
	for _, f := range m.fills {
		if f.confirms {
			continue
		}
		input := traffic.Input{Label: caption(f.control), Key: f.control.Key, Type: f.control.Type, Value: f.value, Initial: f.control.Value,
			Required: f.control.Required, Search: m.kind == search, Choices: f.control.Choices, Values: f.control.Values}
		for _, option := range f.options {
			input.Choices, input.Values = append(input.Choices, option.Name), append(input.Values, cmp.Or(option.Value, option.Name))
		}
		if input.Choices != nil {
			input.Type = "select"
		} else if isBox(f.control) {
			input.Type, input.Initial = "checkbox", strconv.FormatBool(f.control.Checked)
		}
		scene.Inputs = append(scene.Inputs, input)
	}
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
