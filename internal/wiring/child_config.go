package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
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

// blocksInChild returns the name's provider blocks if the module is called, and is not also deployed by itself.
func (n *LocalName) blocksInChild() []*ProviderConfig {
	m := n.Module
	if len(m.Callers) == 0 || slices.ContainsFunc(m.RootOf, func(root *Root) bool { return root.Kind == load.Deployable }) {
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

// ConfiguredInChild returns the name's first provider block with settings in a child module.
// It returns nil if there is none, or if the engine already refuses a call because of such a block.
func (n *LocalName) ConfiguredInChild() *ProviderConfig {
	c := first(n.blocksInChild(), (*ProviderConfig).HasArguments)
	if c == nil {
		return nil
	}
	_, forbidden := n.Module.ForbiddenCalls()
	overrides := func(p *PassedProvider) bool { return p.Child == n && p.Status == PassedOverridesChild }
	if len(forbidden) > 0 || slices.ContainsFunc(n.PassedProviders(), overrides) {
		return nil
	}
	return c
}
