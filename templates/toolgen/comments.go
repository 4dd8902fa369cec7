package toolgen

import (
	"cmp"
	"go/ast"
	"go/doc/comment"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
)

// note is what a declaration's source says and its type does not.
type note struct {
	comment *ast.CommentGroup
	// computed marks a constant that is shifted, multiplied or combined from others.
	computed bool
}

type noteKey struct {
	line int
	name string
}

// noteOn reads the file that declares an object, once, and finds the object there.
func (p *Program) noteOn(object types.Object) note {
	if object.Pkg() == nil || p.packages[object.Pkg().Path()] == nil {
		return note{}
	}
	at := p.position(object)
	if _, read := p.notes[at.Filename]; !read {
		p.notes[at.Filename] = readNotes(p.packages[object.Pkg().Path()], filepath.Base(at.Filename))
	}
	return p.notes[at.Filename][noteKey{at.Line, object.Name()}]
}

func readNotes(pkg *Package, name string) map[noteKey]note {
	files := token.NewFileSet()
	file, err := pkg.parse(files, name, parser.ParseComments)
	if err != nil {
		return nil // such as a file that cgo made
	}
	notes := map[noteKey]note{}
	add := func(n note, names ...*ast.Ident) {
		for _, name := range names {
			if key := (noteKey{files.Position(name.Pos()).Line, name.Name}); notes[key] == (note{}) {
				notes[key] = n
			}
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			add(note{comment: node.Doc}, node.Name)
			return false
		case *ast.Field:
			add(note{comment: cmp.Or(node.Doc, node.Comment)}, node.Names...)
		case *ast.GenDecl:
			computed := false
			for _, spec := range node.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					add(note{comment: cmp.Or(spec.Doc, node.Doc)}, spec.Name)
				case *ast.ValueSpec:
					if len(spec.Values) > 0 { // a constant without a value repeats the one before
						computed = slices.ContainsFunc(spec.Values, isComputed)
					}
					add(note{computed: computed}, spec.Names...)
				}
			}
		}
		return true
	})
	return notes
}

func isComputed(value ast.Expr) bool {
	for node := range ast.Preorder(value) {
		if binary, ok := node.(*ast.BinaryExpr); ok && slices.Contains([]token.Token{token.SHL, token.MUL, token.OR}, binary.Op) {
			return true
		}
	}
	return false
}

// text gives the comment with each paragraph on one line.
func (n note) text() string {
	printer := comment.Printer{TextWidth: -1}
	return strings.TrimSpace(string(printer.Text(new(comment.Parser).Parse(n.comment.Text()))))
}

// has reports whether the comment holds a directive, such as //mcp:union.
func (n note) has(directive string) bool {
	return n.comment != nil && slices.ContainsFunc(n.comment.List, func(line *ast.Comment) bool {
		return strings.TrimSpace(line.Text) == directive
	})
}
