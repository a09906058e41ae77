package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_dynamic_reference",
	Summary: "A reference to a provider configuration is computed or wrongly keyed",
	Gravest: finding.Error,
	Fixable: true,
	Check:   checkDynamicReference,
})

// A refusal is why the engine does not take the form of a reference.
type refusal int

const (
	notRefused refusal = iota
	refusedComputed
	refusedWrapped
	refusedQuotedKey
	refusedSurplusKey
	refusedMissingKey
)

// A formFault is one fault, however many references show it: a block that computes its references,
// a configuration that is wrongly keyed, or a single reference that is misspelt.
type formFault struct {
	refusal       refusal
	block         *syntax.Block
	configuration addrs.LocalProviderConfig
	reference     *configs.ProviderConfigRef
}

func checkDynamicReference(p *Pass) {
	for _, m := range p.Modules {
		var faults []formFault
		shownBy := map[formFault][]*configs.ProviderConfigRef{}
		for _, r := range references(m) {
			fault := formFault{refusal: refusalOf(m, r)}
			switch fault.refusal {
			case notRefused:
				continue
			case refusedComputed:
				fault.block = r.Block
			case refusedSurplusKey, refusedMissingKey:
				fault.configuration = r.LocalProviderConfig
			default:
				fault.reference = r
			}
			if shownBy[fault] = append(shownBy[fault], r); len(shownBy[fault]) == 1 {
				faults = append(faults, fault)
			}
		}
		for _, fault := range faults {
			f := fault.finding(m, shownBy[fault])
			f.Severity, f.Range = finding.Error, shownBy[fault][0].Range()
			for _, r := range shownBy[fault][1:] {
				f.Related = append(f.Related, related(r.Range(), "the same here"))
			}
			f.Related = firstFew(f.Related)
			p.Report(m, f)
		}
	}
}

func refusalOf(m *wiring.Module, r *configs.ProviderConfigRef) refusal {
	switch {
	case r.Site == configs.AliasItem && configs.StartsWithAlias(r):
		return notRefused // the engines read no further than the alias
	case r.Form == configs.Bare && r.Alias != "" && (r.InstanceKey == nil || m.Engine == addrs.OpenTofu) && onlyParsed(r):
		return notRefused
	case !m.NamesProviderConfig(r):
		if local, _, ok := configs.MeantInstance(r); ok && takesKey(m, r) && repeatedConfiguration(m, local) != nil {
			return refusedQuotedKey
		}
		return refusedComputed
	case r.InstanceKey != nil && (r.Site == configs.PassedKey || r.Site == configs.AliasItem):
		return refusedSurplusKey
	case r.InstanceKey != nil && loopsInVain(m, r):
		return notRefused
	case r.InstanceKey != nil && (m.Engine == addrs.Terraform || r.Alias == ""):
		return refusedComputed
	case r.InstanceKey != nil && single(m, r.LocalProviderConfig) && inForce(m, r):
		return refusedSurplusKey
	case r.Form == configs.Wrapped:
		return refusedWrapped
	case r.InstanceKey == nil && repeatedConfiguration(m, r.LocalProviderConfig) != nil && inForce(m, r):
		return refusedMissingKey
	}
	return notRefused
}

// onlyParsed reports whether the engine asks no more of a reference than its form: an override file replaces it,
// or it is a key of a test's run.
func onlyParsed(r *configs.ProviderConfigRef) bool {
	return r.Replaced || r.Site == configs.PassedKey && r.InstanceKey != nil && r.Block.Type == "run"
}

// takesKey reports whether a reference stands where the engine can choose an instance.
func takesKey(m *wiring.Module, r *configs.ProviderConfigRef) bool {
	return m.Engine == addrs.OpenTofu && (r.Site == configs.ProviderArgument || r.Site == configs.PassedValue)
}

// loopsInVain reports whether a keyed reference only follows a provider block that is refused for its loop or alias.
func loopsInVain(m *wiring.Module, r *configs.ProviderConfigRef) bool {
	return slices.ContainsFunc(m.ProviderConfigs, func(c *wiring.ProviderConfig) bool {
		refused := c.BadAlias || c.Block.Attribute("count") != nil || c.ForEach != nil && (m.Engine == addrs.Terraform || c.Alias == "")
		return refused && c.Name == r.Name && (c.Alias == r.Alias || c.Alias == "" || r.Alias == "")
	})
}

// repeatedConfiguration returns the provider block of that name if the engine makes instances of it, or nil.
func repeatedConfiguration(m *wiring.Module, local addrs.LocalProviderConfig) *wiring.ProviderConfig {
	for _, c := range m.ProviderConfigs {
		if c.LocalProviderConfig == local && c.Alias != "" && c.ForEach != nil && m.Engine == addrs.OpenTofu {
			return c
		}
	}
	return nil
}

// single reports whether the module surely holds a configuration, and without instances.
func single(m *wiring.Module, local addrs.LocalProviderConfig) bool {
	return repeatedConfiguration(m, local) == nil && slices.Contains(m.InScope(), local) && !m.MayHide(local.Alias)
}

// inForce reports whether OpenTofu holds a reference's key against its provider block.
// It does not in an import, in a test file or where an override file replaces the reference.
func inForce(m *wiring.Module, r *configs.ProviderConfigRef) bool {
	return slices.ContainsFunc(m.ResourceBlocks, func(resource *configs.Resource) bool { return resource.Provider == r }) ||
		slices.ContainsFunc(m.Calls, func(call *wiring.Call) bool {
			return slices.ContainsFunc(call.PassedProviders, func(pass *wiring.PassedProvider) bool { return pass.InParent == r })
		})
}

func (fault formFault) finding(m *wiring.Module, shown []*configs.ProviderConfigRef) finding.Finding {
	switch r := shown[0]; fault.refusal {
	case refusedWrapped:
		return respelling(r, configs.Unwrapped(r), "is wrapped like a value, but a reference is never evaluated")
	case refusedQuotedKey:
		local, key, _ := configs.MeantInstance(r)
		return respelling(r, fmt.Sprintf("%s[%s]", local, key), "must have its instance key in brackets, outside any quotes")
	case refusedSurplusKey:
		return surplusKey(m, shown)
	case refusedMissingKey:
		return missingKey(m, r)
	}
	return computedReference(m, shown)
}

func respelling(r *configs.ProviderConfigRef, bare, complaint string) finding.Finding {
	bare = strings.TrimSpace(bare)
	return finding.Finding{
		Subject: "spelling " + bare,
		Message: fmt.Sprintf("the reference %s %s", excerpt(r.Expr), complaint),
		Label:   "write it as " + bare,
		Fix:     new(refactor.Plan).Set(r.Expr, rewrite.Reference(bare)).Fix("write it as "+bare, true),
	}
}

func surplusKey(m *wiring.Module, shown []*configs.ProviderConfigRef) finding.Finding {
	first := shown[0]
	f := finding.Finding{Subject: "surplus key " + first.String(), Label: "write it as " + first.String()}
	if !takesKey(m, first) {
		f.Message = fmt.Sprintf("%s cannot have an instance key here: a module receives one instance under a plain name", first.LocalProviderConfig)
	} else {
		f.Message = fmt.Sprintf("%s has an instance key, but that configuration has no for_each in this module", first.LocalProviderConfig)
		f.Help = lines("Drop the key if one configuration is meant.", loopAdvice(m, first.Name))
	}
	// A key that varies shows that several configurations were meant, and without it all would be one.
	plan, constant := new(refactor.Plan), true
	for _, r := range shown {
		_, isConstant := r.InstanceKey.Constant()
		constant = constant && isConstant
		plan.Set(r.Expr, rewrite.Reference(r.String()))
	}
	f.Fix = plan.Fix("drop the key", constant)
	return f
}

func missingKey(m *wiring.Module, r *configs.ProviderConfigRef) finding.Finding {
	c, key := repeatedConfiguration(m, r.LocalProviderConfig), `"KEY"`
	if instances := knownInstances(m, c.Block); r.Block.Attribute("for_each") != nil {
		key = "each.key"
	} else if len(instances) > 0 {
		key = instances[0].Code()
	}
	return finding.Finding{
		Subject: "missing key " + r.String(),
		Message: fmt.Sprintf("%s has for_each, so a reference must choose one of its instances", r.LocalProviderConfig),
		Label:   "no instance key",
		Related: []finding.Related{related(c.ForEach.Range(), "this makes one instance for each key")},
		Help:    fmt.Sprintf("Add the key of the instance that is meant, such as:\n  %s[%s]", r.LocalProviderConfig, key),
	}
}

func computedReference(m *wiring.Module, shown []*configs.ProviderConfigRef) finding.Finding {
	first := shown[0]
	f := finding.Finding{Subject: "computed in " + blockAddress(first.Block), Label: "a reference is read as a name, never evaluated"}
	switch {
	case !m.NamesProviderConfig(first):
		f.Message = fmt.Sprintf("the provider reference %s is %s, which %s refuses", excerpt(first.Expr), configs.ShapeOf(first), m.Engine.Title())
	case m.Engine == addrs.Terraform:
		f.Message, f.Label = fmt.Sprintf("the provider reference %s has an instance key, which Terraform refuses", excerpt(first.Expr)), "only OpenTofu has provider instances"
	default:
		f.Message, f.Label = fmt.Sprintf("the provider reference %s has an instance key but no alias", excerpt(first.Expr)), "only an aliased configuration can have instances"
	}
	var obstacle string
	if call := callOf(m, first.Block); call != nil && eval.CountOrForEach(call.Block) != nil && slices.ContainsFunc(shown, variesByInstance) {
		f.Fix, obstacle = expansion(call)
	} else {
		f.Fix = settled(m, shown)
	}
	f.Help = lines(scopeAdvice(m, first), obstacle, workingForm(m, first))
	return f
}

func variesByInstance(r *configs.ProviderConfigRef) bool {
	return slices.ContainsFunc(configs.RootNames(r), func(root string) bool { return root == "each" || root == "count" })
}

// expansion returns the fix that writes a call out for each instance, or a sentence on why there is none.
func expansion(call *wiring.Call) (*finding.Fix, string) {
	fix, err := refactor.Expand(call)
	if err == nil {
		return fix, ""
	}
	if undefined := new(refactor.UndefinedError); errors.As(err, &undefined) {
		if g := generatorOf(call.From, undefined.ProviderConfig); g != nil {
			return nil, fmt.Sprintf("tfwire can write the call out for each instance only once the file of %s, which defines %s, is an ordinary one.", g.Resource.Address(), undefined.ProviderConfig)
		}
	}
	return nil, fmt.Sprintf("tfwire cannot write the call out for each instance, because %s.", err)
}

// settled returns the fix that writes the names which the files give for computed references, or nil.
func settled(m *wiring.Module, computed []*configs.ProviderConfigRef) *finding.Fix {
	plan, held := new(refactor.Plan), m.InScope()
	var names []addrs.LocalProviderConfig
	for _, r := range computed {
		local, known := configs.MeantProviderConfig(r, m.Scope(), held)
		if !known || !single(m, local) || r.Block == nil || r.Block.Type == "run" || r.Site == configs.PassedKey {
			return nil
		}
		names = append(names, local)
		plan.Set(r.Expr, rewrite.Reference(local.String()))
	}
	return plan.Fix("write "+list(names, "and"), false)
}
