package graph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/report"
)

// short draws each root and call on one line. It leaves out the providers of modules, and counts the faults.
func (d *Diagram) short(style report.Style) []string {
	style.Width = report.Unwrapped
	w := textWriter{diagram: d, style: style, expanded: map[int]bool{}}
	for _, root := range d.Roots {
		tree := branch{title: root.title(), bold: true}
		if m := d.Modules[root.Module]; m.Dir != root.Dir {
			tree.title += " → " + m.name()
		}
		w.write(w.expandShort(tree, root.Module, root.Faults), "", "")
	}
	return w.lines
}

func (w *textWriter) expandShort(b branch, id int, faults []Fault) branch {
	m := w.diagram.Modules[id]
	if w.expanded[id] {
		if len(m.Calls) > 0 {
			b.title += " (see above)"
		}
		b.title += countFaults(faults)
		return b
	}
	w.expanded[id] = true
	faults = slices.Concat(faults, m.Faults)
	for _, p := range m.Providers {
		faults = append(faults, p.Faults...)
	}
	b.title += countFaults(faults)
	for _, calls := range w.diagram.alike(m.Calls) {
		below, faults := branch{title: "module." + calls[0].Name}, []Fault(nil)
		if len(calls) > 1 {
			below.title += fmt.Sprintf(" and %d more", len(calls)-1)
		}
		below.title += w.diagram.wiring(calls[0])
		for _, call := range calls {
			faults = append(faults, call.Faults...)
		}
		if calls[0].Module == nil {
			below.title += countFaults(faults)
		} else {
			below = w.expandShort(below, *calls[0].Module, faults)
		}
		b.below = append(b.below, below)
	}
	return b
}

// wiring says where a call leads and what it passes, to follow its name.
func (d *Diagram) wiring(c Call) string {
	var items []string
	for _, passed := range c.PassedProviders {
		items = append(items, passed.Child+" = "+passed.Parent)
	}
	if len(items) == 0 {
		return d.target(c)
	}
	return d.target(c) + " { " + strings.Join(items, ", ") + " }"
}

// alike groups the calls that lead to one module and pass it the same.
func (d *Diagram) alike(calls []Call) (groups [][]Call) {
	index := map[string]int{}
	for _, call := range calls {
		key := d.wiring(call)
		if _, seen := index[key]; !seen {
			index[key], groups = len(groups), append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], call)
	}
	return groups
}

func countFaults(faults []Fault) string {
	var counts []string
	for _, severity := range finding.Severities {
		others := func(f Fault) bool { return f.severity != severity }
		if number := len(slices.DeleteFunc(slices.Clone(faults), others)); number > 0 {
			counts = append(counts, report.Count(number, severity.String()))
		}
	}
	if len(counts) == 0 {
		return ""
	}
	return " ! " + strings.Join(counts, ", ")
}
