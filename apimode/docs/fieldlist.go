package docs

import (
	"strings"

	"mcpgen/crawl/document"
)

var (
	typeWords = lazily(`(?i)^(?:(?:string|str|text|integer|int|int32|int64|long|number|float|double|decimal|boolean|bool|array|list|object|hash|map|dict|enum|date|datetime|timestamp|uuid|file|json|required|optional|nullable|deprecated|null)s?\b(?: of| or)?[\s,|/<>\[\].]*)+`)
	separator = lazily(`^\s*(?::|[–—→]|--?\s|=)`)
	firstWord = lazily(`^[^\s:(=,]+`)
	aside     = lazily(`^[\s:,–—-]*(?:\(([^()]*(?:\([^()]*\)[^()]*)*)\)|\[([^\[\]]*(?:\[\])?)\]|=\s*(<[^>]*>|\[[^\]]*\]|\{[^}]*\}|[^\s:]*))`)
	// typedDefault is a type with the default after it: (int: 10).
	typedDefault = lazily(`^\s*(?:string|int|bool|float|duration)\w*: ("[^"<]+"|-?[\d.]+|true|false)\s*$`)
	closingType  = lazily(`\(([^()]+)\)\.?$`)
	// leadingNeed stands before the name: (optional) depth.
	leadingNeed = lazily("^(?i:[(\\[](opt|optional|required)[)\\]]:? |(optional|required) (`))")
	// remark opens a list item that is not about a parameter.
	remark = lazily(`^(?:Note|NOTE|Warning|Tip|Important|Example|Default|See|Type|Required|Optional|Description|Returns|Method|URL|Content|Code|Since|None|Endpoint|TODO|FIXME|DEPRECATED)s?$`)
)

// entry reads the block that opens a parameter: "name (type, required): text".
func entry(block document.Block) (fields []field) {
	text := strings.TrimSpace(block.Text)
	if need := leadingNeed.FindStringSubmatch(text); need != nil {
		block.Text, block.Lead = text[len(need[0])-len(need[3]):], ""
		fields = entry(block)
		for i := range fields {
			fields[i].qualify(strings.Replace(need[1]+need[2]+".", "opt.", "optional", 1))
		}
		return fields
	}
	written, rest := "", ""
	if strings.HasPrefix(text, "`") {
		written, rest, _ = strings.Cut(text[1:], "`")
		if word := firstWord.FindString(written); word != written {
			written, rest = word, written[len(word):]+rest
		}
	} else {
		written = firstWord.FindString(text)
		rest = text[len(written):]
		marked := strings.TrimRight(block.Lead, ":") == written || block.Kind == document.Term && rest == ""
		lower := written != "" && written[:1] == strings.ToLower(written[:1])
		if remark.MatchString(written) || !marked && (!lower || rest != "" && !separator.MatchString(rest) && !aside.MatchString(rest) && !typeWords.MatchString(strings.TrimSpace(rest))) {
			return nil
		}
	}
	f, ok := newField(written)
	if !ok {
		return nil
	}
	var others []field
	for m := nextName.FindStringSubmatch(rest); m != nil; m = nextName.FindStringSubmatch(rest) {
		others, rest = append(others, namedFields(m[0])...), rest[len(m[0]):]
	}
	for range 4 {
		facts := ""
		trimmed := strings.TrimLeft(strings.ReplaceAll(rest[:min(len(rest), 200)], "`", " "), " \n:,*–—-")
		if m := aside.FindStringSubmatch(strings.ReplaceAll(rest, "`", " ")); m != nil {
			facts, rest = m[1]+m[2]+strings.Trim(m[3], "[]"), strings.TrimPrefix(rest[len(m[0]):], "`")
		} else if facts = typeWords.FindString(trimmed); facts != "" && !startsLower(trimmed[len(facts):]) {
			rest = rest[min(len(rest), 200)-len(trimmed)+len(facts):]
		} else {
			break
		}
		kind, _, _ := strings.Cut(facts, ": ")
		if value := typedDefault.FindStringSubmatch(facts); value != nil {
			f.fallback = unquote(value[1])
		}
		f.setType(kind)
		f.setType(facts)
		f.qualify(strings.NewReplacer("<", "(", ">", ")").Replace(facts))
	}
	f.describe(strings.TrimLeft(rest, " \n:,.*–—→-"))
	if last := closingType.FindStringSubmatch(rest); last != nil && typeWords.FindString(last[1]) == last[1] {
		f.setType(last[1])
	}
	for i := range others {
		others[i].description = f.description
	}
	return append([]field{f}, others...)
}

var nextName = lazily("^(?:,| and| or| /) `[^`]+`")

func startsLower(text string) bool { return text != "" && text[0] >= 'a' && text[0] <= 'z' }

// opensEntry reports whether a block is laid out as the start of a parameter.
func (p *page) opensEntry(at int) bool {
	block := p.Blocks[at]
	switch block.Kind {
	case document.Item, document.Term:
		if requestStart.MatchString(plain(block.Text)) {
			return false
		}
		return !isLabel(block) || labelRole(block.Text) == unlabelled || block.Lead != "" && startsLower(block.Text)
	case document.Heading:
		return p.roles[at].input() && (strings.HasPrefix(block.Text, "`") || startsLower(block.Text))
	case document.Paragraph:
		if !p.roles[at].input() || len(span{p, at, at + 1}.mentions()) > 0 || isLabel(block) && labelRole(block.Text) != unlabelled {
			return false
		}
		name := firstWord.FindString(plain(block.Text))
		rest := plain(block.Text)[len(name):]
		if rest == "" {
			// A name alone is followed by its type, or is set off as code.
			typed := at+1 < len(p.Blocks) && typeWords.MatchString(plain(p.Blocks[at+1].Text))
			return block.Lead != "" && !typeWords.MatchString(name) || typed && (!typeWords.MatchString(name) || name == "text" || name == "file" || name == "date")
		}
		facts := typeWords.FindString(strings.TrimSpace(rest))
		return facts != "" && !startsLower(strings.TrimSpace(rest)[len(facts):]) && (!typeWords.MatchString(name) || block.Text[0] == '`') || block.Lead != "" && (separator.MatchString(rest) || aside.MatchString(rest) || leadingSpans.FindString(block.Text) == block.Text)
	}
	return false
}

var namedEntry = lazily(`^\w+(:| [-–—]| \([^()]*\):?) `)

// maxNesting bounds how deep fields are read inside fields.
const maxNesting = 4

// listFields reads the parameter that opens at a block, with the text and the
// fields that are under it, and returns the block after them.
func (p *page) listFields(at, end, nesting int) (fields []field, next int) {
	first := p.Blocks[at]
	lines := []string{first.Text}
	if first.Kind == document.Paragraph && strings.Contains(first.Text, "\n`") {
		lines = strings.Split(first.Text, "\n")
	}
	for _, line := range lines {
		// Under a label, a name with a capital needs no other mark.
		if first.Text = line; first.Kind == document.Item && first.Lead == "" && p.roles[at].input() && namedEntry.MatchString(line) {
			first.Lead = firstWord.FindString(line)
		}
		fields = append(fields, entry(first)...)
	}
	if fields == nil {
		return nil, at + 1
	}
	f := &fields[len(fields)-1]
	var inner []field
	for next = at + 1; next < end; {
		block := p.Blocks[next]
		deeper := block.Depth > first.Depth
		beside := block.Depth == first.Depth && block.Kind == document.Paragraph && first.Kind != document.Term && p.roles[next] == p.roles[at] && !p.opensEntry(next) && !isLabel(block)
		if !beside && (!deeper || first.Kind == document.Paragraph && p.roles[next] != p.roles[at]) {
			break
		}
		if block.Kind == document.Table {
			more, _ := tableFields(block)
			inner = append(inner, more...)
		} else if block.Kind != document.Paragraph && nesting < maxNesting && p.opensEntry(next) {
			if more, after := p.listFields(next, end, nesting+1); more != nil {
				inner, next = append(inner, more...), after
				continue
			}
		}
		if text := plain(block.Text); typeWords.FindString(text) == text || strings.HasPrefix(text, "Type:") {
			f.setType(text)
			f.qualify(text)
		} else if block.Kind != document.Code && len(f.description) < maxDescription {
			if facts := aside.FindString(text); f.description == "" {
				f.setType(facts + typeWords.FindString(strings.TrimSpace(text[len(facts):])))
			}
			f.describe(block.Text)
		}
		next++
	}
	f.adopt(inner)
	return fields, next
}

// wholeList reads the parameter that opens at a block and those that follow it in
// its list, since what one of them shows of the list holds for all.
func (p *page) wholeList(at, end int) (fields []field, next int) {
	fields, next = p.listFields(at, end, 0)
	first := p.Blocks[at]
	for fields != nil && next < end && p.Blocks[next].Kind == first.Kind && p.Blocks[next].Depth == first.Depth && p.roles[next] == p.roles[at] && p.opensEntry(next) {
		more, after := p.listFields(next, end, 0)
		if more == nil {
			break
		}
		fields, next = append(fields, more...), after
	}
	return fields, next
}

var leadsToChoices = lazily(`(?i)(one of( the following)?|(valid|possible|allowed|accepted|supported) (values|options)( are)?)( values)?:$`)

// adopt takes what is listed under a field as its own fields or as its choices.
func (f *field) adopt(inner []field) {
	switch {
	case len(inner) == 0:
	case f.kind == "object" || f.kind == "array" && f.item != "string" && inner[0].kind != "" || f.kind == "" && inner[0].kind != "":
		f.children = inner
	default:
		closed := leadsToChoices.MatchString(f.description) && !several.MatchString(f.description) && len(inner) > 1
		for _, choice := range inner {
			if f.description += " `" + choice.name + "` " + choice.description; closed {
				f.choices = append(f.choices, choice.name)
			}
		}
	}
}
