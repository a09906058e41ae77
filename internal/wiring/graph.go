// Package wiring decides what a loaded repository means: which provider each local name stands for, which provider
// configuration serves each resource, and what is wrong with that. Rules only put its verdicts into words.
// Its work grows with modules and calls, never with the paths through them.
package wiring

import (
	"iter"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/settings"
)

// A Graph is every loaded module tree. It answers some questions lazily, so it is not safe for concurrent use.
type Graph struct {
	*load.Workspace
	Roots []*Root
	// Modules lists each module after all that it calls.
	Modules []*Module

	// callers joins the Callers of the copies of a module, which roots get whose remote modules differ.
	callers     map[*configs.Module][]*Call
	built       map[*load.Module]*Module
	bindings    resolver
	constraints map[string]parsedConstraint
	usage       map[*ProviderConfig]Usage
	served      map[configInModule]*Served
	satisfiable map[string]bool
	imported    map[string]bool
	byType      map[string][]addrs.Provider
	// callsBySubdir caches the results of RemoteCallers.
	callsBySubdir map[string][]*Call
	// unitSources holds the directories that any Terragrunt unit of the repository runs, loaded or not.
	unitSources map[string]bool
	// setsAllow is set if the settings of some module or root have allow.
	setsAllow bool
}

// A Root is a root module and all that it calls, under one engine.
type Root struct {
	*load.Root
	RootModule *Module
	// Modules holds the root module, its descendants, and the modules that its tests run.
	Modules []*Module
	Tests   []*Test

	requirements []*Requirement
}

// Engine returns the engine that the root is judged for.
func (r *Root) Engine() addrs.Engine { return r.RootModule.Engine }

// Program returns what a person types before the engine's arguments to run the root.
func (r *Root) Program() string {
	if r.Unit != nil {
		return "terragrunt run --"
	}
	return r.Engine().Command()
}

// Build resolves a workspace, and gives each local name and passed provider its status.
func Build(w *load.Workspace) *Graph {
	g := &Graph{
		Workspace: w, callers: map[*configs.Module][]*Call{},
		built: map[*load.Module]*Module{}, constraints: map[string]parsedConstraint{}, satisfiable: map[string]bool{},
		served: map[configInModule]*Served{}, unitSources: map[string]bool{},
	}
	for _, unit := range w.AllUnits {
		g.unitSources[unit.ModuleDir] = true
	}
	for _, loaded := range w.RootModules {
		root := &Root{Root: loaded, RootModule: g.module(loaded.Module)}
		g.Roots = append(g.Roots, root)
		root.RootModule.RootOf = append(root.RootModule.RootOf, root)
		root.add(root.RootModule)
		for _, test := range loaded.TestFiles {
			root.addTest(test)
		}
	}
	g.setsAllow = w.Settings.Any(func(s settings.Settings) bool { return s.Allow != nil })
	// Each of these steps rests on the one before it, in other modules too.
	for n := range g.LocalNames() {
		n.Status = n.decide()
	}
	for call := range each(g.Modules, func(m *Module) []*Call { return m.Calls }) {
		call.decide()
	}
	for run := range each(g.Modules, (*Module).runs) {
		run.decide()
	}
	g.markDifferingSources()
	return g
}

// module resolves a module once, however many calls lead to it. It returns nil for nil.
func (g *Graph) module(loaded *load.Module) *Module {
	if m := g.built[loaded]; m != nil || loaded == nil {
		return m
	}
	m := &Module{Module: loaded, Graph: g}
	g.built[loaded] = m
	m.resolveNames()
	m.configuresAtOrBelow = len(m.ProviderConfigs) > 0
	for i, written := range loaded.ModuleCalls {
		call := &Call{ModuleCall: written, Link: loaded.Links[i], From: m, To: g.module(loaded.Links[i].Target)}
		if call.To != nil {
			call.To.Callers = append(call.To.Callers, call)
			g.callers[call.Link.Target.Module] = append(g.callers[call.Link.Target.Module], call)
			m.configuresAtOrBelow = m.configuresAtOrBelow || call.To.configuresAtOrBelow
		}
		m.Calls = append(m.Calls, call)
	}
	for _, call := range m.Calls {
		call.resolvePassedProviders()
	}
	g.Modules = append(g.Modules, m)
	return m
}

// add puts a module and its descendants into the root, unless they are there already.
func (r *Root) add(m *Module) {
	if m == nil || len(m.Roots) > 0 && m.Roots[len(m.Roots)-1] == r {
		return
	}
	m.Roots, r.Modules = append(m.Roots, r), append(r.Modules, m)
	for _, call := range m.Calls {
		r.add(call.To)
	}
}

// LocalNames yields the local names of all modules.
func (g *Graph) LocalNames() iter.Seq[*LocalName] {
	return each(g.Modules, func(m *Module) []*LocalName { return m.LocalNames })
}

// Calls yields the module calls and test runs of all modules.
func (g *Graph) Calls() iter.Seq[*Call] { return each(g.Modules, (*Module).callsAndRuns) }

// PassedProviders yields the items of all providers maps that have a status.
func (g *Graph) PassedProviders(status PassedStatus) iter.Seq[*PassedProvider] {
	return each(g.Modules, func(m *Module) (items []*PassedProvider) {
		for _, call := range m.callsAndRuns() {
			for _, passed := range call.PassedProviders {
				if passed.Status == status {
					items = append(items, passed)
				}
			}
		}
		return items
	})
}

func each[T any](modules []*Module, itemsOf func(*Module) []T) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, m := range modules {
			for _, item := range itemsOf(m) {
				if !yield(item) {
					return
				}
			}
		}
	}
}
