package refactor

import (
	"fmt"
	"path/filepath"
	"regexp"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// A use is a name in an expression, with the constant steps that follow it. Its places hold only in native syntax.
type use struct {
	hcl.Traversal
	file *text.File
}

func usesIn(expr *syntax.Expr) []use {
	var uses []use
	for _, traversal := range expr.Node().Variables() {
		uses = append(uses, use{traversal, expr.Range.File})
	}
	return uses
}

// name returns what one step is called, or "".
func (u use) name(index int) string { return eval.Step(u.Traversal, index) }

func (u use) is(root, name string) bool { return u.RootName() == root && u.name(1) == name }

// selector returns the step after root.name, which may pick an instance, or nil.
func (u use) selector() hcl.Traverser {
	if len(u.Traversal) < 3 {
		return nil
	}
	return u.Traversal[2]
}

// through returns the text from the name to the end of one step.
func (u use) through(index int) text.Range {
	return u.file.Range(u.Traversal[0].SourceRange().Start.Byte, u.Traversal[index].SourceRange().End.Byte)
}

func (u use) whole() text.Range { return u.through(len(u.Traversal) - 1) }

const wordEnd = `(?:[^\pL\pN_-]|$)`

var plainWord = regexp.MustCompile(`^[\pL\w./:@-]+( [\pL\w./:@-]+)*$`)

// spellingOf matches root.name in text. Its first group is just that.
func spellingOf(root, name string) *regexp.Regexp {
	quoted := regexp.QuoteMeta(name)
	return regexp.MustCompile(`\b(` + regexp.QuoteMeta(root) + `(?:\s*\.\s*` + quoted + `|\[\\?"` + quoted + `\\?"\]))` + wordEnd)
}

// addressIn returns the name that an element of depends_on or the like starts with, quoted or not.
func addressIn(element *syntax.Expr) (use, bool) {
	if spelt, isString := element.String(); isString {
		element = syntax.ParseExpression(&text.File{Bytes: []byte(spelt)})
	}
	if uses := usesIn(element); len(uses) > 0 {
		return uses[0], true
	}
	return use{}, false
}

// lineName names a line for a sentence.
func lineName(r text.Range) string {
	return fmt.Sprintf("%s:%d", filepath.Base(r.File.Path), r.StartPosition().Line)
}
