package rules

import (
	"fmt"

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

const providersExample = "  providers = { aws = aws.west }"

func checkInvalidPassing(p *Pass) {
	for call := range p.Calls() {
		for _, problem := range call.Problems() {
			p.Report(call.From, describeCallProblem(call, problem))
		}
	}
	for passed := range p.PassedProviders(wiring.PassedOverridesChild) {
		p.Report(passed.Call.From, finding.Finding{
			Severity: finding.Error, Subject: passed.Call.Name + " " + passed.InChild.String(), Range: passed.Range(), Label: "passed here",
			Message: fmt.Sprintf("module %q configures %s itself, so it cannot be passed one", passed.Call.Name, passed.InChild),
			Help:    "Drop this item, or move the child's provider block to the root.",
			Related: []finding.Related{related(passed.Overrides.Block.Header, "the child's own configuration")},
		})
	}
	for _, m := range p.Modules {
		for _, i := range m.Imports {
			if kind, target := m.ImportProblem(i); kind != 0 {
				p.Report(m, describeImport(i, kind, target))
			}
		}
	}
}

func describeCallProblem(call *wiring.Call, problem wiring.CallProblem) finding.Finding {
	f, plan := finding.Finding{Severity: finding.Error, Subject: call.Name, Range: problem.Range}, new(refactor.Plan)
	switch problem.Kind {
	case wiring.ProviderArgumentInCall:
		f.Message, f.Label, f.Help = "a module call takes providers, not provider", "a call has no such argument", providersExample
		f.Fix = plan.PassAsMap(call, problem.Argument).Fix("write a providers map", true)
	case wiring.ProvidersAsBlock:
		f.Message, f.Label = "providers lacks its equals sign", "this is read as a block"
		if call.Providers == nil && len(problem.Block.Labels) == 0 {
			f.Fix = plan.AddEquals(problem.Range).Fix("add the equals sign", true)
		}
	case wiring.ProviderBlockInCall:
		f.Message, f.Label = "a module call cannot hold a provider block", "this belongs at the top level"
		f.Help = lines("Give the block an alias and pass it:", providersExample)
	case wiring.ReservedBlockInCall:
		f.Message = fmt.Sprintf("%s allows no %s block in a module call", call.From.Engine.Title(), problem.Block.Type)
		f.Label = "a reserved block type"
	case wiring.ProvidersNotMap:
		f.Subject, f.Label = "providers", "this is not evaluated"
		f.Message, f.Help = "providers must be a map that is written out", providersExample
		if call.Test == nil {
			f.Fix = plan.PassAsMap(call, problem.Argument).Fix("write a map", true)
		}
	case wiring.KeyRepeated, wiring.ItemRepeated:
		f.Subject, f.Label = problem.Item.InChild.String(), "a second item"
		f.Message, f.Related = fmt.Sprintf("providers has the key %s twice", f.Subject), []finding.Related{related(problem.First, "the first one")}
		f.Help = "To give a child two configurations of one provider, list an alias in its configuration_aliases and use that as the second key."
		if problem.Kind == wiring.ItemRepeated {
			f.Help, f.Fix = "", plan.RemoveValue(problem.Item.Range(), problem.Item.InParent.Expr).Fix("drop the copy", true)
		}
	}
	return f
}

func describeImport(i *configs.Import, kind wiring.CallKind, target *configs.Resource) finding.Finding {
	f := finding.Finding{
		Severity: finding.Error, Subject: i.Target(), Range: i.Provider.Range(), Label: "the target decides its provider",
		Fix: new(refactor.Plan).RemoveProviderArgument(i.Provider).Fix("drop the import's provider argument", kind == wiring.ImportIntoModule),
	}
	switch kind {
	case wiring.ImportIntoModule:
		f.Message, f.Help = "an import into a module cannot have a provider argument", "Choose the configuration in the call's providers map."
	case wiring.ImportTargetSelectsNone:
		f.Message = fmt.Sprintf("the import selects %s, but %s has no provider argument", i.Provider, target.Address())
		f.Help = "Select the configuration in the resource, or drop it here."
		f.Related = []finding.Related{related(target.Block.Header, "the target")}
	case wiring.ImportTargetSelectsOther:
		f.Message = fmt.Sprintf("the import selects %s, but %s selects %s", i.Provider, target.Address(), target.Provider)
		f.Related = []finding.Related{related(target.Provider.Range(), "the target's choice")}
	}
	return f
}
