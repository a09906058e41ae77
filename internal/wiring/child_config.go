package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/load"
)

// ForbiddenCalls returns the module's first provider block with settings, and the calls that the engine refuses because of it:
// on each path upwards, the nearest with count, for_each, depends_on or enabled.
func (m *Module) ForbiddenCalls() (*ProviderConfig, []*Call) {
	own := first(m.ProviderConfigs, func(c *ProviderConfig) bool { return !c.Empty() })
	if own == nil {
		return nil, nil
	}
	return own, m.callsWithMetaArgument(map[*Module]bool{})
}

func (m *Module) callsWithMetaArgument(seen map[*Module]bool) (calls []*Call) {
	seen[m] = true
	for _, call := range m.Callers {
		if call.MetaArgument != nil {
			calls = append(calls, call)
		} else if !seen[call.From] {
			calls = append(calls, call.From.callsWithMetaArgument(seen)...)
		}
	}
	return calls
}

// IsUnitSource reports whether a Terragrunt unit runs the module's directory. The unit need not be among the roots.
func (m *Module) IsUnitSource() bool { return !m.Installed && m.Graph.unitSources[m.Dir] }

// blocksInChild returns the name's provider blocks if the module is called, and is not also deployed by itself.
func (n *LocalName) blocksInChild() []*ProviderConfig {
	m := n.Module
	isDeployed := func(root *Root) bool { return root.Kind == load.Deployable }
	if len(m.Callers) == 0 || m.IsUnitSource() || slices.ContainsFunc(m.RootOf, isDeployed) {
		return nil
	}
	return where(m.ProviderConfigs, func(c *ProviderConfig) bool { return c.Name == n.Name && !c.BadAlias })
}

// EmptyBlocksInChild returns the name's empty provider blocks in a child module, if configuration_aliases could replace them.
func (n *LocalName) EmptyBlocksInChild() []*ProviderConfig {
	empty := where(n.blocksInChild(), func(c *ProviderConfig) bool { return !c.Configured })
	if len(empty) == 0 || !n.Module.Supports(addrs.ConfigurationAliases) {
		return nil
	}
	return empty
}

// ConfiguredInChild returns the name's provider blocks with settings in a child module.
// It returns nil if the engine already refuses a call because of such a block.
func (n *LocalName) ConfiguredInChild() []*ProviderConfig {
	configured := where(n.blocksInChild(), (*ProviderConfig).HasArguments)
	if configured == nil {
		return nil
	}
	_, forbidden := n.Module.ForbiddenCalls()
	overrides := func(p *PassedProvider) bool { return p.Child == n && p.Status == PassedOverridesChild }
	if len(forbidden) > 0 || slices.ContainsFunc(n.PassedProviders(), overrides) {
		return nil
	}
	return configured
}

// ConfiguredAtOrBelow returns all the provider blocks that keep count, for_each and depends_on from a call of the module.
func (m *Module) ConfiguredAtOrBelow() (blocks []*ProviderConfig) {
	for _, below := range append([]*Module{m}, m.Descendants()...) {
		blocks = append(blocks, where(below.ProviderConfigs, func(c *ProviderConfig) bool { return !c.Empty() })...)
	}
	return blocks
}

// MentionsAlias reports whether the module, a caller or a test has any use for an alias, so that a new block would change its meaning.
func (m *Module) MentionsAlias(key addrs.ProviderConfigKey) bool {
	isIt := func(local addrs.LocalProviderConfig) bool {
		return local.Alias == key.Alias && m.ResolveLocalName(local.Name).Provider == key.Provider
	}
	return slices.ContainsFunc(m.Callers, func(call *Call) bool { return call.PassedFor(key) != nil }) ||
		slices.ContainsFunc(m.AllProviderBlocks(), func(b ProviderBlock) bool { return isIt(b.LocalProviderConfig) }) ||
		slices.ContainsFunc(m.ProviderConfigRefs, func(r *configs.ProviderConfigRef) bool {
			return r.Site != configs.PassedKey && isIt(r.LocalProviderConfig)
		})
}

// LostSince returns a provider block with settings that a module had in an earlier version of the root, and has no more.
// A block does not count as lost if a new block of the root module serves the module in its place.
func (r *Root) LostSince(earlier *Root) *ProviderConfig {
	withSettings := func(m *Module) []*ProviderConfig { return where(m.ProviderConfigs, (*ProviderConfig).HasArguments) }
	had := map[string][]*ProviderConfig{}
	for _, m := range earlier.Modules {
		if m.configuresAtOrBelow {
			had[m.Dir] = withSettings(m)
		}
	}
	isNoNewBlock := func(b Binding) bool {
		if b.Root == nil {
			return slices.Contains(b.Module.Roots, r)
		}
		return b.Root == r && (b.Kind != Configured || earlier.RootModule.ProviderConfig(b.Key) != nil)
	}
	for _, m := range r.Modules {
		if len(had[m.Dir]) <= len(withSettings(m)) {
			continue // a block may have another name now
		}
		for _, c := range had[m.Dir] {
			if m.ProviderConfig(c.Key) == nil && slices.ContainsFunc(m.Resolve(c.Key), isNoNewBlock) {
				return c
			}
		}
	}
	return nil
}
