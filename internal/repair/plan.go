// Package repair builds the fixes that know Terraform. It changes only the ranges that it must,
// in the dialect and manner of each file.
package repair

import (
	"slices"

	"github.com/tfwire/tfwire/internal/edit"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// A Plan collects the steps of one fix. The zero Plan is empty. Steps that meet in one block
// or one new file are written together, when the fix is made.
type Plan struct {
	edits        []edit.Edit
	declarations []*declaration
	passings     []*passing
	doomed       []removal
	supplied     map[supply]bool
	abandoned    bool
	risky        bool
}

// Abandon says that the fix cannot be offered.
func (p *Plan) Abandon() *Plan {
	p.abandoned = true
	return p
}

// Add takes edits as they are.
func (p *Plan) Add(edits ...edit.Edit) *Plan {
	p.edits = append(p.edits, edits...)
	return p
}

// Replace puts text in the place of a range.
func (p *Plan) Replace(r text.Range, with string) *Plan {
	p.risky = p.risky || HasComment(r)
	return p.Add(edit.Replace(r, with))
}

// Set gives an expression a new value.
func (p *Plan) Set(expr *syntax.Expr, value Value) *Plan {
	file, lines := expr.Range.File, value.lines(dialectOf(expr))
	if expr.IsJSON() && isOneLine(file) {
		return p.Replace(expr.Range, oneLine(lines))
	}
	return p.Replace(expr.Range, layOut(file, indentAt(file, expr.Range.Start), lines))
}

// SetArgument gives an argument of a block a new value, adding the argument if need be.
func (p *Plan) SetArgument(block *syntax.Block, name string, value Value) *Plan {
	if argument := block.Attribute(name); argument != nil {
		return p.Set(&argument.Value, value)
	}
	return p.Prepend(block, Item{Key: name, Value: value})
}

// touches reports whether a step so far changes a file.
func (p *Plan) touches(path string) bool {
	return slices.ContainsFunc(p.edits, func(e edit.Edit) bool { return e.Path() == path }) ||
		slices.ContainsFunc(p.doomed, func(r removal) bool { return r.File.Path == path })
}

// Fix returns the fix, or nil if it was abandoned or would do nothing.
// It is safe only if the caller says so and no step drops a comment or asks more of a module's callers.
func (p *Plan) Fix(title string, safe bool) *finding.Fix {
	p.writePassings()
	p.writeDeclarations()
	p.writeJSONRemovals()
	p.joinRemovals()
	if p.abandoned || len(p.edits) == 0 {
		return nil
	}
	return &finding.Fix{Title: title, Safe: safe && !p.risky, Edits: p.edits}
}
