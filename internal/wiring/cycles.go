package wiring

import (
	"maps"
	"slices"
)

// longestChain keeps what is remembered of a chain small, however deep the tree is.
const longestChain = 24

// A reach is what a node needs, directly or not.
type reach struct {
	// exits lead to the module's variables, to import blocks, and to the provider configurations that its callers supply.
	exits []edge
	// managed leads to the nearest managed resource, or is nil.
	managed []Dependency
	// back leads to the node itself through a provider block, or is nil.
	back []Dependency
	// calls holds the module's calls whose results are needed.
	calls []*Call
}

// reach searches breadth first, so each chain is a shortest one. A node is visited twice at most:
// before and after the chain has gone through a provider block.
func (f *flow) reach(start node) *reach {
	if r := f.reaches[start]; r != nil {
		return r
	}
	type visit struct {
		node       node
		configured bool
	}
	r := &reach{}
	f.reaches[start] = r
	seen := map[visit]bool{{node: start}: true}
	for queue := []edge{{to: start}}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if f.isExit(at.to) {
			r.exits = append(r.exits, at)
		} else if at.to.kind == callOutputNode || at.to.kind == callWholeNode {
			r.calls = append(r.calls, at.to.call)
		}
		for _, e := range f.edgesOf(at.to) {
			next := visit{e.to, FirstProviderConfig(at.chain) != nil || FirstProviderConfig(e.chain) != nil}
			if r.managed == nil && len(e.chain) > 0 && e.chain[len(e.chain)-1].Managed {
				r.managed = extend(at.chain, e.chain)
			}
			if r.back == nil && e.to == start && next.configured {
				r.back = extend(at.chain, e.chain)
			}
			if !seen[next] {
				seen[next] = true
				queue = append(queue, edge{e.to, extend(at.chain, e.chain)})
			}
		}
	}
	return r
}

func (f *flow) isExit(n node) bool {
	if n.kind != providerConfigNode {
		return n.kind == variableNode || n.kind == importNode
	}
	own := f.module.ProviderConfig(n.key)
	return n.key.Provider.Known() && (own == nil || own.Empty())
}

// extend joins two chains. Past the limit it drops steps from the middle, but keeps the first that leaves a provider block.
func extend(chain, more []Dependency) []Dependency {
	joined := slices.Concat(chain, more)
	for first := FirstProviderConfig(joined); len(joined) > longestChain; {
		drop := longestChain / 2
		if first != nil && joined[drop].ProviderConfig == first {
			drop++
		}
		joined = slices.Delete(joined, drop, drop+1)
	}
	return joined
}

// FirstProviderConfig returns the first provider block that a chain goes through, or nil.
func FirstProviderConfig(chain []Dependency) *ProviderConfig {
	for _, d := range chain {
		if d.ProviderConfig != nil {
			return d.ProviderConfig
		}
	}
	return nil
}

// Cycles returns the loops through a provider block that close in this module, each starting at that block.
func (m *Module) Cycles() [][]Dependency {
	var starts []node
	for _, c := range m.ProviderConfigs {
		if c.HasArguments() {
			starts = append(starts, node{kind: providerConfigNode, key: c.Key})
		}
	}
	// A block below may be configured from a variable that the caller takes from the module's own output.
	for _, call := range m.Calls {
		needsOwnResult := func(argument node) bool { return slices.Contains(m.dependencies().reach(argument).calls, call) }
		if slices.ContainsFunc(call.configuringArguments(), needsOwnResult) {
			starts = append(starts, node{kind: callWholeNode, call: call})
			for _, name := range slices.Sorted(maps.Keys(call.To.Outputs)) {
				starts = append(starts, node{kind: callOutputNode, call: call, name: name})
			}
		}
	}
	var cycles [][]Dependency
	looped := map[*ProviderConfig]bool{}
	for _, start := range starts {
		if !m.dependencies().isOnLoop(start) || start.kind == providerConfigNode && looped[m.ProviderConfig(start.key)] {
			continue
		}
		chain := m.dependencies().reach(start).back
		if chain == nil || looped[FirstProviderConfig(chain)] {
			continue
		}
		for _, d := range chain {
			looped[d.ProviderConfig] = true
		}
		first := slices.IndexFunc(chain, func(d Dependency) bool { return d.ProviderConfig != nil })
		cycles = append(cycles, slices.Concat(chain[first:], chain[:first]))
	}
	return cycles
}

// configuringArguments returns the call's arguments that end up in a provider block.
func (c *Call) configuringArguments() (arguments []node) {
	if c.To == nil || !c.To.configuresAtOrBelow {
		return nil
	}
	for _, name := range c.To.dependencies().configuringVariables() {
		arguments = append(arguments, node{kind: argumentNode, call: c, name: name})
	}
	return arguments
}

// configuringVariables returns the variables that a provider block in or below the module is configured from.
func (f *flow) configuringVariables() []string {
	if f.configuring != nil {
		return f.configuring
	}
	var queue []node
	for _, c := range f.module.ProviderConfigs {
		queue = append(queue, node{kind: providerConfigNode, key: c.Key})
	}
	for _, call := range f.module.Calls {
		queue = append(queue, call.configuringArguments()...)
	}
	f.configuring = []string{}
	for seen := map[node]bool{}; len(queue) > 0; queue = queue[1:] {
		if at := queue[0]; !seen[at] {
			seen[at] = true
			if at.kind == variableNode {
				f.configuring = append(f.configuring, at.name)
			}
			for _, e := range f.edgesOf(at) {
				queue = append(queue, e.to)
			}
		}
	}
	return f.configuring
}

// FromResource returns a chain from the block's settings to a managed resource of its module or below, or nil.
func (c *ProviderConfig) FromResource() []Dependency {
	return c.Module.dependencies().reach(node{kind: providerConfigNode, key: c.Key}).managed
}
