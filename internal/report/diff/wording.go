package diff

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/history"
	"github.com/tfwire/tfwire/internal/report"
)

// This file has what the text and the Markdown both say.

const (
	// mostSections and mostChanges bound the groups of roots, and the causes in each, that people get.
	mostSections, mostChanges = 40, 12
	// mostRootNames is how many roots of a group are named.
	mostRootNames = 4

	jsonHasAll = "--format json lists all."
)

// A section is the roots that have the very same changes, as when they call one module or share a version.
type section struct {
	Root
	names []string
}

// sections returns those that people get, and the number of roots that are in none of them.
func (d *Diff) sections() (sections []*section, left int) {
	for _, root := range d.Roots {
		name := root.Dir
		if name == "." {
			name = "./"
		}
		if root.Engine != "" {
			name += " under " + root.Engine.Title()
		}
		switch i := slices.IndexFunc(sections, func(s *section) bool { return sameChanges(s.Root, root) }); {
		case i >= 0:
			sections[i].names = append(sections[i].names, name)
		case len(sections) < mostSections:
			sections = append(sections, &section{root, []string{name}})
		default:
			left++
		}
	}
	return sections, left
}

// title names the roots. Quote is applied to each name.
func (s *section) title(quote func(string) string) string {
	var names []string
	for _, name := range s.names[:min(len(s.names), mostRootNames+1)] {
		names = append(names, quote(name))
	}
	switch {
	case len(s.names) == 1:
		return names[0]
	case len(s.names) > len(names):
		names = append(names[:mostRootNames], "...")
	}
	return fmt.Sprintf("In each of %d roots: %s", len(s.names), strings.Join(names, ", "))
}

// An entry is one cause or one provider.
type entry struct {
	label    string
	severity finding.Severity
	// rest follows the label. Before and after may be "".
	rest, before, after string
	addresses           []string
}

func (d *Diff) entries(root Root) (entries []entry) {
	for _, c := range root.Changes[:min(len(root.Changes), mostChanges)] {
		entries = append(entries, d.changeEntry(c))
	}
	if rest := root.Changes[len(entries):]; len(rest) > 0 {
		more := report.Count(len(rest), "more cause")
		entries = append(entries, entry{label: more, rest: strings.Join(totals(rest), ", ") + "; " + jsonHasAll})
	}
	for _, p := range root.Providers {
		entries = append(entries, providerEntry(p))
	}
	return entries
}

func (d *Diff) changeEntry(c Change) entry {
	e := entry{label: effects[c.rank].words, severity: effects[c.rank].severity, addresses: d.outline(c.resources)}
	adjective := ""
	if c.Deleted {
		adjective = "deleted "
	}
	e.rest = fmt.Sprintf("%s, at %s:%d", countResources(c.resources, adjective), c.Cause[0].File, c.Cause[0].Line)
	if others := len(c.Cause) - 1; others > 0 {
		e.rest += " and " + report.Count(others, "more line")
	}
	withSource := c.After != nil && c.After.Source != c.Before.Source
	e.before, e.after = c.Before.describe(withSource), "no configuration"
	if c.After != nil {
		e.after = c.After.describe(withSource)
	}
	return e
}

func (b Binding) describe(withSource bool) string {
	name := b.Configuration
	if b.Module != "" {
		name += " of " + b.Module
	}
	if withSource {
		name += " (" + b.Source + ")"
	}
	return name + ": " + b.Place
}

func providerEntry(p ProviderChange) entry {
	e := entry{label: "provider", rest: "another version", before: p.Before.describe(), after: p.After.describe()}
	switch {
	case p.Before == nil:
		e.rest = "new"
	case p.After == nil:
		e.rest = "no longer required"
	case p.Before.Source != p.After.Source:
		e.rest = "another source"
	case p.Before.Locked == p.After.Locked:
		e.rest = "another constraint"
	}
	return e
}

func (p *Provider) describe() string {
	if p == nil {
		return ""
	}
	words := p.Source + ": " + cmp.Or(p.Constraint, "any version")
	if p.Locked != "" {
		words += "; locked at " + p.Locked
	}
	return words
}

func countResources(r history.Resources, adjective string) string {
	var parts []string
	if r.Blocks == math.MaxInt {
		parts = append(parts, "at least "+report.Count(r.Blocks, adjective+"resource"))
	} else if r.Blocks > 0 {
		parts = append(parts, report.Count(r.Blocks, adjective+"resource"))
	}
	if r.Calls > 0 {
		parts = append(parts, report.Count(r.Calls, adjective+"module call"))
	}
	return strings.Join(parts, " and ")
}

// totals has a phrase for each effect that some changes have, such as "2 resources stranded".
func totals(changes []Change) (phrases []string) {
	sums := make([]history.Resources, len(effects))
	for _, c := range changes {
		sums[c.rank].Add(c.resources)
	}
	for rank, sum := range sums {
		if counted := countResources(sum, ""); counted != "" {
			phrases = append(phrases, counted+" "+effects[rank].words)
		}
	}
	return phrases
}

// verdict sums up the diff in one sentence, which has no text from the files.
func (d *Diff) verdict() string {
	switch {
	case d.Compared == 0:
		return "No root was compared. This does not mean that nothing has changed."
	case len(d.Roots) == 0 && !d.Complete:
		return "No change was found in " + report.Count(d.Compared, "root") + ", but not everything could be compared."
	case len(d.Roots) == 0:
		return "No change in " + report.Count(d.Compared, "root") +
			": each resource keeps its configuration and place, and each provider its source and version."
	}
	var changes []Change
	dirs, providers := map[string]bool{}, map[string]bool{}
	for _, root := range d.Roots {
		if !dirs[root.Dir] { // under two engines, the graver version counts
			changes, dirs[root.Dir] = append(changes, root.Changes...), true
		}
		for _, p := range root.Providers {
			providers[cmp.Or(p.After, p.Before).Source] = true
		}
	}
	phrases := totals(changes)
	if len(providers) > 0 {
		phrases = append(phrases, report.Count(len(providers), "provider")+" changed")
	}
	return fmt.Sprintf("In %d of %s: %s.", len(dirs), report.Count(d.Compared, "root"), strings.Join(phrases, ", "))
}

// remarks names the base, and the command that says more. Quote is applied to what a user would type.
func (d *Diff) remarks(quote func(string) string) []string {
	remarks := []string{fmt.Sprintf("Compared with %s (merge base %.7s).", quote(d.Base.Name), d.Base.Commit)}
	if len(d.Roots) > 0 && len(d.Roots[0].Changes) > 0 && effects[d.Roots[0].rank()].severity == finding.Warning {
		remarks = append(remarks, "For what the plan will do, and the remedy, run: "+quote("tfwire check --base "+d.Base.Name))
	}
	return remarks
}

func rootsLeftOut(number int) string {
	return "Not shown: " + report.Count(number, "more root") + " with changes; " + jsonHasAll
}
