package rules

import (
	"fmt"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_unused_provider",
	Summary: "Nothing in the tree uses an entry or a provider block",
	Gravest: finding.Notice,
	Check:   checkUnusedProvider,
})

func checkUnusedProvider(p *Pass) {
	for n := range p.LocalNames() {
		if n.Installable() && n.Unused() {
			p.Report(n.Module, finding.Finding{
				Severity: finding.Notice, Subject: n.Name, Range: n.Entry.NameRange, Label: "init installs it all the same",
				Message: fmt.Sprintf("nothing in this module or below it uses %s", n.Source()),
				Help:    "Keep it for as long as state has resources of that provider.",
			})
		}
	}
	for _, m := range p.Modules {
		for _, c := range m.ProviderConfigs {
			if !c.BadAlias && m.LocalName(c.Name).Installable() && c.Usage() == wiring.Unused {
				p.Report(m, finding.Finding{
					Severity: finding.Notice, Subject: c.String(), Range: c.Block.Header, Label: "unused",
					Message: fmt.Sprintf("nothing uses the configuration %s", c),
					Help:    "Keep it for as long as state has resources that it must destroy.",
				})
			}
		}
	}
}
