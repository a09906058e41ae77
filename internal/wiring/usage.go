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
	// Used means that a resource does.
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
// under another name, or it counts as empty and a caller passes a configuration in its place.
func (c *ProviderConfig) mayBeDropped() bool {
	otherName := func(n *LocalName) bool { return n.Entry != nil && n.Provider == c.Key.Provider && n.Name != c.Name }
	passesIt := func(call *Call) bool { return call.PassedFor(c.Key) != nil }
	return slices.ContainsFunc(c.Module.LocalNames, otherName) || c.Empty() && slices.ContainsFunc(c.Module.Callers, passesIt)
}

// validated reports whether validate surely evaluates the block's settings.
func (c *ProviderConfig) validated() bool {
	return !c.Empty() && !c.mayBeDropped() && c.Usage() == Used
}

// Unused reports whether nothing in the name's module, below it or in its tests uses its provider.
// A name of the same type without a source counts, since it may be meant for this one.
func (n *LocalName) Unused() bool {
	if len(n.Uses) > 0 {
		return false
	}
	modules := append(n.Module.Descendants(), n.Module)
	for _, root := range n.Module.RootOf {
		modules = append(modules, root.Modules...)
	}
	for other := range each(modules, func(m *Module) []*LocalName { return m.LocalNames }) {
		if len(other.Uses) > 0 && (other.Provider == n.Provider || other.Provider.Type == n.Provider.Type && !other.Explicit()) {
			return false
		}
	}
	return allComplete(modules)
}

func (m *Module) markUsed() {
	mark := func(key addrs.ProviderConfigKey, usage Usage) {
		for _, b := range m.Resolve(key) {
			m.Graph.usage[b.ProviderConfig] = max(m.Graph.usage[b.ProviderConfig], usage)
		}
	}
	for _, r := range m.Resources {
		mark(r.ProviderKey, Used)
	}
	for _, f := range m.ProviderFunctionCalls {
		mark(m.ResolveLocalName(f.Name).Key(f.Alias), MayBeUsed)
	}
	unseen := !m.Complete()
	for _, call := range m.Calls {
		unseen = unseen || call.To == nil
		for _, passed := range call.PassedProviders {
			mark(passed.ParentKey(), MayBeUsed)
		}
	}
	if !unseen {
		return
	}
	for _, above := range m.withAncestors() {
		for _, c := range above.ProviderConfigs {
			if c.Alias == "" || !m.Complete() {
				m.Graph.usage[c] = max(m.Graph.usage[c], MayBeUsed)
			}
		}
	}
}
