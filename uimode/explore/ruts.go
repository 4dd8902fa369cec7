package explore

import (
	"fmt"
	"strings"

	"mcpgen/templates/adapter/web/page"
)

// mostRepeats is how many new addresses in a row may lead to nothing new.
const mostRepeats = 8

// ruts notices ways that lead on for ever to pages of a layout that is known: the
// months of a calendar, filters piled on filters. Their addresses differ too
// freely to be grouped, so it goes by what the pages are like.
type ruts struct {
	layouts map[*page.Page]string
	seen    map[string]bool
	repeats map[string]int
}

func newRuts() ruts {
	return ruts{map[*page.Page]string{}, map[string]bool{}, map[string]int{}}
}

func (r ruts) layout(p *page.Page) string {
	if _, known := r.layouts[p]; !known {
		if r.layouts[p] = p.Build(); p.Main() != nil {
			r.layouts[p] += fmt.Sprint(p.Main().Columns)
		}
	}
	return r.layouts[p]
}

// way names the links of one sort on pages of one layout, into one part of the
// site. Those on an entry are the site's sections, and are all worth a look.
func (r ruts) way(lead *Lead) string {
	if lead.seen == nil || lead.Depth < 2 {
		return ""
	}
	section, _, _ := strings.Cut(strings.TrimPrefix(lead.URL.Path, "/"), "/")
	return fmt.Sprint(section, " ", lead.seen.Zone, lead.seen.item != nil, r.layout(lead.seen.on.Page))
}

func (r ruts) note(lead *Lead, p *page.Page) {
	if way := r.way(lead); !r.seen[r.layout(p)] {
		r.seen[r.layout(p)], r.repeats[way] = true, 0
	} else if lead.first && way != "" {
		r.repeats[way]++
	}
}

func (r ruts) holds(lead *Lead) bool { return r.repeats[r.way(lead)] >= mostRepeats }
