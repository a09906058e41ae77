package rules

import (
	"fmt"

	"github.com/tfwire/tfwire/internal/addrs"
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
			if sides := p.Conflict(requirement); sides != nil {
				p.Report(sides[0].Module, describeConflict(root, requirement.Provider, sides), root)
			}
		}
	}
}

func describeConflict(root *wiring.Root, provider addrs.Provider, sides []wiring.VersionConstraint) finding.Finding {
	var claims []string
	var ends []finding.Related
	for _, side := range sides {
		claims = append(claims, fmt.Sprintf("%q in %s", side.Argument.Text, describe(side.Module)))
		ends = append(ends, related(side.Argument.Value.Range, "this must hold too"))
	}
	return finding.Finding{
		Severity: finding.Error, Subject: provider.Short(), Range: ends[0].Range, Label: "no version meets this and the rest",
		Message: fmt.Sprintf("no version of %s meets %s", provider.Source(root.Engine()), list(claims, "and")),
		Help:    fmt.Sprintf("One version serves all that %s calls. A called module does best with a lower bound only.", describe(root.RootModule)),
		Related: ends[1:],
	}
}
