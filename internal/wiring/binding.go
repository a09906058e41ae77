package wiring

import (
	"github.com/tfwire/tfwire/internal/address"
	"github.com/tfwire/tfwire/internal/workspace"
)

// An Outcome is what serves a slot in the end.
type Outcome int

const (
	// Configured is a provider block.
	Configured Outcome = iota
	// Implicit is the empty configuration that a root has for any provider.
	Implicit
	// Absent means that nothing does, so the engine refuses the tree.
	Absent
	// Unseen means that it depends on a caller or a file that cannot be seen.
	Unseen
)

// A Binding is one end that a slot of a module leads to.
type Binding struct {
	Outcome Outcome
	// Configuration is set for Configured.
	Configuration *Configuration
	// Module and Slot say where the search ended.
	Module *Module
	Slot   address.Slot
	// Root is set when it ended at the top of a root.
	Root *Root
	// Path is one way from the module up to there. It is nil if the search ended at once.
	Path *Hop
}

// A Hop is one call that a configuration comes through.
type Hop struct {
	Call *Call
	// Pass is nil when the default is inherited.
	Pass *Pass
	// Next is the hop above, or nil.
	Next *Hop
}

// Resolve returns every distinct end of a slot, over all the ways in which the module is run.
// The caller must not change the result.
func (m *Module) Resolve(slot address.Slot) []Binding {
	if bindings, seen := m.bindings[slot]; seen {
		return bindings
	}
	var bindings []Binding
	seen := map[Binding]bool{}
	add := func(b Binding, path *Hop) {
		if b.Path = nil; !seen[b] {
			seen[b] = true
			b.Path = path
			bindings = append(bindings, b)
		}
	}
	for _, root := range m.Heads {
		add(root.Ends(slot), nil)
	}
	for _, call := range m.Callers {
		step := call.Step(slot)
		if !step.Continues {
			add(step.End, nil)
			continue
		}
		for _, above := range call.From.Resolve(step.Slot) {
			add(above, &Hop{Call: call, Pass: step.Pass, Next: above.Path})
		}
	}
	if m.bindings == nil {
		m.bindings = map[address.Slot][]Binding{}
	}
	m.bindings[slot] = bindings
	return bindings
}

// Ends returns what serves a slot of the root's top module.
func (r *Root) Ends(slot address.Slot) Binding {
	b := Binding{Module: r.Top, Slot: slot, Root: r, Configuration: r.Top.Configuration(slot)}
	switch {
	case b.Configuration != nil:
		b.Outcome = Configured
	case r.Top.mayConfigure(slot) || (r.Kind != workspace.Deployable || r.MainlyCalled()) && (slot.Alias == "" || r.supplies(slot)):
		b.Outcome = Unseen
	case slot.Alias == "":
		b.Outcome = Implicit
	default:
		b.Outcome = Absent
	}
	return b
}

// A Step is what one call does with a slot of its callee.
type Step struct {
	// Continues is set when the caller's Slot serves it, through Pass or, if that is nil, by inheritance.
	Continues bool
	Slot      address.Slot
	Pass      *Pass
	// End is what serves it otherwise.
	End Binding
}

// Step follows a slot of the callee through the call.
func (c *Call) Step(slot address.Slot) Step {
	own, pass := c.To.Configuration(slot), c.PassFor(slot)
	end := Binding{Module: c.To, Slot: slot, Outcome: Unseen}
	switch {
	case own != nil && (pass == nil || !own.Empty()):
		end.Outcome, end.Configuration = Configured, own
	case !slot.Provider.Known() || pass != nil && pass.Parent == nil:
	case pass != nil:
		return Step{Continues: true, Slot: pass.Takes(), Pass: pass}
	case c.Vague || c.To.mayConfigure(slot):
	case slot.Alias == "":
		return Step{Continues: true, Slot: slot}
	default:
		end.Outcome = Absent
	}
	return Step{End: end}
}
