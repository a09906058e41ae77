package rules

import (
	"fmt"
	"strings"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/refactor"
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
		for _, r := range references(m) {
			if r.Form != configs.Quoted || !m.NamesProviderConfig(r) {
				continue
			}
			spelt, _ := r.Expr.String()
			bare := strings.TrimSpace(spelt)
			f := finding.Finding{
				Severity: finding.Warning, Subject: bare, Range: r.Range(),
				Message: fmt.Sprintf("the reference %s is in quotes, which is deprecated", bare),
				Label:   "write it as " + bare,
				Fix:     new(refactor.Plan).Replace(r.Range(), bare).Fix("remove the quotes", true),
			}
			if r.Site == configs.AliasItem {
				f.Severity, f.Message = finding.Error, fmt.Sprintf("the reference %s is in quotes, which configuration_aliases does not allow", bare)
			}
			p.Report(m, f)
		}
	}
}
