package rules

import (
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/handoff/secret"
	"github.com/tfwire/tfwire/internal/text"
)

var _ = register(&Rule{
	Name:    "tfwire_literal_secret",
	Summary: "A credential is typed into a provider block",
	Gravest: finding.Warning,
	Check:   checkLiteralSecret,
})

func checkLiteralSecret(p *Pass) {
	for _, m := range p.Modules {
		var reported []text.Range
		for _, c := range m.AllProviderBlocks() {
			var fresh []secret.Credential
			for _, credential := range secret.In(m, c.Block) {
				p.Conceal(credential.Literal)
				// One literal is one fault, however many blocks take it.
				if c.Test == nil && !credential.Doubtful && !slices.Contains(reported, credential.Literal) {
					fresh, reported = append(fresh, credential), append(reported, credential.Literal)
				}
			}
			if len(fresh) > 0 {
				p.Report(m, describeCredentials(c.ProviderConfig, fresh))
			}
		}
	}
}

// describeCredentials sits on the header, since tflint prints a finding's own line as it is.
func describeCredentials(c *configs.ProviderConfig, credentials []secret.Credential) finding.Finding {
	f := finding.Finding{Severity: finding.Warning, Subject: c.String(), Range: c.Block.Header, Label: "in this block"}
	var names, advice []string
	for _, credential := range credentials {
		argument := credential.Argument
		if credential.Direct {
			f.Related = append(f.Related, related(credential.Setting, "the credential"))
		} else {
			f.Related = append(f.Related, related(credential.Setting, "this takes it"), related(credential.Literal, "it is typed here"))
		}
		if !slices.Contains(names, argument.Name) {
			names, advice = append(names, argument.Name), append(advice, replacementFor(argument))
		}
	}
	f.Message = fmt.Sprintf("provider %q has a credential typed in as its %s", c.LocalProviderConfig, list(names, "and"))
	f.Help = lines(append(advice, "If the value was ever committed, revoke it.")...)
	return f
}

func replacementFor(argument *secret.Argument) string {
	switch {
	case len(argument.Environment) == 0:
		return fmt.Sprintf("Take %s from a sensitive variable with no default.", argument.Name)
	case argument.Kind == secret.ValueViaFile:
		return fmt.Sprintf("Remove %s, and name a file that holds it in the environment variable %s.", argument.Name, list(argument.Environment, "or"))
	}
	return fmt.Sprintf("Remove %s, and set the environment variable %s.", argument.Name, list(argument.Environment, "or"))
}
