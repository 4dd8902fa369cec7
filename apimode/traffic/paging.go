package traffic

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"mcpgen/apimode"
	"mcpgen/apimode/openapi/tree"
	"mcpgen/templates/domain"
)

var (
	// alsoLocate are names that a spec's reader cannot trust, but that the values seen can confirm.
	alsoLocate = map[string]domain.PageBy{
		"p": domain.ByPage, "current": domain.ByPage, "currentpage": domain.ByPage,
		"start": domain.ByOffset, "from": domain.ByOffset, "startat": domain.ByOffset, "startindex": domain.ByOffset,
		"before": domain.ByCursor, "next": domain.ByCursor, "maxid": domain.ByCursor, "lastid": domain.ByCursor,
	}
	endParam   = regexp.MustCompile(`(?i)^_?(end|to|stop|end_?(index|row))$`)
	totalField = regexp.MustCompile(`(?i)^(total|total_?(count|items|results|elements|hits|records|rows)|count|num_?found)$`)
)

func locator(key string) domain.PageBy {
	return cmp.Or(apimode.LocatorNamed(key), alsoLocate[domain.Squash(key)])
}

func pageParam(key string) bool { return apimode.NamesPageSize(key) || locator(key) != "" }

// findPaging takes the values that choose a page out of order. A name is evidence,
// and so is a value that changed when a pager was used.
func (e *endpoint) findPaging(order []string, versions map[string][]slot) []string {
	paging := &domain.Paging{}
	var pageID, sizeID, endID string
	for _, id := range order {
		s := versions[id][0]
		if s.template != "" || len(s.keys) == 0 {
			continue
		}
		least, most, numeric := span(versions[id])
		if bounds := s.node.Items(); len(bounds) == 2 && s.key() == "range" && bounds[1].Kind == tree.Number {
			// Both of its ends belong to the page.
			last := atoi(bounds[1].Text) - atoi(bounds[0].Text)
			s.template = "[" + placeholder("#page|0") + "," + placeholder(fmt.Sprint("#page+", last)) + "]"
			pageID, paging.By, paging.DefaultSize, e.pageSlot = id, domain.ByOffset, last+1, &s
			continue
		}
		if numeric && most < 1e6 && endParam.MatchString(s.key()) {
			endID = id
			continue
		}
		turned := e.turnedByPager(id)
		by := domain.PageBy("")
		switch next := e.cursorField(versions[id]); {
		case numeric && apimode.NamesPageSize(s.key()):
			sizeID = id
			continue
		case next != "" && (locator(s.key()) != "" && !numeric || locator(s.key()) == domain.ByCursor || turned && !numeric):
			by, paging.Next = domain.ByCursor, next
		case locator(s.key()) == domain.ByCursor && e.followsLastItem(versions[id]):
			by = domain.ByLastID
		case numeric && (locator(s.key()) == domain.ByPage || turned && most <= 3):
			by, paging.First = domain.ByPage, domain.JSON(strconv.Itoa(min(least, 1)))
			if least == 1 && turned && len(versions[id]) == 1 {
				paging.First = "0" // the second page was the first to have a number
			}
		case numeric && (locator(s.key()) == domain.ByOffset && most < 1e6 || turned):
			by = domain.ByOffset
		}
		if by != "" && pageID == "" {
			pageID, paging.By = id, by
			if s.template = placeholder("#page"); len(versions[id]) == len(e.calls) && numeric {
				s.template = placeholder("#page|" + cmp.Or(string(paging.First), "0"))
			}
			e.pageSlot = &s
		}
	}
	if sizeID != "" {
		// Asking for what the page asks for is known to work, and keeps pages aligned.
		size := versions[sizeID][0]
		if !slices.ContainsFunc(e.calls, func(c *call) bool { return c.scene.Pager }) { // a home page asks for only the first few
			size = slices.MaxFunc(versions[sizeID], func(a, b slot) int { return atoi(a.node.Text) - atoi(b.node.Text) })
		}
		paging.DefaultSize = atoi(size.node.Text)
		size.template = domain.JSON(size.node.JSON())
		e.pageSize = &size
	}
	if endID != "" && sizeID == "" && paging.By == domain.ByOffset {
		end := versions[endID][0]
		paging.DefaultSize = atoi(end.node.Text) - atoi(versions[pageID][0].node.Text)
		end.template = placeholder(fmt.Sprint("#page+", paging.DefaultSize))
		sizeID, e.pageSize = endID, &end
	}
	if pageID != "" {
		e.paging = paging
	}
	return slices.DeleteFunc(order, func(id string) bool { return id == pageID || id == sizeID })
}

// atoi gives 0 for what is not a number.
func atoi(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

func span(versions []slot) (least, most int, numeric bool) {
	for i, v := range versions {
		number, err := strconv.Atoi(v.node.Text)
		if err != nil {
			return 0, 0, false
		}
		if i == 0 {
			least = number
		}
		least, most = min(least, number), max(most, number)
	}
	return least, most, true
}

// turnedByPager reports whether using a pager gave a slot a value that it otherwise never had.
func (e *endpoint) turnedByPager(id string) bool {
	var paged, plain []string
	for _, c := range e.calls {
		for _, s := range c.slots {
			if s.id() == id && c.scene.Pager {
				paged = append(paged, s.node.Text)
			} else if s.id() == id {
				plain = append(plain, s.node.Text)
			}
		}
	}
	return len(paged) > 0 && len(paged) < len(e.calls) && !slices.Contains(plain, paged[0])
}

// sample bounds the calls that are compared with one another.
func (e *endpoint) sample() []*call { return e.calls[:min(len(e.calls), 20)] }

// cursorField finds the field of a reply whose value a later request sent back,
// or that has the name of a parameter which the first page sends empty.
func (e *endpoint) cursorField(versions []slot) string {
	for _, v := range versions[:min(len(versions), 20)] {
		for _, c := range e.sample() {
			path := ""
			walkFields(c.reply, "", func(at string, node *tree.Node) {
				if node.Text != "" && (node.Text == v.node.Text || v.node.Text == "" && at == v.key()) && nextField.MatchString(at) {
					path = at
				}
			})
			if path != "" {
				return path
			}
		}
	}
	return ""
}

var nextField = regexp.MustCompile(`(?i)next|end_?cursor|continu|(^|\.)(cursor|after|marker)$`)

func (e *endpoint) followsLastItem(versions []slot) bool {
	for _, c := range e.sample() {
		for _, found := range c.lists {
			if n := len(found.items); n > 0 && slices.ContainsFunc(versions, func(v slot) bool {
				return v.node.Text != "" && v.node.Text == found.items[n-1].Str("id")
			}) {
				return true
			}
		}
	}
	return false
}

// totalIn finds the field that counts a list's items on all its pages. Where the
// tool narrows the list, the field must have followed: some count everything.
func (e *endpoint) totalIn(root string) string {
	var candidates []string
	walkFields(e.first().reply, "", func(path string, node *tree.Node) {
		if node.Kind == tree.Number && totalField.MatchString(lastKey(path)) {
			candidates = append(candidates, path)
		}
	})
	for _, path := range candidates {
		fits, beyond := true, false
		for _, c := range e.sample() {
			total := 0
			if node := at(c.reply, path); node != nil {
				total = atoi(node.Text)
			}
			count := len(at(c.reply, root).Items())
			short := e.pageSize != nil && !c.scene.Pager && strconv.Itoa(count) != e.pageSize.node.Text && count < e.longest(root)
			fits, beyond = fits && total >= count && (!short || total == count), beyond || total > count
		}
		if fits && beyond && e.paging != nil {
			return path
		}
	}
	return ""
}

func (e *endpoint) longest(root string) (count int) {
	for _, c := range e.sample() {
		count = max(count, len(at(c.reply, root).Items()))
	}
	return count
}

// sharePaging gives a list the paging of a sibling that takes the same size
// parameter and answers in the same shape: a search rarely fills a page.
func sharePaging(endpoints []*endpoint) {
	paged := map[string]*endpoint{}
	key := func(e *endpoint) string { return e.pageSize.id() + "\n" + e.seen.Root + "\n" + e.seen.Expect }
	for _, e := range endpoints {
		if e.paging != nil && e.pageSize != nil {
			paged[key(e)] = e
		}
	}
	for _, e := range endpoints {
		if e.paging == nil && e.pageSize != nil && e.seen.List && paged[key(e)] != nil {
			e.paging, e.pageSlot = paged[key(e)].paging, paged[key(e)].pageSlot
		}
	}
}
