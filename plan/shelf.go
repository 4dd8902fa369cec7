package plan

import "slices"

// shelved is a tool that the plan's file lists and the server does not expose.
// It stays in the file so that the user's edits to it are not lost.
type shelved struct {
	tool Tool
	// at is its place among the file's tools.
	at     int
	by     Dropper
	reason string
}

// shelve sets aside the tools for which judge gives a reason.
func (p *Plan) shelve(judge func(*Tool) (Dropper, string)) {
	before := map[string]shelved{}
	for _, s := range p.shelved {
		before[s.tool.Name] = s
	}
	all := p.listed()
	p.Tools, p.shelved = make([]Tool, 0, len(all)), nil
	for i := range all {
		by, reason := before[all[i].Name].by, before[all[i].Name].reason
		if all[i].Drop != "" {
			by, reason = "", all[i].Drop
		} else if reason == "" {
			by, reason = judge(&all[i])
		}
		if reason == "" {
			p.Tools = append(p.Tools, all[i])
		} else {
			p.shelved = append(p.shelved, shelved{all[i], i, by, reason})
		}
	}
}

// listed gives the tools of the plan's file, shelved or not, in order.
func (p *Plan) listed() []Tool {
	if len(p.shelved) == 0 {
		return p.Tools
	}
	all, rest := make([]Tool, 0, len(p.Tools)+len(p.shelved)), p.Tools
	for _, s := range p.shelved {
		before := min(max(s.at-len(all), 0), len(rest))
		all, rest = append(append(all, rest[:before]...), s.tool), rest[before:]
	}
	return append(all, rest...)
}

// Drop stops exposing the named tools, as the user's own choice.
func (p *Plan) Drop(reason string, names ...string) {
	p.Remember() // so that other tools stop pointing to these
	chosen := set{}
	for _, name := range names {
		chosen[name] = true
	}
	for i := range p.Tools {
		if chosen[p.Tools[i].Name] {
			p.Tools[i].Drop = reason
		}
	}
	p.shelve(func(*Tool) (Dropper, string) { return "", "" })
}

// NotExposed lists every operation that was found and is not a tool: Dropped,
// and the tools that the user dropped in place.
func (p *Plan) NotExposed() []Dropped {
	list := []Dropped{}
	for _, s := range p.shelved {
		list = append(list, s.tool.Dropped(s.by, s.reason)...)
	}
	return slices.Clip(append(list, p.Dropped...))
}
