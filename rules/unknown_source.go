package rules

import (
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/finding"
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
		for _, n := range m.LocalNames {
			if !n.Explicit() || !n.Provider.Known() {
				continue
			}
			f := finding.Finding{Severity: finding.Error, Subject: n.Name, Range: n.Range(), Label: "init cannot install this"}
			switch {
			case n.Provider.Namespace == addrs.LegacyNamespace:
				f.Message = `the namespace "-" belongs to state from before Terraform 0.13 and cannot be installed`
				adviseSource(&f, n, wiring.SourceCandidates(n), false)
			case m.NotInRegistry(n.Provider):
				f.Message = fmt.Sprintf("%s has no provider %s", n.Provider.Host, n.Provider.Short())
				adviseSource(&f, n, wiring.SourceCandidates(n), false)
			case onCodeHost(n):
				f.Severity, f.Label = finding.Warning, "this installs only from a mirror"
				f.Message = n.Provider.Host + " has no provider registry"
				adviseSource(&f, n, publicTwin(n), true)
			default:
				continue
			}
			p.Report(m, f)
		}
	}
}

func onCodeHost(n *wiring.LocalName) bool {
	return slices.Contains(codeHosts, n.Provider.Host) && !n.Module.KnownToExist(n.Provider)
}

// publicTwin returns the same namespace and type in the engine's registry, if the catalog has it.
// Any other provider of that type could be a stranger's.
func publicTwin(n *wiring.LocalName) wiring.Candidates {
	public := n.Provider
	public.Host = n.Module.Engine.Host()
	if catalog.Lookup(public).Source != "" && !catalog.Missing(public) {
		return wiring.Candidates{{Provider: public, Source: public.Short(), Origin: wiring.FromCatalog}}
	}
	return slices.DeleteFunc(wiring.SourceCandidates(n), func(c wiring.Candidate) bool { return c.Origin == wiring.FromCatalog })
}
