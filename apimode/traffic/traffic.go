// Package traffic learns the API behind a site from the requests that its pages
// send, as an explorer watched them or as a HAR file recorded them.
package traffic

import (
	"cmp"
	"net/url"
	"slices"
	"time"

	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// Scene is a page load or one gesture, and what followed from it.
type Scene struct {
	// Page is the address shown afterwards, and Text is all that could be read there.
	Page, Text string
	At         time.Time
	// Label names the control that was used. Clicked is set if that was a link,
	// tab or button whose text may be a value.
	Label   string
	Clicked bool
	// Pager is set if the gesture asked for more of a list.
	Pager bool
	// Inputs are the fields that were filled in.
	Inputs []Input
	// Record holds the texts of the list item that was opened on the way here.
	Record []string
	// Exchanges followed the gesture, and Before are the page's earlier ones.
	Exchanges, Before []domain.Exchange
	Login             domain.Login
	// Tokens are the page's meta tags and hidden fields, by name.
	Tokens map[string]string
}

// Input is a value that was typed or chosen.
type Input struct {
	Label, Key string
	// Type is an HTML input's type, or "select".
	Type string
	// Value is what was typed or chosen, and Initial what the field held before.
	Value, Initial string
	Required       bool
	// Search marks a search box.
	Search bool
	// Choices are a select's texts, and Values what it sends for each.
	Choices, Values []string
}

// Finding is a tool, and what is needed to check it. Only Tool may be saved.
type Finding struct {
	Tool plan.Tool
	// Trials are calls that the page was seen to make, latest first.
	Trials []Trial
	// Scenes are those in which the page made this tool's request.
	Scenes []*Scene
}

// Trial is the arguments of a call, and a value that its result had.
type Trial struct {
	Args   domain.Args
	Expect string
}

// API is what the traffic revealed.
type API struct {
	// Findings come most useful first.
	Findings []Finding
	Dropped  []plan.Dropped
	// Unsendable are the scenes of writes that only the page itself can send.
	Unsendable []*Scene
	// Origins are the API's own, where they are not the site's.
	Origins []string
	Carried []domain.Carried
}

// learner holds what is known about all the traffic at once.
type learner struct {
	base *url.URL
	// blind is set where nothing is known of what pages showed or people did.
	blind bool
	calls []*call
	// known finds the list items that a value identifies.
	known map[string][]identity
	// once holds the texts that only one item of some list has, and words their words.
	once, words map[string]bool
	// clicked holds the texts, folded, of every item that was opened.
	clicked map[string]bool
	// shownIn gives the scenes in which a request's reply could be seen.
	shownIn   map[string][]*Scene
	texts     map[*Scene]string
	endpoints []*endpoint
	// unasked holds the writes, by target, that follow gestures which ask for none.
	unasked map[string]bool
	// fetched holds the endpoints that read a record, by their path.
	fetched map[string]*endpoint
	// byIdentifier holds the calls that read one record, by "argument=value".
	byIdentifier map[string][]*call
}

// Learn finds the tools in what an explorer saw. Paths are relative to base.
func Learn(base *url.URL, scenes []*Scene) API {
	return (&learner{base: base}).learn(scenes)
}

func (l *learner) learn(scenes []*Scene) API {
	l.read(scenes)
	l.index()
	for _, c := range l.calls {
		l.templatePath(c)
	}
	l.spreadTemplates()
	l.group()
	l.findUnasked()

	var api API
	var kept []*endpoint
	noted := map[string]bool{}
	for _, e := range l.endpoints {
		l.shape(e)
		if reason := l.useless(e); reason != "" {
			if dropped := (plan.Dropped{Method: e.first().Method, Path: e.first().path, Reason: reason}); !noted[dropped.Method+dropped.Path+reason] {
				api.Dropped, noted[dropped.Method+dropped.Path+reason] = append(api.Dropped, dropped), true
			}
			if c := e.first(); c.write && !l.unasked[c.target()] && l.related(c) && !plumbing.MatchString(c.path) {
				api.Unsendable = append(api.Unsendable, e.scenes...)
			}
			continue
		}
		if kept = append(kept, e); e.leftOver {
			rest := &endpoint{calls: e.calls, slots: e.slots, args: e.args, beside: e.seen.Root}
			l.shape(rest)
			kept = append(kept, rest)
		}
	}
	sharePaging(kept)
	l.nameIdentifiers(kept)
	slices.SortStableFunc(kept, func(a, b *endpoint) int { return cmp.Compare(b.rank(), a.rank()) })
	nameTools(kept)
	for _, e := range kept {
		api.Findings = append(api.Findings, Finding{Tool: l.lower(e, kept), Trials: e.trials(), Scenes: e.scenes})
		if origin := e.first().origin; origin != originOf(l.base) && !slices.Contains(api.Origins, origin) {
			api.Origins = append(api.Origins, origin)
		}
	}
	api.Carried = l.carried(kept)
	return api
}
