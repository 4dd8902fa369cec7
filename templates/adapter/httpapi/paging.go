package httpapi

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"

	"mcpgen/templates/domain"
)

// position says where a page starts. It travels in the cursor, so it is terse.
type position struct {
	// Link is the path and query, or the query alone, that the API gave.
	Link string `json:"l,omitempty"`
	// Value goes into the paging parameter.
	Value domain.JSON `json:"v,omitempty"`
	// Size is fixed by the first request, because page numbers depend on it.
	Size int `json:"s,omitempty"`
	// Seen counts the items on earlier pages.
	Seen int `json:"n,omitempty"`
	// Count and Print describe the page before. They expose a short last page,
	// and an API that answers every number past the end with the same page.
	Count int    `json:"c,omitempty"`
	Print uint32 `json:"p,omitempty"`
	// Trial marks page 1 of an API that may count from 0 or from 1.
	Trial bool `json:"t,omitempty"`
}

// pager asks for one page, and works out where the next one is. Where the end of
// a list is in doubt it offers another page, which costs less than a lost item.
type pager struct {
	domain.Paging
	at    position
	first bool
}

func newPager(paging *domain.Paging, call domain.Call) (*pager, error) {
	p := &pager{first: call.Page == ""}
	if paging != nil {
		p.Paging = *paging
	}
	if !p.first {
		if json.Unmarshal([]byte(call.Page), &p.at) != nil {
			return nil, invalid("the cursor is not from this tool; call again without it")
		}
		return p, nil
	}
	if p.Size != "" && call.Limit > 0 {
		p.at.Size = call.Limit
	} else if p.Size != "" && p.Required {
		p.at.Size = cmp.Or(p.DefaultSize, requiredSize)
	}
	if p.at.Size > 0 {
		p.at.Size = max(min(p.at.Size, cmp.Or(p.MaxSize, p.safeSize(p.at.Size))), p.MinSize)
	}
	if p.Required && p.By == domain.ByOffset {
		p.at.Value = "0"
	} else if p.Required && p.By == domain.ByPage {
		p.at.Value = p.First
	}
	return p, nil
}

const (
	// requiredSize is asked for where the API insists on a size and suggests none.
	requiredSize = 10
	// usualMaxSize is the largest page that nearly every API accepts.
	usualMaxSize = 100
)

// safeSize bounds the size for an API that states no maximum, as long as the
// rest can be had from further pages.
func (p *pager) safeSize(wanted int) int {
	if p.By == "" {
		return wanted
	}
	return max(usualMaxSize, p.DefaultSize)
}

// apply adds the paging parameters to a call's own.
func (p *pager) apply(inputs []input) []input {
	set := func(name string, value domain.JSON) {
		param := domain.Param{Arg: name, In: cmp.Or(p.In, domain.InQuery)}
		inputs = slices.DeleteFunc(inputs, func(in input) bool { return in.In == param.In && in.WireName() == name })
		inputs = append(inputs, input{param, value})
	}
	own := slices.IndexFunc(inputs, func(in input) bool { return in.In == cmp.Or(p.In, domain.InQuery) && in.WireName() == p.Param })
	if own >= 0 && p.first {
		p.at.Value = inputs[own].value // the caller chose where to start
		if p.By == domain.ByOffset {
			p.at.Seen, _ = strconv.Atoi(p.at.Value.Text())
		}
	} else if p.at.Value != "" {
		set(p.Param, p.at.Value)
	}
	if p.at.Size > 0 {
		set(p.Size, number(p.at.Size))
	}
	return inputs
}

// follow gives the page's URL, which stays on the origin of the call's own.
func (p *pager) follow(own *url.URL) *url.URL {
	link, err := url.Parse(p.at.Link)
	if p.at.Link == "" || err != nil {
		return own
	}
	target := *own
	target.RawQuery = link.RawQuery
	if link.Path != "" {
		target.Path, target.RawPath = link.Path, link.RawPath
	}
	return &target
}

func number(n int) domain.JSON { return domain.JSON(strconv.Itoa(n)) }

func (p position) String() string {
	encoded, _ := domain.Encode(p) // Value came from valid JSON
	return string(encoded)
}
