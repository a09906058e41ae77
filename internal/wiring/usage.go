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
		marks := usageMarks{blocks: g.usage, followed: map[configInModule]Usage{}, aboveUnseen: map[*Module]bool{}, aboveIncomplete: map[*Module]bool{}}
		for _, m := range g.Modules {
			marks.addUsesIn(m)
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

// usageMarks follows each use up to its provider blocks, and stops where an earlier use has been.
type usageMarks struct {
	blocks   map[*ProviderConfig]Usage
	followed map[configInModule]Usage
	// aboveUnseen holds the modules at or above a call whose module cannot be seen.
	// aboveIncomplete holds those at or above a module that is not Complete.
	aboveUnseen, aboveIncomplete map[*Module]bool
}

func (u usageMarks) addUsesIn(m *Module) {
	for _, r := range m.Resources {
		u.follow(m, r.ProviderKey, Used)
	}
	for _, f := range m.ProviderFunctionCalls {
		u.follow(m, m.ResolveLocalName(f.Name).Key(f.Alias), MayBeUsed)
	}
	for _, call := range m.Calls {
		for _, passed := range call.PassedProviders {
			u.follow(m, passed.ParentKey(), MayBeUsed)
		}
		if call.To == nil {
			u.markUpwards(m, u.aboveUnseen, func(c *ProviderConfig) bool { return c.Alias == "" })
		}
	}
	if !m.Complete() {
		u.markUpwards(m, u.aboveIncomplete, func(*ProviderConfig) bool { return true })
	}
}

func (u usageMarks) mark(c *ProviderConfig, usage Usage) { u.blocks[c] = max(u.blocks[c], usage) }

func (u usageMarks) follow(m *Module, key addrs.ProviderConfigKey, usage Usage) {
	if u.followed[configInModule{m, key}] >= usage {
		return
	}
	u.followed[configInModule{m, key}] = usage
	if len(m.RootOf) > 0 {
		u.mark(m.ProviderConfig(key), usage)
	}
	for _, call := range m.Callers {
		if step := call.Step(key); step.Continues {
			u.follow(call.From, step.Key, usage)
		} else {
			u.mark(step.End.ProviderConfig, usage)
		}
	}
}

// markUpwards marks some blocks of a module and of its ancestors as MayBeUsed.
func (u usageMarks) markUpwards(m *Module, done map[*Module]bool, mayBeUsed func(*ProviderConfig) bool) {
	if done[m] {
		return
	}
	done[m] = true
	for _, c := range where(m.ProviderConfigs, mayBeUsed) {
		u.mark(c, MayBeUsed)
	}
	for _, call := range m.Callers {
		u.markUpwards(call.From, done, mayBeUsed)
	}
}
