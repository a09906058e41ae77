package rules

import (
	"fmt"

	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_undeclared_provider",
	Summary: "A HashiCorp provider is used without an entry in required_providers",
	Gravest: finding.Notice,
	Fixable: true,
	Check:   checkUndeclaredProvider,
})

func checkUndeclaredProvider(p *Pass) {
	for n := range p.LocalNames() {
		if n.Status == wiring.NameOK && n.Entry == nil && n.Required() && catalog.IsOfficial(n.Provider) && n.DuplicateOf() == nil {
			p.Report(n.Module, finding.Finding{
				Severity: finding.Notice, Subject: n.Name, Range: n.Range(), Label: "this implies " + n.Source(),
				Message: fmt.Sprintf("%q has no entry in this module's required_providers", n.Name),
				Fix:     declareFix(n, n.Source(), true),
			})
		}
	}
}
