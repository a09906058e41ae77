package place

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// An ownerSummary says whether the parts in and below a module get the same provider configuration as their owners.
// It does not depend on what the module's callers pass, so it is worked out once for all roots.
// A reference that cannot be followed counts as apart, so that no root with a misplaced resource is skipped.
type ownerSummary struct {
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

// ownerSummaryOf returns the summary of a module. Any root that reaches the module will do.
func (s screen) ownerSummaryOf(e *Evaluator, root *wiring.Root, m *wiring.Module) ownerSummary {
	if _, done := s.ownerSummaries[m]; !done {
		p := summariser{screen: s, in: e.anyInstanceOf(root, m), open: map[openPart]bool{}}
		hasInstanceKey := func(ref *configs.ProviderConfigRef) bool { return ref.InstanceKey != nil }
		apart := slices.ContainsFunc(m.ProviderConfigRefs, hasInstanceKey) ||
			slices.ContainsFunc(m.Calls, p.callIsApart) || slices.ContainsFunc(m.Resources, p.resourceIsApart)
		s.ownerSummaries[m] = ownerSummary{apart: apart || p.in.tree.lostTrack, open: p.open}
	}
	return s.ownerSummaries[m]
}

// A summariser works out the ownerSummary of one module. Its methods collect the open parts as they go.
type summariser struct {
	screen screen
	in     *Instance
	open   map[openPart]bool
}

func (p summariser) callIsApart(call *wiring.Call) bool {
	if call.To == nil {
		return false
	}
	below := p.screen.ownerSummaryOf(p.in.tree.Evaluator, p.in.tree.root, call.To)
	if below.apart {
		return true
	}
	for part := range below.open {
		origins := p.in.traceArgument(call.Block, call.Block.Attribute(part.variable), part.path)
		if p.isApart(p.in.Child(call).configuration(part.key, operand{}), part.row, origins) {
			return true
		}
	}
	return false
}

func (p summariser) resourceIsApart(r *wiring.Resource) bool {
	part, rows := Located{r, p.in}, p.screen.factsOf(r).owners
	for i := range rows {
		for _, m := range part.mentions(rows[i].Arguments) {
			if p.isApart(p.screen.decidingConfiguration(part), &rows[i], m.origins) {
				return true
			}
		}
	}
	return false
}

// isApart judges a part that gets the configuration c, and whose argument has the given origins.
func (p summariser) isApart(c *configuration, row *catalog.Ownership, origins []origin) bool {
	for _, o := range origins {
		switch {
		case o.variable == "" && !row.Names(o.Config.Type, o.attribute):
		case c == nil || c.in != p.in: // a provider block in a child may have another place in each call
			return true
		case o.variable != "":
			p.open[openPart{c.binding.Key, row, o.variable, o.path}] = true
		case c != p.screen.decidingConfiguration(o.Located):
			return true
		}
	}
	return false
}
