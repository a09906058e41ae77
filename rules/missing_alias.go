package rules

import (
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/text"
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
	for _, m := range p.Modules {
		for _, call := range m.Calls {
			if omitted := omittedAliases(call); len(omitted) > 0 {
				p.Report(m, describeOmitted(call, omitted))
			}
		}
	}
}

// An omission is an item of the child's configuration_aliases that a call does not pass.
type omission struct {
	addrs.LocalProviderConfig
	listed text.Range
}

func omittedAliases(call *wiring.Call) []omission {
	if call.To == nil || call.ProvidersUnknown || call.To.MayLack("provider") {
		return nil
	}
	var omitted []omission
	for _, entry := range call.To.RequiredProviders {
		for _, item := range entry.Aliases {
			key := addrs.LocalProviderConfig{Name: entry.Name, Alias: entry.AliasOf(item)}
			configured := slices.ContainsFunc(call.To.ProviderConfigs, func(c *wiring.ProviderConfig) bool {
				return c.Name == key.Name && (c.BadAlias || c.Alias == key.Alias && !c.Empty())
			})
			repeated := slices.ContainsFunc(omitted, func(o omission) bool { return o.LocalProviderConfig == key })
			if call.To.NamesProviderConfig(item) && call.PassedAs(key) == nil && !configured && !repeated {
				omitted = append(omitted, omission{key, item.Range()})
			}
		}
	}
	return omitted
}

// misspeltKey returns the item of a call that is meant for an omitted alias. The child does not know its key,
// which is a slip away from the omitted one, or the only stray key where only that one is omitted.
func misspeltKey(call *wiring.Call, omitted addrs.LocalProviderConfig) *wiring.PassedProvider {
	strays := slices.DeleteFunc(slices.Clone(call.PassedProviders), func(pass *wiring.PassedProvider) bool {
		return pass.Child == nil || pass.Declared || pass.Overrides != nil || pass.InChild.Name != omitted.Name || len(aliasUses(pass)) > 0
	})
	for _, pass := range strays {
		if _, slip := meantConfiguration(pass.InChild.LocalProviderConfig, []addrs.LocalProviderConfig{omitted}); slip || pass.InParent.LocalProviderConfig == omitted {
			return pass
		}
	}
	if len(strays) == 1 && len(omittedAliases(call)) == 1 {
		return strays[0]
	}
	return nil
}

// reversed reports whether an item has the caller's name on the left and the child's on the right.
func reversed(pass *wiring.PassedProvider) bool {
	held := func(local addrs.LocalProviderConfig) bool { return slices.Contains(pass.Call.From.InScope(), local) }
	return !pass.Declared && pass.Parent != nil && pass.InParent.InstanceKey == nil &&
		slices.ContainsFunc(omittedAliases(pass.Call), func(o omission) bool { return o.LocalProviderConfig == pass.InParent.LocalProviderConfig }) &&
		misspeltKey(pass.Call, pass.InParent.LocalProviderConfig) == pass && held(pass.InChild.LocalProviderConfig) && !held(pass.InParent.LocalProviderConfig)
}

func describeOmitted(call *wiring.Call, omitted []omission) finding.Finding {
	f := finding.Finding{
		Severity: finding.Error, Subject: call.Name, Range: call.Block.Header, Label: "called here",
		Message: fmt.Sprintf("module %q needs %s, which this call does not pass", call.Name, list(omitted, "and")),
	}
	plan, guessed := new(refactor.Plan), false
	for _, o := range omitted {
		f.Related = append(f.Related, related(o.listed, "required here"))
		if pass := misspeltKey(call, o.LocalProviderConfig); pass != nil && reversed(pass) {
			f.Related, guessed = append(f.Related, related(pass.Range(), "the sides are swapped: the child's name belongs on the left")), true
			plan.ReplaceWord(pass.InChild.Range(), pass.InChild.String(), o.String()).ReplaceWord(pass.InParent.Range(), o.String(), pass.InChild.String())
		} else if pass != nil {
			f.Related, guessed = append(f.Related, related(pass.InChild.Range(), "this may be meant for it")), true
			plan.ReplaceWord(pass.InChild.Range(), pass.InChild.String(), o.String())
		} else {
			plan.PassProvider(call, call.To.LocalName(o.Name), o.Alias)
		}
	}
	f.Related = firstFew(f.Related)
	f.Fix = plan.Fix("pass "+list(omitted, "and"), !guessed)
	held := heldFor(call.From, call.To.LocalName(omitted[0].Name).Provider)
	f.Help = lines("Each item of configuration_aliases must be passed, even if the module does not use it:", fmt.Sprintf("  providers = { %s = ... }", omitted[0]))
	if f.Fix == nil && len(held) > 0 {
		f.Help = lines(f.Help, "This module can pass "+list(held, "or")+".")
	}
	return f
}
