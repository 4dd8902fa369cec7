package domain

import (
	"context"
	"io"
	"net/http"
)

// Ports are the implementations that a server runs with.
type Ports struct {
	// Upstream gives the runners their HTTP client.
	Upstream Upstream
	Access   Access
	// Approver, if set, decides every call that is not a read, whatever the
	// approval mode.
	Approver Approver
	Browser  Browser
	// Web runs the routes that have a Web part, and API runs the others.
	API, Web Runner
	// Closers are closed, last first, when the server stops.
	Closers []io.Closer
}

// Adapter fills in the ports that it implements. It may use those that the
// adapters before it filled in.
type Adapter func(service *Service, settings Settings, ports *Ports) error

// Upstream knows how each caller signs in to the upstream.
type Upstream interface {
	// Client gives an HTTP client that carries the caller's credentials, and
	// only to the origins that they belong to.
	Client(ctx context.Context, caller Caller) (*http.Client, error)
	// Secrets lists the values that must appear in no result, error or log.
	Secrets(caller Caller) []string
}

// Access knows who may call, and whether their calls could succeed.
type Access interface {
	// Authenticates reports whether Identify turns strangers away.
	Authenticates() bool
	// Identify names the caller that sent an HTTP request.
	Identify(header http.Header) (Caller, error)
	// Ready names a setting that the caller's use of a route lacks, so that
	// nobody is asked to approve a call that cannot work.
	Ready(caller Caller, route *Route) error
}

// Runner does one call against the upstream. A failure is an *Error.
type Runner interface {
	Run(ctx context.Context, call Call) (Reply, error)
}

// Caller is who made a call. The zero value is the sole user of a local server.
type Caller struct {
	Tenant string
	Client string
	// Approver lets the caller decide the pending calls of its tenant's other clients.
	Approver bool
	// Credential is the caller's own upstream credential, in passthrough mode. It is secret.
	Credential string
}

// Call is a validated and, if need be, approved call.
type Call struct {
	Caller Caller
	Tool   *Tool
	Route  *Route
	// Args includes the tool's fixed arguments, and not limit, cursor or jq.
	Args Args
	// Page is the Next of an earlier reply, or empty for the first page.
	Page string
	// Limit is how many items the caller wants, or 0 if they did not say. A
	// runner may return more or fewer, but the same Page must always start at
	// the same item.
	Limit int
}

// Reply is one page of what the upstream said, before any compaction.
type Reply struct {
	Data JSON
	// Tidy says that Data has been through rawjson.Tidy, which spares a second pass.
	Tidy bool
	// Items is the key of the list that paging applies to, where Data is an
	// object around that list.
	Items string
	// URL is the page that a person would open to see the same thing.
	URL string
	// Next locates the following page. Keep it short: it travels in the cursor.
	Next string
	// Total counts the items on all pages, or is 0 if that is not known.
	Total int
	// Unfinished is set if the list goes on, and no Next can reach the rest.
	Unfinished bool
	// Media is set in place of Data when the reply is not text.
	Media *Media
}

// Media is a reply that is not text, such as an image.
type Media struct {
	Type  string
	Bytes []byte
}
