package rules

import (
	"fmt"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load"
)

var _ = register(&Rule{
	Name:    "tfwire_unbounded_version",
	Summary: "A root has neither a lock file nor an upper bound for a provider",
	Gravest: finding.Notice,
	Check:   checkUnboundedVersion,
})

func checkUnboundedVersion(p *Pass) {
	for _, root := range p.Roots {
		if root.Kind != load.Deployable || root.Lock != nil || !root.Complete() {
			continue
		}
		for _, requirement := range root.Requirements() {
			n := requirement.LocalNames[0]
			if requirement.Constraint().Bounded() || !n.HasRightProvider() {
				continue
			}
			p.Report(n.Module, finding.Finding{
				Severity: finding.Notice, Subject: requirement.Provider.Short(), Range: n.Range(), Label: "any future release will do",
				Message: fmt.Sprintf("%s has no lock file and no upper bound for %s", describe(root.RootModule), n.Source()),
				Help:    `Commit the root's .terraform.lock.hcl, or give the root a constraint such as "~> 5.0".`,
			}, root)
		}
	}
}
