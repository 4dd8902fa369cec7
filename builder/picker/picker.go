// Package picker is the page on which a person ticks the operations of a spec.
// The same text runs alone in a browser, and in a chat as an MCP App.
package picker

import (
	"crypto/sha256"
	_ "embed" // the page's files
	"encoding/base64"
	"io"
	"net/http"
	"strings"
)

// The page's identity as an MCP resource.
const (
	URI      = "ui://mcp-builder/endpoint-picker.html"
	MIMEType = "text/html;profile=mcp-app"
)

var (
	//go:embed page.html
	markup string
	//go:embed page.css
	style string
	//go:embed hosts.js
	hostsScript string
	//go:embed page.js
	pageScript string

	script = hostsScript + pageScript
)

// Page is one document that loads nothing else.
func Page() string {
	return strings.NewReplacer("/* page.css */", style, "/* page.js */", script).Replace(markup)
}

// Serve answers with the page, under a policy that runs no other script.
func Serve(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; connect-src 'self'; frame-ancestors 'none'; "+
		"base-uri 'none'; form-action 'none'; style-src "+hash(style)+"; script-src "+hash(script))
	_, _ = io.WriteString(w, Page()) // the client has gone if this fails
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
