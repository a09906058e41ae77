package wiring

import (
	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/load"
)

// An BindingKind is what serves a slot in the end.
type BindingKind int

const (
	// Configured is a provider block.
	Configured BindingKind = iota
	// Implicit is the empty configuration that a root has for any provider.
	Implicit
	// Absent means that nothing does, so the engine refuses the tree.
	Absent
	// Unseen means that it depends on a caller or a file that cannot be seen.
	Unseen
)

// A Binding is one end that a slot of a module leads to.
type Binding struct {
	Kind BindingKind
	// ProviderConfig is set for Configured.
	ProviderConfig *ProviderConfig
	// Module and Slot say where the search ended.
	Module *Module
	Key    addrs.ProviderConfigKey
	// Root is set when it ended at the top of a root.
	Root *Root
	// Path is one way from the module up to there. It is nil if the search ended at once.
	Path *Hop
}

// A Hop is one call that a configuration comes through.
type Hop struct {
	Call *Call
	// Passed is nil when the default is inherited.
	Passed *PassedProvider
	// Next is the hop above, or nil.
	Next *Hop
}

// Resolve returns every distinct end of a slot, over all the ways in which the module is run.
// The caller must not change the result.
func (m *Module) Resolve(key addrs.ProviderConfigKey) []Binding {
	if bindings, seen := m.bindings[key]; seen {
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
	for _, root := range m.RootOf {
		add(root.Binding(key), nil)
	}
	for _, call := range m.Callers {
		step := call.Step(key)
		if !step.Continues {
			add(step.End, nil)
			continue
		}
		for _, above := range call.From.Resolve(step.Key) {
			add(above, &Hop{Call: call, Passed: step.Passed, Next: above.Path})
		}
	}
	if m.bindings == nil {
		m.bindings = map[addrs.ProviderConfigKey][]Binding{}
	}
	m.bindings[key] = bindings
	return bindings
}

// Binding returns what serves a slot of the root's top module.
func (r *Root) Binding(key addrs.ProviderConfigKey) Binding {
	b := Binding{Module: r.RootModule, Key: key, Root: r, ProviderConfig: r.RootModule.ProviderConfig(key)}
	switch {
	case b.ProviderConfig != nil:
		b.Kind = Configured
	case r.RootModule.mayConfigure(key) || (r.Kind != load.Deployable || r.MainlyCalled()) && (key.Alias == "" || r.supplies(key)):
		b.Kind = Unseen
	case key.Alias == "":
		b.Kind = Implicit
	default:
		b.Kind = Absent
	}
	return b
}

// A Step is what one call does with a slot of its callee.
type Step struct {
	// Continues is set when the caller's Slot serves it, through Pass or, if that is nil, by inheritance.
	Continues bool
	Key       addrs.ProviderConfigKey
	Passed    *PassedProvider
	// End is what serves it otherwise.
	End Binding
}

// Step follows a slot of the callee through the call.
func (c *Call) Step(key addrs.ProviderConfigKey) Step {
	own, passed := c.To.ProviderConfig(key), c.PassedFor(key)
	end := Binding{Module: c.To, Key: key, Kind: Unseen}
	switch {
	case own != nil && (passed == nil || !own.Empty()):
		end.Kind, end.ProviderConfig = Configured, own
	case !key.Provider.Known() || passed != nil && passed.Parent == nil:
	case passed != nil:
		return Step{Continues: true, Key: passed.ParentKey(), Passed: passed}
	case c.ProvidersUnknown || c.To.mayConfigure(key):
	case key.Alias == "":
		return Step{Continues: true, Key: key}
	default:
		end.Kind = Absent
	}
	return Step{End: end}
}
