// Package treegen makes random module trees from a seed, for tests that compare tfwire with an engine.
//
// It first builds a tree whose wiring is meant to work, then applies a few mutations. Nothing here
// knows whether the result is valid: that is for an engine to say. Only wiring can be at fault,
// given the stub providers of package engines.
//
// Generate makes one root out of plain files. GenerateRepository makes several, with links and ignored files.
package treegen

import (
	"math/rand/v2"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

// A Sample is a tree whose root is "." and reaches every directory. Its native files are formatted and carry comments.
type Sample struct {
	Files     cases.Tree
	Mutations []string // by name, in the order applied
	// Undecided is set when the engine's own verdict may change from run to run.
	Undecided bool
}

// Generate returns the tree of a seed, written for Terraform or for OpenTofu.
func Generate(seed uint64, engine cases.Engine) Sample {
	g := newGenerator(seed, engine)
	g.chooseProviders()
	g.addRoot(".", pick(g, 0, 1, 1, 1, 2, 2, 2, maxDepth, maxDepth))
	g.mutate(pick(g, 0, 1, 1, 1, 1, 1, 1, 2, 2, 2), mutations)
	g.render()
	return Sample{Files: g.files, Mutations: g.applied, Undecided: g.undecided(g.root)}
}

type generator struct {
	*rand.Rand
	tofu      bool
	providers []*provider
	modules   []*module // children before their callers
	roots     []*module
	root      *module // the one that is being built or mutated
	serial    int     // makes names unique

	applied []string // the names of the mutations
	files   cases.Tree
	links   map[string]string
}

func newGenerator(seed uint64, engine cases.Engine) *generator {
	stream := uint64(1)
	if engine == cases.OpenTofu {
		stream = 2
	}
	return &generator{
		Rand: rand.New(rand.NewPCG(seed, stream)), tofu: engine == cases.OpenTofu,
		files: cases.Tree{}, links: map[string]string{},
	}
}

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// anyOf picks one of the things that list finds in the modules, and returns it with its module.
// Both are nil if there is none.
func anyOf[T any](g *generator, list func(*module) []*T) (*module, *T) {
	var owners []*module
	var items []*T
	for _, m := range g.modules {
		for _, item := range list(m) {
			owners, items = append(owners, m), append(items, item)
		}
	}
	if len(items) == 0 {
		return nil, nil
	}
	i := g.IntN(len(items))
	return owners[i], items[i]
}
