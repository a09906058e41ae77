// Package wiring resolves a workspace: local names to addresses, consumers to configurations,
// constraints to roots. Its work grows with modules and calls, never with the paths through them.
// A Graph answers some questions lazily, so it is not safe for concurrent use.
package wiring

import (
	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/settings"
)

// A Graph is every loaded module tree.
type Graph struct {
	*load.Workspace
	Settings settings.Settings
	Roots    []*Root
	// Modules lists each module after all that it calls.
	Modules []*Module

	built       map[*load.Module]*Module
	constraints map[string]parsedConstraint
	usage       map[*ProviderConfig]Usage
	satisfiable map[string]bool
	byType      map[string][]addrs.Provider
}

// A Root is one module tree under one engine.
type Root struct {
	*load.Root
	RootModule *Module
	// Modules holds the top, all below it, and the trees that its tests run.
	Modules []*Module
	Tests   []*Test

	requirements []*Requirement
}

// Engine returns the engine that the root is judged for.
func (r *Root) Engine() addrs.Engine { return r.RootModule.Engine }

// A Module is a module in its surroundings.
type Module struct {
	*load.Module
	Graph *Graph
	// LocalNames holds every local name that the module declares or uses, in order of first use.
	LocalNames      []*LocalName
	ProviderConfigs []*ProviderConfig
	Resources       []*Resource
	Calls           []*Call
	Callers         []*Call
	// RootOf holds the roots that have this module as their top; Roots those that have it anywhere.
	RootOf, Roots []*Root

	bindings map[addrs.ProviderConfigKey][]Binding
	scopes   map[string]*eval.Scope
	account  eval.Account
	byKey    map[addrs.ProviderConfigKey]*ProviderConfig
	flow     *flow
	// configuresAtOrBelow is set when the module, or one that it leads to, has a provider block.
	configuresAtOrBelow bool
	summed              *demand
}

// A ProviderConfig is a provider block in its module.
type ProviderConfig struct {
	*configs.ProviderConfig
	Module *Module
	Key    addrs.ProviderConfigKey
}

// A Test is a test file of a root.
type Test struct {
	*load.Test
	// Targets has the module of each of Runs, or nil where it cannot be seen.
	Targets []*Module
}

// Build resolves a workspace.
func Build(w *load.Workspace, s settings.Settings) *Graph {
	g := &Graph{Workspace: w, Settings: s, built: map[*load.Module]*Module{}, constraints: map[string]parsedConstraint{}, satisfiable: map[string]bool{}}
	for _, loaded := range w.RootModules {
		root := &Root{Root: loaded, RootModule: g.module(loaded.Module)}
		g.Roots = append(g.Roots, root)
		root.RootModule.RootOf = append(root.RootModule.RootOf, root)
		root.add(root.RootModule)
		for _, test := range loaded.TestFiles {
			root.addTest(g, test)
		}
	}
	return g
}

func (g *Graph) module(loaded *load.Module) *Module {
	if m := g.built[loaded]; m != nil {
		return m
	}
	m := &Module{Module: loaded, Graph: g}
	g.built[loaded] = m
	m.resolveNames()
	m.configuresAtOrBelow = len(m.ProviderConfigs) > 0
	for i, written := range loaded.ModuleCalls {
		call := &Call{ModuleCall: written, Link: loaded.Links[i], From: m}
		if call.Link.Target != nil {
			call.To = g.module(call.Link.Target)
			call.To.Callers = append(call.To.Callers, call)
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

func (r *Root) add(m *Module) {
	if len(m.Roots) > 0 && m.Roots[len(m.Roots)-1] == r {
		return
	}
	m.Roots, r.Modules = append(m.Roots, r), append(r.Modules, m)
	for _, call := range m.Calls {
		if call.To != nil {
			r.add(call.To)
		}
	}
}

func (r *Root) addTest(g *Graph, loaded *load.Test) {
	test := &Test{Test: loaded, Targets: make([]*Module, len(loaded.Links))}
	r.Tests = append(r.Tests, test)
	for i, link := range loaded.Links {
		if link.Target != nil {
			test.Targets[i] = g.module(link.Target)
			r.add(test.Targets[i])
		}
	}
	if r.Engine() != addrs.OpenTofu {
		return
	}
	for _, c := range test.ProviderConfigs {
		if !c.Mock() {
			r.RootModule.use(c.Name, Use{Kind: ByTestBlock, Range: c.Block.Labels[0].Range})
		}
	}
}

// Ancestors returns the modules that lead to this one, nearest first.
func (m *Module) Ancestors() []*Module {
	return m.closure(func(m *Module) []*Call { return m.Callers }, func(c *Call) *Module { return c.From })
}

// Descendants returns the modules that this one leads to, nearest first.
func (m *Module) Descendants() []*Module {
	return m.closure(func(m *Module) []*Call { return m.Calls }, func(c *Call) *Module { return c.To })
}

func (m *Module) closure(calls func(*Module) []*Call, end func(*Call) *Module) []*Module {
	found, seen := []*Module{m}, map[*Module]bool{m: true, nil: true}
	for i := 0; i < len(found); i++ {
		for _, call := range calls(found[i]) {
			if next := end(call); !seen[next] {
				seen[next] = true
				found = append(found, next)
			}
		}
	}
	return found[1:]
}

// MayLack reports whether the module could hold something with this word in it that cannot be seen.
func (m *Module) MayLack(word string) bool { return m.Incomplete || m.MayHide(word) }

// Scope evaluates the module's expressions from the files alone. Variables are unknown, and
// path.module is "."; use ScopeIn where the working directory matters.
func (m *Module) Scope() *eval.Scope { return m.scopeFrom(m.Dir) }

// ScopeIn is Scope as the module runs in one root.
func (m *Module) ScopeIn(root *Root) *eval.Scope { return m.scopeFrom(root.RootModule.Dir) }

func (m *Module) scopeFrom(workDir string) *eval.Scope {
	if m.scopes == nil {
		m.scopes = map[string]*eval.Scope{}
	}
	if m.scopes[workDir] == nil {
		m.scopes[workDir] = eval.New(m.Env(workDir))
	}
	return m.scopes[workDir]
}

// Env returns the surroundings of the module's expressions when the engine runs in a directory.
func (m *Module) Env(workDir string) eval.Env {
	return eval.Env{Store: m.Graph.Store, Repository: m.Graph.Repository, WorkDir: workDir, ModuleDir: m.Dir, Locals: m.Locals, Account: &m.account}
}
