package domain

// Seen says how to call an API as a site's own pages were seen to call it.
type Seen struct {
	// Values is an object with a template for each Param that no argument fills
	// directly. In a template's strings:
	//
	//	${name}          is an argument; without it the value is left out
	//	${name|"text"}   is an argument, or else that JSON value
	//	${name|@a.b}     is an argument, or else that field of the Current record
	//	${@a.b}          is that field, and ${@a.b...} its items within a list
	//	${#page}         is the page's number, offset or cursor, after the first
	//	${#page+10}      is ten past the page's offset
	//	${#s-60}         is the time a minute ago; also #ms, #iso and #uuid
	//
	// An object with the member "...": "${@}" starts as a copy of the record.
	Values JSON `json:"values,omitempty"`
	// Choices gives, for each argument, the API's value for each visible text.
	Choices JSON `json:"choices,omitempty"`
	// Current is the record to read before a write.
	Current *Current `json:"current,omitempty"`

	// Root is the dotted path of the data in a reply. List says that it is a list,
	// and Total is the path of its length over all pages.
	Root  string `json:"root,omitempty"`
	List  bool   `json:"list,omitempty"`
	Total string `json:"total,omitempty"`
	// Keyed names the field that each item gets its key in, where the list is an object.
	Keyed string `json:"keyed,omitempty"`
	// Unanswered is set where no reply was seen, so that any shape is taken as it comes.
	Unanswered bool `json:"unanswered,omitempty"`
	// Text is set where the reply is a document, and not JSON.
	Text bool `json:"text,omitempty"`
	// Expect is a field that the record, or each item, has. Without it the site has changed.
	Expect string `json:"expect,omitempty"`
	// Omit lists the fields that the page does not show. A field named like a
	// secret is left out too, unless it is in Show.
	Omit []string `json:"omit,omitempty"`
	Show []string `json:"show,omitempty"`
	// Rename gives identifiers the names of the arguments that take them. One at a
	// dotted path is copied to the top of its record.
	Rename map[string]string `json:"rename,omitempty"`
	// Carry lists the arguments that are copied into each item.
	Carry []string `json:"carry,omitempty"`
}

// PageArgument is the argument, if a tool has it, that starts a list at one of the site's own pages.
const PageArgument = "page"

// Current locates the record that a write is about.
type Current struct {
	// Path is read by GET, with arguments as {name}. Root is as in Seen.
	Path string `json:"path"`
	Root string `json:"root,omitempty"`
	// Where Root is a list, the record is the item whose Field equals the argument Arg.
	Field string `json:"field,omitempty"`
	Arg   string `json:"arg,omitempty"`
}

// Carried is a header that a site's scripts add to their requests, such as a
// CSRF or bearer token. It says where to find the value, and never holds it.
type Carried struct {
	Header string `json:"header"`
	// Prefix goes before the value, as in "Bearer ".
	Prefix string `json:"prefix,omitempty"`
	From   Holder `json:"from"`
	// Key names the cookie, storage entry, meta tag or hidden field, or is the path of the reply.
	Key string `json:"key,omitempty"`
	// Field is the dotted path of the value, where what Key names is JSON.
	Field string `json:"field,omitempty"`
}

// Holder is where a page keeps a token.
type Holder string

// The holders.
const (
	InCookies Holder = "cookie"
	InStorage Holder = "storage"
	InPage    Holder = "page"
	InReply   Holder = "reply"
	// InScript is a token that only a running page knows.
	InScript Holder = "script"
)
