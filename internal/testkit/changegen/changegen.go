// Package changegen makes, from a seed, a root with its modules and a random change to it. The only provider
// is that of engines.PlaceSource. The package does not know what a change does to a state: an engine tells that.
package changegen

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

// A Change is two versions of a tree, whose root is at the top.
type Change struct {
	Before, After cases.Tree
	// Edits names the one to three edits that lead from one to the other.
	Edits []string
	// SameBlocks is set if no provider block was added, edited or deleted.
	SameBlocks bool

	root *module
}

// ResourcePattern matches the last part of a resource's address. Its group is a word that stays with the resource
// when it is renamed, moved or split, and that no other resource has.
var ResourcePattern = regexp.MustCompile(`place_thing\.(r\d+)`)

var instanceKeyPattern = regexp.MustCompile(`\[[^]]*\]`)

// Declares reports whether the changed tree has a block for the address of a resource instance.
func (c Change) Declares(address string) bool {
	return slices.Contains(c.root.addresses(""), instanceKeyPattern.ReplaceAllString(address, ""))
}

func (m *module) addresses(prefix string) (addresses []string) {
	for _, r := range m.resources {
		addresses = append(addresses, prefix+r.address())
	}
	for _, c := range m.calls {
		addresses = append(addresses, c.module.addresses(prefix+c.address()+".")...)
	}
	return addresses
}

// Generate returns the change of a seed. Only OpenTofu gets provider blocks with for_each.
func Generate(seed uint64, engine cases.Engine) Change {
	for attempt := uint64(1); ; attempt++ {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), engine: engine}
		g.build()
		change := Change{Before: g.render(), root: g.root()}
		modules := g.modules
		blocks := providerBlocks(modules)
		g.Rand = rand.New(rand.NewPCG(seed, attempt))
		change.Edits = g.edit()
		change.After, change.SameBlocks = g.render(), slices.Equal(blocks, providerBlocks(modules))
		if g.plausible() && !maps.Equal(change.Before, change.After) {
			return change
		}
	}
}

func providerBlocks(modules []*module) (blocks []string) {
	for i, m := range modules {
		for _, p := range m.providers {
			blocks = append(blocks, fmt.Sprint(i, p))
		}
	}
	slices.Sort(blocks)
	return blocks
}

type generator struct {
	*rand.Rand
	engine  cases.Engine
	modules []*module // the root is first, and a module calls only later ones
	names   int
}

func (g *generator) root() *module { return g.modules[0] }

func (g *generator) plausible() bool {
	return !slices.ContainsFunc(g.root().reached(), func(m *module) bool { return !m.plausible() })
}

// callsOf returns the calls of a module, each with the module that it stands in.
func (g *generator) callsOf(m *module) (callers []*module, calls []*call) {
	for _, caller := range g.root().reached() {
		for _, c := range caller.calls {
			if c.module == m {
				callers, calls = append(callers, caller), append(calls, c)
			}
		}
	}
	return callers, calls
}

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func (g *generator) newName(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

// pick returns a random element, or the zero value if there is none.
func pick[T any](g *generator, all []T) (picked T) {
	if len(all) == 0 {
		return picked
	}
	return all[g.IntN(len(all))]
}
