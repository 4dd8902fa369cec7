// Package gotext puts foreign text into Go source so that it reads well and
// stays text, whatever it holds.
package gotext

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"
)

// Lines lays out a composite literal with one item on each line.
var Lines = jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}

// String gives an expression for text, with a line of source for each of its lines.
func String(text string) *jen.Statement {
	var parts []string
	for line := range strings.Lines(text) {
		if line == "\n" && len(parts) > 0 {
			parts[len(parts)-1] += line
		} else {
			parts = append(parts, line)
		}
	}
	return sum(parts)
}

// JSON gives an expression for compact JSON. A long schema gets a line for each property.
func JSON(text string) *jen.Statement {
	const short = 100
	if len(text) <= short {
		return String(text)
	}
	var parts []string
	start, depth, quoted := 0, 0, false
	for i := 0; i < len(text); i++ {
		breaks := false
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{':
			depth++
			breaks = depth == 2
		case c == '}':
			depth--
		case c == ',':
			breaks = strings.HasSuffix(text[:i], "}") && (depth <= 2 || i-start > short)
		}
		if breaks {
			parts, start = append(parts, text[start:i+1]), i+1
		}
	}
	return sum(append(parts, text[start:]))
}

// sum joins literals with plus signs, up to a number that any parser can nest.
func sum(parts []string) *jen.Statement {
	const most = 500
	if len(parts) == 0 || len(parts) > most {
		return Literal(strings.Join(parts, ""))
	}
	for i, part := range parts {
		parts[i] = quote(part)
	}
	return jen.Id(strings.Join(parts, " +\n"))
}

// Literal gives text as a single string literal.
func Literal(text string) *jen.Statement { return jen.Id(quote(text)) }

func quote(text string) string {
	invisible := func(r rune) bool { return !strconv.IsPrint(r) }
	if strings.ContainsAny(text, `"\`) && strconv.CanBackquote(text) && !strings.ContainsFunc(text, invisible) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}

var importBlock = regexp.MustCompile(`(?s)\nimport \(\n(.*?\n)\)\n`)

// Render gives a file's formatted source, with the standard library's imports
// in a group of their own. Home is any import path within the file's module.
func Render(file *jen.File, home string) ([]byte, error) {
	var out bytes.Buffer
	if err := file.Render(&out); err != nil {
		return nil, err
	}
	text := out.Bytes()
	block := importBlock.FindSubmatchIndex(text)
	if block == nil {
		return text, nil
	}
	own, _, _ := strings.Cut(home, "/")
	var standard, others []byte
	for line := range strings.Lines(string(text[block[2]:block[3]])) {
		_, path, _ := strings.Cut(line, `"`)
		if first, _, _ := strings.Cut(path, "/"); first == own || strings.Contains(first, ".") {
			others = append(others, line...)
		} else {
			standard = append(standard, line...)
		}
	}
	if standard != nil && others != nil {
		standard = append(standard, '\n')
	}
	return slices.Concat(text[:block[2]], standard, others, text[block[3]:]), nil
}
