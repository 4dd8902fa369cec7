package interact

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"mcpgen/apimode/traffic"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
)

// gate decides which of one probe's requests may leave the browser.
type gate struct {
	host string
	// known are the POST addresses that earlier probes have shown to be reads.
	known map[string]bool

	mu sync.Mutex
	// move is the gesture in progress, and is nil while the page loads.
	move *move
	// read holds the addresses that the page has already read by itself.
	read  map[string]bool
	posts []string
}

func (x *explorer) newGate() *gate {
	return &gate{host: x.origin.Host, known: maps.Clone(x.posts), read: map[string]bool{}}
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
		return request.Reads() && err == nil && (g.move == nil || address.Host == g.host) && !page.Leaves(address.Path)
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
	return (g.known[path] || slices.Contains(g.posts, path)) && traffic.Searches(request)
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
