package trace

import (
	"slices"

	"github.com/tfwire/tfwire/internal/address"
	"github.com/tfwire/tfwire/internal/wiring"
)

// Needs remembers which configurations each module needs, so that a module is visited once however many paths reach it.
type Needs map[*wiring.Module][]address.ProviderConfigKey

// Of returns the slots that a module lists as aliases, or that a block in it or below it uses.
func (needs Needs) Of(m *wiring.Module) []address.ProviderConfigKey {
	if slots, seen := needs[m]; seen {
		return slots
	}
	var slots []address.ProviderConfigKey
	add := func(slot address.ProviderConfigKey) {
		if slot.Provider.Known() && !slot.Provider.IsBuiltIn() && !slices.Contains(slots, slot) {
			slots = append(slots, slot)
		}
	}
	for _, c := range m.Resources {
		add(c.ProviderKey)
	}
	for _, entry := range m.RequiredProviders {
		for _, item := range entry.Aliases {
			if item.Readable() {
				add(address.ProviderConfigKey{Provider: m.ResolveLocalName(entry.Name).Provider, Alias: entry.AliasOf(item)})
			}
		}
	}
	for _, call := range m.Calls {
		for _, pass := range call.PassedProviders {
			add(pass.ParentKey())
		}
		if call.To == nil {
			continue
		}
		for _, slot := range needs.Of(call.To) {
			if next := call.Step(slot); next.Continues {
				add(next.Key)
			}
		}
	}
	needs[m] = slots
	return slots
}
