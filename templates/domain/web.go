package domain

// Site is what all the tools of a website share. Its addresses, like those of
// its routes, are a path and query on the base URL's origin.
type Site struct {
	// LoginURL is the page with the sign-in form, if the site has one.
	LoginURL string `json:"login_url,omitempty"`
	// Browser is set where signing in takes a real browser.
	Browser bool `json:"browser,omitempty"`
	// Pages are the addresses of records, with arguments as {name}. An item that
	// links to one carries those arguments.
	Pages []string `json:"pages,omitempty"`
	// Numbers names the arguments in Pages that are integers.
	Numbers []string `json:"numbers,omitempty"`
	// Acting are the addresses, with {} for any value, of links that exploring did
	// not follow although the address alone does not show that they act.
	Acting []string `json:"acting,omitempty"`
	// Styles are the CSS selectors that hide elements, weakest first. One that
	// starts with "!" shows them again.
	Styles []string `json:"styles,omitempty"`
	// Carried are the tokens that the site's scripts send to its API.
	Carried []Carried `json:"carried,omitempty"`
}

// Web says how a call's arguments lead to a page, and what to take from it. With
// none of List, Record, Form and Action, the result is all that the page shows. With
// both Form and List, the form is a search and the list is its answer.
//
// The route's path may have a query. Only an argument named "path" may fill
// several segments.
type Web struct {
	// Browser is set where the page needs its scripts to run.
	Browser bool `json:"browser,omitempty"`
	// Steps are done in the browser once the page has loaded.
	Steps []Step `json:"steps,omitempty"`
	// Page is where a Form or Action is found, if not at the route's path.
	Page string `json:"page,omitempty"`
	// Inputs are the arguments that go to a search box, a filter or a form.
	Inputs []Input `json:"inputs,omitempty"`

	List   *List   `json:"list,omitempty"`
	Record *Record `json:"record,omitempty"`
	Form   *Form   `json:"form,omitempty"`
	Action *Action `json:"action,omitempty"`
}

// Input ties an argument to a form control or a query parameter.
type Input struct {
	Arg string `json:"arg"`
	// Name is the site's name for the value.
	Name string `json:"name"`
	// Label finds a form's control when its name has changed.
	Label string `json:"label,omitempty"`
	// Choices are a filter's fixed options.
	Choices []Choice `json:"choices,omitempty"`
	// Lookup is set where a filter's options are read from the page at each call.
	Lookup bool `json:"lookup,omitempty"`
	// Picks is set where each item has a form of its own, and the argument says which:
	// the one whose hidden control holds it.
	Picks bool `json:"picks,omitempty"`
	// Columns are set where the argument holds rows for a table of controls.
	Columns []string `json:"columns,omitempty"`
}

// Choice is one option: what a person reads, and what the site is sent.
type Choice struct {
	Text  string `json:"text"`
	Value string `json:"value,omitempty"`
}

// List describes a collection well enough to know it again.
type List struct {
	// Fields are the names of an item's values.
	Fields []string `json:"fields,omitempty"`
	// Numbers names the fields that are numbers.
	Numbers []string `json:"numbers,omitempty"`
	// Link is the address that items lead to, with arguments as {name}.
	Link string `json:"link,omitempty"`
	// Item is a selector for an item. It is a hint, needed for a list of one.
	Item string `json:"item,omitempty"`
	// Empty is what the site says when there are no items.
	Empty string `json:"empty,omitempty"`
	// Sift is set where the site has no search box, so that the argument "query" is
	// looked for in the items of each page.
	Sift bool `json:"sift,omitempty"`
}

// Record describes the page of one thing.
type Record struct {
	// Fields are the names of the values that every such page has.
	Fields []string `json:"fields,omitempty"`
	// Numbers names the fields that are numbers.
	Numbers []string `json:"numbers,omitempty"`
}

// Form describes a form to fill and send.
type Form struct {
	// Button is the text of the button to press.
	Button string `json:"button,omitempty"`
	// Previews is set where that button only shows a preview, whose page has the one that stores.
	Previews bool `json:"previews,omitempty"`
	// Set holds the controls that always get the same option, by its text.
	Set []Choice `json:"set,omitempty"`
	// Scripted is set where the page's script sends the form, and says so in a
	// header. Added is the query of the fields that the script adds.
	Scripted bool   `json:"scripted,omitempty"`
	Added    string `json:"added,omitempty"`
}

// Action describes a link that changes something.
type Action struct {
	Text string `json:"text,omitempty"`
	// OfRecord is set where the route's path is the record's and not the link's,
	// because the link has a key of its own that no caller knows.
	OfRecord bool `json:"of_record,omitempty"`
}

// InBrowser reports whether the route needs a real browser.
func (r Route) InBrowser() bool {
	return r.Web != nil && (r.Web.Browser || len(r.Web.Steps) > 0)
}
