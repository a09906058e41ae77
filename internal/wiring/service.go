package wiring

import "github.com/tfwire/tfwire/internal/address"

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
