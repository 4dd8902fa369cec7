package crawl

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mcpgen/templates/adapter/upstream"
)

var (
	apiWord     = regexp.MustCompile(`(?i)(^|[^a-z])(apis?|rest|reference|endpoints?|webapi|restapi|rpc|resources|methods)([^a-z]|$)`)
	versionName = regexp.MustCompile(`(?i)^(v\d+(\.\w+)*((alpha|beta)\d*)?|(version-)?\d+(\.(\d+|x))+|\d{4}-\d\d(-\d\d)?|latest|stable|current|next|master|main|dev|devel|nightly|unstable)$`)
	versionMark = regexp.MustCompile(`(?i)[-_]v\d+(\.\d+)*`)
	language    = regexp.MustCompile(`(?i)^(ar|bg|cs|da|de|el|en|es|fa|fi|fr|he|hi|hu|it|ja|jp|ko|nl|pl|pt|ro|ru|sv|th|tr|uk|vi|zh|cn)([-_][a-z]{2,4})?$`)
	// After a hyphen or an underscore, most codes are also words, as in "try-it".
	languageMark = regexp.MustCompile(`(?:\.([a-z]{2}(?:[-_][a-z]{2,4})?)|[-_]((?:zh|cn|ja|jp|ko|ru)(?:[-_][a-z]{2,4})?))\.(?:html?|mdx?)$`)
	pageSuffix   = regexp.MustCompile(`(?i)(/(index|readme))?(\.(html?|mdx?|markdown))*/?$`)
	notAPage     = regexp.MustCompile(`(?i)\.(png|jpe?g|gif|svg|ico|webp|css|m?js|map|json|ya?ml|xml|rss|atom|pdf|epub|zip|gz|tgz|bz2|xz|tar|jar|exe|dmg|deb|rpm|mp[34]|webm|woff2?|ttf|csv|sh|py|go|java)$`)
	// aside is a page that repeats the reference, or tells of what it once was.
	aside = regexp.MustCompile(`(?i)/(_sources|_modules|_static|blog|genindex|py-modindex|change-?log|release[-_]?notes|whats-?new)(/|$)|/(genindex|print|change-?log|release[-_]?notes)\.\w+$`)
	// acting is an application's link that does something to one record. No page
	// of docs has such an address.
	acting    = regexp.MustCompile(`(?i)/(\d+|[0-9a-f-]{16,})/(delete|remove|destroy|cancel|archive|toggle|approve|reset)\b|/(delete|remove|destroy|cancel|archive|toggle|approve|reset)/(\d+|[0-9a-f-]{16,})/?$`)
	pageQuery = regexp.MustCompile(`^(page|p|id|doc|topic|title|section|article)$`)
	digits    = regexp.MustCompile(`\d+`)
)

// scope says which pages belong to the same reference as the entry page.
type scope struct {
	entry *url.URL
	// root is the folder that holds the reference.
	root string
	// versions holds the version chosen under each folder that has several.
	versions map[string]string
}

func newScope(entry *url.URL) *scope {
	s := &scope{entry: entry, root: referenceRoot(entry.Path), versions: map[string]string{}}
	s.inVersion(entry)
	return s
}

// referenceRoot is the innermost folder named for an API, with the version
// that follows it, or else the folder that holds the page.
func referenceRoot(page string) string {
	segments := strings.Split(strings.Trim(page, "/"), "/")
	last := len(segments) - 1
	for i := last; i >= 0; i-- {
		if apiWord.MatchString(segments[i]) && (i < last || path.Ext(page) == "") {
			if i < last && versionName.MatchString(segments[i+1]) {
				i++
			}
			return "/" + strings.Join(segments[:i+1], "/") + "/"
		}
	}
	// A folder's own page is usually one among its siblings, unless the folder is
	// all that there is of a project, a version or the docs.
	if name := segments[last]; name != "" && path.Ext(page) == "" && (last == 0 && strings.HasSuffix(page, "/") || versionName.MatchString(name) || strings.HasPrefix(name, "doc")) {
		last++
	}
	return strings.TrimSuffix("/"+strings.Join(segments[:last], "/"), "/") + "/"
}

// inside reports whether a page is under the root.
func (s *scope) inside(u *url.URL) bool { return strings.HasPrefix(u.Path+"/", s.root) }

var (
	routesFolder = regexp.MustCompile(`(?i)^(resources|methods|endpoints)$`)
	introName    = regexp.MustCompile(`(?i)^(api[-_](reference|overview|basics|intro(duction)?)|reference|api)$`)
)

// introduces reports whether a page stands beside a folder of endpoints and says
// what they share, such as the base URL and how to authenticate.
func (s *scope) introduces(u *url.URL) bool {
	parent, folder := path.Split(strings.TrimSuffix(s.root, "/"))
	name, beside := strings.CutPrefix(pageSuffix.ReplaceAllString(u.Path, ""), parent)
	return beside && routesFolder.MatchString(folder) && introName.MatchString(name) && (parent != "/" || name != "api")
}

// readable reports whether a link may lead to a page of these docs, in the
// entry's language.
func (s *scope) readable(u *url.URL) bool {
	if upstream.Origin(u) != upstream.Origin(s.entry) || notAPage.MatchString(u.Path) || acting.MatchString(u.Path) {
		return false
	}
	if part := aside.FindString(u.Path); part != "" && !strings.Contains(s.entry.Path, part) && !apiWord.MatchString(s.root) {
		return false
	}
	for name := range u.Query() {
		if !pageQuery.MatchString(name) && !s.entry.Query().Has(name) {
			return false
		}
	}
	if mark := languageOf(u.Path); mark != "" && mark != languageOf(s.entry.Path) {
		return false
	}
	own := strings.Split(s.entry.Path, "/")
	translated := slices.ContainsFunc(own, language.MatchString)
	for segment := range strings.SplitSeq(path.Dir(u.Path), "/") {
		if language.MatchString(segment) && !slices.Contains(own, segment) && (translated || !strings.HasPrefix(segment, "en")) {
			return false
		}
	}
	return true
}

// languageOf gives the language, other than English, that ends a file's name, as in api.ja.md.
func languageOf(page string) string {
	mark := languageMark.FindStringSubmatch(strings.ToLower(page))
	if mark == nil || !language.MatchString(mark[1]+mark[2]) || strings.HasPrefix(mark[1], "en") {
		return ""
	}
	return mark[1] + mark[2]
}

// inVersion reports whether a page is of the version being read. The first
// version asked about under a folder becomes the one.
func (s *scope) inVersion(u *url.URL) bool {
	folder := ""
	for segment := range strings.SplitSeq(strings.Trim(u.Path, "/"), "/") {
		place := ""
		if versionName.MatchString(segment) {
			place = folder
			if rest := strings.TrimPrefix(u.Path, folder+"/"+segment); pageKey(&url.URL{Path: folder + rest}) == pageKey(&url.URL{Path: s.entry.Path}) && strings.Count(rest, "/") > 1 {
				s.versions[place] = "" // a copy of the entry, which has no version in its path
			}
		} else if versionMark.MatchString(segment) {
			place = folder + "/" + versionMark.ReplaceAllString(segment, "*")
		}
		if place != "" || versionName.MatchString(segment) {
			if chosen, ok := s.versions[place]; ok && chosen != segment {
				return false
			}
			s.versions[place] = segment
		}
		folder += "/" + segment
	}
	return true
}

// newness orders paths by the version in them, the one to prefer last.
func newness(u *url.URL) []int {
	for segment := range strings.SplitSeq(strings.ToLower(u.Path), "/") {
		if segment == "stable" || segment == "latest" || segment == "current" {
			return []int{2}
		}
		if versionName.MatchString(segment) || versionMark.MatchString(segment) {
			order := []int{1}
			for _, number := range digits.FindAllString(segment, -1) {
				n, _ := strconv.Atoi(number)
				order = append(order, n)
			}
			return order
		}
	}
	return []int{3}
}

// pageKey is the same for all the usual spellings of one page's address.
func pageKey(u *url.URL) string {
	key := pageSuffix.ReplaceAllString(u.Path, "") + "?" + u.RawQuery
	if route := strings.TrimPrefix(u.Fragment, "!"); len(route) > 1 && route[0] == '/' {
		route, _, _ = strings.Cut(route, "?")
		key += "#" + route
	}
	return key
}
