package rules

import (
	"fmt"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_unbounded_version",
	Summary: "An entry has no version constraint, or a root has neither a lock file nor an upper bound",
	Gravest: finding.Notice,
	Check:   checkUnboundedVersion,
})

func checkUnboundedVersion(p *Pass) {
	unbounded := map[*wiring.LocalName]bool{}
	for _, root := range p.Roots {
		if root.Kind != load.Deployable || root.Lock != nil || !root.Complete() {
			continue
		}
		for _, requirement := range root.Requirements() {
			n := requirement.LocalNames[0]
			if requirement.Constraint().Bounded() || !n.HasRightProvider() {
				continue
			}
			unbounded[n] = true
			p.Report(n.Module, finding.Finding{
				Severity: finding.Notice, Subject: requirement.Provider.Short(), Range: n.Range(), Label: "any future release will do",
				Message: fmt.Sprintf("%s has no lock file and no upper bound for %s", describe(root.RootModule), n.Source()),
				Help:    `Commit the root's .terraform.lock.hcl, or give the root a constraint such as "~> 5.0".`,
			}, root)
		}
	}
	for n := range p.LocalNames() {
		if n.LacksVersion() && n.HasRightProvider() && !unbounded[n] {
			p.Report(n.Module, finding.Finding{
				Severity: finding.Notice, Subject: n.Provider.Short(), Range: n.Entry.NameRange, Label: "any release will do",
				Message: fmt.Sprintf("the entry %q has no version constraint", n.Name),
				Help:    `Give the oldest release that the module works with, such as ">= 5.0".`,
			})
		}
	}
}
