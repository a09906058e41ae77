package refactor

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A target is the module call or resource that a fix replaces.
type target struct {
	module *wiring.Module
	// files may refer to it. They include otherEngineFiles, unless otherEngineBlock is set.
	files       []configs.ParsedFile
	definitions []definition
	// otherEngineBlock is a different call or resource that has the same address under the other engine, or nil.
	otherEngineBlock *syntax.Block
}

// A definition is one block of a target: the base block or an override, for either engine.
type definition struct {
	*syntax.Block
	file configs.ParsedFile
}

func definitionsIn(files []configs.ParsedFile, block *syntax.Block) []definition {
	var found []definition
	for _, file := range files {
		for other := range file.Doc.BlocksOf(block.Type) {
			if other.Label(0) == block.Label(0) && other.Label(1) == block.Label(1) {
				found = append(found, definition{other, file})
			}
		}
	}
	return found
}

// targetOf finds all the blocks of a call or resource. A block that only the other engine reads counts
// as the same target if its deciding arguments are written alike.
func targetOf(m *wiring.Module, block *syntax.Block, deciding ...string) (*target, error) {
	t := &target{module: m, files: m.Files, definitions: definitionsIn(m.Files, block)}
	bases := slices.DeleteFunc(slices.Clone(t.definitions), definition.isOverride)
	switch {
	case m.Has(wiring.OtherMentionOf(block.Label(len(block.Labels)-1))) != wiring.No:
		return nil, errors.New("files that cannot be seen may refer to it")
	case len(bases) == 0:
		return nil, errors.New("only an override file defines it")
	case len(bases) > 1:
		return nil, fmt.Errorf("%s defines it too", fileAndLine(bases[1].Header))
	}
	otherFiles := otherEngineFiles(m)
	others := definitionsIn(otherFiles, block)
	for _, other := range others {
		same := func(own definition) bool { return sameArguments(&own.Body, &other.Body, deciding) }
		if !slices.ContainsFunc(t.definitions, same) {
			t.otherEngineBlock = other.Block
			return t, nil
		}
	}
	notDeciding := func(a *syntax.Attribute) bool { return !slices.Contains(deciding, a.Name) }
	arguments := slices.DeleteFunc(slices.Clone(block.Attributes), notDeciding)
	if local := differingLocal(m, otherFiles, arguments); local != nil {
		return nil, fmt.Errorf("%s gives the other engine another local.%s", fileAndLine(local.NameRange), local.Name)
	}
	t.files, t.definitions = slices.Concat(m.Files, otherFiles), append(t.definitions, others...)
	return t, nil
}

func (d definition) isOverride() bool { return configs.IsOverride(d.file.Name) }

func sameArguments(first, second *syntax.Body, names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool {
		a, b := first.Attribute(name), second.Attribute(name)
		return (a == nil) != (b == nil) || a != nil && configs.Canonical(&a.Value) != configs.Canonical(&b.Value)
	})
}

// differingLocal returns a local that the pending arguments depend on and that otherFiles define differently, or nil.
func differingLocal(m *wiring.Module, otherFiles []configs.ParsedFile, pending []*syntax.Attribute) *syntax.Attribute {
	for i := 0; i < len(pending) && len(otherFiles) > 0; i++ {
		for _, ref := range referencesIn(&pending[i].Value) {
			own := m.Locals[ref.name(1)]
			if ref.RootName() != "local" || own == nil || slices.Contains(pending, own) {
				continue
			}
			other := localIn(otherFiles, own.Name)
			if other != nil && configs.Canonical(&other.Value) != configs.Canonical(&own.Value) {
				return other
			}
			pending = append(pending, own)
		}
	}
	return nil
}

func localIn(files []configs.ParsedFile, name string) *syntax.Attribute {
	for _, file := range files {
		for block := range file.Doc.BlocksOf("locals") {
			if local := block.Attribute(name); local != nil {
				return local
			}
		}
	}
	return nil
}

// otherBlocks returns the blocks whose references to the target must be rewritten. Existing moved blocks
// stay as they are: they bring older state to the target's address, from where the fix takes it on.
func (t *target) otherBlocks() []*syntax.Block {
	return slices.DeleteFunc(blocksIn(t.files), func(block *syntax.Block) bool {
		isOwn := slices.ContainsFunc(t.definitions, func(d definition) bool { return d.Block == block })
		return isOwn || block.Type == "moved"
	})
}

// checkSharedFiles fails if an edit would reach a different target too, under the other engine or through a link.
func (t *target) checkSharedFiles(edits []text.Edit) error {
	edited := func(f configs.ParsedFile) bool {
		return slices.ContainsFunc(edits, func(e text.Edit) bool { return e.Path() == f.Doc.File.Path })
	}
	for _, f := range t.files {
		if t.otherEngineBlock != nil && edited(f) && otherEngineReads(t.module, f.Doc.File) {
			return fmt.Errorf("%s also serves the other engine, whose %s differs", f.Name, fileAndLine(t.otherEngineBlock.Header))
		}
	}
	for _, other := range t.module.Graph.Modules {
		for _, f := range other.Files {
			if filepath.Dir(f.Path) != filepath.Dir(f.Doc.File.Path) && edited(f) {
				return fmt.Errorf("%s is shared through a link", f.Name)
			}
		}
	}
	return nil
}
