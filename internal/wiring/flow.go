package wiring

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

type nodeKind int

const (
	variableNode nodeKind = iota
	localNode
	outputNode
	resourceNode
	providerConfigNode
	// importNode is the import blocks, here and in callers, for the resource whose address in this module is its name.
	importNode
	// wholeNode is everything in the module.
	wholeNode
	// The rest are a child's output, all of the child, and one of the call's arguments, as the caller sees them.
	callOutputNode
	callWholeNode
	argumentNode
)

// A node is one thing that the engine evaluates in a module.
type node struct {
	kind nodeKind
	name string
	key  addrs.ProviderConfigKey
	call *Call
}

// A Dependency is one step of a chain: something that is needed, and where that is said.
type Dependency struct {
	Needs string
	Range text.Range
	// ProviderConfig is set when the step leaves a provider block.
	ProviderConfig *ProviderConfig
	// Managed is set when what is needed is a managed resource.
	Managed bool
}

// An edge leads to a node through a chain, which is longer than one step where it crosses a child.
type edge struct {
	to    node
	chain []Dependency
}

// A flow is a module's dependency graph, built as far as it is asked for. Each child is worked out once,
// for what its outputs need from outside, and its callers reuse that. So a module on many paths costs no more.
type flow struct {
	module    *Module
	resources map[string]*Resource
	edges     map[node][]edge
	reaches   map[node]*reach
	loops     loopSearch
	// configuring is nil until configuringVariables has worked it out.
	configuring []string
}

func (m *Module) dependencies() *flow {
	if m.flow == nil {
		m.flow = &flow{module: m, resources: map[string]*Resource{}, edges: map[node][]edge{}, reaches: map[node]*reach{}}
		for _, c := range m.Resources {
			m.flow.resources[c.Address()] = c
		}
	}
	return m.flow
}

func (f *flow) edgesOf(n node) []edge {
	edges, built := f.edges[n]
	if !built {
		edges = f.build(n)
		f.edges[n] = edges
	}
	return edges
}

func (f *flow) build(n node) []edge {
	m := f.module
	switch n.kind {
	case variableNode:
		return f.blockEdges(m.Variables[n.name]) // what its validations refer to
	case localNode:
		return f.attributeEdges(m.Locals[n.name])
	case outputNode:
		return f.blockEdges(m.Outputs[n.name])
	case argumentNode:
		return f.attributeEdges(n.call.Block.Attribute(n.name))
	case resourceNode:
		return f.resourceEdges(f.resources[n.name])
	case providerConfigNode:
		return f.configurationEdges(m.ProviderConfig(n.key))
	case importNode:
		return f.importEdges(n.name)
	case wholeNode:
		return f.wholeEdges()
	case callOutputNode:
		return f.callEdges(n.call, node{kind: outputNode, name: n.name})
	case callWholeNode:
		return f.callEdges(n.call, node{kind: wholeNode})
	}
	return nil
}

func (f *flow) resourceEdges(c *Resource) []edge {
	edges := []edge{{node{kind: providerConfigNode, key: c.ProviderKey}, []Dependency{{Needs: "its provider", Range: c.Range}}}}
	if c.Config == nil {
		return edges
	}
	edges = slices.Concat(edges, f.blockEdges(c.Config.Block), f.keyEdges(c.ProviderRef))
	if c.Config.Mode == configs.Managed && f.module.Graph.importsInto(c.Address()) {
		edges = append(edges, edge{to: node{kind: importNode, name: c.Address()}})
	}
	return edges
}

func (f *flow) importEdges(address string) (edges []edge) {
	for _, i := range f.module.Imports {
		if strings.Join(append(slices.Clip(i.Modules), i.Type, i.Name), ".") == address {
			edges = append(edges, f.blockEdges(i.Block)...)
		}
	}
	return edges
}

// importsInto reports whether any import block has a target of that type and name, in whatever module.
func (g *Graph) importsInto(resource string) bool {
	if g.imported == nil {
		g.imported = map[string]bool{}
		for i := range each(g.Modules, func(m *Module) []*configs.Import { return m.Imports }) {
			g.imported[i.Type+"."+i.Name] = true
		}
	}
	return g.imported[resource]
}

func (f *flow) configurationEdges(c *ProviderConfig) []edge {
	if c == nil || !c.Key.Provider.Known() || c.mayBeDropped() {
		return nil
	}
	edges := f.blockEdges(c.Block)
	for _, e := range edges {
		e.chain[0].ProviderConfig = c
	}
	return edges
}

func (f *flow) wholeEdges() []edge {
	var edges []edge
	for _, c := range f.module.Resources {
		edges = append(edges, edge{to: node{kind: resourceNode, name: c.Address()}, chain: []Dependency{f.needsResource(c, c.Range)}})
	}
	for _, call := range f.module.Calls {
		edges = append(edges, edge{to: node{kind: callWholeNode, call: call}})
	}
	add := func(kind nodeKind, names []string) {
		for _, name := range names {
			edges = append(edges, edge{to: node{kind: kind, name: name}})
		}
	}
	add(outputNode, slices.Sorted(maps.Keys(f.module.Outputs)))
	add(localNode, slices.Sorted(maps.Keys(f.module.Locals)))
	add(variableNode, slices.Sorted(maps.Keys(f.module.Variables)))
	return edges
}

func (f *flow) needsResource(c *Resource, at text.Range) Dependency {
	return Dependency{Needs: c.Address(), Range: at, Managed: c.Config != nil && c.Config.Mode == configs.Managed}
}

func (f *flow) callEdges(call *Call, inner node) []edge {
	var edges []edge
	for _, name := range []string{"count", "for_each", "depends_on"} {
		edges = append(edges, edge{to: node{kind: argumentNode, call: call, name: name}})
	}
	edges = append(edges, f.blockEdges(call.Block.Block("lifecycle"))...)
	for _, passed := range call.PassedProviders {
		edges = append(edges, f.keyEdges(passed.InParent)...)
	}
	if call.To == nil {
		return edges
	}
	r := call.To.dependencies().reach(inner)
	for _, exit := range r.exits {
		if exit.to.kind == variableNode {
			edges = append(edges, edge{node{kind: argumentNode, call: call, name: exit.to.name}, exit.chain})
		} else if exit.to.kind == importNode {
			edges = append(edges, edge{node{kind: importNode, name: call.Name + "." + exit.to.name}, exit.chain})
		} else if step := call.Step(exit.to.key); step.Continues {
			edges = append(edges, edge{node{kind: providerConfigNode, key: step.Key}, exit.chain})
		}
	}
	if r.managed != nil {
		edges = append(edges, edge{node{kind: argumentNode, call: call}, r.managed})
	}
	return edges
}

func (f *flow) blockEdges(block *syntax.Block) []edge {
	var edges []edge
	for _, argument := range configs.Arguments(block) {
		// The graph that validate builds has no edge for a trigger.
		if !argument.In("action_trigger") && argument.Attribute != block.Attribute("provider") {
			edges = append(edges, f.valueEdges(&argument.Value, argument.References())...)
		}
	}
	return edges
}

func (f *flow) attributeEdges(attribute *syntax.Attribute) []edge {
	if attribute == nil {
		return nil
	}
	return f.valueEdges(&attribute.Value, configs.References(attribute))
}

// keyEdges is for the instance key of a reference, which OpenTofu evaluates.
func (f *flow) keyEdges(r *configs.ProviderConfigRef) []edge {
	if r == nil || r.InstanceKey == nil || !f.module.Engine.Has(addrs.ProviderForEach) {
		return nil
	}
	return f.valueEdges(r.InstanceKey, configs.ReferencesIn(r.InstanceKey))
}

func (f *flow) valueEdges(value *syntax.Expr, refs []configs.Reference) []edge {
	var edges []edge
	for _, ref := range refs {
		if to, dependency, ok := f.target(ref); ok {
			edges = append(edges, edge{to, []Dependency{dependency}})
		}
	}
	if f.module.Engine == addrs.OpenTofu {
		for _, function := range configs.ProviderFunctionCalls(value) {
			key := f.module.ResolveLocalName(function.Name).Key(function.Alias)
			if len(f.module.MissingAt(key)) > 0 {
				key.Alias = "" // OpenTofu takes the default configuration for an alias that it does not know
			}
			needs := Dependency{Needs: "the provider " + function.String(), Range: function.Range}
			edges = append(edges, edge{node{kind: providerConfigNode, key: key}, []Dependency{needs}})
		}
	}
	return edges
}

func (f *flow) target(ref configs.Reference) (node, Dependency, bool) {
	dependency := Dependency{Needs: ref.Address(), Range: ref.Range}
	switch ref.Root {
	case "var":
		return node{kind: variableNode, name: ref.Name}, dependency, true
	case "local":
		return node{kind: localNode, name: ref.Name}, dependency, true
	case "module":
		call := f.module.Call(ref.Name)
		if ref.Output == "" {
			dependency.Needs = "all of " + dependency.Needs
			return node{kind: callWholeNode, call: call}, dependency, call != nil
		}
		dependency.Needs += "." + ref.Output
		return node{kind: callOutputNode, call: call, name: ref.Output}, dependency, call != nil
	}
	if c := f.resources[ref.Address()]; c != nil {
		return node{kind: resourceNode, name: c.Address()}, f.needsResource(c, ref.Range), true
	}
	return node{}, dependency, false
}
