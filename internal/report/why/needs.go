package why

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// Needs remembers the provider configurations that each module needs, so that each module is visited once.
type Needs map[*wiring.Module][]addrs.ProviderConfigKey

// Of returns a module's configuration_aliases, and the configurations that it or its child modules use.
func (needs Needs) Of(m *wiring.Module) []addrs.ProviderConfigKey {
	if keys, seen := needs[m]; seen {
		return keys
	}
	var keys []addrs.ProviderConfigKey
	add := func(key addrs.ProviderConfigKey) {
		if key.Provider.Known() && !key.Provider.IsBuiltIn() && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	for _, r := range m.Resources {
		add(r.ProviderKey)
	}
	for _, entry := range m.RequiredProviders {
		for _, item := range entry.Aliases {
			if item.Readable() {
				add(m.ResolveLocalName(entry.Name).Key(entry.AliasOf(item)))
			}
		}
	}
	for _, call := range m.Calls {
		for _, passed := range call.PassedProviders {
			add(passed.ParentKey())
		}
		if call.To == nil {
			continue
		}
		for _, key := range needs.Of(call.To) {
			if next := call.Step(key); next.Continues {
				add(next.Key)
			}
		}
	}
	needs[m] = keys
	return keys
}
