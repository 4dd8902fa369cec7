package docs

import (
	"regexp"
	"sync"
)

// expression is a regular expression that is compiled on first use. Compiling
// all of this package's would slow the start of every command, docs or not.
type expression struct{ compiled func() *regexp.Regexp }

// expressions lets a test find a faulty one that no fixture reaches.
var expressions []*expression

func lazily(source string) *expression {
	e := &expression{sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })}
	expressions = append(expressions, e)
	return e
}

func (e *expression) MatchString(text string) bool {
	return e.compiled().MatchString(text)
}

func (e *expression) FindString(text string) string {
	return e.compiled().FindString(text)
}

func (e *expression) FindStringIndex(text string) []int {
	return e.compiled().FindStringIndex(text)
}

func (e *expression) FindStringSubmatch(text string) []string {
	return e.compiled().FindStringSubmatch(text)
}

func (e *expression) FindStringSubmatchIndex(text string) []int {
	return e.compiled().FindStringSubmatchIndex(text)
}

func (e *expression) FindAllString(text string, n int) []string {
	return e.compiled().FindAllString(text, n)
}

func (e *expression) FindAllStringIndex(text string, n int) [][]int {
	return e.compiled().FindAllStringIndex(text, n)
}

func (e *expression) FindAllStringSubmatch(text string, n int) [][]string {
	return e.compiled().FindAllStringSubmatch(text, n)
}

func (e *expression) FindAllStringSubmatchIndex(text string, n int) [][]int {
	return e.compiled().FindAllStringSubmatchIndex(text, n)
}

func (e *expression) ReplaceAllString(text, with string) string {
	return e.compiled().ReplaceAllString(text, with)
}

func (e *expression) ReplaceAllLiteralString(text, with string) string {
	return e.compiled().ReplaceAllLiteralString(text, with)
}

func (e *expression) ReplaceAllStringFunc(text string, with func(string) string) string {
	return e.compiled().ReplaceAllStringFunc(text, with)
}

func (e *expression) ExpandString(to []byte, template, text string, match []int) []byte {
	return e.compiled().ExpandString(to, template, text, match)
}

func (e *expression) Split(text string, n int) []string {
	return e.compiled().Split(text, n)
}
