package domain

import (
	"context"
	"net/http"
)

// Browser shows pages as a person would see them.
type Browser interface {
	// Visit loads a page, waits until it is ready, does the steps, and returns
	// what the page then shows.
	Visit(ctx context.Context, visit Visit) (Snapshot, error)
}

// Visit is one use of the browser.
type Visit struct {
	// Tenant keeps callers' pages, cookies and storage apart.
	Tenant string
	URL    string
	Steps  []Step
	Args   Args
	// Login is laid over what the browser already keeps for the tenant.
	Login Login
	// Write lets requests that are not reads leave the browser during the steps.
	Write bool
	// Allow, if set, decides which requests leave in place of Exchange.Reads.
	Allow func(Exchange) bool
	// Record keeps the replies to the page's own requests.
	Record bool
}

// Step is one thing that a person does on a page. Its element is described by
// several signals, so that it is still found when some of them change.
type Step struct {
	Do   Gesture `json:"do"`
	Role string  `json:"role,omitempty"`
	// Name is what a screen reader would call the element.
	Name string `json:"name,omitempty"`
	// Label is a field's placeholder, or another element's tooltip.
	Label  string `json:"label,omitempty"`
	TestID string `json:"test_id,omitempty"`
	// Key is the element's name or id attribute.
	Key string `json:"key,omitempty"`
	// Icon holds the words that name the element's picture.
	Icon string `json:"icon,omitempty"`
	// Area is the landmark around the element. It only settles ties.
	Area string `json:"area,omitempty"`
	// Row names the argument whose text picks the list item to look in. With no
	// other signal, the element is the item itself.
	Row string `json:"row,omitempty"`
	// Arg names the argument whose value is typed or chosen. The step is skipped
	// when that argument is not given.
	Arg string `json:"arg,omitempty"`
	// Value is typed, chosen or pressed where there is no Arg.
	Value string `json:"value,omitempty"`
	// Posts are the paths to which this step sends a POST that only reads.
	Posts []string `json:"posts,omitempty"`
	// Writes marks the step that sends a tool's write. It fails if none is sent.
	Writes bool `json:"writes,omitempty"`
}

// Gesture is what a step does.
type Gesture string

// The gestures.
const (
	Click Gesture = "click"
	// DoubleClick opens an item in lists where one click only selects it.
	DoubleClick Gesture = "double_click"
	// RightClick points at an item and asks for its context menu. It also shows
	// what the item has only under the pointer.
	RightClick Gesture = "right_click"
	// Fill replaces a field's text, or ticks a box if the value is "true".
	Fill Gesture = "fill"
	// Choose picks an option by its visible text.
	Choose Gesture = "choose"
	// Press sends one key, such as Enter, to the element or else to the focus.
	Press Gesture = "press"
	// Scroll goes through a list that grows or recycles its rows, clicking the
	// step's element, if it has one, whenever the end is reached. Its Value, if
	// any, is the most screens to go through.
	Scroll Gesture = "scroll"
	// SignIn fills in and sends the page's sign-in form, from the arguments
	// "username" and "password".
	SignIn Gesture = "sign_in"
	// Follow does the list of steps that the caller gave as the step's Arg.
	Follow Gesture = "follow"
)

// Snapshot is a page at one moment.
type Snapshot struct {
	URL    string
	Status int
	// HTML has shadow roots and same-origin frames inlined, current field values
	// as attributes, and a hidden attribute on whatever a person could not see.
	HTML  string
	Login Login
	// Traffic is what the page asked for, or tried to, leaving out its assets.
	Traffic []Exchange
	// Partial is set when a Scroll step stopped before the end of its list.
	Partial bool
}

// Login is what a browser keeps for a signed-in person. All of it is secret.
type Login struct {
	Cookies []*http.Cookie `json:"cookies,omitempty"`
	// Storage is the site's web storage. Keys start with "local:" or "session:".
	Storage map[string]string `json:"storage,omitempty"`
}
