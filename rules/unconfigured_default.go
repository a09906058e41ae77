package rules

import (
	"fmt"

	"github.com/tfwire/tfwire/internal/finding"
)

var _ = register(&Rule{
	Name:    "tfwire_unconfigured_default",
	Summary: "A block gets an empty default configuration, although the provider has settings under another name",
	Gravest: finding.Warning,
	Check:   checkUnconfiguredDefault,
})

func checkUnconfiguredDefault(p *Pass) {
	for n := range p.LocalNames() {
		for _, empty := range n.EmptyDefaults() {
			f := finding.Finding{
				Severity: finding.Warning, Subject: n.Name, Range: empty.Resource.Range, Label: "this uses the default configuration",
				Message: fmt.Sprintf("%s gets an empty configuration of %s: the root gives settings only to %s",
					empty.Resource.Address(), n.Source(), list(empty.Configured, "and")),
				Help: lines("Select one of those, or add a default provider block. An empty one says that the environment configures it:",
					fmt.Sprintf("  provider %q {}", n.Name)),
			}
			for _, c := range empty.Configured {
				f.Related = append(f.Related, related(c.Block.Header, "%s has settings", c))
			}
			if empty.Call != nil {
				f.Related = append(f.Related, related(empty.Call.Block.Header, "this call passes none of them as the default"))
			}
			p.Report(n.Module, f, empty.Root)
		}
	}
	for run := range p.Calls() {
		for _, omitted := range run.OmittedDefaults() {
			n := omitted.Resource.LocalName
			p.Report(run.From, finding.Finding{
				Severity: finding.Warning, Subject: run.Name + " " + n.Name, Range: run.Providers.Attribute.NameRange,
				Label:   "this leaves out " + n.Name,
				Message: fmt.Sprintf("this run gets an empty configuration of %s, not the one of its file", n.Source()),
				Help:    lines("A run with a providers map gets only what the map names. Add:", fmt.Sprintf("  %s = %s", n.Name, n.Name)),
				Related: []finding.Related{
					related(omitted.Config.Block.Header, "the file's configuration"), related(omitted.Resource.Range, "used here"),
				},
			})
		}
	}
}
