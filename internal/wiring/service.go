package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/address"
)

// Service says whether anything uses a configuration.
type Service int

const (
	// Idle means that nothing does.
	Idle Service = iota
	// MayServe means that a module that cannot be seen, or a provider function, could.
	MayServe
	// Serves means that a consumer does.
	Serves
)

// Service returns whether anything uses the configuration, in any root.
func (c *Configuration) Service() Service {
	g := c.Module.Graph
	if g.serving == nil {
		g.serving = map[*Configuration]Service{}
		for _, m := range g.Modules {
			m.markServing()
		}
	}
	return g.serving[c]
}

// mayBeDropped reports whether the engine may ignore a block's settings: its provider has an entry
// under another name, or it counts as empty and a caller passes over it.
func (c *Configuration) mayBeDropped() bool {
	return slices.ContainsFunc(c.Module.Names, func(n *Name) bool { return n.Entry != nil && n.Address == c.Slot.Provider && n.Local != c.Name }) ||
		c.Empty() && slices.ContainsFunc(c.Module.Callers, func(call *Call) bool { return call.PassFor(c.Slot) != nil })
}

// Validated reports whether validate surely evaluates the block's settings: something uses it, and it neither counts as empty nor is dropped.
func (c *Configuration) Validated() bool {
	return !c.Empty() && !c.mayBeDropped() && c.Service() == Serves
}

func (m *Module) markServing() {
	mark := func(slot address.Slot, service Service) {
		for _, b := range m.Resolve(slot) {
			m.Graph.serving[b.Configuration] = max(m.Graph.serving[b.Configuration], service)
		}
	}
	for _, c := range m.Consumers {
		mark(c.Slot, Serves)
	}
	for _, f := range m.Functions {
		mark(address.Slot{Provider: m.Meaning(f.Name).Address, Alias: f.Alias}, MayServe)
	}
	unseen := m.MayLack("")
	for _, call := range m.Calls {
		unseen = unseen || call.To == nil
		for _, pass := range call.Passes {
			mark(pass.Takes(), MayServe)
		}
	}
	if !unseen {
		return
	}
	for _, relative := range append(m.Above(), m) {
		for _, c := range relative.Configurations {
			if c.Alias == "" || m.MayLack("") {
				m.Graph.serving[c] = max(m.Graph.serving[c], MayServe)
			}
		}
	}
}
