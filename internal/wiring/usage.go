package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
)

// Usage says whether anything uses a configuration.
type Usage int

const (
	// Unused means that nothing does.
	Unused Usage = iota
	// MayBeUsed means that a module that cannot be seen, or a provider function, could.
	MayBeUsed
	// Used means that a consumer does.
	Used
)

// Usage returns whether anything uses the configuration, in any root.
func (c *ProviderConfig) Usage() Usage {
	g := c.Module.Graph
	if g.usage == nil {
		g.usage = map[*ProviderConfig]Usage{}
		for _, m := range g.Modules {
			m.markUsed()
		}
	}
	return g.usage[c]
}

// mayBeDropped reports whether the engine may ignore a block's settings: its provider has an entry
// under another name, or it counts as empty and a caller passes over it.
func (c *ProviderConfig) mayBeDropped() bool {
	return slices.ContainsFunc(c.Module.LocalNames, func(n *LocalName) bool { return n.Entry != nil && n.Provider == c.Key.Provider && n.Name != c.Name }) ||
		c.Empty() && slices.ContainsFunc(c.Module.Callers, func(call *Call) bool { return call.PassedFor(c.Key) != nil })
}

// Validated reports whether validate surely evaluates the block's settings: something uses it, and it neither counts as empty nor is dropped.
func (c *ProviderConfig) Validated() bool {
	return !c.Empty() && !c.mayBeDropped() && c.Usage() == Used
}

func (m *Module) markUsed() {
	mark := func(key addrs.ProviderConfigKey, usage Usage) {
		for _, b := range m.Resolve(key) {
			m.Graph.usage[b.ProviderConfig] = max(m.Graph.usage[b.ProviderConfig], usage)
		}
	}
	for _, c := range m.Resources {
		mark(c.ProviderKey, Used)
	}
	for _, f := range m.ProviderFunctionCalls {
		mark(addrs.ProviderConfigKey{Provider: m.ResolveLocalName(f.Name).Provider, Alias: f.Alias}, MayBeUsed)
	}
	unseen := m.MayLack("")
	for _, call := range m.Calls {
		unseen = unseen || call.To == nil
		for _, passed := range call.PassedProviders {
			mark(passed.ParentKey(), MayBeUsed)
		}
	}
	if !unseen {
		return
	}
	for _, relative := range append(m.Ancestors(), m) {
		for _, c := range relative.ProviderConfigs {
			if c.Alias == "" || m.MayLack("") {
				m.Graph.usage[c] = max(m.Graph.usage[c], MayBeUsed)
			}
		}
	}
}
