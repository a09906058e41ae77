package rules

import (
	"fmt"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_duplicate_requirement",
	Summary: "One provider has two local names in a module",
	Gravest: finding.Warning,
	Fixable: true,
	Check:   checkDuplicateRequirement,
})

func checkDuplicateRequirement(p *Pass) {
	for n := range p.LocalNames() {
		if declared := n.DuplicateOf(); declared != nil {
			p.Report(n.Module, describeDuplicate(n, declared))
		}
	}
}

func describeDuplicate(n, declared *wiring.LocalName) finding.Finding {
	f := finding.Finding{
		Severity: finding.Warning, Subject: n.Name, Range: n.Range(), Label: "this implies a second name",
		Message: fmt.Sprintf("%q means %s, which this module already declares as %q", n.Name, n.Source(), declared.Name),
		Related: []finding.Related{related(declared.Entry.NameRange, "declared here")},
	}
	if n.Entry != nil {
		f.Range, f.Label = n.Entry.NameRange, "a second name"
		f.Help = "The engine picks one of the names at random, and drops the settings of a provider block that has the other. " +
			"Keep one entry; use aliases for several configurations."
		return f
	}
	configures := n.UsedBy(wiring.ByProviderBlock)
	if configures {
		f.Label, f.Help = "the engine drops this block's settings", "Once the block has the declared name, its settings take effect."
	}
	f.Fix = new(refactor.Plan).Select(n, declared).Fix(fmt.Sprintf("use %q", declared.Name), !configures)
	return f
}
