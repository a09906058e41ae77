package rules

import (
	"fmt"

	"github.com/tfwire/tfwire/internal/finding"
)

var _ = register(&Rule{
	Name:    "tfwire_undeclared_provider",
	Summary: "A HashiCorp provider is used without an entry in required_providers",
	Gravest: finding.Notice,
	Fixable: true,
	Check:   checkUndeclaredProvider,
})

func checkUndeclaredProvider(p *Pass) {
	for _, m := range p.Modules {
		for _, n := range m.LocalNames {
			if n.Entry != nil || !n.Implied() || !n.Required() || !isHashiCorps(n.Provider) || impliedFaultOf(n).severity != 0 || declaredBefore(n) != nil {
				continue
			}
			p.Report(m, finding.Finding{
				Severity: finding.Notice, Subject: n.Name, Range: n.Range(), Label: "this implies " + n.Source(),
				Message: fmt.Sprintf("%q has no entry in this module's required_providers", n.Name),
				Fix:     declareFix(n, n.Source(), true),
			})
		}
	}
}
