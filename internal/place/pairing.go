package place

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A pairing says whether the parts in and below a module get the same provider configuration as their owners.
// It holds whatever the module's callers pass, so it is worked out once for all roots.
type pairing struct {
	// apart is set if some part may be in another place than its owner.
	apart bool
	// open holds the parts whose owner a caller may name.
	open map[openPart]bool
}

// An openPart is a part whose argument comes from a variable of the module. Key is its configuration in that module.
type openPart struct {
	key      addrs.ProviderConfigKey
	row      *catalog.Ownership
	variable string
	path     selection
}

// pairingOf returns the pairing of a module. Any root that reaches the module will do.
func (s screen) pairingOf(e *Evaluator, root *wiring.Root, m *wiring.Module) *pairing {
	if p := s.pairings[m]; p != nil {
		return p
	}
	hasInstanceKey := func(ref *configs.ProviderConfigRef) bool { return ref.InstanceKey != nil }
	p := &pairing{apart: slices.ContainsFunc(m.ProviderConfigRefs, hasInstanceKey), open: map[openPart]bool{}}
	s.pairings[m] = p
	in := e.newTree(root, m).top
	in.blurred = true

	// add notes where the argument of a part comes from. The part gets the configuration c.
	add := func(c *configuration, row *catalog.Ownership, origins []origin) {
		for _, o := range origins {
			switch {
			case o.variable == "" && !row.Names(o.Config.Type, o.attribute):
			case o.variable == "":
				p.apart = p.apart || c == nil || c != s.decidingConfiguration(o.Located)
			case c != nil && c.in == in:
				p.open[openPart{c.binding.Key, row, o.variable, o.path}] = true
			default:
				p.apart = true
			}
		}
	}
	for _, call := range m.Calls {
		if call.To == nil || p.apart {
			continue
		}
		below := s.pairingOf(e, root, call.To)
		p.apart = below.apart
		for part := range below.open {
			origins := in.traceArgument(call.Block, call.Block.Attribute(part.variable), part.path)
			add(in.Child(call).configuration(part.key, operand{}), part.row, origins)
		}
	}
	for _, r := range m.Resources {
		part, rows := Located{r, in}, s.factsOf(r).owners
		for i := 0; i < len(rows) && !p.apart; i++ {
			for _, mention := range part.mentions(rows[i].Arguments) {
				add(s.decidingConfiguration(part), &rows[i], mention.origins)
			}
		}
	}
	return p
}
