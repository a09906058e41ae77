package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/text"
)

// An Invocation is one way in which a module is run: through a call, or as a root module. One of the two is nil.
type Invocation struct {
	Call *Call
	Root *Root
}

// MissingAt returns the calls and roots in which the module surely does not get a provider configuration.
// A module gets those that it configures or is passed, and as a root the default of each entry. An inherited one does not count.
func (m *Module) MissingAt(key addrs.ProviderConfigKey) (missing []Invocation) {
	if m.Has(providerBlockFor(key)) != No {
		return nil
	}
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

// supplies reports whether the root module gets, or may get, a configuration for which it has no provider block.
func (r *Root) supplies(key addrs.ProviderConfigKey) bool {
	m := r.RootModule
	switch {
	case r.Kind == load.CallerUnknown, r.MainlyCalled(), r.Kind == load.Reusable && (key.Alias == "" || m.ListsAlias(key)):
		return true
	case r.Kind == load.Deployable && r.Unit == nil && m.alwaysPassed(key):
		return true // its backend is a leftover
	}
	return key.Alias == "" && slices.ContainsFunc(m.LocalNames, func(n *LocalName) bool {
		return n.Entry != nil && n.Provider == key.Provider
	})
}

// alwaysPassed reports whether the module has callers, and each passes it the configuration.
func (m *Module) alwaysPassed(key addrs.ProviderConfigKey) bool {
	callers := m.Graph.callers[m.Module.Module]
	return len(callers) > 0 && !slices.ContainsFunc(callers, func(call *Call) bool { return call.PassedFor(key) == nil })
}

// MainlyCalled reports whether the root is a child module that counts as a root only for a file that a run
// in its directory leaves behind, such as a lock file. It may then rely on what its callers pass.
func (r *Root) MainlyCalled() bool {
	return r.Purpose.MayBeLeftover() && len(r.RootModule.Graph.callers[r.Module.Module]) > 0
}

// ListsAlias reports whether configuration_aliases lists a configuration, or is malformed and may be meant to.
func (m *Module) ListsAlias(key addrs.ProviderConfigKey) bool {
	return slices.ContainsFunc(m.LocalNames, func(n *LocalName) bool {
		return n.Provider == key.Provider && n.Entry != nil && (n.Entry.HasUnreadableAliases() || n.Entry.ListsAlias(key.Alias))
	})
}

// A configsInScope has the configurations that can be named in a module.
type configsInScope struct {
	all        []addrs.LocalProviderConfig
	has        map[addrs.LocalProviderConfig]bool
	hasKey     map[addrs.ProviderConfigKey]bool
	byProvider map[addrs.Provider][]addrs.LocalProviderConfig
}

func (m *Module) configsInScope() *configsInScope {
	if m.inScope != nil {
		return m.inScope
	}
	s := &configsInScope{
		has: map[addrs.LocalProviderConfig]bool{}, hasKey: map[addrs.ProviderConfigKey]bool{},
		byProvider: map[addrs.Provider][]addrs.LocalProviderConfig{},
	}
	add := func(local addrs.LocalProviderConfig) {
		if !s.has[local] {
			key := m.ResolveLocalName(local.Name).Key(local.Alias)
			s.has[local], s.hasKey[key] = true, true
			s.all, s.byProvider[key.Provider] = append(s.all, local), append(s.byProvider[key.Provider], local)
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
	m.inScope = s
	return s
}

// InScope returns the configurations that can be named in the module: its own, and those that it declares or is passed.
// The caller must not change the result.
func (m *Module) InScope() []addrs.LocalProviderConfig { return slices.Clip(m.configsInScope().all) }

// InScopeFor returns those of InScope that belong to one provider. The caller must not change the result.
func (m *Module) InScopeFor(provider addrs.Provider) []addrs.LocalProviderConfig {
	return slices.Clip(m.configsInScope().byProvider[provider])
}

// InScopeNamed returns those of InScope that have one local name.
func (m *Module) InScopeNamed(name string) []addrs.LocalProviderConfig {
	return where(m.InScope(), func(c addrs.LocalProviderConfig) bool { return c.Name == name })
}

// CanName reports whether InScope has a configuration, under any local name of its provider.
func (m *Module) CanName(key addrs.ProviderConfigKey) bool {
	return m.configsInScope().hasKey[key]
}

// meantAmong returns the one configuration of the same local name whose alias the written one is a misspelling of.
func meantAmong(written addrs.LocalProviderConfig, choices []addrs.LocalProviderConfig) (addrs.LocalProviderConfig, bool) {
	alias, ok := text.MeantAmong(written.Alias, func(yield func(string) bool) {
		for _, choice := range choices {
			if choice.Name == written.Name && !yield(choice.Alias) {
				return
			}
		}
	})
	return addrs.LocalProviderConfig{Name: written.Name, Alias: alias}, ok
}
