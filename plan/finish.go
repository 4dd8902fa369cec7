package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mcpgen/templates/domain"
)

const (
	// directLimit is how many tools the automatic surface lists directly.
	directLimit = 40
	// pinnedTop is how many of a website's best tools stay listed above that.
	pinnedTop = 20
)

// Finish turns a draft into a plan: it names and classifies the tools, and
// moves to Dropped what the rules, the filter or the profile leave out.
//
// On a loaded plan it only applies the options that were chosen anew. They can
// leave tools out, but only a refresh can bring any in.
func Finish(p *Plan, o Options) error {
	if err := o.Check(); err != nil {
		return err
	}
	if p.text != nil {
		return p.reapply(o)
	}
	if err := o.Filter.CheckAgainst(p); err != nil {
		return err
	}
	return p.finish(o, func(Tool, Dropper, string) {})
}

// finish is Finish for a draft, without the search for mistyped filters: in a
// refresh, a saved tag that matches nothing is a change in the source. Each tool
// that is left out goes to spare.
func (p *Plan) finish(o Options, spare func(Tool, Dropper, string)) error {
	p.Format = Format
	p.adopt(o)
	p.Options.Profile = cmp.Or(p.Options.Profile, ReadOnly)
	p.Name = cmp.Or(Slug(p.Options.Name), serverName(p))
	if p.Auth.Mode == "" && p.Source.Kind != UI {
		p.Auth.Mode = domain.AuthNone
		if p.Auth.Scheme != "" {
			p.Auth.Mode = domain.AuthEnvToken
		}
	}
	for i := range p.Dropped {
		p.Dropped[i].By = cmp.Or(p.Dropped[i].By, BySource)
	}
	for i := range p.Tools {
		t := &p.Tools[i]
		if len(t.Routes) == 0 {
			return fmt.Errorf("the drafted tool %q has no route", t.Name)
		}
		v := classify(t, p.Source.Kind)
		t.Name, t.Risk, t.RiskReason = nameOf(t, p.Source.Kind), v.risk, v.reason
	}
	// Names are settled before anything is left out, so no flag changes them.
	makeUnique(p.Tools, p.Source.Kind)
	matcher, err := p.Options.Filter.Matcher()
	if err != nil {
		return err
	}
	p.leaveOut(func(t *Tool) (Dropper, string) {
		route := t.Routes[0]
		by, reason := refusal(t, matcher, p.Options.Profile)
		if p.Source.Kind != UI && !matcher.include.keys[route.Key()] {
			if useless := uselessness(route, p.Auth); useless != "" {
				by, reason = ByRule, useless
			}
		}
		if reason != "" {
			spare(*t, by, reason)
		}
		return by, reason
	})
	for i := range p.Tools {
		p.Tools[i].complete()
	}
	if p.Source.Kind == UI {
		p.pinTop()
	} else {
		addGuides(p.Tools)
	}
	return nil
}

// adopt records the chosen options, and sets what they stand for. A flag that
// repeats the saved one sets nothing, so it cannot undo an edit.
func (p *Plan) adopt(o Options) {
	if p.text != nil {
		o.Name, o.BaseURL, o.Auth = anew(o.Name, p.Options.Name), anew(o.BaseURL, p.Options.BaseURL), anew(o.Auth, p.Options.Auth)
	}
	p.Options = o.Or(p.Options)
	p.Name = cmp.Or(Slug(o.Name), p.Name)
	p.BaseURL = cmp.Or(strings.TrimRight(o.BaseURL, "/"), p.BaseURL)
	p.Auth.Mode = cmp.Or(o.Auth, p.Auth.Mode)
}

func anew[T ~string](chosen, saved T) T {
	if chosen == saved {
		return ""
	}
	return chosen
}

// reapply lets flags change a saved plan.
func (p *Plan) reapply(o Options) error {
	saved := p.Options
	profile := Full
	if o.Profile != "" && o.Profile != cmp.Or(saved.Profile, ReadOnly) {
		profile = o.Profile
		if slices.ContainsFunc(p.Dropped, func(d Dropped) bool { return d.By == ByProfile && profile.Exposes(d.Risk) }) {
			return ExitUsage.Errorf("the plan does not hold the operations that --profile %s adds; bring them in with: %s", profile, widening(cmp.Or(p.dir, "DIR"), profile))
		}
	}
	var filter Filter
	if fmt.Sprint(o.Filter.or(saved.Filter)) != fmt.Sprint(saved.Filter) {
		filter = o.Filter
		if err := filter.CheckAgainst(p); err != nil {
			return err
		}
	}
	matcher, err := filter.Matcher()
	if err != nil {
		return err
	}
	p.adopt(o)
	p.shelve(func(t *Tool) (Dropper, string) { return refusal(t, matcher, profile) })
	return nil
}

// refusal says whether the filter or the profile leaves a tool out, and why.
func refusal(t *Tool, matcher *Matcher, profile Profile) (Dropper, string) {
	refuses := func(route domain.Route) string { return matcher.Refuses(route.Method, route.Path, t.Tags) }
	if !slices.ContainsFunc(t.Routes, func(route domain.Route) bool { return refuses(route) == "" }) {
		return ByFilter, refuses(t.Routes[0])
	}
	if !profile.Exposes(t.Risk) {
		return ByProfile, fmt.Sprintf("%s, as %s; %s%s", t.Risk, because(t.RiskReason), needsProfile, ProfileFor(t.Risk))
	}
	return "", ""
}

const needsProfile = "needs --profile "

func because(reason string) string {
	if strings.HasPrefix(reason, "a ") {
		if strings.Contains(reason, " that ") {
			return "it is " + reason
		}
		return "it has " + reason
	}
	return cmp.Or(reason, "the plan says")
}

// leaveOut moves to Dropped the tools for which judge gives a reason.
func (p *Plan) leaveOut(judge func(*Tool) (Dropper, string)) {
	kept := p.Tools[:0]
	for i := range p.Tools {
		if by, reason := judge(&p.Tools[i]); reason != "" {
			p.Dropped = append(p.Dropped, p.Tools[i].Dropped(by, reason)...)
		} else {
			kept = append(kept, p.Tools[i])
		}
	}
	clear(p.Tools[len(kept):])
	p.Tools = kept
}

// complete gives a drafted tool a description, an object schema and an example
// that fits it.
func (t *Tool) complete() {
	if t.Description = strings.TrimSpace(t.Description); t.Description == "" {
		name := strings.ReplaceAll(t.Name, "_", " ")
		t.Description = fmt.Sprintf("%s%s (%s).", strings.ToUpper(name[:1]), name[1:], t.Routes[0].Key())
	}
	t.Paged = t.Paged && t.Risk == domain.Read
	if t.Input != nil {
		root := *t.Input
		root.Type, root.AnyOf = Types{"object"}, nil
		schemas := root.Properties.byName()
		root.Required = slices.DeleteFunc(slices.Clone(root.Required), func(name string) bool { return schemas[name] == nil })
		t.Input = &root
	}
	t.FitExample()
}

func (p *Plan) pinTop() {
	if len(p.Tools) <= directLimit && p.Options.Surface != domain.SurfaceSearch {
		return
	}
	for i := range p.Tools[:min(pinnedTop, len(p.Tools)/2)] {
		p.Tools[i].Pinned = true
	}
}
