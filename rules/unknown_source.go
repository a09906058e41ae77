package rules

import (
	"fmt"

	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_unknown_source",
	Summary: "A source names a provider that no registry serves, or looks misspelt",
	Gravest: finding.Error,
	Fixable: true,
	Check:   checkUnknownSource,
})

func checkUnknownSource(p *Pass) {
	for n := range p.LocalNames() {
		f := finding.Finding{Severity: finding.Error, Subject: n.Name, Range: n.Range(), Label: "init cannot install this"}
		switch n.Status {
		case wiring.SourceLegacy:
			f.Message = `the namespace "-" belongs to state from before Terraform 0.13 and cannot be installed`
			adviseSource(&f, n, n.SourceCandidates(), false)
		case wiring.SourceNotFound:
			f.Message = fmt.Sprintf("%s has no provider %s", n.Provider.Host, n.Provider.Short())
			adviseSource(&f, n, n.SourceCandidates(), false)
		case wiring.SourceOnCodeHost:
			f.Severity, f.Label = finding.Warning, "this installs only from a mirror"
			f.Message = n.Provider.Host + " has no provider registry"
			adviseSource(&f, n, n.RegistryCandidates(), true)
		case wiring.SourceMisspelt:
			meant, _ := catalog.MisspellingOf(n.Provider)
			source := meant.Source(n.Module.Engine)
			f.Severity, f.Label = finding.Warning, "anyone could publish under this name"
			f.Message = fmt.Sprintf("%s looks like a misspelling of %s", n.Source(), source)
			f.Help = `If it is the provider that you mean, commit a lock file, or list it under "mirrored" in the settings.`
			f.Fix = declareFix(n, source, false)
		default:
			continue
		}
		if n.Status == wiring.SourceMisspelt { // whoever owns that name runs code on the caller's machine
			f.CallerHelp = "Make sure that the module's authors mean this provider before you run init."
		}
		p.Report(n.Module, f)
	}
}
