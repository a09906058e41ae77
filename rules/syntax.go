package rules

import (
	"fmt"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/load/terragrunt"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_syntax",
	Summary: "A file does not parse, or a local module cannot be found",
	Gravest: finding.Error,
	Fixable: true,
	Check:   checkSyntax,
})

func checkSyntax(p *Pass) {
	for _, m := range p.Modules {
		for _, file := range m.AllFiles() {
			if f, faulty := describeParseFault(p, file); faulty {
				p.Report(m, f)
			}
		}
	}
	for call := range p.Calls() {
		if call.Link.Fault != load.NoFault {
			p.Report(call.From, describeBadSource(call))
		} else if call.Test != nil && call.Source != nil && !call.Source.Constant {
			p.Report(call.From, finding.Finding{
				Severity: finding.Error, Subject: call.Name, Range: call.Source.Value.Range, Label: "this is not evaluated",
				Message: fmt.Sprintf("the source of run %q must be a constant string", call.Name),
			})
		}
	}
	p.reportUnitFaults(func(fault terragrunt.Fault) bool { return fault.Syntax })
}

func describeBadSource(call *wiring.Call) finding.Finding {
	g, caller := call.From.Graph, fmt.Sprintf("%s %q", call.Block.Type, call.Name)
	f := finding.Finding{Severity: finding.Error, Subject: caller, Range: call.Source.Value.Range, Causes: []string{call.Link.Dir}}
	switch dir := g.FromTop(call.Link.Dir); call.Link.Fault {
	case load.MissingDirectory:
		f.Message = fmt.Sprintf("%s names the directory %s, which does not exist or cannot be read", caller, dir)
		f.Label, f.Help = "no such directory", "A local source starts at the directory of the module that holds it: "+g.FromTop(call.From.Dir)
	case load.Loop:
		f.Message, f.Label = fmt.Sprintf("%s leads back to %s, so the modules call each other without end", caller, dir), "this call closes the loop"
	case load.MissingDotSlash:
		f.Message = fmt.Sprintf("the source of %s lacks its ./, so it is not read as the directory %s", caller, dir)
		f.Label = `a local source starts with "./" or "../"`
		f.Fix = new(refactor.Plan).Correct(call.Source, call.LocalSource()).Fix(fmt.Sprintf("write %q", call.LocalSource()), true)
	}
	return f
}
