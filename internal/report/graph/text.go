package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fatih/color"

	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/report/why"
)

// A branch is one entry of the text tree.
type branch struct {
	title   string
	bold    bool
	details []string
	faults  []Fault
	below   []branch
}

type textWriter struct {
	diagram *Diagram
	style   report.Style
	// expanded has the modules that are in the tree already.
	expanded map[int]bool
	lines    []string
}

func (d *Diagram) text(style report.Style) []string {
	w := textWriter{diagram: d, style: style, expanded: map[int]bool{}}
	for i, root := range d.Roots {
		if i > 0 {
			w.lines = append(w.lines, "")
		}
		tree := branch{title: root.title(), bold: true, faults: root.Faults}
		tree.details = []string{fmt.Sprintf("role: %s, since %s", root.Role, root.Reason)}
		if m := d.Modules[root.Module]; m.Dir != root.Dir {
			tree.title += " → " + m.name()
		}
		w.write(w.expand(tree, root.Module, root.Requirements), "", "")
	}
	return w.lines
}

// expand gives a branch the module's content, the first time that the module is met.
func (w *textWriter) expand(b branch, id int, requirements []Requirement) branch {
	m := w.diagram.Modules[id]
	if w.expanded[id] {
		if len(m.Providers)+len(m.Calls)+len(m.Faults) > 0 {
			b.title += " (see above)"
		}
		return b
	}
	w.expanded[id] = true
	b.faults = slices.Concat(b.faults, m.Faults)
	for _, p := range m.Providers {
		b.below = append(b.below, branch{title: p.title(requirements), details: p.details(), faults: p.Faults})
	}
	for _, call := range m.Calls {
		below := branch{title: "module." + call.Name + w.diagram.target(call), bold: true, details: call.details(), faults: call.Faults}
		if call.Module != nil {
			below = w.expand(below, *call.Module, nil)
		}
		b.below = append(b.below, below)
	}
	return b
}

// write prints a branch. Its first line starts with lead, and its other lines with margin.
func (w *textWriter) write(b branch, lead, margin string) {
	inner := margin + "  "
	if len(b.below) > 0 {
		inner = margin + "│ "
	}
	w.sentence(lead, inner, b.title, func(line string) string {
		if b.bold {
			return w.style.Paint(line, color.Bold)
		}
		return line
	})
	for _, detail := range b.details {
		w.sentence(inner, inner+"  ", detail, func(line string) string { return line })
	}
	for _, f := range b.faults {
		sentence := fmt.Sprintf("! %s[%s]: %s (%s:%d)", f.Severity, f.Rule, f.Message, f.File, f.Line)
		w.sentence(inner, inner+"  ", sentence, func(line string) string { return w.style.PaintSeverity(line, f.severity) })
	}
	for i, below := range b.below {
		if i < len(b.below)-1 {
			w.write(below, margin+"├─ ", margin+"│  ")
		} else {
			w.write(below, margin+"└─ ", margin+"   ")
		}
	}
}

func (w *textWriter) sentence(lead, margin, sentence string, paint func(string) string) {
	first := utf8.RuneCountInString(lead)
	for _, line := range w.style.Wrap(sentence, first, utf8.RuneCountInString(margin)-first) {
		w.lines = append(w.lines, w.style.Paint(lead, color.FgHiBlue)+paint(line))
		lead = margin
	}
}

// The wording below is shared with the pictures.

// target says where a call leads, to follow its name.
func (d *Diagram) target(c Call) string {
	switch {
	case c.Module != nil:
		return " → " + d.Modules[*c.Module].name()
	case c.Source != "":
		return " → " + c.remote() + " (" + c.Unseen + ")"
	}
	return " (" + c.Unseen + ")"
}

func (m *Module) name() string { return cmp.Or(m.Remote, why.DirName(m.Dir)) }

func (c Call) remote() string { return strings.TrimSpace(c.Source + " " + c.Version) }

func (r Root) title() string {
	return fmt.Sprintf("%s (%s, %s)", why.DirName(r.Dir), r.Kind, r.Engine.Title())
}

// title names the provider. Only a root module has requirements, which give the locked version.
func (p Provider) title(requirements []Requirement) string {
	title := p.Name + ": " + p.source
	if p.Address == "" {
		title += "unknown"
	}
	if len(p.Constraints) > 0 {
		title += " " + strings.Join(p.Constraints, ", ")
	}
	if p.Implied {
		title += " (implied)"
	}
	for _, r := range requirements {
		if r.Address == p.Address && r.Locked != "" {
			title += ", locked at " + r.Locked
		}
	}
	return title
}

func (p Provider) details() []string {
	var placed, others []string
	for _, name := range p.Configures {
		if p.Places[name] == "" {
			others = append(others, name)
		} else {
			placed = append(placed, "configures "+name+" for "+p.Places[name])
		}
	}
	return slices.Concat(listed("configures", others), placed, listed("expects", p.Expects))
}

func (c Call) details() []string {
	var details []string
	for _, passed := range c.PassedProviders {
		details = append(details, "is passed "+passed.Child+" = "+passed.Parent)
	}
	return slices.Concat(details, listed("inherits", c.Inherits), listed("lacks", c.Missing))
}

func listed(verb string, names []string) []string {
	if len(names) == 0 {
		return nil
	}
	return []string{verb + " " + strings.Join(names, ", ")}
}
