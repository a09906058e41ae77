package rules

import (
	"fmt"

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
		for _, b := range m.AllProviderBlocks() {
			if b.HasDeprecatedVersion() {
				p.Report(m, describeVersionInBlock(b))
			}
		}
	}
	for n := range p.LocalNames() {
		if n.Entry != nil && n.Entry.Form == configs.StringEntry && n.HasRightProvider() && p.WantsNotices() {
			p.Report(n.Module, finding.Finding{
				Severity: finding.Notice, Subject: n.Name, Range: n.Entry.Range, Label: "it has no source",
				Message: fmt.Sprintf("the entry %q is a bare version string", n.Name),
				Fix:     new(refactor.Plan).Declare(n).Fix("write it as an object", true),
			})
		}
	}
}

func describeVersionInBlock(b wiring.ProviderBlock) finding.Finding {
	f := finding.Finding{
		Severity: finding.Warning, Subject: b.String(), Range: b.Version.Range, Label: "this belongs in required_providers",
		Message: "a version constraint in a provider block is deprecated",
	}
	switch n, plan := b.Module.LocalName(b.Name), new(refactor.Plan); {
	case b.Test != nil:
		f.Fix = plan.RemoveArgument(b.Version).Fix("drop it", false)
	case !b.Override && !n.NeedsSource() && n.DuplicateOf() == nil: // a new entry must not spell out a wrong source
		f.Fix = plan.MoveVersionToEntry(n, b.ProviderConfig).Fix("move it to required_providers", true)
	}
	return f
}
