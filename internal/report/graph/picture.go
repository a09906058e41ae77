package graph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/report"
)

// A picture is a diagram as boxes and arrows, for Mermaid and DOT to spell out.
type picture struct {
	boxes  []box
	arrows []arrow
}

type box struct {
	id, title string
	label
	// unseen is set for a module that is not on disk.
	unseen bool
}

type arrow struct {
	from, to string
	label
	// hasProviders is set when the call has a providers map.
	hasProviders bool
}

// A label has lines that are escaped for a terminal, but not yet for Mermaid or DOT.
type label struct {
	lines []string
	// gravest is zero when there is no fault.
	gravest finding.Severity
}

// labelStyle keeps boxes narrow.
var labelStyle = report.Style{Width: 56}

// indent starts a line that belongs to the one above. No escaped text has a tab.
const indent = "\t"

// add writes a sentence, and under it those that belong to it.
func (l *label) add(sentence string, details ...string) {
	lines := labelStyle.Wrap(sentence, 0, 0)
	for _, detail := range details {
		lines = append(lines, labelStyle.Wrap(detail, 0, 0)...)
	}
	l.lines = append(l.lines, lines[0])
	for _, line := range lines[1:] {
		l.lines = append(l.lines, indent+line)
	}
}

// mark adds the name of each rule that has a finding. The messages would not fit.
func (l *label) mark(faults []Fault) {
	for _, f := range faults {
		if line := fmt.Sprintf("! %s: %s", f.Severity, f.Rule); !slices.Contains(l.lines, line) {
			l.lines = append(l.lines, line)
		}
		l.gravest = max(l.gravest, f.severity)
	}
}

func moduleID(id int) string { return fmt.Sprintf("m%d", id) }

func (d *Diagram) picture() picture {
	var p picture
	rootOf := map[int]Root{}
	for i, root := range d.Roots {
		if root.Dir == d.Modules[root.Module].Dir {
			rootOf[root.Module] = root
			continue
		}
		unit := box{id: fmt.Sprintf("u%d", i), title: report.Escape(root.title())}
		unit.mark(root.Faults)
		p.boxes = append(p.boxes, unit)
		p.arrows = append(p.arrows, arrow{from: unit.id, to: moduleID(root.Module), hasProviders: true})
	}
	for _, m := range d.Modules {
		b := box{id: moduleID(m.ID), title: report.Escape(m.name())}
		root, isRoot := rootOf[m.ID]
		if isRoot {
			b.title = report.Escape(root.title())
		}
		for _, provider := range m.Providers {
			b.add(provider.title(root.Requirements), provider.details()...)
			b.mark(provider.Faults)
		}
		b.mark(m.Faults)
		p.boxes = append(p.boxes, b)
		p.addCalls(m)
	}
	return p
}

// addCalls draws one arrow for all calls of one module that pass the same providers.
func (p *picture) addCalls(m *Module) {
	const mostNames = 3
	var order []string
	alike := map[string][]Call{}
	for i, call := range m.Calls {
		to := fmt.Sprintf("%sx%d", moduleID(m.ID), i)
		if call.Module != nil {
			to = moduleID(*call.Module)
		} else {
			unseen := box{id: to, title: call.Unseen, unseen: true}
			if call.Source != "" {
				unseen.add(call.remote())
			}
			p.boxes = append(p.boxes, unseen)
		}
		key := to + "\n" + strings.Join(call.details(), "\n")
		if alike[key] == nil {
			order = append(order, key)
		}
		alike[key] = append(alike[key], call)
	}
	for _, key := range order {
		calls := alike[key]
		to, _, _ := strings.Cut(key, "\n")
		a := arrow{from: moduleID(m.ID), to: to, hasProviders: len(calls[0].PassedProviders) > 0}
		for _, call := range calls[:min(len(calls), mostNames)] {
			a.add("module." + call.Name)
		}
		if len(calls) > mostNames {
			a.add(fmt.Sprintf("and %d more", len(calls)-mostNames))
		}
		for _, detail := range calls[0].details() {
			a.add(detail)
		}
		for _, call := range calls {
			a.mark(call.Faults)
		}
		p.arrows = append(p.arrows, a)
	}
}

// A tint is the colours of a box or an arrow with a fault.
type tint struct{ stroke, fill string }

var tints = map[finding.Severity]tint{
	finding.Error:   {"#c62828", "#fdecea"},
	finding.Warning: {"#b26a00", "#fff6e0"},
	finding.Notice:  {"#00758f", "#e6f6fa"},
}
