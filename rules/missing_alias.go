package rules

import (
	"fmt"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_missing_alias",
	Summary: "A call omits one of the child's configuration_aliases",
	Gravest: finding.Error,
	Fixable: true,
	Check:   checkMissingAlias,
})

func checkMissingAlias(p *Pass) {
	for call := range p.Calls() {
		if len(call.MissingAliases) > 0 {
			p.Report(call.From, describeMissingAliases(call))
		}
	}
}

func describeMissingAliases(call *wiring.Call) finding.Finding {
	first, all := call.MissingAliases[0], list(call.MissingAliases, "and")
	f := finding.Finding{
		Severity: finding.Error, Subject: call.Name, Range: call.Block.Header, Label: "called here",
		Message: fmt.Sprintf("module %q needs %s, which this call does not pass", call.Name, all),
		Help: lines("Each item of configuration_aliases must be passed, even if the module does not use it:",
			fmt.Sprintf("  providers = { %s = ... }", first)),
	}
	for _, missing := range call.MissingAliases {
		f.Related = append(f.Related, related(missing.Listed, "required here"))
		if missing.Reversed {
			f.Related = append(f.Related, related(missing.Misspelt.Range(), "the sides are swapped: the child's name belongs on the left"))
		} else if missing.Misspelt != nil {
			f.Related = append(f.Related, related(missing.Misspelt.InChild.Range(), "this may be meant for it"))
		}
	}
	if call.Test != nil { // validate does not notice; the run fails
		f.Severity, f.Message = finding.Warning, fmt.Sprintf("run %q needs %s, which its test file does not supply", call.Name, all)
		f.Help = "Give the file a provider or mock_provider block with that alias. A run with a providers map must name it there too."
		return f
	}
	f.Fix = new(refactor.Plan).PassMissingAliases(call).Fix("pass "+all, true)
	if inScope := call.From.InScopeFor(call.To.LocalName(first.Name).Provider); f.Fix == nil && len(inScope) > 0 {
		f.Help = lines(f.Help, "This module can pass "+list(inScope, "or")+".")
	}
	return f
}
