package rules

import (
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/address"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/repair"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_unknown_source",
	Summary: "A source names a provider that no registry serves",
	Gravest: finding.Error,
	Fixable: true,
	Check:   checkUnknownSource,
})

// codeHosts keep source code and have no provider registry.
var codeHosts = []string{"github.com", "gitlab.com", "bitbucket.org"}

func checkUnknownSource(p *Pass) {
	for _, m := range p.Modules {
		for _, n := range m.Names {
			if !n.Explicit() || !n.Address.Known() {
				continue
			}
			f := finding.Finding{Severity: finding.Error, Subject: n.Local, Range: n.Range(), Label: "init cannot install this"}
			switch {
			case n.Address.Namespace == address.LegacyNamespace:
				f.Message = `the namespace "-" belongs to state from before Terraform 0.13 and cannot be installed`
				adviseSource(&f, n, repair.SourceFor(n), false)
			case m.Missing(n.Address):
				f.Message = fmt.Sprintf("%s has no provider %s", n.Address.Host, n.Address.Short())
				adviseSource(&f, n, repair.SourceFor(n), false)
			case onCodeHost(n):
				f.Severity, f.Label = finding.Warning, "this installs only from a mirror"
				f.Message = n.Address.Host + " has no provider registry"
				adviseSource(&f, n, publicTwin(n), true)
			default:
				continue
			}
			p.Report(m, f)
		}
	}
}

func onCodeHost(n *wiring.Name) bool {
	return slices.Contains(codeHosts, n.Address.Host) && !n.Module.Vouched(n.Address)
}

// publicTwin returns the same namespace and type in the engine's registry, if the catalog has it.
// Any other provider of that type could be a stranger's.
func publicTwin(n *wiring.Name) repair.Evidence {
	public := n.Address
	public.Host = n.Module.Engine.Host()
	if catalog.Lookup(public).Source != "" && !catalog.Missing(public) {
		return repair.Evidence{{Provider: public, Source: public.Short(), Witness: repair.Catalog}}
	}
	return slices.DeleteFunc(repair.SourceFor(n), func(c repair.Clue) bool { return c.Witness == repair.Catalog })
}
