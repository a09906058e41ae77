package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/history"
	"github.com/tfwire/tfwire/internal/wiring"
)

// reportChanges reports the changes that have one cause. A check of any module of their roots shows the finding,
// since the deleted resource and its configuration may have been in different ones.
func (p *Pass) reportChanges(changes []*history.Change, f finding.Finding) {
	first := changes[0]
	f.Range, f.Dir = first.At, first.Module.Dir
	if f.CallerHelp = f.Help; p.IsRemote(f.Dir) {
		f.Dir = first.Root.Dir
	}
	var roots []*wiring.Root
	for _, c := range changes {
		for _, at := range c.AlsoAt {
			if !slices.Contains(f.AlsoAt, at) {
				f.AlsoAt, f.Related = append(f.AlsoAt, at), append(f.Related, related(at, "this has changed in the same way"))
			}
		}
		roots = append(roots, c.Root)
		f.Causes = append(append(f.Causes, c.Root.Dir), c.Dirs...)
	}
	p.ReportOutside(f, roots...)
}

// affected names the resources of some changes: their count, the first few, and the roots if the line is in none.
func affected(changes []*history.Change) (phrase string, several bool) {
	const mostShown = 3
	var all history.Resources
	var roots, shown []string
	counted := map[string]*wiring.Root{}
	for _, c := range changes {
		roots = append(roots, c.Root.RootModule.Graph.FromTop(c.Root.Dir))
		// A root that is judged for both engines has each change twice.
		counted[c.Root.Dir] = cmp.Or(counted[c.Root.Dir], c.Root)
		if counted[c.Root.Dir] == c.Root {
			all.Add(c.Resources)
		}
	}
	roots, more := slices.Compact(roots), false
	for address := range all.All() {
		if slices.Contains(shown, address.String()) {
			continue // another root has it too
		}
		more = len(shown) == mostShown
		if more {
			break
		}
		shown = append(shown, address.String())
	}
	switch {
	case all.Blocks == 0:
		phrase = "the resources of " + list(shown, "and") + choose(more, " and of more calls", "")
	case all.Blocks == 1 && all.Calls == 0:
		phrase = shown[0]
	default:
		phrase = fmt.Sprintf("%s%d %s (%s%s)", choose(all.Calls > 0, "more than ", ""), all.Blocks,
			choose(all.Blocks == 1, "resource", "resources"), choose(more, "such as ", ""), list(shown, "and"))
	}
	if len(roots) > 1 || roots[0] != "." && changes[0].Module.Dir != changes[0].Root.Dir {
		phrase += " in " + list(roots, "and")
	}
	return phrase, all.Blocks > 1 || all.Calls > 0
}

// nameOfConfig names a configuration, with its module if that is not the root module.
func nameOfConfig(c *history.Config) string {
	switch {
	case c.InModule != "":
		return fmt.Sprintf("%s in %s", c, c.InModule)
	case c.InChild():
		return fmt.Sprintf("%s in the module %s", c, describe(c.Module))
	}
	return c.String()
}

func choose(condition bool, then, otherwise string) string {
	if condition {
		return then
	}
	return otherwise
}
