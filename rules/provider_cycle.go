package rules

import (
	"fmt"
	"strings"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_provider_cycle",
	Summary: "A provider configuration depends on something that it serves",
	Gravest: finding.Error,
	Check:   checkProviderCycle,
})

func checkProviderCycle(p *Pass) {
	for _, m := range p.Modules {
		for _, cycle := range m.Cycles() {
			c := wiring.FirstProviderConfig(cycle)
			steps := []string{"provider " + c.String()}
			var ends []finding.Related
			for i, d := range cycle {
				steps = append(steps, d.Needs)
				if i > 0 {
					ends = append(ends, related(d.Range, "this needs %s", d.Needs))
				}
			}
			p.Report(c.Module, finding.Finding{
				Severity: finding.Error, Subject: c.String(), Range: cycle[0].Range, Label: "the loop starts here",
				Message: fmt.Sprintf("the provider %s depends on itself: %s", c, strings.Join(steps, " -> ")),
				Help: "Break one link: read the value through another configuration, or refer to one output with a constant index. " +
					"A whole module, a splat or depends_on waits for everything in the module.",
				Related: ends,
			}, m.Roots...)
		}
	}
}
