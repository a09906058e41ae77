package rules

import (
	"fmt"

	"github.com/tfwire/tfwire/internal/finding"
)

var _ = register(&Rule{
	Name:    "tfwire_configured_from_resource",
	Summary: "A provider's settings come from a resource of the same run",
	Gravest: finding.Notice,
	Check:   checkConfiguredFromResource,
})

func checkConfiguredFromResource(p *Pass) {
	for _, m := range p.Modules {
		for _, c := range m.ProviderConfigs {
			chain := c.FromResource()
			if chain == nil || len(m.Cycles()) > 0 {
				continue
			}
			last := chain[len(chain)-1]
			f := finding.Finding{
				Severity: finding.Notice, Subject: c.String(), Range: chain[0].Range, Label: "unknown until that is applied",
				Message: fmt.Sprintf("the provider %s is configured from %s, which the same run creates", c, last.Needs),
				Help:    "The provider cannot plan or refresh while that resource is new or being replaced. Two roots, applied in turn, avoid it.",
			}
			if len(chain) > 1 {
				f.Related = []finding.Related{related(last.Range, "the resource")}
			}
			p.Report(m, f)
		}
	}
}
