package source

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mcpgen/apimode"
	"mcpgen/apimode/docs"
	"mcpgen/crawl"
	"mcpgen/crawl/document"
	"mcpgen/plan"
	"mcpgen/templates/adapter/browser"
	"mcpgen/templates/domain"
)

// entry is the page that the user pointed at.
type entry struct {
	reading
	given *url.URL
	page  *crawl.Page
	// doc is nil if the page is not one of text.
	doc *document.Document
	// crawled is set once the reference has been read.
	crawled *reference
}

// reference is what a crawl of the docs found.
type reference struct {
	docs.Reference
	pages []*document.Document
	api   docs.API
	notes []string
}

func (r *reference) Read(page *document.Document) {
	r.pages = append(r.pages, page)
	r.Reference.Read(page)
}

var docsWord = regexp.MustCompile(`(?i)(^|[^a-z])(apis?|docs|documentation|reference|developers?|endpoints|readthedocs)([^a-z]|$)|\.md$`)

// namedDocs reports whether the page's address or title says that it is documentation.
func (e *entry) namedDocs() bool {
	name := e.doc.Title
	if len(e.doc.Blocks) > 0 && e.doc.Blocks[0].Kind == document.Heading {
		name += " " + e.doc.Blocks[0].Text
	}
	return docsWord.MatchString(name + " " + e.page.URL.Host + e.page.URL.Path)
}

// looksLikeDocs reports whether the page is worth a crawl. An application's
// links are left to UI mode, which knows which of them act.
func (e *entry) looksLikeDocs() bool {
	if e.doc == nil {
		return false
	}
	var alone docs.Reference
	alone.Read(e.doc)
	return alone.Enough() || e.namedDocs() && !e.doc.SignIn
}

// fewestEndpoints is how many make the pages a reference, and not a passing word.
func (e *entry) fewestEndpoints() int {
	if e.mode() == plan.APIDocs || e.namedDocs() {
		return 1
	}
	return 3
}

// reference crawls the docs, once.
func (e *entry) reference(ctx context.Context) (*reference, error) {
	if e.crawled != nil {
		return e.crawled, nil
	}
	renderer := browser.New(e.Settings)
	defer renderer.Close()
	var told sync.Once
	walk := crawl.Walk{Fetcher: e.fetcher, MaxPages: e.Options.MaxPages, Progress: func(line string) { e.say("%s", line) }}
	walk.Render = func(ctx context.Context, address string) (string, error) {
		told.Do(func() { e.say("using a browser for pages that are empty without scripts") })
		snapshot, err := renderer.Visit(ctx, domain.Visit{URL: address})
		return snapshot.HTML, err
	}
	found, address := &reference{}, crawl.Clean(e.given.String())
	e.say("reading the docs at %s", address)
	if strings.HasPrefix(strings.TrimPrefix(e.given.Fragment, "!"), "/") {
		e.page.URL.Fragment = e.given.Fragment // a route of the page's own script
	}
	var err error
	if found.notes, err = walk.Run(ctx, e.page, found); err != nil {
		return nil, unreadable(address, err)
	}
	found.api, err = crawl.Analysed(e.fetcher, "reference "+address+" "+e.Options.BaseURL, walk.Digest(), func() (docs.API, error) {
		return found.API(e.Options.BaseURL), nil
	})
	e.crawled = found
	return found, err
}

func (e *entry) draft(found *reference) *plan.Plan {
	p := &plan.Plan{
		Name: found.api.Title, BaseURL: found.api.BaseURL, Auth: found.api.Auth, Notes: found.notes,
		Source: plan.Source{Kind: plan.APIDocs, Location: crawl.Clean(e.given.String())},
	}
	if u, err := url.Parse(p.BaseURL); e.Options.BaseURL == "" && (err != nil || u.Host == "") {
		p.Notes = append(p.Notes, "the docs name no real host; set MCPGEN_BASE_URL when the server starts, or give --base-url")
	}
	apimode.Draft(p, found.api.Operations)
	addExamples(p, found.api.Operations)
	markActions(p, found.api.Operations)
	if e.OnPage != nil {
		for _, page := range found.pages {
			e.OnPage(page.URL, page.Text())
		}
	}
	return p
}

// addExamples makes each tool's example the docs' own. Docs seldom say all that
// is required, so the required arguments alone often make a call that fails.
func addExamples(p *plan.Plan, ops []apimode.Operation) {
	shown := map[string]domain.JSON{}
	for _, op := range ops {
		for _, param := range op.Params {
			shown[op.Method+" "+op.Path+" "+param.Name] = param.Example
		}
	}
	for i, tool := range p.Tools {
		route := tool.Routes[0]
		var members []string
		for _, param := range route.API.Params {
			value := shown[route.Key()+" "+param.WireName()]
			if value != "" && param.Arg != "" && (len(members) < exampleArguments || slices.Contains(tool.Input.Required, param.Arg)) {
				members = append(members, string(domain.Quote(param.Arg)+":"+value))
			}
		}
		if members != nil {
			p.Tools[i].Example = domain.JSON("{" + strings.Join(members, ",") + "}")
		}
	}
}

// exampleArguments is where an example stops taking optional arguments.
const exampleArguments = 4

// imperative is a title such as "Cancel an order", whose first word must be a verb.
var imperative = regexp.MustCompile(`^(?i)([a-z]+) (an?|the|all|your) `)

// markActions keeps a GET whose title says that it acts from passing as a read.
// Docs often give an action as a bare URL, with nothing in its path to tell.
func markActions(p *plan.Plan, ops []apimode.Operation) {
	acts := map[string]bool{}
	for _, op := range ops {
		verb := imperative.FindStringSubmatch(op.Summary)
		acts[op.Method+" "+op.Path] = op.Method == http.MethodGet && verb != nil && plan.Acts(verb[1])
	}
	for i, tool := range p.Tools {
		if acts[tool.Routes[0].Key()] {
			p.Tools[i].Risk = domain.Write
		}
	}
}
