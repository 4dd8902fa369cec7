// Package markdown turns HTML into the Markdown that a model reads.
package markdown

import (
	"sync"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
)

// Escapes are off: a model copies what it reads, and "part\_no" is not "part_no".
var shared = sync.OnceValue(func() *converter.Converter {
	return converter.NewConverter(
		converter.WithEscapeMode(converter.EscapeModeDisabled),
		converter.WithPlugins(
			base.NewBasePlugin(),
			commonmark.NewCommonmarkPlugin(commonmark.WithLinkEmptyContentBehavior(commonmark.LinkBehaviorSkip)),
			table.NewTablePlugin(
				table.WithCellPaddingBehavior(table.CellPaddingBehaviorNone),
				table.WithNewlineBehavior(table.NewlineBehaviorPreserve),
				table.WithSkipEmptyRows(true),
			),
		),
	)
})

// FromHTML converts a document. Links are made absolute if pageURL is given.
func FromHTML(document, pageURL string) (string, error) {
	return shared().ConvertString(document, converter.WithDomain(pageURL))
}

// FromNode converts one element, and changes it in doing so: pass a copy of a
// node that is needed afterwards.
func FromNode(node *html.Node, pageURL string) (string, error) {
	text, err := shared().ConvertNode(node, converter.WithDomain(pageURL))
	return string(text), err
}
