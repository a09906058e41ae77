package rules

import (
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_undeclared_alias",
	Summary: "A call passes a configuration that the child does not declare",
	Gravest: finding.Error,
	Fixable: true,
	Check:   checkUndeclaredAlias,
})

func checkUndeclaredAlias(p *Pass) {
	for passed := range p.PassedProviders(wiring.PassedUndeclared) {
		call, key := passed.Call, passed.InChild.LocalProviderConfig
		f, inChild := describeUndeclared(passed), passed.NeededAt()
		if call.To.Installed {
			f.Message += fmt.Sprintf(" (%s)", describe(call.To))
		}
		if inChild.IsZero() || call.To.Installed {
			p.Report(call.From, f)
			continue
		}
		// The edit belongs in the child, and one serves all its callers.
		f.Subject, f.Range, f.Label = key.String(), inChild, "not declared in required_providers"
		f.Message = fmt.Sprintf("this module is passed %s, but does not declare it", key)
		f.Related = []finding.Related{related(passed.Range(), "passed here")}
		p.Report(call.To, f, call.From.Roots...)
	}
}

func describeUndeclared(passed *wiring.PassedProvider) finding.Finding {
	call, child, key, plan := passed.Call, passed.Child, passed.InChild.LocalProviderConfig, new(refactor.Plan)
	f := finding.Finding{
		Severity: errorIf(passed.Refused()), Subject: call.Name + " " + key.String(), Range: passed.InChild.Range(),
		Message: fmt.Sprintf("module %q is passed %s, which it does not declare", call.Name, key),
		Label:   "the child does not declare this", Causes: []string{call.To.Dir},
	}
	switch needed := passed.NeededAt(); {
	case call.To.Installed && (key.Alias == "" || !needed.IsZero()): // the user cannot change its required_providers
		f.Help, f.Related = "Drop the item, or use a release of the module that declares the provider.", []finding.Related{related(needed, "used here")}
		if !passed.Refused() {
			f.Severity, f.Help = finding.Notice, "The item works. Only the module's authors can declare it, which ends the engine's warning."
		}
	case key.Alias == "":
		f.Help = fmt.Sprintf("Give the child an entry %q in its required_providers.", key.Name)
		if passed.Parent.SourceIsCertain() {
			f.Fix = declareFix(child, passed.Parent.Source(), true)
		}
	case !needed.IsZero():
		f.Help = lines("List it in the child's entry:", fmt.Sprintf("  configuration_aliases = [%s]", key))
		f.Fix = plan.DeclareAlias(child, key.Alias).Fix(fmt.Sprintf("list %s in configuration_aliases", key), len(call.To.CallersNotPassing(key)) == 0)
	default:
		f.Message = fmt.Sprintf("module %q is passed %s, which it neither declares nor uses", call.Name, key)
		f.Help, f.Fix = "The item has no effect.", plan.RemoveValue(passed.Range(), passed.InParent.Expr).Fix("drop the item", false)
		if others := slices.DeleteFunc(slices.Clone(call.To.InScopeFor(child.Provider)), passed.InChild.Names); len(others) > 0 {
			f.Help += " The module takes " + list(others, "and") + "."
		}
	}
	return f
}
