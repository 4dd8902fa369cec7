package shape

import (
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"mcpgen/templates/adapter/web/page"
)

var (
	wordlike = regexp.MustCompile(`^/?[A-Za-z][\w./-]*$`)
	plural   = regexp.MustCompile(`^[A-Za-z_]+[^su]s$`)
	fileName = regexp.MustCompile(`(?i)[^@]\.[a-z][a-z0-9]{0,3}$`)
	notFile  = regexp.MustCompile(`(?i)@|\.(html?|php|aspx?|jsp|git|com|org|net|io)$`)
	// A parameter with such a name orders, translates or narrows a page, wherever it is seen.
	adjusts = regexp.MustCompile(`(?i)sort|order|dir|lang|locale|theme|filter|state|status|format|(?-i:Type)$|redirect|return|^(q|s|next|type|ref|from|ns|utm_.*)$`)
	keyName = regexp.MustCompile(`(?i)(id|pk|key|uuid)$`)
	// These are pages of their own, even beside the names of records.
	ownPages = []string{"new", "add", "create", "edit", "search", "index", "all", "settings", "login", "page"}
)

// claim says that one segment of an address is variable.
type claim struct {
	parts []string
	at    int
	// weak claims hold only if their pages turn out to be built alike.
	weak, listed, prose bool
	// term is set on the name of a tag or the like, which a site's frame may well link to.
	term bool
	// named is set if the link says what the segment does.
	named  bool
	same   *Var
	target *url.URL
}

type learner struct {
	*Model
	pages  []*page.Page
	claims []claim
	// menus holds the paths that menus lead to, and framed those of the site's own frame.
	menus, framed map[string]bool
	// sections counts the pages whose frame links to a path by its own name.
	sections map[string]int
	builds   map[string]string
	// asks holds the first field of the form on each page that has one.
	asks   map[string]string
	users  []string
	byPath map[string]*page.Page
}

// Learn makes a model from pages of one origin, of which the first is the entry.
// users are the names that the signed-in user goes by.
func Learn(pages []*page.Page, users ...string) *Model {
	l := &learner{
		Model: &Model{vars: map[[2]string]*Var{}, selectors: map[[2]string]bool{}, flags: map[[2]string]bool{}, orders: map[[2]string]bool{}, uses: map[[2]string]int{}, settled: map[string]bool{}},
		pages: pages, menus: map[string]bool{}, framed: map[string]bool{}, builds: map[string]string{}, asks: map[string]string{}, sections: map[string]int{},
	}
	for _, p := range pages {
		for _, form := range slices.Backward(p.Forms()) {
			if form.Method == http.MethodPost && form.Zone == page.Content && !form.Hidden && !form.InItem && len(form.Fields()) > 0 {
				l.asks[p.URL.Path] = form.Fields()[0].Name
			}
		}
		counted := map[string]bool{}
		for _, link := range p.Links() {
			if path := strings.Join(segments(link.URL), "/"); p.Local(link.URL) && (link.Zone == page.Frame || link.Zone == page.Menu) {
				l.menus[path], l.framed[path] = true, l.framed[path] || link.Zone == page.Frame
				if link.Zone == page.Frame && !counted[path] && strings.EqualFold(link.Text, path[strings.LastIndex(path, "/")+1:]) {
					l.sections[path], counted[path] = l.sections[path]+1, true
				}
			}
		}
	}
	l.users = strings.Fields(strings.ToLower(strings.Join(users, " ")))
	l.settleEntry()
	l.claimPersonal()
	for _, p := range pages {
		for _, c := range p.Collections() {
			for _, links := range places(p, c) {
				l.claimDifferences(c, links)
			}
			l.claimNames(p, c)
		}
		l.claimProse(p)
		l.claimTerms(p)
	}
	l.settle()
	l.claimTwins()
	l.learnQueries()
	l.learnPersonalKeys()
	// What a page repeats of its own address is known only once that has a shape.
	for range 2 {
		l.claims = nil
		for _, p := range pages {
			l.echo(p)
		}
		l.settle()
	}
	l.findCommon()
	return l.Model
}

func (l *learner) findCommon() {
	counts := map[string]int{}
	l.common = map[string]bool{}
	for _, p := range l.pages {
		for _, literal := range slices.Compact(slices.Sorted(slices.Values(l.Of(p.URL).Literals()))) {
			counts[literal]++
			l.common[literal] = len(l.pages) > 12 && counts[literal]*10 >= len(l.pages)*9
		}
	}
}

// settleEntry keeps literal a number in the entry's address, such as a year or a
// shop's, for which no link has another.
func (l *learner) settleEntry() {
	if len(l.pages) == 0 {
		return
	}
	entry := segments(l.pages[0].URL)
	for i, part := range entry {
		varies := func(link *page.Link) bool {
			parts := segments(link.URL)
			return len(parts) > i && slices.Equal(parts[:i], entry[:i]) && parts[i] != part && page.IsIdentifier(parts[i])
		}
		if slices.ContainsFunc(l.pages, func(p *page.Page) bool { return slices.ContainsFunc(p.Links(), varies) }) {
			return
		}
		l.settled["/"+strings.Join(entry[:i+1], "/")] = true
	}
}

// settle turns claims into variables, from the root down, since each prefix
// depends on the variables before it.
func (l *learner) settle() {
	slices.SortStableFunc(l.claims, func(a, b claim) int { return a.at - b.at })
	for start := 0; start < len(l.claims); {
		weak, order := map[string][]claim{}, []string(nil)
		var touched []*Var
		at := l.claims[start].at
		for ; start < len(l.claims) && l.claims[start].at == at; start++ {
			c := l.claims[start]
			prefix, rest := l.path(c.parts[:at])
			switch {
			case rest || slices.Contains(ownPages, c.parts[at]):
			case !c.term && (at == 0 || !c.listed || c.weak) && len(l.pages) > 3 && l.sections[strings.Join(c.parts[:at+1], "/")]*10 >= len(l.pages)*7:
			case c.weak && l.menus[strings.Join(c.parts[:at+1], "/")] && at == 0:
			case c.weak && !page.IsIdentifier(c.parts[at]):
				if weak[prefix.Pattern] == nil {
					order = append(order, prefix.Pattern)
				}
				weak[prefix.Pattern] = append(weak[prefix.Pattern], c)
			default:
				touched = append(touched, l.grant(prefix.Pattern, c))
			}
		}
		for _, prefix := range order {
			build, confirmed := l.confirmed(prefix, weak[prefix])
			for _, c := range weak[prefix] {
				// A page that is built otherwise, or that is in the site's frame, is a section.
				own, fetched := l.builds[c.target.Path]
				if confirmed && (!fetched || own == build || c.prose && at > 0) && (c.prose || !l.framed[strings.Join(c.parts[:at+1], "/")]) {
					touched = append(touched, l.grant(prefix, c))
				}
			}
		}
		for _, v := range touched {
			v.Rest = v.Rest || v.Root().Rest
		}
	}
}

func (l *learner) grant(prefix string, c claim) *Var {
	v, value := l.at(prefix, ""), unescape(c.parts[c.at])
	v.Values[value], v.listed = true, v.listed || c.listed
	v.Prose = v.Prose || c.prose
	v.Rest = v.Rest || c.named && c.at == len(c.parts)-1 && c.at > 0 && !strings.HasSuffix(c.target.Path, "/") &&
		fileName.MatchString(value) && !notFile.MatchString(value) && filesAt(prefix, value)
	l.alias(v, c.same)
	return v
}

// filesAt tells a file from a record whose name has a dot, as a library's may.
func filesAt(prefix, value string) bool {
	return strings.Count(prefix, "/") > 1 || prefix != "/"+Slot && strings.Count(value, ".") == 1
}

func (l *learner) alias(v, same *Var) {
	if same != nil && !v.listed && v.Same == nil && same.Root() != v {
		v.Same = same.Root()
	}
}

// confirmed reports whether most of the pages that weak claims lead to are built
// alike, and how.
func (l *learner) confirmed(prefix string, claims []claim) (build string, confirmed bool) {
	claimed := map[string]bool{}
	for _, c := range claims {
		claimed[c.target.Path] = true
	}
	counts, fetched, most := map[string]int{}, 0, 0
	for _, p := range l.pages {
		if !claimed[p.URL.Path] {
			continue
		}
		claimed[p.URL.Path] = false
		if _, known := l.builds[p.URL.Path]; !known {
			l.builds[p.URL.Path] = p.Build()
		}
		own := l.builds[p.URL.Path]
		if fetched, counts[own] = fetched+1, counts[own]+1; counts[own] > most {
			build, most = own, counts[own]
		}
	}
	if v := l.vars[[2]string{prefix, ""}]; v != nil && v.listed && prefix != "" && slices.ContainsFunc(slices.Collect(maps.Keys(v.Values)), func(value string) bool { return !page.IsIdentifier(value) }) {
		return build, true
	}
	// Every section of a site is at its root, so there it takes more to convince.
	if prefix == "" {
		return build, most >= 3 && most*10 >= fetched*9
	}
	return build, most >= 2 && most*2 >= fetched && len(claimed) >= 3
}
