package why

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// Trees is the module trees that the commands why, graph and list describe.
type Trees struct {
	Result *check.Result
	Paths  report.Paths
	Starts []Start
}

// A Start is a module that addresses are relative to.
type Start struct {
	Module *wiring.Module
	// Root is nil for a module that is only called.
	Root *wiring.Root
}

// Starts returns the roots in or below a directory, and the directory's own module if others call it.
// Where there is neither, it returns the roots that call anything there.
func Starts(g *wiring.Graph, dir string) []Start {
	var starts, above []Start
	for _, root := range g.Roots {
		start := Start{root.RootModule, root}
		if vfs.Within(dir, root.Dir) || root.RootModule.Dir == dir {
			starts = append(starts, start)
		} else if slices.ContainsFunc(root.Modules, func(m *wiring.Module) bool { return vfs.Within(dir, m.Dir) }) {
			above = append(above, start)
		}
	}
	for _, m := range g.Modules {
		if m.Dir == dir && len(m.RootOf) == 0 {
			starts = slices.Insert(starts, 0, Start{Module: m})
		}
	}
	if len(starts) == 0 {
		return above
	}
	return starts
}

// Roots returns, sorted, the roots of the starts, and those that call a start. It leaves out snippets,
// and a module that tops a tree only because a root's test runs it.
func (t Trees) Roots() (roots []*wiring.Root) {
	seen := map[*wiring.Root]bool{}
	for _, start := range t.Starts {
		above := []*wiring.Root{start.Root}
		if start.Root == nil || start.Root.Kind == load.Tested {
			above = start.Module.Roots
		}
		for _, root := range above {
			if !seen[root] && root.Kind != load.Tested && !t.Result.Graph.Hides(root.Dir) {
				seen[root], roots = true, append(roots, root)
			}
		}
	}
	slices.SortStableFunc(roots, func(a, b *wiring.Root) int { return cmp.Compare(a.Dir, b.Dir) })
	return roots
}

// unseen returns what the run has skipped, and the files of the trees that do not parse. A check reports those as findings.
func (t Trees) unseen() []finding.Skipped {
	unparsed := map[string]bool{}
	for _, root := range t.Roots() {
		if root.Lock != nil && root.Lock.Doc.Fault != nil {
			unparsed[root.Lock.Doc.File.Path] = true
		}
		for _, m := range root.Modules {
			for _, file := range m.Files {
				if file.Doc.Fault != nil {
					unparsed[file.Doc.Fault.Range.Written().File.Path] = true
				}
			}
		}
	}
	skipped := slices.Clone(t.Result.Skipped)
	for _, path := range slices.Sorted(maps.Keys(unparsed)) {
		skipped = append(skipped, finding.Skipped{Path: path, Kind: finding.SkippedUnknown, Reason: "it does not parse"})
	}
	return skipped
}

// Skipped returns what could not be seen, with its paths masked.
func (t Trees) Skipped() []report.JSONSkipped {
	skipped := t.Paths.JSONSkipped(t.unseen())
	for i := range skipped {
		skipped[i].Path = t.Result.Mask.Text(skipped[i].Path)
	}
	return skipped
}

// NotSeen is Skipped in a few sentences. It passes over snippets, which nobody runs.
func (t Trees) NotSeen() []string {
	isSnippets := func(s finding.Skipped) bool { return s.Kind == finding.SkippedSnippets }
	sentences := t.Paths.NotSeen(slices.DeleteFunc(t.unseen(), isSnippets))
	for i, sentence := range sentences {
		sentences[i] = t.Result.Mask.Text(sentence)
	}
	return sentences
}

// IsRun reports whether the top of a tree is a root indeed, and not a module that nothing here calls.
func IsRun(root *wiring.Root) bool { return root.Purpose.Role == load.RootRole }

// Dirs returns the directories of the roots that are run, and those of the others. Each is sorted, and has no repeats.
func (t Trees) Dirs(roots []*wiring.Root) (run, modules []string) {
	run, modules = []string{}, []string{}
	for _, root := range roots {
		if dir := t.Result.Mask.Text(t.Paths.Relative(root.Dir)); IsRun(root) {
			run = append(run, dir)
		} else {
			modules = append(modules, dir)
		}
	}
	slices.Sort(run)
	slices.Sort(modules)
	return slices.Compact(run), slices.Compact(modules)
}

// Tally counts what Dirs returns: "3 roots", or "3 roots, 1 module".
func Tally(run, modules []string) string {
	var parts []string
	if len(run) > 0 || len(modules) == 0 {
		parts = append(parts, report.Count(len(run), "root"))
	}
	if len(modules) > 0 {
		parts = append(parts, report.Count(len(modules), "module"))
	}
	return strings.Join(parts, ", ")
}

// DirName names a relative directory in a sentence, where a lone dot would be easy to miss.
func DirName(dir string) string {
	if dir == "." {
		return "./"
	}
	return dir
}
