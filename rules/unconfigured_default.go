package rules

import (
	"fmt"

	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_unconfigured_default",
	Summary: "A block gets an empty default configuration, although the provider has settings under another name",
	Gravest: finding.Warning,
	Check:   checkUnconfiguredDefault,
})

func checkUnconfiguredDefault(p *Pass) {
	for _, empty := range p.EmptyDefaults() {
		p.Report(empty.Users[0].Module, describeEmptyDefault(empty), empty.Root)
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

func describeEmptyDefault(empty *wiring.EmptyDefault) finding.Finding {
	first, n := empty.Users[0], empty.Users[0].LocalName
	f := finding.Finding{Severity: finding.Warning, Subject: n.Name, Range: first.Range, AlsoAt: empty.Ranges}
	f.Label = "this uses the default configuration"
	reason := "the root gives settings only to " + list(empty.Configured, "and")
	f.Help = "Select one of those, or add a default provider block. An empty one says that the environment configures it:"
	if owner := empty.Configured[0].Module; owner != empty.Root.RootModule {
		reason = fmt.Sprintf("the provider block in %s serves only that module", describe(owner))
		f.Help = "Move that block to the root, or add one there. An empty one says that the environment configures it:"
	}
	f.Message = fmt.Sprintf("%s gets an empty configuration of %s: %s", first.Address(), n.Source(), reason)
	if block := catalog.UsageOf(n.Provider).RequiredBlock; block != "" {
		f.Help += fmt.Sprintf("\n  provider %q {\n    %s {}\n  }\nThis provider fails at plan without the %[2]s block.", n.Name, block)
	} else {
		f.Help += fmt.Sprintf("\n  provider %q {}", n.Name)
	}
	for _, c := range empty.Configured {
		f.Related = append(f.Related, related(c.Block.Header, "%s has settings", c))
	}
	if first.Call != nil {
		f.Related = append(f.Related, related(first.Call.Block.Header, "this call passes none of them as the default"))
	}
	for _, other := range empty.Users[1:] {
		f.Related = append(f.Related, related(other.Range, "this gets it too"))
	}
	return f
}
