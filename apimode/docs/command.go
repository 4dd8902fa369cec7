package docs

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"mcpgen/crawl/document"
)

const (
	formMedia      = "application/x-www-form-urlencoded"
	multipartMedia = "multipart/form-data"
	// maxCommand bounds the text given to the shell parser for one command.
	maxCommand = 32 << 10
)

var (
	curlStart  = lazily("(?m)(?:^|[\\s$>#%(`|])(curl(?:\\.exe)?)\\s")
	inlineCurl = lazily("(^|`)([$>] )?curl ")
	// angled would be read as a redirection.
	angled       = lazily(`<+([\w][\w .:|/-]*)>+`)
	lineBreak    = lazily("[\\\\^`][ \t]*\n|\n[ \t]*(-[-a-zA-Z]|[\"']?https?://)")
	hereDocument = lazily(`(?s)<<-? ?['"]?\w+['"]?[^\n]*\n\s*(\{.*\})`)
	looseAnd     = lazily(`(\w)&(\w+=)`)
)

// inCommand finds curl commands.
func inCommand(p *page, at int) []*mention {
	block := p.Blocks[at]
	starts := []int{}
	if strings.Contains(block.Text, "curl") && (block.Kind == document.Code || inlineCurl.MatchString(block.Text)) {
		for _, match := range curlStart.FindAllStringSubmatchIndex(block.Text, -1) {
			starts = append(starts, match[2])
		}
	}
	var all []*mention
	for i, start := range starts {
		end := len(block.Text)
		if i+1 < len(starts) {
			end = starts[i+1]
		}
		command := block.Text[start:min(end, start+maxCommand)]
		if block.Kind != document.Code {
			command, _, _ = strings.Cut(command, "`")
		}
		for _, m := range readCurl(shellWords(command)) {
			if input := hereDocument.FindStringSubmatch(command); input != nil && m.body == "@-" {
				m.setBody(input[1])
			}
			all = append(all, m)
		}
	}
	if all != nil && block.Kind == document.Code && starts[0] > 8 {
		all = append(inRequestLine(p, at), all...)
	}
	return all
}

// shellWords splits the first command of a text, and expands nothing.
func shellWords(command string) []string {
	command = strings.NewReplacer("“", `"`, "”", `"`, "‘", "'", "’", "'").Replace(command)
	command = lineBreak.ReplaceAllString(angled.ReplaceAllString(command, "{$1}"), " $1")
	command = looseAnd.ReplaceAllString(command, "$1\x01$2")
	var words []string
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(command)) {
		if err != nil {
			break
		}
		if strings.HasSuffix(strings.TrimRight(command[:word.Pos().Offset()], " \t"), "\n") {
			break // what the command printed
		}
		words = append(words, strings.ReplaceAll(wordText(command, word.Parts), "\x01", "&"))
	}
	return words
}

var shellEscape = lazily("\\\\([\"$`&?\\\\\\[\\]{}=])")

func wordText(command string, parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(shellEscape.ReplaceAllString(part.Value, "$1"))
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(wordText(command, part.Parts))
		default:
			text.WriteString(command[part.Pos().Offset():part.End().Offset()])
		}
	}
	return text.String()
}

var (
	curlLong = map[string]string{
		"--request": "X", "--header": "H", "--data": "d", "--data-raw": "d", "--data-binary": "d", "--data-ascii": "d", "--data-urlencode": "d",
		"--json": "json", "--form": "F", "--form-string": "F", "--user": "u", "--get": "G", "--head": "I", "--upload-file": "T", "--url": "url",
		"--output": "o", "--cookie": "o", "--cookie-jar": "o", "--cacert": "o", "--cert": "o", "--key": "o", "--user-agent": "o", "--referer": "o",
		"--proxy": "o", "--write-out": "o", "--unix-socket": "o", "--max-time": "o", "--resolve": "o",
	}
	curlShort = lazily(`(?s)^-([a-zA-Z#]*?)([XHdFuToAbcewmxE])(.*)$`)
)

func readCurl(words []string) []*mention {
	var m mention
	var targets []target
	implied, inQuery := "GET", false
	for i := 1; i < len(words); i++ {
		word, option, value, switches := words[i], "", "", ""
		switch short := curlShort.FindStringSubmatch(word); {
		case strings.HasPrefix(word, "--"):
			word, value, _ = strings.Cut(word, "=")
			if option = curlLong[word]; option == "G" || option == "I" {
				switches, option = option, ""
			}
		case short != nil:
			switches, option, value = short[1], short[2], short[3]
		case strings.HasPrefix(word, "-"):
			switches = word
		case methodsOnly(word) != nil:
			option, value = "X", word
		default:
			option, value = "url", word
		}
		if option != "" && value == "" && i+1 < len(words) {
			i++
			value = words[i]
		}
		inQuery = inQuery || strings.Contains(switches, "G")
		if strings.Contains(switches, "I") {
			implied = "HEAD"
		}
		switch option {
		case "X":
			m.method = strings.ToUpper(value)
		case "H":
			if header := headerLine.FindStringSubmatch(value); header != nil && !strings.EqualFold(header[1], "host") {
				m.addHeader(header[1], header[2])
			}
		case "d", "json":
			implied = "POST"
			m.setBody(strings.TrimSpace(value))
		case "F":
			implied, m.media = "POST", multipartMedia
			m.setBody(value)
		case "T":
			implied, m.body = "PUT", "@"+value
		case "u":
			m.basic = true
		case "url":
			if targets == nil {
				targets = parseTargets(value, true)
			}
		}
	}
	if inQuery {
		implied = "GET"
	}
	found := mentions(methodsIn(cmp.Or(m.method, implied)), targets, example)
	for _, each := range found {
		each.sample = m.sample
		if inQuery || each.method == "GET" {
			each.query, each.parts = slices.Concat(each.query, m.parts), nil
		}
	}
	return found
}
