package rules

import (
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load/terragrunt"
)

var _ = register(&Rule{
	Name:    "tfwire_terragrunt_generate",
	Summary: "Terragrunt refuses a generate block, or its effect is lost",
	Gravest: finding.Error,
	Check:   checkTerragruntGenerate,
})

func checkTerragruntGenerate(p *Pass) {
	p.reportUnitFaults(func(fault terragrunt.Fault) bool { return !fault.Syntax })
}
