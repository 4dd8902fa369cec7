package document

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer/html"
)

// Raw HTML is kept because it is parsed and never shown.
var converter = goldmark.New(
	goldmark.WithExtensions(extension.Table, extension.DefinitionList, extension.TaskList),
	goldmark.WithParserOptions(parser.WithAutoHeadingID(), parser.WithHeadingAttribute()),
	goldmark.WithRendererOptions(html.WithUnsafe(), html.WithHardWraps()),
)

var (
	frontMatter = regexp.MustCompile(`(?s)^\s*(?:---|\+\+\+)[ \t]*\n(.*?)\n(?:---|\+\+\+)[ \t]*\n`)
	frontTitle  = regexp.MustCompile(`(?m)^(?:page_)?title ?[:=] *["']?(.+?)["']?[ \t]*$`)
	frontRoute  = regexp.MustCompile(`(?m)^(?:api|openapi|endpoint): *["']?(.+?)["']?[ \t]*$`)
	// A component on a line of its own would turn the Markdown after it into HTML.
	component = regexp.MustCompile(`(?m)^[ \t]*(</?([A-Z][a-z]\w*|details)\b[^>\n]*>|:::.*|\{[{%].*[%}]\})[ \t]*$`)
	// fieldComponent is a parameter written as <ParamField query="name" type="string">.
	fieldComponent = regexp.MustCompile(`<Param\w*\s+(query|body|path|header)="([^"]+)"(?:\s+type="([^"]*)")?([^>]*)>\s*`)
	// routeComponent is an endpoint written as <Route method="POST" path="/x" />, or
	// with its path inside, or as a {% tag %} with the same attributes.
	routeComponent = regexp.MustCompile(`(?:<[A-Z][a-z]\w*|\{% *[\w-]+)\s((?:(?:"[^"\n]*"|[^<>"\n%])*\s)?method=(?:"[^"\n]*"|[^>"\n%])*)(?:>(/[^<\n]*)?|%\})`)
	tagAttribute   = regexp.MustCompile(`(\w+)=["']([^"']*)["']`)
	// fieldTag is a parameter written as {% x-parameter in="query" name="tag" %}.
	fieldTag = regexp.MustCompile(`\{% *[\w-]*parameter ([^%\n]*)%\}\s*`)
	// partTag opens a group of such parameters, or a response.
	partTag = regexp.MustCompile(`\{% *(?:swagger|api-method)-((?:path|query|body|form-data)-parameters|headers|response)\b[^%\n]*%\}`)
	// pageReference is a link whose address a shortcode works out.
	pageReference = regexp.MustCompile(`\]\(\{\{[<%] *(?:rel)?ref "([^"\s]+)" *[>%]\}\}\)`)
	// needTag is a shortcode that shows as a badge.
	needTag = regexp.MustCompile(`\{\{[<%] *(required|optional|deprecated) *[>%]\}\}`)
	// angled is a placeholder in a URL, which Markdown passes on as a tag.
	angled     = regexp.MustCompile(`([/=])<([A-Za-z_][\w .-]*)>`)
	inlineTags = regexp.MustCompile(`^(a|b|i|em|var|strong|span|code|br|wbr|p|td|li|ul|sup)$`)
)

func markdownToHTML(text string) string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	if front := frontMatter.FindStringSubmatch(text); front != nil {
		text = text[len(front[0]):]
		if route := frontRoute.FindStringSubmatch(front[1]); route != nil {
			text = "`" + route[1] + "`\n\n" + text
		}
		if title := frontTitle.FindStringSubmatch(front[1]); title != nil {
			text = "# " + title[1] + "\n\n" + text
		}
	}
	text = pageReference.ReplaceAllString(unboxed(text), "]($1)")
	text = fieldComponent.ReplaceAllString(text, "\n\n**$1 parameters**\n\n- `$2` ($3$4) ")
	text = fieldTag.ReplaceAllStringFunc(partTag.ReplaceAllString(text, "\n\n**$1**\n\n"), fieldLine)
	text = needTag.ReplaceAllString(routeComponent.ReplaceAllStringFunc(text, routeLine), "($1)")
	text = component.ReplaceAllString(text, "")
	var out strings.Builder
	_ = converter.Convert([]byte(text), &out) // writing to memory cannot fail
	return angled.ReplaceAllStringFunc(out.String(), func(match string) string {
		name := match[2 : len(match)-1]
		if inlineTags.MatchString(name) {
			return match
		}
		return match[:1] + "&lt;" + name + "&gt;"
	})
}

// routeLine spells out the endpoint that a component shows, if it shows one.
func routeLine(tag string) string {
	parts := routeComponent.FindStringSubmatch(tag)
	given := tagAttributes(parts[1])
	address := cmp.Or(given["path"], given["url"], given["endpoint"], parts[2])
	if address == "" {
		return tag
	}
	return "\n\n`" + strings.ToUpper(given["method"]) + " " + strings.TrimSuffix(cmp.Or(given["baseurl"], given["host"]), "/") + address + "`\n\n"
}

// fieldLine spells out the parameter that a tag shows.
func fieldLine(tag string) string {
	given := tagAttributes(tag)
	label, need := "", "optional"
	if given["in"] != "" {
		label = "\n\n**" + given["in"] + " parameters**"
	}
	if given["required"] == "true" || strings.Contains(tag, "required=true") {
		need = "required"
	}
	return label + "\n\n- `" + given["name"] + "` (" + given["type"] + ", " + need + ") "
}

func tagAttributes(tag string) map[string]string {
	given := map[string]string{}
	for _, attribute := range tagAttribute.FindAllStringSubmatch(tag, -1) {
		given[strings.ToLower(attribute[1])] = attribute[2]
	}
	return given
}

// box opens a note or a tab, whose content is indented under it: !!! note "Title".
var box = regexp.MustCompile(`^(?:(?:!!!|\?\?\?\+?) +\w[\w -]*|===[!+]* +(?:"))"?([^"]*)"?\s*$`)

// unboxed puts the content of each box level with the text around it, under the
// box's title. Plain Markdown would take it for a listing.
func unboxed(text string) string {
	var out strings.Builder
	depth := 0
	for line := range strings.Lines(text) {
		inside := 0
		for ; inside < depth && (strings.HasPrefix(line, "    ") || line[0] == '\t'); inside++ {
			if line = line[max(1, 4*strings.Count(line[:1], " ")):]; line == "" {
				line = "\n"
			}
		}
		if strings.TrimSpace(line) != "" {
			depth = inside
		}
		if strings.ContainsAny(line[:1], "!?=") {
			if title := box.FindStringSubmatch(line); title != nil {
				if depth, line = depth+1, "\n"; title[1] != "" {
					line = "\n**" + title[1] + "**\n\n"
				}
			}
		}
		out.WriteString(line)
	}
	return out.String()
}
