package plan

import (
	"fmt"
	"hash/crc32"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxName is the longest name of a tool or an argument that clients accept.
const maxName = 64

// Words splits text in any spelling (camel, snake, kebab, prose) into
// lower-case words.
func Words(text string) []string {
	var words []string
	start := -1
	var previous rune
	for i, r := range text {
		inWord := unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
		if start >= 0 && (!inWord || unicode.IsUpper(r) && startsWord(previous, text[i+utf8.RuneLen(r):])) {
			words = append(words, strings.ToLower(text[start:i]))
			start = -1
		}
		if inWord && start < 0 {
			start = i
		}
		previous = r
	}
	if start >= 0 {
		words = append(words, strings.ToLower(text[start:]))
	}
	return words
}

// startsWord decides whether a capital begins a word. The S of "HTTPServer"
// does, and the D of "userIDs" does not.
func startsWord(previous rune, rest string) bool {
	if !unicode.IsUpper(previous) {
		return true
	}
	next, size := utf8.DecodeRuneInString(rest)
	after, _ := utf8.DecodeRuneInString(rest[size:])
	return unicode.IsLower(next) && (next != 's' || unicode.IsLower(after))
}

var ligatures = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ı", "i")

// latinWords are the Words of text without accents, and without the letters
// that have no ASCII form.
func latinWords(text string) []string {
	words := Words(text)
	kept := words[:0]
	for _, word := range words {
		if strings.ContainsFunc(word, notASCII) {
			word = strings.Map(func(r rune) rune {
				if notASCII(r) {
					return -1
				}
				return unicode.ToLower(r)
			}, norm.NFKD.String(ligatures.Replace(word)))
			word = strings.Join(Words(word), "")
		}
		if word != "" {
			kept = append(kept, word)
		}
	}
	return kept
}

func notASCII(r rune) bool { return r >= utf8.RuneSelf }

// ToolName spells text as a tool's name: at most 64 characters of [a-z0-9_].
// It is empty if text has no Latin letter or digit.
func ToolName(text string) string { return shorten(strings.Join(latinWords(text), "_")) }

// ArgName gives a valid argument name, [A-Za-z0-9_.-]{1,64}. A name that is
// valid already stays as it is; any other is spelled in snake case.
func ArgName(text string) string {
	if validArg(text) {
		return text
	}
	if bare := strings.TrimSuffix(strings.TrimLeft(text, "$@"), "[]"); validArg(bare) {
		return bare
	}
	if name := ToolName(text); name != "" {
		return name
	}
	return "arg_" + digest(text)
}

func validArg(name string) bool { return spelledWith(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_.-") }

func validTool(name string) bool { return spelledWith(name, "_") }

// spelledWith reports whether a name has only small letters, digits and extra.
func spelledWith(name, extra string) bool {
	return name != "" && len(name) <= maxName && !strings.ContainsFunc(name, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && !strings.ContainsRune(extra, r)
	})
}

// shorten cuts a long name at a word, and keeps it distinct with a digest.
func shorten(name string) string {
	if len(name) <= maxName {
		return name
	}
	suffix := "_" + digest(name)
	head := name[:maxName-len(suffix)]
	if cut := strings.LastIndexByte(head, '_'); cut > maxName/2 {
		head = head[:cut]
	}
	return head + suffix
}

// digest is a short fingerprint. It notices changes; it does not resist forgery.
func digest(text string) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(text))) }

// Slug spells text as a server's name, which is safe as a folder's name too.
func Slug(text string) string {
	if spelledWith(text, "_-") && text[0] != '-' {
		return text
	}
	return strings.ReplaceAll(ToolName(strings.ToLower(text)), "_", "-")
}

// pathWords are the words of a path's literal segments, one list a segment.
func pathWords(path string) [][]string {
	var segments [][]string
	for segment := range strings.SplitSeq(withoutQuery(path), "/") {
		if words := latinWords(withoutParams(segment)); len(words) > 0 {
			segments = append(segments, words)
		}
	}
	return segments
}

func withoutQuery(path string) string {
	if cut := strings.IndexAny(path, "?#"); cut >= 0 {
		return path[:cut]
	}
	return path
}

func withoutParams(text string) string {
	for {
		before, rest, found := strings.Cut(text, "{")
		if !found {
			return text
		}
		_, after, _ := strings.Cut(rest, "}")
		text = before + " " + after
	}
}

// pathParams are the names in braces.
func pathParams(path string) []string {
	var names []string
	for _, part := range strings.Split(path, "{")[1:] {
		if name, _, closed := strings.Cut(part, "}"); closed {
			names = append(names, name)
		}
	}
	return names
}

// lastSegment is the end of a path, before any query and trailing slash.
func lastSegment(path string) string {
	path = strings.TrimRight(withoutQuery(path), "/")
	return path[strings.LastIndexByte(path, '/')+1:]
}
