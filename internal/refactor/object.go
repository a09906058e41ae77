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

// An object is a call or a resource that a fix takes apart, with all that has to change with it.
type object struct {
	module *wiring.Module
	// files holds the module's files and, unless they have an object of their own, those that only the other engine reads.
	files       []configs.ParsedFile
	definitions []definition
	// rival is the other engine's own object of that name, or nil.
	rival *syntax.Block
}

// A definition is one block of an object: its base, an override, or the twin of either.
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

// objectOf finds the blocks of an object. A twin's block is the same object if it spells the deciding arguments alike.
func objectOf(m *wiring.Module, block *syntax.Block, deciding ...string) (*object, error) {
	o := &object{module: m, files: m.Files, definitions: definitionsIn(m.Files, block)}
	bases := slices.DeleteFunc(slices.Clone(o.definitions), definition.isOverride)
	switch {
	case m.Has(wiring.OtherMentionOf(block.Label(len(block.Labels)-1))) != wiring.No:
		return nil, errors.New("files that cannot be seen may refer to it")
	case len(bases) == 0:
		return nil, errors.New("only an override file defines it")
	case len(bases) > 1:
		return nil, fmt.Errorf("%s defines it too", lineName(bases[1].Header))
	}
	twins := twinsOf(m)
	others := definitionsIn(twins, block)
	for _, other := range others {
		if !slices.ContainsFunc(o.definitions, func(own definition) bool { return spellAlike(&own.Body, &other.Body, deciding) }) {
			o.rival = other.Block
			return o, nil
		}
	}
	if local := differingLocal(m, twins, block, deciding); local != nil {
		return nil, fmt.Errorf("%s gives the other engine another local.%s", lineName(local.NameRange), local.Name)
	}
	o.files, o.definitions = slices.Concat(m.Files, twins), append(o.definitions, others...)
	return o, nil
}

func (d definition) isOverride() bool { return configs.IsOverride(d.file.Name) }

func spellAlike(first, second *syntax.Body, names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool {
		a, b := first.Attribute(name), second.Attribute(name)
		return (a == nil) != (b == nil) || a != nil && configs.Canonical(&a.Value) != configs.Canonical(&b.Value)
	})
}

// differingLocal returns a local of the twins that the deciding arguments need and that is not the module's, or nil.
func differingLocal(m *wiring.Module, twins []configs.ParsedFile, block *syntax.Block, deciding []string) *syntax.Attribute {
	pending := slices.DeleteFunc(slices.Clone(block.Attributes), func(a *syntax.Attribute) bool { return !slices.Contains(deciding, a.Name) })
	for i := 0; i < len(pending) && len(twins) > 0; i++ {
		for _, u := range usesIn(&pending[i].Value) {
			own := m.Locals[u.name(1)]
			if u.RootName() != "local" || own == nil || slices.Contains(pending, own) {
				continue
			}
			if other := localIn(twins, own.Name); other != nil && configs.Canonical(&other.Value) != configs.Canonical(&own.Value) {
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

// otherBlocks returns the blocks that may refer to the object. A moved block is not among them:
// it stays as it is, and leads the state from wherever it stands to where the fix takes over.
func (o *object) otherBlocks() []*syntax.Block {
	var blocks []*syntax.Block
	for _, file := range o.files {
		blocks = append(blocks, file.Doc.Blocks...)
	}
	return slices.DeleteFunc(blocks, func(block *syntax.Block) bool {
		return block.Type == "moved" || slices.ContainsFunc(o.definitions, func(d definition) bool { return d.Block == block })
	})
}

// sharedEdit says which edited file is also read where the object is another, or returns nil.
func (o *object) sharedEdit(edits []text.Edit) error {
	edited := func(f configs.ParsedFile) bool {
		return slices.ContainsFunc(edits, func(e text.Edit) bool { return e.Path() == f.Doc.File.Path })
	}
	for _, f := range o.files {
		if o.rival != nil && edited(f) && servesOtherEngine(o.module, f.Doc.File) {
			return fmt.Errorf("%s also serves the other engine, whose %s differs", f.Name, lineName(o.rival.Header))
		}
	}
	for _, other := range o.module.Graph.Modules {
		for _, f := range other.Files {
			if filepath.Dir(f.Path) != filepath.Dir(f.Doc.File.Path) && edited(f) {
				return fmt.Errorf("%s is shared through a link", f.Name)
			}
		}
	}
	return nil
}
