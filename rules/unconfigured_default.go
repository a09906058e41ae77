package rules

import (
	"fmt"

	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_unconfigured_default",
	Summary: "A block gets an empty default configuration, although the provider needs settings or has them under another name",
	Gravest: finding.Warning,
	Fixable: true,
	Check:   checkUnconfiguredDefault,
})

func checkUnconfiguredDefault(p *Pass) {
	for _, empty := range p.EmptyDefaults() {
		p.Report(empty.Users[0].Module, describeEmptyDefault(empty), empty.Root)
	}
	for _, m := range p.Modules {
		for _, c := range m.ProviderConfigs {
			if block := c.MissingBlock(); block != "" {
				p.Report(m, finding.Finding{
					Severity: finding.Warning, Subject: c.String() + " " + block, Range: c.Block.Header, Label: "this has no " + block + " block",
					Message: fmt.Sprintf("the provider %s has no %s block, and cannot run without one", c, block),
					Help:    lines("No environment variable can stand in for it. Add:", fmt.Sprintf("  %s {}", block)),
					Fix:     new(refactor.Plan).AddEmptyBlock(c, block).Fix(fmt.Sprintf("add an empty %s block", block), c.CanTakeBlock()),
				})
			}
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

func describeEmptyDefault(empty *wiring.EmptyDefault) finding.Finding {
	first, n := empty.Users[0], empty.Users[0].LocalName
	f := finding.Finding{Severity: finding.Warning, Subject: n.Name, Range: first.Range, AlsoAt: empty.Ranges}
	f.Label = "this uses the default configuration"
	reason := "the root gives settings only to " + list(empty.Configured, "and")
	f.Help = "Select one of those, or add a default provider block. An empty one says that the environment configures it:"
	block := catalog.UsageOf(n.Provider).RequiredBlock
	switch {
	case len(empty.Configured) == 0 && block != "":
		reason, f.Help = "the root has no provider block for it", "Add one to the root:"
	case len(empty.Configured) == 0:
		f.Severity, reason = finding.Notice, "the root has no provider block for it"
		f.Help = "It then works only if environment variables configure it. Add a provider block to the root; an empty one says that they do:"
	case empty.Configured[0].Module != empty.Root.RootModule:
		reason = fmt.Sprintf("the provider block in %s serves only that module", describe(empty.Configured[0].Module))
		f.Help = "Move that block to the root, or add one there. An empty one says that the environment configures it:"
	}
	f.Message = fmt.Sprintf("%s gets an empty configuration of %s: %s", first.Address(), n.Source(), reason)
	if block != "" {
		f.Help += fmt.Sprintf("\n  provider %q {\n    %s {}\n  }\nThis provider fails at plan without the %[2]s block.", n.Name, block)
	} else {
		f.Help += fmt.Sprintf("\n  provider %q {}", n.Name)
	}
	f.CallerHelp = f.Help
	if len(empty.Configured) > 0 && empty.Configured[0].Module == empty.Root.RootModule && first.Call != nil {
		f.CallerHelp = lines("Pass one of those as the default, or add a default provider block to the root:",
			fmt.Sprintf("  providers = { %s = %s }", n.Name, empty.Configured[0]))
	}
	for _, c := range empty.Configured {
		f.Related = append(f.Related, related(c.Block.Header, "%s has settings", c))
	}
	if first.Call != nil && len(empty.Configured) > 0 {
		f.Related = append(f.Related, related(first.Call.Block.Header, "this call passes none of them as the default"))
	} else if first.Call != nil {
		f.Related = append(f.Related, related(first.Call.Block.Header, "the root calls it through this"))
	}
	for _, other := range empty.Users[1:] {
		f.Related = append(f.Related, related(other.Range, "this gets it too"))
	}
	return f
}
