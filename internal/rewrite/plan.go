// Package rewrite edits HCL and its JSON form. It changes only the ranges that it must, in the dialect and
// style of each file, and knows nothing of Terraform. A caller describes new code as a Value, makes its
// changes through the methods of a Plan, and ends with Plan.Fix.
package rewrite

import (
	"bytes"
	"slices"

	"github.com/tfwire/tfwire/internal/finding"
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

// BeforeFix registers a step that Fix runs first, so that changes to one block can be written together.
func (p *Plan) BeforeFix(step func()) { p.lastSteps = append(p.lastSteps, step) }

// Abandon says that the fix cannot be offered.
func (p *Plan) Abandon() *Plan {
	p.abandoned = true
	return p
}

// Add appends ready-made edits.
func (p *Plan) Add(edits ...text.Edit) *Plan {
	p.edits = append(p.edits, edits...)
	return p
}

// Replace replaces a range with text. If the range has a comment, the fix becomes unsafe.
func (p *Plan) Replace(r text.Range, with string) *Plan {
	p.unsafe = p.unsafe || len(Comments(r)) > 0
	return p.Add(text.Replace(r, with))
}

// Touches reports whether the plan already changes a file.
func (p *Plan) Touches(path string) bool {
	return slices.ContainsFunc(p.edits, func(e text.Edit) bool { return e.Path() == path }) ||
		slices.ContainsFunc(p.jsonRemovals, func(r removal) bool { return r.File.Path == path })
}

// Fix returns the fix, or nil if it was abandoned or would do nothing.
// It is safe only if the caller says so and no step has made it unsafe.
func (p *Plan) Fix(title string, safe bool) *finding.Fix {
	p.finish()
	if p.abandoned || len(p.edits) == 0 {
		return nil
	}
	return &finding.Fix{Title: title, Safe: safe && !p.unsafe, Edits: p.edits}
}

// Apply returns the text that a range would have after the plan, all of whose edits must lie inside it.
func (p *Plan) Apply(r text.Range) string {
	p.finish()
	after := text.Change{Before: r.File, Edits: p.edits}.After()
	return string(after[r.Start : r.End+len(after)-len(r.File.Bytes)])
}

// finish turns the steps that were put off into edits, and sorts all edits.
func (p *Plan) finish() {
	for _, step := range p.lastSteps {
		step()
	}
	p.writeJSONRemovals()
	p.joinRemovals()
}

// ReplaceWord replaces the first occurrence of a word in a range.
func (p *Plan) ReplaceWord(r text.Range, old, with string) *Plan {
	at := bytes.Index(r.Bytes(), []byte(old))
	if at < 0 {
		return p.Abandon()
	}
	return p.Replace(r.File.Range(r.Start+at, r.Start+at+len(old)), with)
}
