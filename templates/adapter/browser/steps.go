package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"mcpgen/templates/domain"
)

// maxScreens bounds how far a Scroll step goes.
const maxScreens = 40

var keys = map[string]input.Key{
	"enter": input.Enter, "escape": input.Escape, "tab": input.Tab, "space": input.Space, "end": input.End,
	"backspace": input.Backspace, "delete": input.Delete, "home": input.Home,
	"arrowup": input.ArrowUp, "arrowdown": input.ArrowDown, "arrowleft": input.ArrowLeft, "arrowright": input.ArrowRight,
}

// Do does one step, and waits until the page is ready again. When it is not
// sure of the element, or a click does nothing, it fails with SITE_CHANGED.
func (p *Page) Do(ctx context.Context, step domain.Step, args domain.Args) error {
	value := step.Value
	if step.Arg != "" {
		given, ok := args[step.Arg]
		if !ok {
			return nil
		}
		value = cmp.Or(step.Value, given.Text())
	}
	p.mu.Lock()
	p.write, p.confirmed = p.visit.Write, false
	p.posts = append(p.posts, step.Posts...)
	p.mu.Unlock()

	earlier := len(p.Traffic())
	err := p.do(ctx, step, value, args)
	if err == nil && p.visit.Write && step.Do != domain.SignIn && step.Do != domain.Follow {
		err = p.checkWrites(ctx, step, p.Traffic()[earlier:])
	}
	if known, ok := errors.AsType[*domain.Error](failure(err)); ok && known.Retryable && p.visit.Write && step.Do != domain.SignIn {
		return domain.Errorf(known.Code, "%s; the write may have happened, so check before calling again", known.Message)
	}
	return failure(err)
}

func (p *Page) do(ctx context.Context, step domain.Step, value string, args domain.Args) error {
	switch {
	case step.Do == domain.SignIn:
		return p.signIn(ctx, args)
	case step.Do == domain.Follow:
		return p.follow(ctx, args[step.Arg])
	case step.Do == domain.Scroll:
		return p.scroll(ctx, step)
	case step.Do == domain.Press && !describes(step):
		return p.use(ctx, nil, step.Do, value)
	}
	control, err := p.find(ctx, step, args[step.Row].Text())
	if err != nil {
		return err
	}
	return p.use(ctx, control, step.Do, value)
}

// find waits a little for the step's element, which an animation may still hide.
func (p *Page) find(ctx context.Context, step domain.Step, row string) (*Control, error) {
	for try := 0; ; try++ {
		controls, err := p.Controls(ctx)
		if err != nil {
			return nil, err
		}
		control, err := choose(controls, step, row, p.visit.Write)
		if err == nil || try == 3 {
			return control, err
		}
		time.Sleep(150 * time.Millisecond)
	}
}

// Use does a gesture on one of the page's Controls, and waits until it is ready.
func (p *Page) Use(ctx context.Context, control Control, gesture domain.Gesture, value string) error {
	p.mu.Lock()
	p.confirmed = false
	p.mu.Unlock()
	return failure(p.use(ctx, &control, gesture, value))
}

// aim is the page script's answer to a request to prepare a gesture.
type aim struct {
	X, Y float64
	// Next is what the browser's own input must now do: click, type or nothing.
	Next string
	// Problem says why a person could not do it, and Choices what they could pick.
	Problem string
	Choices []string
}

func (p *Page) use(ctx context.Context, control *Control, gesture domain.Gesture, value string) error {
	p.mu.Lock()
	clear(p.asks)
	p.stepped = true
	p.mu.Unlock()
	before := p.activity()
	request := struct {
		Ref     int            `json:"ref"`
		Gesture domain.Gesture `json:"gesture"`
		Value   string         `json:"value"`
		Write   bool           `json:"write"`
	}{-1, gesture, value, p.writing()}
	if control != nil {
		request.Ref = control.Ref
	}
	aimed, err := call[aim](ctx, p, "aim", request)
	switch {
	case err != nil:
		return err
	case aimed.Choices != nil:
		return domain.Errorf(domain.ValidationError, "%s has no choice %q; it offers: %s", control, value, strings.Join(aimed.Choices, ", "))
	case aimed.Problem != "":
		return changed("%s %s", control, aimed.Problem)
	}
	if err := p.input(ctx, aimed, gesture, value); err != nil {
		return err
	}
	if err := p.settle(ctx); err != nil {
		return err
	}
	if hurried, _ := call[bool](ctx, p, "hurry", 0); hurried { // a page that has gone holds nothing back
		return p.settle(ctx)
	}
	if gesture == domain.Choose && aimed.Next == "click" {
		return p.do(ctx, domain.Step{Do: domain.Click, Role: "option", Name: value}, "", nil)
	}
	if (gesture == domain.Click || gesture == domain.DoubleClick) && p.activity() == before {
		if moved, err := call[bool](ctx, p, "moved", 0); err != nil || !moved {
			return cmp.Or(err, changed("clicking %s did nothing", control))
		}
	}
	return nil
}

// input sends real mouse and key events, which pages cannot tell from a person's.
func (p *Page) input(ctx context.Context, aimed aim, gesture domain.Gesture, value string) error {
	tab := p.tab.session(ctx)
	press := func(key input.Key) error {
		return tab.send(key.Encode(proto.InputDispatchKeyEventTypeKeyDown, 0), key.Encode(proto.InputDispatchKeyEventTypeKeyUp, 0))
	}
	switch {
	case gesture == domain.Press:
		key, ok := keys[strings.ToLower(value)]
		if !ok {
			return domain.Errorf(domain.ValidationError, "cannot press %q; use Enter, Escape, Tab, Space, Backspace, Delete, Home, End or an arrow such as ArrowDown", value)
		}
		return press(key)
	case aimed.Next == "click":
		down := proto.InputDispatchMouseEvent{Type: proto.InputDispatchMouseEventTypeMousePressed,
			X: aimed.X, Y: aimed.Y, Button: proto.InputMouseButtonLeft, ClickCount: 1}
		if gesture == domain.RightClick {
			down.Button = proto.InputMouseButtonRight
			if err := tab.send(proto.InputDispatchMouseEvent{Type: proto.InputDispatchMouseEventTypeMouseMoved, X: aimed.X, Y: aimed.Y}); err != nil {
				return err
			}
		}
		up := down
		up.Type = proto.InputDispatchMouseEventTypeMouseReleased
		if err := tab.send(down, up); err != nil || gesture != domain.DoubleClick {
			return err
		}
		down.ClickCount, up.ClickCount = 2, 2
		return tab.send(down, up)
	case aimed.Next == "type" && value == "":
		return press(input.Backspace)
	case aimed.Next == "type":
		if err := tab.send(proto.InputInsertText{Text: value}); err != nil {
			return err
		}
		return press(input.End) // some boxes listen for keys and not for input
	}
	return nil
}

// scroll goes down the page's main list until it stops yielding rows.
func (p *Page) scroll(ctx context.Context, step domain.Step) error {
	screens, _ := strconv.Atoi(step.Value)
	for range cmp.Or(screens, maxScreens) {
		more, err := call[bool](ctx, p, "scroll", 0)
		if err == nil && more {
			err = p.settle(ctx)
		}
		if err != nil {
			return err
		}
		if more {
			continue
		}
		controls, err := p.Controls(ctx)
		if err != nil {
			return err
		}
		button, _ := choose(controls, step, "", false)
		if button == nil || button.Disabled {
			return nil // the last page has no such button
		}
		if err := p.use(ctx, button, domain.Click, ""); err != nil {
			return err
		}
	}
	p.partial = true
	return nil
}

const refreshHint = "; if the site has changed, run `mcpgen refresh`"

func changed(format string, args ...any) error {
	return domain.Errorf(domain.SiteChanged, "%s%s", fmt.Sprintf(format, args...), refreshHint)
}
