package rules

import (
	"fmt"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_legacy_requirement",
	Summary: "A version constraint is written in a form from before Terraform 0.13",
	Gravest: finding.Warning,
	Fixable: true,
	Check:   checkLegacyRequirement,
})

func checkLegacyRequirement(p *Pass) {
	for _, m := range p.Modules {
		for _, c := range m.ProviderBlocks {
			if c.Version != nil && !refusedVersion(p, m, c) {
				checkBlockVersion(p, m, c)
			}
		}
		for _, n := range m.LocalNames {
			if p.WantsNotices() && n.Entry != nil && n.Entry.Form == configs.StringEntry && installable(n) && impliedFaultOf(n).severity == 0 {
				p.Report(m, finding.Finding{
					Severity: finding.Notice, Subject: n.Name, Range: n.Entry.Range, Label: "it has no source",
					Message: fmt.Sprintf("the entry %q is a bare version string", n.Name),
					Fix:     new(refactor.Plan).Declare(n).Fix("write it as an object", true),
				})
			}
		}
	}
	for _, root := range p.Roots {
		for _, test := range root.Tests {
			for _, c := range test.ProviderConfigs {
				if c.Version != nil && !c.Mock() && root.Engine() == addrs.OpenTofu && !refusedVersion(p, root.RootModule, c) {
					f := deprecatedVersion(c)
					f.Fix = new(refactor.Plan).RemoveValue(c.Version.Range, c.Version.Value).Fix("drop it", false)
					p.Report(root.RootModule, f, root)
				}
			}
		}
	}
}

func deprecatedVersion(c *configs.ProviderConfig) finding.Finding {
	return finding.Finding{
		Severity: finding.Warning, Subject: c.String(), Range: c.Version.Range, Label: "this belongs in required_providers",
		Message: "a version constraint in a provider block is deprecated",
	}
}

// refusedVersion reports whether a block's version is for invalid_requirement to judge.
func refusedVersion(p *Pass, m *wiring.Module, c *configs.ProviderConfig) bool {
	_, err := p.Constraint(c.Version.Text)
	return err != nil || m.ResolveLocalName(c.Name).Provider.IsBuiltIn()
}

func checkBlockVersion(p *Pass, m *wiring.Module, c *configs.ProviderConfig) {
	f := deprecatedVersion(c)
	// The entry needs a source, so it has to wait until that is right.
	if n := m.LocalName(c.Name); !c.Override && impliedFaultOf(n).severity == 0 && declaredBefore(n) == nil {
		f.Fix = new(refactor.Plan).DeclareVersion(n, c.Version.Text).RemoveValue(c.Version.Range, c.Version.Value).Fix("move it to required_providers", true)
	}
	p.Report(m, f)
}
