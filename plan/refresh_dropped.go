package plan

import "strings"

// mergeDropped keeps the user's own drops, and judges the others again.
func (r *refresh) mergeDropped() {
	var offers []Dropped
	var index []int
	for f, use := range r.fresh {
		if !r.settled[f] {
			left := r.left[use.tool.Name]
			offers = append(offers, Dropped{use.tool.Name, use.route.Method, use.route.Path, use.tool.Risk, left.By, left.Reason})
			index = append(index, f)
		}
	}
	offers = append(offers, r.unusable...)
	old := r.plan.Dropped
	by := func(key func(Dropped) string) likeness {
		return likeness{func(i int) string { return key(old[i]) }, func(j int) string { return key(offers[j]) }}
	}
	match := pair(len(old), len(offers),
		by(func(d Dropped) string { return d.Key() + " " + d.Name }),
		by(func(d Dropped) string { return withoutParams(d.Key()) }),
		by(func(d Dropped) string { return movedID(d.Key(), d.Name) }),
	)
	met := make([]bool, len(offers))
	for i, j := range match {
		d := old[i]
		if j >= 0 {
			if met[j] = true; d.Path != offers[j].Path {
				r.reportUnexposed(Changed, offers[j], "it was at "+d.Key())
				d.Path = offers[j].Path
			}
		}
		switch {
		case d.chosen() && (j >= 0 || d.By != ByModel):
			r.dropped = append(r.dropped, d)
		case j < 0:
			r.reportUnexposed(Gone, d, "it was not exposed")
		case offers[j].Reason == "":
			r.report(Added, d.Key(), offers[j].Name, "it was left out: "+d.Reason)
			continue
		default:
			if r.dropped = append(r.dropped, offers[j]); d.Risk != "" && Rank(offers[j].Risk) > Rank(d.Risk) {
				r.report(Riskier, d.Key(), d.Name, offers[j].Reason)
			}
		}
		if j >= 0 && j < len(index) {
			r.settled[index[j]] = true
		}
	}
	for j, d := range offers {
		switch {
		case met[j]:
		case d.Reason == "":
			r.report(New, d.Key(), d.Name, string(d.Risk))
		case j < len(index):
			r.dropped, r.settled[index[j]] = append(r.dropped, d), true
			r.reportUnexposed(New, d, "not exposed: "+d.Reason)
		default:
			if r.dropped = append(r.dropped, d); !r.known[j-len(index)] {
				r.reportUnexposed(New, d, "not exposed: "+d.Reason)
			}
		}
	}
}

// chosen reports whether a person or a model left the operation out, which
// includes a person's rewording of the profile's reason.
func (d Dropped) chosen() bool {
	return d.By == "" || d.By == ByModel || d.By == ByProfile && !strings.Contains(d.Reason, needsProfile)
}

// reportUnexposed ignores a site's rejected candidates, which vary with its records.
func (r *refresh) reportUnexposed(kind ChangeKind, d Dropped, detail string) {
	if r.plan.Source.Kind != UI || d.By != BySource {
		r.report(kind, d.Key(), d.Name, detail)
	}
}
