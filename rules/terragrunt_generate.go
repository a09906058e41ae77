package rules

import (
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load/terragrunt"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_terragrunt_generate",
	Summary: "Terragrunt refuses a generate block, or its effect is lost",
	Gravest: finding.Error,
	Check:   checkTerragruntGenerate,
})

func checkTerragruntGenerate(p *Pass) {
	for _, unit := range p.Units {
		for _, fault := range unit.Faults {
			if !fault.Syntax {
				reportUnitFault(p, unit, fault)
			}
		}
	}
}

func reportUnitFault(p *Pass, unit *terragrunt.Unit, fault terragrunt.Fault) {
	var roots []*wiring.Root
	for _, root := range p.Roots {
		if root.Unit == unit {
			roots = append(roots, root)
		}
	}
	p.ReportOutside(finding.Finding{
		Severity: fault.Severity, Message: fault.Message, Help: fault.Help,
		Range: fault.Range, Related: fault.Related, Subject: fault.Subject, Dir: unit.Dir,
	}, roots...)
}
