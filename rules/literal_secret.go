package rules

import (
	"fmt"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/handoff/secret"
)

var _ = register(&Rule{
	Name:    "tfwire_literal_secret",
	Summary: "A credential is typed into a provider block",
	Gravest: finding.Warning,
	Check:   checkLiteralSecret,
})

func checkLiteralSecret(p *Pass) {
	for _, m := range p.Modules {
		literals, leaks := secret.In(m)
		p.Conceal(literals...)
		for _, leak := range leaks {
			p.Report(m, describeLeak(leak))
		}
	}
}

// describeLeak puts the finding on the block's header, since tflint prints a finding's own line unmasked.
func describeLeak(leak secret.Leak) finding.Finding {
	c, names := leak.ProviderConfig, list(leak.Arguments, "and")
	f := finding.Finding{Severity: finding.Warning, Subject: c.String(), Range: c.Block.Header, Label: "in this block"}
	f.Message = fmt.Sprintf("provider %q has a credential typed in as its %s", c.LocalProviderConfig, names)
	for _, one := range leak.Credentials {
		if one.InBlock {
			f.Related = append(f.Related, related(one.Name, "the credential"))
		} else {
			f.Related = append(f.Related, related(one.Name, "this takes it"), related(one.Literal, "it is typed here"))
		}
	}
	for _, a := range leak.Arguments {
		switch variable := "the environment variable " + list(a.Environment, "or"); {
		case len(a.Environment) == 0:
			f.Help += fmt.Sprintf("Take %s from a sensitive variable with no default.\n", a)
		case a.Kind == secret.ValueViaFile:
			f.Help += fmt.Sprintf("Remove %s, and name a file that holds it in %s.\n", a, variable)
		default:
			f.Help += fmt.Sprintf("Remove %s, and set %s.\n", a, variable)
		}
	}
	f.Help += "If the value was ever committed, revoke it."
	return f
}
