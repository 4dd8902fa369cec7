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
	Login  Login
	// Write lets requests that are not reads leave the browser.
	Write bool
}

// Step is one thing that a person does on a page.
type Step struct {
	Do   string `json:"do"`
	Role string `json:"role,omitempty"`
	Name string `json:"name,omitempty"`
	// Arg names the argument whose value is typed or chosen.
	Arg string `json:"arg,omitempty"`
}

// Snapshot is a page at one moment.
type Snapshot struct {
	URL    string
	Status int
	// HTML has shadow roots and same-origin frames inlined, current field values
	// as attributes, and a hidden attribute on whatever a person could not see.
	HTML  string
	Login Login
}

// Login is what a browser keeps for a signed-in person. All of it is secret.
type Login struct {
	Cookies []*http.Cookie    `json:"cookies,omitempty"`
	Storage map[string]string `json:"storage,omitempty"`
}
