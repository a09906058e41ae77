package rules

import (
	"fmt"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_invalid_passing",
	Summary: "A call or an import hands over a configuration in a way that the engine refuses",
	Gravest: finding.Error,
	Fixable: true,
	Check:   checkInvalidPassing,
})

const providersShape = "  providers = { aws = aws.west }"

func checkInvalidPassing(p *Pass) {
	for _, m := range p.Modules {
		for _, call := range m.Calls {
			checkCallShape(p, call)
			for _, providers := range call.WrittenMaps {
				checkProvidersMap(p, m, providers, call)
			}
			for _, pass := range call.PassedProviders {
				if pass.Overrides != nil {
					p.Report(m, describeOverride(pass))
				}
			}
		}
		for _, i := range m.Imports {
			checkImport(p, m, i)
		}
	}
	for _, root := range p.Roots {
		for _, test := range root.Tests {
			for _, run := range test.Runs {
				if run.Providers != nil {
					checkProvidersMap(p, root.RootModule, run.Providers, nil)
				}
			}
		}
	}
}

func checkCallShape(p *Pass, call *wiring.Call) {
	if argument := call.Block.Attribute("provider"); argument != nil {
		p.Report(call.From, finding.Finding{
			Severity: finding.Error, Subject: call.Name, Range: argument.NameRange, Label: "a call has no such argument",
			Message: "a module call takes providers, not provider", Help: providersShape,
			Fix: new(refactor.Plan).PassAsMap(call, argument).Fix("write a providers map", true),
		})
	}
	for _, block := range call.Block.Blocks {
		f := finding.Finding{Severity: finding.Error, Subject: call.Name, Range: block.Header}
		switch {
		case block.Type == "providers":
			f.Message, f.Label = "providers lacks its equals sign", "this is read as a block"
			if call.Providers == nil && len(block.Labels) == 0 {
				f.Fix = new(refactor.Plan).AddEquals(block.Header).Fix("add the equals sign", true)
			}
		case block.Type == "provider":
			f.Message, f.Label = "a module call cannot hold a provider block", "this belongs at the top level"
			f.Help = lines("Give the block an alias and pass it:", providersShape)
		case block.Type == "locals" || block.Type == "lifecycle" && call.From.Engine == addrs.Terraform:
			f.Message, f.Label = fmt.Sprintf("%s allows no %s block in a module call", call.From.Engine.Title(), block.Type), "a reserved block type"
		default:
			continue
		}
		p.Report(call.From, f)
	}
}

// checkProvidersMap judges the map of a call or, if that is nil, of a test run.
func checkProvidersMap(p *Pass, m *wiring.Module, providers *configs.ProvidersMap, call *wiring.Call) {
	if providers.Malformed {
		f := finding.Finding{
			Severity: finding.Error, Subject: "providers", Range: providers.Attribute.Value.Range, Label: "this is not evaluated",
			Message: "providers must be a map that is written out", Help: providersShape,
		}
		if call != nil {
			f.Fix = new(refactor.Plan).PassAsMap(call, providers.Attribute).Fix("write a map", true)
		}
		p.Report(m, f)
	}
	first := map[addrs.LocalProviderConfig]configs.PassedProviderConfig{}
	for _, item := range providers.Items {
		earlier, repeated := first[item.InChild.LocalProviderConfig]
		if !repeated || !item.InChild.Readable() {
			first[item.InChild.LocalProviderConfig] = item
			continue
		}
		f := finding.Finding{
			Severity: finding.Error, Subject: item.InChild.String(), Range: item.InChild.Range(), Label: "a second item",
			Message: fmt.Sprintf("providers has the key %s twice", item.InChild),
			Help:    "To give a child two configurations of one provider, list an alias in its configuration_aliases and use that as the second key.",
			Related: []finding.Related{related(earlier.Range(), "the first one")},
		}
		if configs.Canonical(item.InParent.Expr) == configs.Canonical(earlier.InParent.Expr) {
			f.Help, f.Fix = "", new(refactor.Plan).RemoveValue(item.Range(), item.InParent.Expr).Fix("drop the copy", true)
		}
		p.Report(m, f)
	}
}

func describeOverride(pass *wiring.PassedProvider) finding.Finding {
	return finding.Finding{
		Severity: finding.Error, Subject: pass.Call.Name + " " + pass.InChild.String(), Range: pass.Range(), Label: "passed here",
		Message: fmt.Sprintf("module %q configures %s itself, so it cannot be passed one", pass.Call.Name, pass.InChild),
		Help:    "Drop this item, or move the child's provider block to the root.",
		Related: []finding.Related{related(pass.Overrides.Block.Header, "the child's own configuration")},
	}
}

func checkImport(p *Pass, m *wiring.Module, i *configs.Import) {
	if i.Provider == nil || !i.Provider.Readable() {
		return
	}
	f := finding.Finding{Severity: finding.Error, Subject: i.To.Value.Range.Text(), Range: i.Provider.Range(), Label: "the target decides its provider"}
	switch target := m.ResourceBlock(configs.Managed, i.Type, i.Name); {
	case len(i.Modules) > 0:
		f.Message = "an import into a module cannot have a provider argument"
		f.Help = "Choose the configuration in the call's providers map."
	case target == nil || target.Provider != nil && (!target.Provider.Readable() || target.Provider.LocalProviderConfig == i.Provider.LocalProviderConfig):
		return
	case target.Provider == nil:
		f.Message = fmt.Sprintf("the import selects %s, but %s has no provider argument", i.Provider, target.Address())
		f.Help = "Select the configuration in the resource, or drop it here."
		f.Related = []finding.Related{related(target.Block.Header, "the target")}
	default:
		f.Message = fmt.Sprintf("the import selects %s, but %s selects %s", i.Provider, target.Address(), target.Provider)
		f.Related = []finding.Related{related(target.Provider.Range(), "the target's choice")}
	}
	f.Fix = new(refactor.Plan).RemoveValue(i.Block.Attribute("provider").Range(), i.Provider.Expr).Fix("drop the import's provider argument", len(i.Modules) > 0)
	p.Report(m, f)
}
