package trace

import (
	"slices"

	"github.com/tfwire/tfwire/internal/address"
	"github.com/tfwire/tfwire/internal/wiring"
)

// Needs remembers which configurations each module needs, so that a module is visited once however many paths reach it.
type Needs map[*wiring.Module][]address.Slot

// Of returns the slots that a module lists as aliases, or that a block in it or below it uses.
func (needs Needs) Of(m *wiring.Module) []address.Slot {
	if slots, seen := needs[m]; seen {
		return slots
	}
	var slots []address.Slot
	add := func(slot address.Slot) {
		if slot.Provider.Known() && !slot.Provider.IsBuiltIn() && !slices.Contains(slots, slot) {
			slots = append(slots, slot)
		}
	}
	for _, c := range m.Consumers {
		add(c.Slot)
	}
	for _, entry := range m.Entries {
		for _, item := range entry.Aliases {
			if item.Readable() {
				add(address.Slot{Provider: m.Meaning(entry.Name).Address, Alias: entry.Means(item)})
			}
		}
	}
	for _, call := range m.Calls {
		for _, pass := range call.Passes {
			add(pass.Takes())
		}
		if call.To == nil {
			continue
		}
		for _, slot := range needs.Of(call.To) {
			if next := call.Step(slot); next.Continues {
				add(next.Slot)
			}
		}
	}
	needs[m] = slots
	return slots
}
