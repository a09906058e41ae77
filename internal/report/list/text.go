package list

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/report/why"
	"github.com/tfwire/tfwire/internal/wiring"
	"github.com/tfwire/tfwire/project"
)

const (
	// mostRows is how many rows count as one screen.
	mostRows = 30
	// mostRepeating is how many rows one provider may have before those of one version are joined.
	mostRepeating = 8
	// widestLine bounds the names of roots where there is no terminal to do so.
	widestLine = 120
	driftMark  = "!"
)

// A row is uses of one provider, from new to old, that the table shows together.
type row []Use

// rowsOf groups the uses of a provider by a key. Those that are locked come first.
func rowsOf(p *Provider, key func(Use) string) (rows []row) {
	uses := slices.SortedStableFunc(slices.Values(p.Roots), func(a, b Use) int {
		return cmp.Or(min(len(b.Locked), 1)-min(len(a.Locked), 1), addrs.CompareVersions(b.version, a.version), cmp.Compare(b.Constraint, a.Constraint))
	})
	index := map[string]int{}
	for _, use := range uses {
		if _, seen := index[key(use)]; !seen {
			index[key(use)], rows = len(rows), append(rows, nil)
		}
		rows[index[key(use)]] = append(rows[index[key(use)]], use)
	}
	return rows
}

// keys has the ways to group uses into rows, from the finest to the coarsest.
var keys = []func(Use) string{
	func(use Use) string { return use.Locked + "\n" + use.Constraint },
	func(use Use) string { return cmp.Or(use.Locked, fmt.Sprint(use.version.Major)) },
	func(use Use) string { return fmt.Sprint(use.Locked == "", use.version.Major) },
	func(use Use) string {
		if use.Locked == "" {
			return ""
		}
		return fmt.Sprint(use.version.Major)
	},
}

// rows joins rows where that saves the most, until the table fits a screen. Locked major versions are never joined.
// It returns the first provider whose rows it has joined, or nil.
func (v *Inventory) rows() (rows map[*Provider][]row, joined *Provider) {
	rows, coarser, total := map[*Provider][]row{}, map[*Provider][][]row{}, 0
	for _, p := range v.Providers {
		var groupings [][]row
		for _, key := range keys {
			groupings = append(groupings, rowsOf(p, key))
		}
		if !v.whole && len(groupings[0]) > max(mostRepeating, len(groupings[1])) {
			groupings, joined = groupings[1:], cmp.Or(joined, p)
		}
		groupings = slices.CompactFunc(groupings, func(a, b []row) bool { return len(a) == len(b) })
		rows[p], coarser[p], total = groupings[0], groupings[1:], total+len(groupings[0])
	}
	saved := func(p *Provider) int {
		if len(coarser[p]) == 0 {
			return 0
		}
		return len(rows[p]) - len(coarser[p][0])
	}
	for !v.whole && total > mostRows {
		p := slices.MaxFunc(v.Providers, func(a, b *Provider) int { return saved(a) - saved(b) })
		if saved(p) <= 0 {
			break
		}
		total -= saved(p)
		rows[p], coarser[p], joined = coarser[p][0], coarser[p][1:], cmp.Or(joined, p)
	}
	return rows, joined
}

func (v *Inventory) text(style report.Style) (lines []string) {
	rows, joined := v.rows()
	if len(v.Providers) > 0 {
		lines = append(v.table(rows, style), "")
	}
	sentences := v.summary()
	if joined != nil {
		sentences = append(sentences, fmt.Sprintf("Rows are joined to fit. To see each version and root: %s list --provider %s", project.Name, joined.Source))
	}
	for _, sentence := range append(sentences, v.trees.NotSeen()...) {
		lines = append(lines, style.Paragraph(sentence)...)
	}
	return lines
}

func (v *Inventory) table(rows map[*Provider][]row, style report.Style) []string {
	cells, names, drifts := [][]string{{"  SOURCE", "LOCKED", "CONSTRAINT", "USED BY"}}, [][]string{nil}, []bool{false}
	for _, p := range v.Providers {
		source := "  " + p.Source
		if p.Drift {
			source = driftMark + " " + p.Source
		}
		for _, r := range rows[p] {
			run, modules := v.trees.Dirs(r.roots())
			cells = append(cells, []string{source, r.locked(), r.constraint(), why.Tally(run, modules)})
			source, names, drifts = "", append(names, append(run, modules...)), append(drifts, p.Drift)
		}
	}
	if style.Width == report.Unwrapped {
		style.Width = widestLine
	}
	var lines []string
	for i, line := range report.Table(cells) {
		switch {
		case i == 0:
			line = style.Paint(line, color.Bold)
		case !v.whole:
			line = withNames(line, names[i], style)
		}
		if drifts[i] {
			line = style.Paint(line, color.FgYellow)
		}
		lines = append(lines, line)
		for _, name := range names[i] {
			if v.whole {
				lines = append(lines, "      "+report.EscapeLine(why.DirName(name)))
			}
		}
	}
	return lines
}

// withNames ends a line with the names of its roots, if they are few. It cuts them where the line is full.
func withNames(line string, dirs []string, style report.Style) string {
	const mostNames, shortest = 3, 8
	if len(dirs) > mostNames {
		return line
	}
	var names []string
	for _, dir := range dirs {
		names = append(names, report.Escape(why.DirName(dir)))
	}
	all := []rune(strings.Join(names, ", "))
	if whole := line + ": " + string(all); style.Fits(whole) {
		return whole
	}
	for length := min(len(all), widestLine); length >= shortest; length-- {
		if cut := line + ": " + string(all[:length]) + "…"; style.Fits(cut) {
			return cut
		}
	}
	return line
}

func (r row) roots() (roots []*wiring.Root) {
	for _, use := range r {
		roots = append(roots, use.root)
	}
	return roots
}

func (r row) locked() string {
	newest, oldest := r[0].Locked, r[len(r)-1].Locked
	if newest != oldest {
		return oldest + " to " + newest
	}
	return cmp.Or(newest, "none")
}

// constraint gives the commonest one, and counts the others.
func (r row) constraint() string {
	counts := map[string]int{}
	for _, use := range r {
		counts[use.Constraint]++
	}
	if _, some := counts[""]; some {
		counts[""] = 0 // any other says more
	}
	commonest := slices.MaxFunc(slices.Sorted(maps.Keys(counts)), func(a, b string) int { return counts[a] - counts[b] })
	switch {
	case len(counts) == 1 && r[0].conflict:
		return commonest + " (conflict)"
	case len(counts) > 1:
		return fmt.Sprintf("%s and %d more", commonest, len(counts)-1)
	case slices.ContainsFunc(r, func(use Use) bool { return !use.Complete }):
		return cmp.Or(commonest, "none seen")
	}
	return cmp.Or(commonest, "none")
}

func (v *Inventory) summary() (sentences []string) {
	run, modules := v.trees.Dirs(v.trees.Roots())
	where := report.Count(len(run), "root")
	if len(modules) > 0 {
		where += " and " + report.Count(len(modules), "module") + " that nothing here calls"
	}
	if !v.whole {
		sentences = append(sentences, fmt.Sprintf("%s in %s.", report.Count(len(v.Providers), "provider"), where))
	}
	var drifting int
	var byMajors []string
	for _, p := range v.Providers {
		if p.Drift {
			drifting++
		}
		majors := map[uint64]bool{}
		for _, use := range p.Roots {
			if use.Locked != "" && why.IsRun(use.root) {
				majors[use.version.Major] = true
			}
		}
		if len(majors) > 1 {
			byMajors = append(byMajors, p.Source)
		}
	}
	if drifting == 0 {
		return sentences
	}
	const mostNamed = 5
	drift := fmt.Sprintf("%s marks drift: roots differ on %s.", driftMark, report.Count(drifting, "provider"))
	if len(byMajors) > 0 {
		drift += " They lock different major versions of " + report.ListSome(byMajors, mostNamed) + "."
	}
	return append(sentences, drift)
}
