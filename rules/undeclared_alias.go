package rules

import (
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/text"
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
	for _, m := range p.Modules {
		for _, call := range m.Calls {
			for _, pass := range call.PassedProviders {
				if isUndeclared(pass) {
					reportUndeclared(p, pass)
				}
			}
		}
	}
}

// isUndeclared reports whether a key is undeclared, and that is not part of a fault which another rule reports.
func isUndeclared(pass *wiring.PassedProvider) bool {
	if pass.Child == nil || pass.Declared || pass.Overrides != nil || !pass.Child.Provider.Known() || isSourceMismatch(pass) {
		return false
	}
	if fault := impliedFaultOf(pass.Child); fault.severity == finding.Error || fault.severity != 0 && pass.InChild.Alias == "" && !pass.Refused() {
		return false
	}
	return !slices.ContainsFunc(omittedAliases(pass.Call), func(o omission) bool { return misspeltKey(pass.Call, o.LocalProviderConfig) == pass })
}

// aliasUses returns the child's own references to the key of a providers item.
func aliasUses(pass *wiring.PassedProvider) []*configs.ProviderConfigRef {
	return slices.DeleteFunc(slices.Clone(pass.Call.To.ProviderConfigRefs), func(r *configs.ProviderConfigRef) bool {
		return r.LocalProviderConfig != pass.InChild.LocalProviderConfig || r.Site == configs.PassedKey
	})
}

func reportUndeclared(p *Pass, pass *wiring.PassedProvider) {
	call, child, key := pass.Call, pass.Child, pass.InChild.LocalProviderConfig
	f := finding.Finding{
		Severity: finding.Warning, Subject: call.Name + " " + key.String(), Range: pass.InChild.Range(), Label: "the child does not declare this",
		Message:   fmt.Sprintf("module %q is passed %s, which it does not declare", call.Name, key),
		CalleeDir: call.To.Dir,
	}
	if pass.Refused() {
		f.Severity = finding.Error
	}
	var use text.Range
	if key.Alias == "" {
		use, f.Fix = child.Range(), declareDefault(pass)
		f.Help = fmt.Sprintf("Give the child an entry %q in its required_providers.", key.Name)
	} else if uses := aliasUses(pass); len(uses) > 0 {
		everyCallPasses := !slices.ContainsFunc(call.To.Callers, func(other *wiring.Call) bool { return other.PassedAs(key) == nil })
		use, f.Fix = uses[0].Range(), new(refactor.Plan).DeclareAlias(child, key.Alias).Fix(fmt.Sprintf("list %s in configuration_aliases", key), everyCallPasses)
		if child.Entry != nil && child.Entry.Replaces != nil {
			use = child.Entry.NameRange // an override replaces the whole entry, with its list
		}
		f.Help = lines("List it in the child's entry:", fmt.Sprintf("  configuration_aliases = [%s]", key))
	} else {
		f.Message = fmt.Sprintf("module %q is passed %s, which it neither declares nor uses", call.Name, key)
		f.Help = "The item has no effect."
		if takes := heldFor(call.To, child.Provider); len(takes) > 1 {
			f.Help += " The module takes " + list(slices.DeleteFunc(takes, func(l addrs.LocalProviderConfig) bool { return l == key }), "and") + "."
		}
		f.Fix = new(refactor.Plan).RemoveValue(pass.Range(), pass.InParent.Expr).Fix("drop the item", false)
	}
	if use.IsZero() || call.To.Installed {
		p.Report(call.From, f)
		return
	}
	// The edit belongs in the child, and one serves all its callers.
	f.Related = []finding.Related{related(pass.Range(), "passed here")}
	f.Subject, f.Range, f.Label, f.CalleeDir = key.String(), use, "not declared in required_providers", ""
	f.Message = fmt.Sprintf("this module is passed %s, but does not declare it", key)
	p.Report(call.To, f, call.From.Roots...)
}

func declareDefault(pass *wiring.PassedProvider) *finding.Fix {
	if parent := pass.Parent; installable(parent) && (parent.Explicit() || isHashiCorps(parent.Provider) || parent.Provider == addrs.BuiltIn) && impliedFaultOf(parent).severity == 0 {
		return declareFix(pass.Child, parent.Source(), true)
	}
	return nil
}
