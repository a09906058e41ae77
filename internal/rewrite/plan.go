// Package rewrite edits HCL and its JSON form. It changes only the ranges that it must,
// in the dialect and style of each file, and knows nothing of Terraform.
package rewrite

import (
	"slices"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// A Plan collects the steps of one fix. The zero Plan is empty.
type Plan struct {
	edits        []text.Edit
	jsonRemovals []removal
	lastSteps    []func()
	abandoned    bool
	unsafe       bool
}

// MarkUnsafe makes the fix unsafe, whatever the caller of Fix says.
func (p *Plan) MarkUnsafe() { p.unsafe = true }

// BeforeFix registers a step that runs when Fix is called, so that it can write several changes to one block together.
func (p *Plan) BeforeFix(step func()) { p.lastSteps = append(p.lastSteps, step) }

// Abandon says that the fix cannot be offered.
func (p *Plan) Abandon() *Plan {
	p.abandoned = true
	return p
}

// Add takes edits as they are.
func (p *Plan) Add(edits ...text.Edit) *Plan {
	p.edits = append(p.edits, edits...)
	return p
}

// Added returns the edits that the steps so far have made.
func (p *Plan) Added() []text.Edit { return p.edits }

// Replace puts text in the place of a range.
func (p *Plan) Replace(r text.Range, with string) *Plan {
	p.unsafe = p.unsafe || HasComment(r)
	return p.Add(text.Replace(r, with))
}

// Set gives an expression a new value.
func (p *Plan) Set(expr *syntax.Expr, value Value) *Plan {
	file, lines := expr.Range.File, value.Lines(DialectOf(expr))
	if expr.IsJSON() && IsOneLine(file) {
		return p.Replace(expr.Range, oneLine(lines))
	}
	return p.Replace(expr.Range, LayOut(file, IndentAt(file, expr.Range.Start), lines))
}

// SetArgument gives an argument of a block a new value, adding the argument if need be.
func (p *Plan) SetArgument(block *syntax.Block, name string, value Value) *Plan {
	if argument := block.Attribute(name); argument != nil {
		return p.Set(&argument.Value, value)
	}
	return p.Prepend(block, Item{Key: name, Value: value})
}

// Touches reports whether a step so far changes a file.
func (p *Plan) Touches(path string) bool {
	return slices.ContainsFunc(p.edits, func(e text.Edit) bool { return e.Path() == path }) ||
		slices.ContainsFunc(p.jsonRemovals, func(r removal) bool { return r.File.Path == path })
}

// Fix returns the fix, or nil if it was abandoned or would do nothing.
// It is safe only if the caller says so and no step drops a comment or asks more of a module's callers.
func (p *Plan) Fix(title string, safe bool) *finding.Fix {
	for _, step := range p.lastSteps {
		step()
	}
	p.writeJSONRemovals()
	p.joinRemovals()
	if p.abandoned || len(p.edits) == 0 {
		return nil
	}
	return &finding.Fix{Title: title, Safe: safe && !p.unsafe, Edits: p.edits}
}
