package rules

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/wiring"
	"github.com/tfwire/tfwire/project"
)

var _ = register(&Rule{
	Name:    "tfwire_version_conflict",
	Summary: "No version of a provider meets all the constraints of a tree",
	Gravest: finding.Error,
	Check:   checkVersionConflict,
})

func checkVersionConflict(p *Pass) {
	for _, conflict := range p.VersionConflicts() {
		p.Report(conflict.At.Module, describeConflict(conflict), conflict.Roots...)
	}
}

func describeConflict(c *wiring.VersionConflict) finding.Finding {
	source := c.Provider.Source(c.Roots[0].Engine())
	sides := slices.Concat([]wiring.VersionConstraint{c.At}, c.Against, c.Alike)
	f := finding.Finding{
		Severity: finding.Error, Subject: c.Provider.Short(), Range: c.At.Argument.Value.Range, Label: "no version meets this and the rest",
		Message: fmt.Sprintf("no version of %s meets %s", source, list(claimsOf(sides), "and")),
	}
	if len(sides) == 1 {
		f.Label, f.Help = "no version meets this", "Every term of a constraint must hold: a comma means \"and\"."
		return f
	}
	for _, side := range c.Against {
		f.Related = append(f.Related, related(side.Argument.Value.Range, "this must hold too"))
	}
	for _, side := range c.Alike {
		f.Related = append(f.Related, related(side.Argument.Value.Range, "this has the same conflict"))
	}
	for _, side := range c.InEveryRoot {
		f.AlsoAt = append(f.AlsoAt, side.Range())
	}
	dirs := map[string]bool{}
	for _, root := range c.Roots {
		dirs[root.Dir] = true
	}
	f.Help = fmt.Sprintf("One version serves all that %s calls.", describe(c.Roots[0].RootModule))
	if len(dirs) > 1 {
		f.Help = fmt.Sprintf("This stops %d roots, since one version serves all that a root calls.", len(dirs))
	}
	if slices.ContainsFunc(c.Against, wiring.VersionConstraint.IsRemote) {
		f.Help += " Change this constraint, or choose a release of the remote module that admits it."
	} else {
		f.Help += " A called module does best with a lower bound only."
	}
	f.CallerHelp = "One version serves all that a root calls. Choose releases of these modules whose constraints overlap."
	if lower, _ := (&wiring.Requirement{Constraints: sides}).Constraint().Bounds(); len(sides) > 2 {
		f.Help = lines(f.Help+" To see all that blocks the newer version:", fmt.Sprintf("  %s why %s@%s", project.Name, source, lower.Version))
	}
	return f
}

// claimsOf says who asks for what. Where many ask for the same, it counts them.
func claimsOf(sides []wiring.VersionConstraint) (claims []string) {
	const mostNamed = 4
	counts, counted := map[string]int{}, map[string]bool{}
	for _, side := range sides {
		counts[side.Argument.Text]++
	}
	for i, side := range sides {
		switch written := side.Argument.Text; {
		case i == 0 || counts[written] <= mostNamed:
			claims = append(claims, fmt.Sprintf("%q in %s", written, writerOf(side)))
		case !counted[written] && written == sides[0].Argument.Text:
			claims, counted[written] = append(claims, fmt.Sprintf("%q in %d other files", written, counts[written]-1)), true
		case !counted[written]:
			claims, counted[written] = append(claims, fmt.Sprintf("%q in %d files", written, counts[written])), true
		}
	}
	return slices.Compact(claims) // the modules of one release often ask for the same
}

// writerOf names the module of a constraint, or the file elsewhere that generates it.
func writerOf(c wiring.VersionConstraint) string {
	if c.IsRemote() && c.Module.Release() != nil {
		return c.Module.Release().String()
	}
	generated := c.Argument.Value.Range.Generated() || c.Module.Remote != nil
	if path := c.Range().File.Path; generated && filepath.Dir(path) != c.Module.Dir {
		return c.Module.Graph.FromTop(path)
	}
	return describe(c.Module)
}
