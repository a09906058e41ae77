package rules

import (
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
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
	for _, m := range p.Modules {
		for _, n := range m.LocalNames {
			if declared := declaredBefore(n); declared != nil {
				p.Report(m, describeDuplicate(n, declared))
			}
		}
	}
}

// declaredBefore returns the entry that already gives a name's provider another name, or nil.
func declaredBefore(n *wiring.LocalName) *wiring.LocalName {
	if !installable(n) || !n.Required() || !addrs.ValidLocalName(n.Name) || n.Provider.IsBuiltIn() && n.Entry == nil {
		return nil
	}
	for _, other := range n.Module.LocalNames {
		if other == n {
			break
		}
		if other.Entry != nil && other.Provider == n.Provider && addrs.ValidLocalName(other.Name) {
			return other
		}
	}
	return nil
}

func describeDuplicate(n, declared *wiring.LocalName) finding.Finding {
	f := finding.Finding{
		Severity: finding.Warning, Subject: n.Name, Range: n.Range(),
		Message: fmt.Sprintf("%q means %s, which this module already declares as %q", n.Name, n.Source(), declared.Name),
		Related: []finding.Related{related(declared.Entry.NameRange, "declared here")},
	}
	if n.Entry != nil {
		f.Range, f.Label = n.Entry.NameRange, "a second name"
		f.Help = "The engine picks one of the names at random, and drops the settings of a provider block that has the other. Keep one entry; use aliases for several configurations."
		return f
	}
	configures := slices.ContainsFunc(n.Uses, func(u wiring.Use) bool { return u.Kind == wiring.ByProviderBlock })
	if f.Label = "this implies a second name"; configures {
		f.Label, f.Help = "the engine drops this block's settings", "Once the block has the declared name, its settings take effect."
	}
	f.Fix = new(refactor.Plan).Select(n, declared).Fix(fmt.Sprintf("use %q", declared.Name), !configures)
	return f
}
