package repair

import (
	"slices"

	"github.com/tfwire/tfwire/internal/address"
	"github.com/tfwire/tfwire/internal/wiring"
	"github.com/tfwire/tfwire/internal/workspace"
)

// A passing is the items that a plan adds to one call's providers map.
type passing struct {
	call  *wiring.Call
	items []Member
}

type supply struct {
	module *wiring.Module
	slot   address.Slot
}

// Pass makes a call hand the callee's name.alias the caller's configuration with the same address
// and alias. If the caller does not hold that, it is declared and passed at each level above.
func (p *Plan) Pass(call *wiring.Call, child *wiring.Name, alias string) *Plan {
	parent := p.nameFor(call.From, child)
	if parent == nil || call.Vague {
		return p.Abandon()
	}
	i := slices.IndexFunc(p.passings, func(s *passing) bool { return s.call == call })
	if i < 0 {
		i, p.passings = len(p.passings), append(p.passings, &passing{call: call})
	}
	key, value := address.Local{Name: child.Local, Alias: alias}, address.Local{Name: parent.Local, Alias: alias}
	p.passings[i].items = append(p.passings[i].items, Member{key.String(), Reference(value.String())})
	return p.Supply(parent, alias)
}

// nameFor returns the module's name for the provider that another module's name means.
// If the module has none, the plan declares the same name there.
func (p *Plan) nameFor(m *wiring.Module, other *wiring.Name) *wiring.Name {
	same := m.Meaning(other.Local)
	if same.Address == other.Address && (same.Entry != nil || len(same.Uses) > 0) {
		return same
	}
	for _, n := range m.Names {
		if n.Address == other.Address {
			return n
		}
	}
	if m.Name(other.Local) != nil || !other.Address.Known() {
		return nil
	}
	same.Address = other.Address
	p.Declare(same)
	return same
}

// Supply makes a module hold name.alias however it is run. It is abandoned if a root lacks the configuration.
func (p *Plan) Supply(n *wiring.Name, alias string) *Plan {
	m, slot := n.Module, address.Slot{Provider: n.Address, Alias: alias}
	if p.supplied[supply{m, slot}] {
		return p
	}
	if p.supplied == nil {
		p.supplied = map[supply]bool{}
	}
	p.supplied[supply{m, slot}] = true
	for _, entrance := range m.Lacking(slot) {
		switch {
		case alias == "":
			p.Declare(n)
		case entrance.Root != nil && entrance.Root.Kind != workspace.Reusable:
			return p.Abandon()
		case !m.ListsAlias(slot):
			p.DeclareAlias(n, alias)
			p.risky = true
		}
		if entrance.Call != nil {
			p.Pass(entrance.Call, n, alias)
		}
	}
	return p
}

func (p *Plan) writePassings() {
	for _, s := range p.passings {
		if s.call.Providers == nil {
			p.Append(s.call.Block, Member{"providers", Object(s.items...)})
		} else {
			p.AddItems(&s.call.Providers.Attribute.Value, s.items...)
		}
	}
	p.passings = nil
}
