package refactor

import (
	"bytes"
	"regexp"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// A reference is a name in an expression with the constant steps after it, such as module.a["b"].id.
// Its ranges are right only in native syntax.
type reference struct {
	hcl.Traversal
	file *text.File
}

func referencesIn(expr *syntax.Expr) []reference {
	var uses []reference
	for _, traversal := range expr.Node().Variables() {
		uses = append(uses, reference{traversal, expr.Range.File})
	}
	return uses
}

// name returns what one step is called, or "".
func (ref reference) name(index int) string { return eval.Step(ref.Traversal, index) }

func (ref reference) is(root, name string) bool { return ref.RootName() == root && ref.name(1) == name }

// selector returns the step after root.name, which may pick an instance, or nil.
func (ref reference) selector() hcl.Traverser {
	if len(ref.Traversal) < 3 {
		return nil
	}
	return ref.Traversal[2]
}

// through returns the text from the name to the end of one step.
func (ref reference) through(index int) text.Range {
	return ref.file.Range(ref.Traversal[0].SourceRange().Start.Byte, ref.Traversal[index].SourceRange().End.Byte)
}

func (ref reference) whole() text.Range { return ref.through(len(ref.Traversal) - 1) }

const wordEnd = `(?:[^\pL\pN_-]|$)`

// referencePattern matches root.name and root["name"] in text.
func referencePattern(root, name string) *regexp.Regexp {
	quoted := regexp.QuoteMeta(name)
	return regexp.MustCompile(`\b` + regexp.QuoteMeta(root) + `(?:\s*\.\s*` + quoted + `|\[\\?"` + quoted + `\\?"\])` + wordEnd)
}

// addressIn returns the reference that an address starts with, as in an element of depends_on. It may be quoted.
func addressIn(element *syntax.Expr) (reference, bool) {
	if content, isString := element.String(); isString {
		element = syntax.ParseExpression(&text.File{Bytes: []byte(content)})
	}
	if uses := referencesIn(element); len(uses) > 0 {
		return uses[0], true
	}
	return reference{}, false
}

// interpolationOf widens a reference by the "${" and "}" round it, if they are there.
func interpolationOf(r text.Range) (whole text.Range, found bool) {
	if bytes.HasSuffix(r.File.Bytes[:r.Start], []byte("${")) && bytes.HasPrefix(r.File.Bytes[r.End:], []byte("}")) {
		return r.File.Range(r.Start-2, r.End+1), true
	}
	return r, false
}
