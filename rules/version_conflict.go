package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_version_conflict",
	Summary: "No version of a provider meets all the constraints of a tree",
	Gravest: finding.Error,
	Check:   checkVersionConflict,
})

func checkVersionConflict(p *Pass) {
	for _, root := range p.Roots {
		for _, requirement := range root.Requirements() {
			if p.Satisfiable(requirement.Constraints) {
				continue
			}
			sides := conflicting(p, requirement.Constraints)
			slices.SortStableFunc(sides, func(a, b wiring.VersionConstraint) int { return cmp.Compare(remoteness(a), remoteness(b)) })
			var claims []string
			var ends []finding.Related
			for i, side := range sides {
				claims = append(claims, fmt.Sprintf("%q in %s", side.Argument.Text, describe(side.Module)))
				if i > 0 {
					ends = append(ends, related(side.Argument.Value.Range, "this must hold too"))
				}
			}
			p.Report(sides[0].Module, finding.Finding{
				Severity: finding.Error, Subject: requirement.Provider.Short(), Range: sides[0].Argument.Value.Range, Label: "no version meets this and the rest",
				Message: fmt.Sprintf("no version of %s meets %s", requirement.Provider.Source(root.Engine()), list(claims, "and")),
				Help:    fmt.Sprintf("One version serves all that %s calls. A called module does best with a lower bound only.", describe(root.RootModule)),
				Related: firstFew(ends),
			}, root)
		}
	}
}

// remoteness puts first the constraints that the user can edit.
func remoteness(limit wiring.VersionConstraint) int {
	if limit.Module.Installed {
		return 1
	}
	return 0
}

// conflicting drops every limit that the conflict does not need, the last first.
func conflicting(p *Pass, limits []wiring.VersionConstraint) []wiring.VersionConstraint {
	needed := wiring.DistinctConstraints(limits)
	for i := len(needed) - 1; i >= 0; i-- {
		if rest := slices.Delete(slices.Clone(needed), i, i+1); !p.Satisfiable(rest) {
			needed = rest
		}
	}
	return needed
}
