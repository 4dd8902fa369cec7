package compact

import (
	"slices"

	"mcpgen/templates/app/rawjson"
	"mcpgen/templates/domain"
)

// container is a list or an object, taken apart.
type container struct {
	list    bool
	members []rawjson.Member
}

func open(value domain.JSON) container { return container{value.IsList(), rawjson.Members(value)} }

// overhead is the room that a member takes besides its value.
func (c container) overhead(m rawjson.Member) int {
	if c.list {
		return len(",")
	}
	return len(spell(m.Name)) + len(`"":,`)
}

func (c container) size(m rawjson.Member) int { return c.overhead(m) + len(m.Value) }

// join makes a value of the same kind, with a mark for the count of members that are left out.
func (c container) join(shown []rawjson.Member, left int) domain.JSON {
	if !c.list {
		if left > 0 {
			shown = append(slices.Clip(shown), rawjson.Member{Name: "…", Value: domain.Quote(mark(left, "fields"))})
		}
		return rawjson.Object(shown)
	}
	items := make([]domain.JSON, len(shown), len(shown)+1)
	for i, m := range shown {
		items[i] = m.Value
	}
	if left > 0 {
		items = append(items, domain.Quote(mark(left, "items")))
	}
	return rawjson.List(items)
}
