package why

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// Needs remembers which configurations each module needs, so that a module is visited once however many paths reach it.
type Needs map[*wiring.Module][]addrs.ProviderConfigKey

// Of returns the slots that a module lists as aliases, or that a block in it or below it uses.
func (needs Needs) Of(m *wiring.Module) []addrs.ProviderConfigKey {
	if slots, seen := needs[m]; seen {
		return slots
	}
	var slots []addrs.ProviderConfigKey
	add := func(key addrs.ProviderConfigKey) {
		if key.Provider.Known() && !key.Provider.IsBuiltIn() && !slices.Contains(slots, key) {
			slots = append(slots, key)
		}
	}
	for _, c := range m.Resources {
		add(c.ProviderKey)
	}
	for _, entry := range m.RequiredProviders {
		for _, item := range entry.Aliases {
			if item.Readable() {
				add(addrs.ProviderConfigKey{Provider: m.ResolveLocalName(entry.Name).Provider, Alias: entry.AliasOf(item)})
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
	needs[m] = slots
	return slots
}
