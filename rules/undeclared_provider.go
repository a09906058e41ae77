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
		for _, n := range m.Names {
			if n.Entry != nil || !n.Implied() || !n.Required() || !isHashiCorps(n.Address) || impliedFaultOf(n).severity != 0 || declaredBefore(n) != nil {
				continue
			}
			p.Report(m, finding.Finding{
				Severity: finding.Notice, Subject: n.Local, Range: n.Range(), Label: "this implies " + n.Source(),
				Message: fmt.Sprintf("%q has no entry in this module's required_providers", n.Local),
				Fix:     declareFix(n, n.Source(), true),
			})
		}
	}
}
