package wiring

import (
	"maps"
	"slices"

	"github.com/tfwire/tfwire/internal/address"
	"github.com/tfwire/tfwire/internal/engine"
	"github.com/tfwire/tfwire/internal/module"
	"github.com/tfwire/tfwire/internal/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

type nodeKind int

const (
	variableNode nodeKind = iota
	localNode
	outputNode
	consumerNode
	slotNode
	// wholeNode is everything in the module.
	wholeNode
	// The rest are a callee's output, all of the callee, and one of the call's arguments, as the caller sees them.
	callOutputNode
	callWholeNode
	argumentNode
)

// A node is one thing that the engine evaluates in a module.
type node struct {
	kind nodeKind
	name string
	slot address.Slot
	call *Call
}

// A Dependency is one step of a chain: something that is needed, and where that is said.
type Dependency struct {
	Needs string
	Range text.Range
	// Configuration is set when the step leaves a provider block.
	Configuration *Configuration
	// Managed is set when what is needed is a managed resource.
	Managed bool
}

// An edge leads to a node through a chain, which is longer than one step where it crosses a callee.
type edge struct {
	to    node
	chain []Dependency
}

// A flow is a module's dependency graph, built as far as it is asked for. A callee stands in it
// as a summary of what its outputs need from outside, so no path through the tree is walked.
type flow struct {
	module    *Module
	consumers map[string]*Consumer
	edges     map[node][]edge
	reaches   map[node]*reach
	// configuring is nil until configuringVariables has worked it out.
	configuring []string
}

func (m *Module) dependencies() *flow {
	if m.flow == nil {
		m.flow = &flow{module: m, consumers: map[string]*Consumer{}, edges: map[node][]edge{}, reaches: map[node]*reach{}}
		for _, c := range m.Consumers {
			m.flow.consumers[c.Address()] = c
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
	case localNode:
		return f.attributeEdges(m.Locals[n.name])
	case outputNode:
		return f.blockEdges(m.Outputs[n.name])
	case argumentNode:
		return f.attributeEdges(n.call.Block.Attribute(n.name))
	case consumerNode:
		c := f.consumers[n.name]
		edges := []edge{{node{kind: slotNode, slot: c.Slot}, []Dependency{{Needs: "its provider", Range: c.Range}}}}
		if c.Resource != nil {
			edges = append(edges, f.blockEdges(c.Resource.Block)...)
		}
		return edges
	case slotNode:
		return f.configurationEdges(m.Configuration(n.slot))
	case wholeNode:
		return f.wholeEdges()
	case callOutputNode:
		return f.callEdges(n.call, node{kind: outputNode, name: n.name})
	case callWholeNode:
		return f.callEdges(n.call, node{kind: wholeNode})
	}
	return nil
}

func (f *flow) configurationEdges(c *Configuration) []edge {
	if c == nil || !c.Slot.Provider.Known() {
		return nil
	}
	edges := f.blockEdges(c.Block)
	for _, e := range edges {
		e.chain[0].Configuration = c
	}
	return edges
}

func (f *flow) wholeEdges() []edge {
	var edges []edge
	for _, c := range f.module.Consumers {
		edges = append(edges, edge{to: node{kind: consumerNode, name: c.Address()}, chain: []Dependency{f.needsConsumer(c, c.Range)}})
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

func (f *flow) needsConsumer(c *Consumer, where text.Range) Dependency {
	return Dependency{Needs: c.Address(), Range: where, Managed: c.Resource != nil && c.Resource.Kind == module.Managed}
}

func (f *flow) callEdges(call *Call, inner node) []edge {
	var edges []edge
	for _, name := range []string{"count", "for_each", "depends_on"} {
		edges = append(edges, edge{to: node{kind: argumentNode, call: call, name: name}})
	}
	if call.To == nil {
		return edges
	}
	r := call.To.dependencies().reach(inner)
	for _, exit := range r.exits {
		if exit.to.kind == variableNode {
			edges = append(edges, edge{node{kind: argumentNode, call: call, name: exit.to.name}, exit.chain})
		} else if step := call.Step(exit.to.slot); step.Continues {
			edges = append(edges, edge{node{kind: slotNode, slot: step.Slot}, exit.chain})
		}
	}
	if r.managed != nil {
		edges = append(edges, edge{node{kind: argumentNode, call: call}, r.managed})
	}
	return edges
}

func (f *flow) blockEdges(block *syntax.Block) []edge {
	var edges []edge
	if block != nil {
		for attribute := range block.AllAttributes() {
			if attribute.Name != "ignore_changes" && attribute != block.Attribute("provider") {
				edges = append(edges, f.attributeEdges(attribute)...)
			}
		}
	}
	return edges
}

func (f *flow) attributeEdges(attribute *syntax.Attribute) []edge {
	if attribute == nil {
		return nil
	}
	var edges []edge
	for _, mention := range module.Mentions(attribute) {
		if to, dependency, ok := f.target(mention); ok {
			edges = append(edges, edge{to, []Dependency{dependency}})
		}
	}
	if f.module.Engine == engine.OpenTofu {
		for _, function := range module.Functions(&attribute.Value) {
			slot := address.Slot{Provider: f.module.Meaning(function.Name).Address, Alias: function.Alias}
			edges = append(edges, edge{node{kind: slotNode, slot: slot}, []Dependency{{Needs: "the provider " + function.String(), Range: function.Range}}})
		}
	}
	return edges
}

func (f *flow) target(mention module.Mention) (node, Dependency, bool) {
	dependency := Dependency{Needs: mention.Address(), Range: mention.Range}
	switch mention.Root {
	case "var":
		return node{kind: variableNode, name: mention.Name}, dependency, true
	case "local":
		return node{kind: localNode, name: mention.Name}, dependency, true
	case "module":
		call := f.module.Call(mention.Name)
		if mention.Output == "" {
			dependency.Needs = "all of " + dependency.Needs
			return node{kind: callWholeNode, call: call}, dependency, call != nil
		}
		dependency.Needs += "." + mention.Output
		return node{kind: callOutputNode, call: call, name: mention.Output}, dependency, call != nil
	}
	if c := f.consumers[mention.Address()]; c != nil {
		return node{kind: consumerNode, name: c.Address()}, f.needsConsumer(c, mention.Range), true
	}
	return node{}, dependency, false
}

// Call returns the call of that name, or nil.
func (m *Module) Call(name string) *Call {
	if i := slices.IndexFunc(m.Calls, func(c *Call) bool { return c.Name == name }); i >= 0 {
		return m.Calls[i]
	}
	return nil
}
