package wiring

import (
	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/load"
)

// A BindingKind says what a module gets, in the end, for a provider configuration that it uses.
type BindingKind int

const (
	// Unseen means that it depends on a caller or a file that cannot be seen.
	Unseen BindingKind = iota
	// Configured is a provider block.
	Configured
	// Implicit is the empty configuration that a root has for any provider.
	Implicit
	// Absent means that it gets nothing, so the engine refuses the module.
	Absent
)

// A Binding is where the search for a module's provider configuration ends, going up through its callers.
type Binding struct {
	Kind BindingKind
	// ProviderConfig is set for Configured.
	ProviderConfig *ProviderConfig
	// Module and Key say where the search ended, and what it was looking for there.
	Module *Module
	Key    addrs.ProviderConfigKey
	// Root is set when it ended in a root module.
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

// Resolve returns every distinct binding of a provider configuration, over all the ways in which the module is run.
// The caller must not change the result.
func (m *Module) Resolve(key addrs.ProviderConfigKey) []Binding {
	return m.Graph.bindings.resolve(m, key)
}

// A configInModule is a provider configuration as one module knows it.
type configInModule struct {
	module *Module
	key    addrs.ProviderConfigKey
}

// A resolver remembers the bindings of each module, for its children to build on. A module has at least one binding
// for each root above it, so a question about all modules should use a resolver that keeps only the bindings it needs.
type resolver struct {
	// keep is nil if all are wanted. It is not shown a binding's Path.
	keep  func(Binding) bool
	found map[configInModule][]Binding
}

func (r *resolver) resolve(m *Module, key addrs.ProviderConfigKey) []Binding {
	bindings, done := r.found[configInModule{m, key}]
	if done {
		return bindings
	}
	seen := map[Binding]bool{}
	add := func(b Binding, path *Hop) {
		b.Path = nil
		if !seen[b] && (r.keep == nil || r.keep(b)) {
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
		for _, above := range r.resolve(call.From, step.Key) {
			add(above, &Hop{Call: call, Passed: step.Passed, Next: above.Path})
		}
	}
	if r.found == nil {
		r.found = map[configInModule][]Binding{}
	}
	r.found[configInModule{m, key}] = bindings
	return bindings
}

// Binding returns what the root module gets for a provider configuration.
func (r *Root) Binding(key addrs.ProviderConfigKey) Binding {
	b := Binding{Module: r.RootModule, Key: key, Root: r, ProviderConfig: r.RootModule.ProviderConfig(key)}
	expectsCaller := r.Kind != load.Deployable || r.MainlyCalled()
	switch {
	case b.ProviderConfig != nil:
		b.Kind = Configured
	case r.RootModule.Has(providerBlockFor(key)) == Unknown, r.Kind == load.Reusable:
		b.Kind = Unseen
	case expectsCaller && (key.Alias == "" || r.supplies(key)):
		b.Kind = Unseen
	case key.Alias == "":
		b.Kind = Implicit
	default:
		b.Kind = Absent
	}
	return b
}

// A Step is what one call does about a provider configuration that its child uses.
type Step struct {
	// Continues is set when the child gets the caller's configuration Key: through Passed or, if that is nil, by inheritance.
	Continues bool
	Key       addrs.ProviderConfigKey
	Passed    *PassedProvider
	// End is what it gets otherwise.
	End Binding
}

// Step follows a provider configuration of the child up through the call.
func (c *Call) Step(key addrs.ProviderConfigKey) Step {
	own, passed := c.To.ProviderConfig(key), c.PassedFor(key)
	end := Binding{Module: c.To, Key: key, Kind: Unseen}
	switch {
	case own != nil && (passed == nil || !own.Empty()):
		end.Kind, end.ProviderConfig = Configured, own
	case !key.Provider.Known() || passed != nil && passed.Parent == nil:
	case passed != nil:
		return Step{Continues: true, Key: passed.ParentKey(), Passed: passed}
	case c.ProvidersUnknown || c.To.Has(providerBlockFor(key)) == Unknown:
	case key.Alias == "":
		return Step{Continues: true, Key: key}
	default:
		end.Kind = Absent
	}
	return Step{End: end}
}
