package repair

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfwire/tfwire/internal/edit"
	"github.com/tfwire/tfwire/internal/eval"
	"github.com/tfwire/tfwire/internal/module"
	"github.com/tfwire/tfwire/internal/syntax"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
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

func (u use) is(root, name string) bool {
	return u.RootName() == root && eval.Step(u.Traversal, 1) == name
}

// step returns one step, or nil past the last.
func (u use) step(index int) hcl.Traverser {
	if index >= len(u.Traversal) {
		return nil
	}
	return u.Traversal[index]
}

// through returns the text from the name to the end of one step.
func (u use) through(index int) text.Range {
	return u.file.Range(u.Traversal[0].SourceRange().Start.Byte, u.Traversal[index].SourceRange().End.Byte)
}

func (u use) whole() text.Range { return u.through(len(u.Traversal) - 1) }

const wordEnd = `(?:[^\pL\pN_-]|$)`

var plainWord = regexp.MustCompile(`^[\w./:@-]+$`)

// spelling matches root.name in text. Its first group is just that.
func spelling(root, name string) *regexp.Regexp {
	quoted := regexp.QuoteMeta(name)
	return regexp.MustCompile(`\b(` + regexp.QuoteMeta(root) + `(?:\s*\.\s*` + quoted + `|\[\\?"` + quoted + `\\?"\]))` + wordEnd)
}

// edited returns the text of a range after edits that lie inside it.
func edited(r text.Range, edits []edit.Edit) string {
	slices.SortFunc(edits, func(a, b edit.Edit) int { return a.Range.Compare(b.Range) })
	var b strings.Builder
	at := r.Start
	for _, e := range edits {
		b.Write(r.File.Bytes[at:e.Range.Start])
		b.WriteString(e.Text)
		at = e.Range.End
	}
	b.Write(r.File.Bytes[at:r.End])
	return b.String()
}

// place names a line for a sentence.
func place(r text.Range) string {
	return fmt.Sprintf("%s:%d", filepath.Base(r.File.Path), r.StartPosition().Line)
}

// soleDefinition says why a block may not be all that the module has of an object, or returns nil.
func soleDefinition(m *wiring.Module, block *syntax.Block) error {
	if m.MayLack(block.Label(len(block.Labels) - 1)) {
		return errors.New("files that cannot be seen may refer to it")
	}
	for _, file := range m.Files {
		for other := range file.Doc.BlocksOf(block.Type) {
			if other.Header != block.Header && other.Label(0) == block.Label(0) && other.Label(1) == block.Label(1) {
				return fmt.Errorf("%s defines it too", place(other.Header))
			}
		}
	}
	return nil
}

// editsOnly says which edited file of a module another directory reads through a link, or returns nil.
func (p *Plan) editsOnly(m *wiring.Module) error {
	paths := map[string]bool{}
	for _, e := range p.edits {
		paths[e.Path()] = true
	}
	for _, other := range m.Graph.Modules {
		if i := slices.IndexFunc(other.Files, func(f module.File) bool {
			return paths[f.Doc.File.Path] && filepath.Dir(f.Path) != filepath.Dir(f.Doc.File.Path)
		}); i >= 0 {
			return fmt.Errorf("%s is shared through a link", other.Files[i].Name)
		}
	}
	return nil
}
