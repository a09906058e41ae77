package rules

import (
	"fmt"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_quoted_reference",
	Summary: "A reference to a provider configuration is in quotes",
	Gravest: finding.Error,
	Fixable: true,
	Check:   checkQuotedReference,
})

func checkQuotedReference(p *Pass) {
	for _, m := range p.Modules {
		for _, r := range m.Refs() {
			if r.Form != configs.Quoted || r.Status == wiring.RefComputed {
				continue
			}
			bare := r.Unquoted()
			f := finding.Finding{
				Severity: finding.Warning, Subject: bare, Range: r.Range(), Label: "write it as " + bare,
				Message: fmt.Sprintf("the reference %s is in quotes, which is deprecated", bare),
				Fix:     new(rewrite.Plan).Replace(r.Range(), bare).Fix("remove the quotes", true),
			}
			if r.Site == configs.AliasItem {
				f.Severity = finding.Error
				f.Message = fmt.Sprintf("the reference %s is in quotes, which configuration_aliases does not allow", bare)
			}
			p.Report(m, f)
		}
	}
}
