package plan

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// gonePrefix starts the Drop of an edited tool that the source lost. The tool
// stays in the file, and comes back if its operation does.
const gonePrefix = "no longer in the source"

// Refresh merges a new draft of the source into the plan, and lists what
// differed. Whatever the user changed since the last read stays as it is.
// Verify, if set, marks the tools of a finished API plan that answer.
func (p *Plan) Refresh(draft *Plan, o Options, verify func(*Plan) error) ([]Change, error) {
	if err := cmp.Or(o.Check(), o.Filter.CheckAgainst(draft)); err != nil {
		return nil, err
	}
	p.Remember()
	p.adopt(o)
	r := refresh{plan: p, tools: p.listed(), left: map[string]Dropped{}}
	if err := r.read(draft); err != nil {
		return nil, err
	}
	r.changes = p.refreshUpstream(draft)
	r.verified = p.Source.Kind == UI || verify != nil
	if p.Source.Kind != UI && verify != nil {
		// Verifying sends credentials, so it goes where the plan says.
		draft.BaseURL, draft.Origins, draft.Auth = p.BaseURL, p.Origins, p.Auth
		if err := verify(draft); err != nil {
			return nil, err
		}
	}
	r.link()
	r.mergeTools()
	r.mergeDropped()
	r.addTools()
	p.Tools, p.shelved, p.Seen, p.Dropped = r.tools, nil, r.seen, r.dropped
	p.Notes = append(p.Notes, draft.Notes...)
	return r.changes, p.settle()
}

// refresh is the state of one three-way merge: the sightings are the base, the
// plan is the user's side, and the draft is the source's.
type refresh struct {
	plan  *Plan
	tools []Tool
	base  []Sighting

	// fresh has each route that the source offers now, and sights their sightings.
	fresh  []routeUse
	sights []Sighting
	// left says, by name, why a fresh tool is not exposed.
	left map[string]Dropped
	// unusable are the operations that the source found and made no tool of.
	unusable   []Dropped
	unusableAt map[string]int
	// verified is true if the fresh tools were tried against the live source.
	verified bool

	// from gives the base of each route of tools, and to gives what became of
	// each base, in fresh. Either may be -1.
	from, to []int
	// owner names the plan's tool for a fresh tool. settled is true for a fresh
	// route whose place in the plan is decided, and known for an unusable one.
	owner          map[*Tool]string
	settled, known []bool

	seen    []Sighting
	dropped []Dropped
	changes []Change
}

func (r *refresh) report(kind ChangeKind, subject, tool, detail string) {
	r.changes = append(r.changes, Change{kind, subject, tool, detail})
}

func (r *refresh) read(draft *Plan) error {
	found := len(draft.Dropped)
	var spare []Tool
	err := draft.finish(r.plan.Options, func(t Tool, by Dropper, reason string) {
		t.complete()
		spare, r.left[t.Name] = append(spare, t), Dropped{By: by, Reason: reason}
	})
	r.fresh, r.sights = slices.Concat(routesOf(draft.Tools), routesOf(spare)), slices.Concat(sightings(draft.Tools), sightings(spare))
	r.unusable, r.unusableAt = draft.Dropped[:found], map[string]int{}
	for i, d := range r.unusable {
		r.unusableAt[r.plan.operationID(d.Key(), d.Name)] = i
	}
	r.settled, r.known, r.owner = make([]bool, len(r.fresh)), make([]bool, found), map[*Tool]string{}
	return err
}

// link finds the base of each route, and what the source has made of each base.
func (r *refresh) link() {
	r.base = slices.Clone(r.plan.Seen)
	r.from = origins(routesOf(r.tools), r.base)
	offered := set{}
	for _, s := range r.sights {
		offered[s.key] = true
	}
	// A route with no sighting is its own base, all of it counted as edited. If
	// the source does not have it either, the user or a model added it.
	for i, own := range sightings(r.tools) {
		if r.from[i] < 0 && (offered[own.key] || len(r.plan.Seen) == 0) {
			own.summary, own.description, own.example = "", "", ""
			r.from[i], r.base = len(r.base), append(r.base, own)
		}
	}
	by := func(key func(*Sighting) string) likeness {
		return likeness{func(i int) string { return key(&r.base[i]) }, func(j int) string { return key(&r.sights[j]) }}
	}
	r.to = pair(len(r.base), len(r.sights),
		by(func(s *Sighting) string { return s.key + " " + s.name }),
		by(func(s *Sighting) string { return s.key + " " + s.route }),
		by(func(s *Sighting) string { return r.plan.operationID(withoutParams(s.key), s.name) }),
		by(func(s *Sighting) string { return movedID(s.key, s.name) }),
	)
}

// movedID stays the same when an operation moves to another path.
func movedID(key, name string) string {
	method, path, _ := strings.Cut(key, " ")
	return method + " " + cmp.Or(name, path)
}

// mergeTools brings each of the plan's tools up to date.
func (r *refresh) mergeTools() {
	used, from := make([]bool, len(r.base)), r.from
	kept := make([]Tool, 0, len(r.tools))
	for _, t := range r.tools {
		bases := from[:len(t.Routes)]
		from = from[len(bases):]
		for _, b := range bases {
			if b >= 0 {
				used[b] = true
			}
		}
		if r.mergeTool(&t, bases) {
			kept = append(kept, t)
		}
	}
	r.tools = kept
	// What was seen and is in no tool, the user took out.
	listed := set{}
	for _, d := range r.plan.Dropped {
		listed[r.plan.operationID(d.Key(), d.Name)] = true
	}
	for b, s := range r.base {
		if method, path, _ := strings.Cut(s.key, " "); !used[b] && r.to[b] >= 0 && !listed[r.plan.operationID(s.key, s.name)] {
			r.plan.Dropped = append(r.plan.Dropped, Dropped{Name: s.name, Method: method, Path: path, Reason: "removed from the plan by hand"})
		}
	}
}

// mergeTool reports whether the tool stays in the file.
func (r *refresh) mergeTool(t *Tool, bases []int) bool {
	lost := func(b int) bool { return b >= 0 && r.to[b] < 0 }
	wasGone := strings.HasPrefix(t.Drop, gonePrefix)
	for _, b := range bases {
		if lost(b) {
			r.reportLost(t, &r.base[b], wasGone)
		}
	}
	if !slices.ContainsFunc(bases, func(b int) bool { return !lost(b) }) {
		if !wasEdited(t, &r.base[bases[0]]) {
			return false
		}
		t.Drop = cmp.Or(t.Drop, gonePrefix+"; kept here for your edits")
		for _, b := range bases {
			r.seen = append(r.seen, r.base[b])
		}
		return true
	}
	if wasGone {
		t.Drop = ""
		r.report(New, t.Routes[0].Key(), t.Name, "it is back in the source")
	}
	m := newToolMerge(t)
	for i, b := range bases {
		if lost(b) {
			m.loseRoute(i, &r.base[b])
		} else if b >= 0 {
			f := r.to[b]
			r.changes = append(r.changes, m.mergeRoute(i, &r.base[b], &r.sights[f], r.fresh[f])...)
			if _, spared := r.left[r.fresh[f].tool.Name]; r.verified && !spared {
				r.mergeVerified(t, r.fresh[f])
			}
			r.seen, r.settled[f], r.owner[r.fresh[f].tool] = append(r.seen, r.sights[f]), true, t.Name
		}
	}
	m.finish()
	return true
}

func (r *refresh) mergeVerified(t *Tool, fresh routeUse) {
	if t.Verified && !fresh.tool.Verified {
		r.report(Failing, fresh.route.Key(), t.Name, "it no longer verifies")
	}
	t.Verified = fresh.tool.Verified && (t.Verified || len(t.Routes) == 1)
}

// reportLost says that a route is gone, or why the source makes no tool of it now.
func (r *refresh) reportLost(t *Tool, s *Sighting, wasGone bool) {
	kind, detail := Gone, ""
	if i, found := r.unusableAt[r.plan.operationID(s.key, s.name)]; found {
		kind, detail, r.known[i] = Changed, "it is no longer usable: "+r.unusable[i].Reason, true
	}
	if r.plan.Source.Kind == UI {
		kind, detail = Failing, cmp.Or(detail, "it no longer verifies, or is gone from the site")
	}
	// A tool that the user dropped stays in the file, and would be reported for ever.
	if !wasGone && t.Drop == "" {
		r.report(kind, s.key, t.Name, detail)
	}
}

// addTools exposes the fresh routes that are left, under names that are free.
func (r *refresh) addTools() {
	at := map[string]int{}
	for i := range r.tools {
		at[r.tools[i].Name] = i
	}
	for f, use := range r.fresh {
		if r.settled[f] {
			continue
		}
		r.seen = append(r.seen, r.sights[f])
		if name, exists := r.owner[use.tool]; exists {
			m := newToolMerge(&r.tools[at[name]])
			m.addRoute(&r.sights[f], use)
			m.finish()
			continue
		}
		t := *use.tool
		t.Routes = append(t.Routes[:0:0], *use.route)
		for n := 2; ; n++ {
			if _, taken := at[t.Name]; !taken {
				break
			}
			t.Name = shorten(use.tool.Name + "_" + strconv.Itoa(n))
		}
		at[t.Name], r.owner[use.tool] = len(r.tools), t.Name
		r.tools = append(r.tools, t)
	}
}
