package rules

import (
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_child_configuration",
	Summary: "A called module has a provider block",
	Gravest: finding.Error,
	Fixable: true,
	Check:   checkChildConfiguration,
})

func checkChildConfiguration(p *Pass) {
	for _, m := range p.Modules {
		if len(m.Callers) == 0 || len(m.ProviderConfigs) == 0 {
			continue
		}
		refused := false
		if own := slices.IndexFunc(m.ProviderConfigs, func(c *wiring.ProviderConfig) bool { return !c.Empty() }); own >= 0 {
			for _, call := range repeatingCalls(m, map[*wiring.Module]bool{}) {
				refused = true
				p.Report(call.From, describeRepeated(call, m.ProviderConfigs[own]))
			}
		}
		if !slices.ContainsFunc(m.RootOf, func(root *wiring.Root) bool { return root.Kind == load.Deployable }) {
			for _, n := range m.LocalNames {
				checkBlocksOf(p, n, refused)
			}
		}
	}
}

// repeatingCalls returns the nearest call with count, for_each, depends_on or enabled on each way up from a module.
func repeatingCalls(m *wiring.Module, seen map[*wiring.Module]bool) []*wiring.Call {
	var calls []*wiring.Call
	seen[m] = true
	for _, call := range m.Callers {
		if call.MetaArgument != nil {
			calls = append(calls, call)
		} else if !seen[call.From] {
			calls = append(calls, repeatingCalls(call.From, seen)...)
		}
	}
	return calls
}

func describeRepeated(call *wiring.Call, c *wiring.ProviderConfig) finding.Finding {
	owner := "it"
	if c.Module != call.To {
		owner = describe(c.Module) + " below it"
	}
	return finding.Finding{
		Severity: finding.Error, Subject: call.Name, Range: call.MetaArgument.NameRange, Label: "not allowed on this module",
		Message: fmt.Sprintf("module %q cannot have %s, because %s configures the provider %s itself", call.Name, call.MetaArgument.Name, owner, c),
		Help:    "Move the provider block to the root, and let the module inherit it or pass it in providers.",
		Related: []finding.Related{related(c.Block.Header, "the module's own configuration")},
	}
}

// checkBlocksOf warns once of a name's empty blocks and once of its configured ones, unless those are an error already.
func checkBlocksOf(p *Pass, n *wiring.LocalName, refused bool) {
	var empty, configured []*wiring.ProviderConfig
	for _, c := range n.Module.ProviderConfigs {
		switch {
		case c.Name != n.Name || c.BadAlias:
		case !c.Configured:
			empty = append(empty, c)
		case c.HasArguments():
			configured = append(configured, c)
		}
	}
	if len(empty) > 0 && n.Module.EngineAdmits(refactor.FirstWithAliasLists) {
		p.Report(n.Module, describeEmptyBlocks(n, empty))
	}
	if len(configured) > 0 && !refused && !slices.ContainsFunc(n.PassedProviders(), func(pass *wiring.PassedProvider) bool { return pass.Child == n && pass.Overrides != nil }) {
		p.Report(n.Module, finding.Finding{
			Severity: finding.Warning, Subject: n.Name, Range: configured[0].Block.Header, Label: "a configuration in a called module",
			Message: fmt.Sprintf("this module configures %s itself, so removing its call leaves no provider to destroy its resources", configured[0]),
			Help:    "It cannot be called with count, for_each or depends_on either. Move the block to the root, and let the module inherit it or pass it in providers.",
			Related: []finding.Related{related(n.Module.Callers[0].Block.Header, "called here")},
		})
	}
}

func describeEmptyBlocks(n *wiring.LocalName, blocks []*wiring.ProviderConfig) finding.Finding {
	f := finding.Finding{
		Severity: finding.Warning, Subject: "empty " + n.Name, Range: blocks[0].Block.Header, Label: "an empty block",
		Message: fmt.Sprintf("an empty provider block for %s is a deprecated way to ask a caller for it", blocks[0]),
		Help:    "An entry in required_providers, with configuration_aliases for each alias, says the same.",
	}
	plan, allPassed := new(refactor.Plan).Declare(n), true
	for _, c := range blocks {
		plan.RemoveProviderBlock(c)
		unpassed := slices.DeleteFunc(slices.Clone(n.Module.Callers), func(call *wiring.Call) bool { return call.PassedAs(c.LocalProviderConfig) != nil })
		used := slices.ContainsFunc(n.Module.ProviderConfigRefs, func(r *configs.ProviderConfigRef) bool {
			return r.LocalProviderConfig == c.LocalProviderConfig && r.Site != configs.PassedKey
		})
		if c.Alias != "" && (used || len(unpassed) == 0) {
			plan.DeclareAlias(n, c.Alias)
			for _, call := range unpassed {
				plan.PassProvider(call, n, c.Alias)
			}
		}
		if len(unpassed) > 0 && allPassed {
			allPassed, f.Range = false, c.Block.Header
			f.Message = fmt.Sprintf("nothing is passed for this empty block, so %s is an empty configuration here and hides any of the caller's", c)
			f.Help = "Without the block the module uses its caller's configuration, which may be another account or region than it uses now."
			f.Related = []finding.Related{related(unpassed[0].Block.Header, "this call does not pass it")}
		}
	}
	if impliedFaultOf(n).severity == 0 {
		f.Fix = plan.Fix("replace the empty block with an entry", allPassed)
	}
	return f
}
