package rules

import (
	"fmt"

	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_undeclared_provider",
	Summary: "A HashiCorp provider has no source in required_providers",
	Gravest: finding.Notice,
	Fixable: true,
	Check:   checkUndeclaredProvider,
})

func checkUndeclaredProvider(p *Pass) {
	for n := range p.LocalNames() {
		if n.Status != wiring.NameOK || !n.Implied() || !n.Required() || !catalog.IsOfficial(n.Provider) || n.DuplicateOf() != nil {
			continue
		}
		f := finding.Finding{Severity: finding.Notice, Subject: n.Name, Range: n.Range(), Label: "this implies " + n.Source()}
		switch {
		case n.Entry == nil:
			f.Message = fmt.Sprintf("%q has no entry in this module's required_providers", n.Name)
		case n.Entry.Form == configs.ObjectEntry:
			f.Message = fmt.Sprintf("the entry %q has no source", n.Name)
		default:
			continue // the other forms have no room for a source, which is a fault of its own
		}
		f.Fix = declareFix(n, n.Source(), true)
		p.Report(n.Module, f)
	}
}
