package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/load"
)

// An Invocation is one way in which a module is run: through a call, or as the top of a root.
type Invocation struct {
	Call *Call
	Root *Root
}

// ProviderConfig returns the module's own block for a slot, or nil.
func (m *Module) ProviderConfig(key addrs.ProviderConfigKey) *ProviderConfig { return m.byKey[key] }

// mayConfigure reports whether the module could have a block for the slot that cannot be made out.
func (m *Module) mayConfigure(key addrs.ProviderConfigKey) bool {
	return !key.Provider.Known() || m.MayLack("provider") || slices.ContainsFunc(m.ProviderConfigs, func(c *ProviderConfig) bool {
		return !c.Key.Provider.Known() || c.Key.Provider == key.Provider && (c.BadAlias || c.ForEach != nil && c.Alias == "" || c.repeats())
	}) || key.Alias != "" && slices.ContainsFunc(m.LocalNames, func(n *LocalName) bool { return n.Provider == key.Provider && n.hasUnknownKeys() })
}

// repeats reports whether an earlier block has the same name and alias, so that this one may be meant to have another.
func (c *ProviderConfig) repeats() bool {
	first := c.Module.byKey[c.Key]
	return first != nil && first != c && first.Name == c.Name
}

// hasUnknownKeys reports whether the name's entry has a key of no meaning, which may be meant to declare aliases.
func (n *LocalName) hasUnknownKeys() bool { return n.Entry != nil && len(n.Entry.UnknownKeys) > 0 }

// MissingAt returns the entrances through which the module surely does not hold a slot.
// It holds what it configures or is passed, and as a root the default of each entry; never what it inherits.
func (m *Module) MissingAt(key addrs.ProviderConfigKey) []Invocation {
	if m.ProviderConfig(key) != nil || m.mayConfigure(key) {
		return nil
	}
	var missing []Invocation
	for _, root := range m.RootOf {
		if !root.supplies(key) {
			missing = append(missing, Invocation{Root: root})
		}
	}
	for _, call := range m.Callers {
		if !call.ProvidersUnknown && call.PassedFor(key) == nil {
			missing = append(missing, Invocation{Call: call})
		}
	}
	return missing
}

func (r *Root) supplies(key addrs.ProviderConfigKey) bool {
	return r.Kind == load.CallerUnknown || r.MainlyCalled() || r.Kind == load.Reusable && r.RootModule.ListsAlias(key) ||
		r.Unit == nil && r.Kind == load.Deployable && r.RootModule.alwaysPassed(key) ||
		key.Alias == "" && slices.ContainsFunc(r.RootModule.LocalNames, func(n *LocalName) bool { return n.Entry != nil && n.Provider == key.Provider })
}

// alwaysPassed reports whether the module has callers and each passes it the slot. A backend in it is then a leftover.
func (m *Module) alwaysPassed(key addrs.ProviderConfigKey) bool {
	return len(m.Callers) > 0 && !slices.ContainsFunc(m.Callers, func(call *Call) bool { return call.PassedFor(key) == nil })
}

// MainlyCalled reports whether the root is a called module that merely has a lock file, as an init in it leaves.
// What its callers supply is then not held against it.
func (r *Root) MainlyCalled() bool {
	return len(r.RootModule.Callers) > 0 && r.Lock != nil && !r.RootModule.HasBackend && r.Unit == nil
}

// ListsAlias reports whether configuration_aliases asks the module's callers for a slot, or may be meant to.
func (m *Module) ListsAlias(key addrs.ProviderConfigKey) bool {
	return slices.ContainsFunc(m.LocalNames, func(n *LocalName) bool {
		return n.Provider == key.Provider && n.Entry != nil && n.Entry.ConfigurationAliases != nil &&
			(!n.Entry.ConfigurationAliases.Constant || n.Entry.ListsAlias(key.Alias) || slices.ContainsFunc(n.Entry.Aliases, unreadable))
	})
}

func unreadable(r *configs.ProviderConfigRef) bool { return !r.Readable() }

// InScope returns the configurations that can be named in the module: its own, and those that it declares or is passed.
func (m *Module) InScope() []addrs.LocalProviderConfig {
	var inScope []addrs.LocalProviderConfig
	add := func(local addrs.LocalProviderConfig) {
		if !slices.Contains(inScope, local) {
			inScope = append(inScope, local)
		}
	}
	for _, c := range m.ProviderConfigs {
		add(c.LocalProviderConfig)
	}
	for _, entry := range m.RequiredProviders {
		if len(m.RootOf) > 0 {
			add(addrs.LocalProviderConfig{Name: entry.Name})
		}
		for _, item := range entry.Aliases {
			if item.Readable() {
				add(addrs.LocalProviderConfig{Name: entry.Name, Alias: entry.AliasOf(item)})
			}
		}
	}
	for _, call := range m.Callers {
		for _, passed := range call.PassedProviders {
			if passed.Child != nil {
				add(passed.InChild.LocalProviderConfig)
			}
		}
	}
	return inScope
}
