package docs

import (
	"net/url"
	"slices"
	"strings"
)

// target is a URL or path as docs write it, with each placeholder as {name}.
type target struct {
	// origin is empty for a bare path, and anyHost where a variable stands for it.
	origin   string
	segments []string
	// slash is set if the path ends with one.
	slash bool
	query []pair
}

type pair struct{ name, value string }

const (
	anyHost = "{host}"
	// A longer target, or one with more segments, is data and not an address.
	maxTarget, maxSegments = 2000, 24
)

func (t target) path() string { return "/" + strings.Join(t.segments, "/") }

func (t target) templated() bool { return strings.Contains(t.path(), "{") }

func variable(segment string) bool { return strings.Contains(segment, "{") }

// cutTarget splits off the address that text starts with. Brackets may hold spaces.
func cutTarget(text string) (address, rest string) {
	end := 0
scan:
	for ; end < len(text); end++ {
		switch c := text[end]; c {
		case '{', '<', '[', '(':
			closer := map[byte]byte{'{': '}', '<': '>', '[': ']', '(': ')'}[c]
			inside := text[end:min(len(text), end+120)]
			if n := strings.IndexByte(inside, closer); n > 0 && !strings.ContainsAny(inside[:n], "`\n") {
				end += n
			}
		case ' ', '\t', '\n', '`', '"', '\'', '\\', '|':
			break scan
		}
	}
	if strings.HasSuffix(text[:end], "/...") {
		return text[:end], text[end:]
	}
	address = strings.TrimRight(text[:end], ".,;:!")
	for _, brackets := range []string{"()", "[]", "<>"} {
		if strings.HasSuffix(address, brackets[1:]) && strings.Count(address, brackets[1:]) > strings.Count(address, brackets[:1]) {
			address = strings.TrimRight(address[:len(address)-1], ".,;:")
		}
	}
	return address, text[len(address):]
}

var (
	withScheme = lazily(`^(?i:(https?)(?:\[s\]|\(s\))?|\W+(?:scheme|protocol)\W+)://(?:[^/@]*@)?([^/?#]+)`)
	hostAlone  = lazily(`^(localhost(:\w+)?|[\w.-]+:\d+|[\w.<>{}-]+\.(com|org|net|io|dev|co|app|ai|gov|edu|me|info|cloud|tld)|\d+(\.\d+){3})/`)
	hostSymbol = lazily(`(?i)^(\$\{?\w+\}?|\.\.\.|:\d+|(?-i:[A-Z_]*(?:URL|HOST|SERVER))|[{<\[]+[\w .:-]*(host|url|uri|server|domain|base|root|instance|address|origin|site|endpoint|api)[\w .:-]*[}>\]]+)(:[^/]+)?/`)
	unrooted   = lazily(`^[A-Za-z_][\w.-]*($|[/?])|^\d+\.\d+/[a-z]`)
	// formatSuffix is a file extension, or a suffix such as @2x, that may be left out.
	formatSuffix  = lazily(`[(\[]\.[^)\]]*[)\]]|\[@[^\]]*\]+`)
	optionalQuery = lazily(`[\[(]([?&])|\{([?&])([\w,.*-]+)\}`)
	optionalPart  = lazily(`\[(/[^?]+)\]|\((/[^?]+)\)|\{/(\w+)\}`)
	// nestedOptions are optional parts within each other, whose words can only be arguments.
	nestedOptions = lazily(`(\[/\w+){2,}\]+|\[/\w+(Name|Id|_id)\]`)
	optionWord    = lazily(`\[/(\w+)`)
	optionalSlot  = lazily(`(/:\w+)\?(/|$)`)
	placeholder   = lazily(`[$#]?\{+[^{}]*\}+|<+[^<>]*>+|\[[^\[\]]*\]|\([^()]*\)|\$[A-Z_][A-Z_\d]*\b|\$[a-z]+_\w+|\$id\b|\$[a-z]+(Id|ID|Name)\b|(^|[/.@,;-]):[A-Za-z_]\w*(-[a-z]+)*|/\*(\w+\*?)?|/#\w*(id|version)\b`)
	shouted       = lazily(`^([A-Z][A-Z\d]*([_-][A-Z\d]+)+|[A-Z]*(ID|NAME|KEY|SLUG|TOKEN|PATH|TYPE|USER|METHOD))(\.\w+)?$`)
	openEnd       = lazily(`/(\.\.\.|path/to/\w+)$`)
	keyWord       = lazily(`(?i)(id|name|key|slug|number|latest)$`)
	// eitherWord is a segment that lists the words which it may be.
	eitherWord = lazily(`/[\[({<]([a-z_-]+(?: ?\| ?[a-z_-]+)+)[\])}>](/|$)`)
	slotWord   = lazily(`(?i)^(method|function|command|action|api)_?name$`)
	converter  = lazily(`^(int|str|string|uuid|slug|path|float|integer) ?:|:\s*(int|str|string|uuid|path|integer|[^a-zA-Z].*)$`)
	notName    = lazily(`[^A-Za-z0-9_-]+`)
	pathText   = lazily(`^[\w/{}.~:@%+,;=$!-]*$`)
	queryName  = lazily(`^[A-Za-z_$][\w.$:-]*(\[[\w.-]*\])*$`)
)

// parseTargets reads an address. One with an optional part is two targets.
// rooted says that the path must start with a slash or a host.
func parseTargets(address string, rooted bool) []target {
	if len(address) > maxTarget || strings.Contains(address, "</") {
		return nil
	}
	address = formatSuffix.ReplaceAllString(address, "")
	address = optionalSlot.ReplaceAllString(address, "[$1]$2")
	address = nestedOptions.ReplaceAllStringFunc(address, func(parts string) string {
		return "[" + optionWord.ReplaceAllString(strings.TrimRight(parts, "]"), "/{$1}") + "]"
	})
	spellings := []string{address}
	if at := optionalPart.FindStringSubmatchIndex(address); at != nil {
		part := string(optionalPart.ExpandString(nil, "$1$2", address, at))
		if at[6] >= 0 {
			part = "/{" + address[at[6]:at[7]] + "}"
		}
		part = strings.NewReplacer("[/", "/", "]]", "]").Replace(part)
		if strings.Count(part, "]") > strings.Count(part, "[") {
			part = strings.TrimRight(part, "]")
		}
		spellings = []string{address[:at[0]] + address[at[1]:], address[:at[0]] + part + address[at[1]:]}
	}
	spellings = eachWord(spellings)
	var targets []target
	for _, spelling := range spellings {
		if t, ok := parseTarget(spelling, rooted); ok {
			targets = append(targets, t)
		}
	}
	return targets
}

// eachWord spells out an address once for each resource that it lists, as in
// /{nodes|ways}/. A choice of keys, as in {id|name}, stays one argument.
func eachWord(addresses []string) []string {
	var all []string
	for _, address := range addresses {
		at := eitherWord.FindStringSubmatchIndex(address)
		var words []string
		if at != nil {
			words = choiceGap.Split(address[at[2]:at[3]], maxSegments)
		}
		if words == nil || slices.ContainsFunc(words, keyWord.MatchString) {
			all = append(all, address)
			continue
		}
		for _, word := range words {
			all = append(all, address[:at[0]]+"/"+word+address[at[4]:])
		}
	}
	return all
}

// keyOf reports whether a segment names the key of a collection, as in /orders/order_id.
func keyOf(collection, segment string) bool {
	kind, keyed := strings.CutSuffix(letters(segment), "id")
	return keyed && kind != "" && !variable(segment) && kind == letters(strings.ReplaceAll(singular(collection), " ", ""))
}

func parseTarget(address string, rooted bool) (t target, ok bool) {
	if m := withScheme.FindStringSubmatch(address); m != nil {
		t.origin, address = strings.ToLower(m[1])+"://"+m[2], address[len(m[0]):]
	} else if host := hostAlone.FindString(address); host != "" {
		t.origin, address = "https://"+host[:len(host)-1], address[len(host):]
		if strings.Contains(host, ":") {
			t.origin = "http://" + host[:len(host)-1]
		}
	} else if host := hostSymbol.FindString(address); host != "" {
		t.origin, address = anyHost, address[len(host):]
	} else if !strings.HasPrefix(address, "/") && (rooted || !unrooted.MatchString(address)) || strings.HasPrefix(address, "//") || strings.HasPrefix(address, "/*") {
		return t, false
	}
	address = optionalQuery.ReplaceAllStringFunc(address, func(part string) string {
		return strings.ReplaceAll(strings.Trim(part, "[({}*"), ",", "&")
	})
	braced := strings.Contains(address, "{")
	path, query, _ := strings.Cut(strings.ReplaceAll(address, "?}", "}"), "?")
	if at := openEnd.FindStringIndex(path); at != nil && (at[0] > 0 || path == "/...") {
		path = path[:at[0]] + "/{path}"
	}
	path = strings.NewReplacer("%7B", "{", "%7D", "}", "%3C", "<", "%3E", ">").Replace(path)
	path = placeholder.ReplaceAllStringFunc("/"+strings.TrimPrefix(path, "/"), func(written string) string {
		lead := ""
		if strings.ContainsAny(written[:1], "/.@,;-") {
			lead, written = written[:1], written[1:]
		}
		return lead + "{" + placeholderName(written) + "}"
	})
	path, _, _ = strings.Cut(path, "#")
	if !pathText.MatchString(path) || strings.Contains(strings.ReplaceAll(path, "}..{", ""), "..") || path == "/etc" || strings.HasPrefix(path, "/path/to/") || strings.HasSuffix(path, "$") || strings.Count(path, "/") > maxSegments || strings.Count(path, "{") != strings.Count(path, "}") {
		return t, false
	}
	for segment := range strings.SplitSeq(path, "/") {
		// Docs that have braces for placeholders mean a word such as X-TRUST as it is.
		if m := shouted.FindStringSubmatch(segment); m != nil && (!braced || !strings.Contains(segment, "-") || keyWord.MatchString(segment)) {
			segment = "{" + placeholderName(m[1]) + "}" + m[4]
		} else if n := len(t.segments); slotWord.MatchString(segment) || n > 0 && keyOf(t.segments[n-1], segment) {
			segment = "{" + segment + "}"
		}
		if segment != "" {
			t.segments = append(t.segments, segment)
		}
	}
	t.slash = len(t.segments) > 0 && strings.HasSuffix(path, "/")
	t.query = parsePairs(query)
	return t, true
}

func placeholderName(written string) string {
	name, _, _ := strings.Cut(strings.Trim(written, "{}<>[]()$#:*+ "), "#")
	name = strings.ReplaceAll(converter.ReplaceAllString(name, ""), "|", " or ")
	if name = strings.Trim(notName.ReplaceAllString(name, "_"), "_-"); name == "" || name[0] <= '9' {
		return "value"
	}
	if name == strings.ToUpper(name) {
		name = strings.ToLower(name)
	}
	return name
}

// parsePairs reads a query or a form, keeping only what has a plausible name.
func parsePairs(text string) []pair {
	var pairs []pair
	for part := range strings.SplitSeq(text, "&") {
		name, value, _ := strings.Cut(strings.TrimSpace(part), "=")
		if name = unescape(name); !strings.Contains(name, "[") {
			name = strings.TrimRight(name, "])")
		}
		if queryName.MatchString(name) {
			pairs = append(pairs, pair{name, unescape(value)})
		}
	}
	return pairs
}

func unescape(text string) string {
	if plain, err := url.QueryUnescape(text); err == nil {
		return plain
	}
	return text
}
