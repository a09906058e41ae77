package refactor

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// An entryLocation is where a module's new required_providers entries go. The zero value is nowhere.
type entryLocation struct {
	path string
	// block is the required_providers or terraform block to extend, or nil.
	block *syntax.Block
	// file is the file to extend if there is no block, or nil if it must be created.
	file *text.File
}

func locateEntries(m *wiring.Module) entryLocation {
	for _, r := range m.RequiredProvidersBlocks {
		if r.Assigned {
			return entryLocation{}
		}
		if !r.Override && r.Parent != nil {
			return entryLocation{path: r.Block.Header.File.Path, block: r.Block}
		}
	}
	editable := slices.DeleteFunc(slices.Clone(m.Files), func(f configs.ParsedFile) bool {
		return f.Doc.Fault != nil || f.Path != filepath.Join(m.Dir, f.Name) || !MayTakeBlocks(m.Graph.Workspace, f.File)
	})
	stems, extension := []string{m.Graph.RequirementsFile(), "versions", "required_providers"}, ".tf"
	isTf := func(f configs.ParsedFile) bool { return configs.SharedName(f.Name) == "" }
	if other := otherRequirementsFile(m); other != "" && filepath.Ext(other) != ".json" {
		// The other engine has its own required_providers, so the new block goes in the file that it does not read.
		name := cmp.Or(configs.SharedName(other), strings.TrimSuffix(other, ".tf")+".tofu")
		editable = slices.DeleteFunc(editable, func(f configs.ParsedFile) bool { return f.Name != name })
		stems, extension = []string{strings.TrimSuffix(name, filepath.Ext(name))}, filepath.Ext(name)
	} else if len(otherEngineFiles(m)) == 0 && len(m.Files) > 0 && !slices.ContainsFunc(m.Files, isTf) {
		extension = ".tofu"
	}
	for _, block := range m.TerraformBlocks {
		inFile := func(f configs.ParsedFile) bool { return f.Source.File == block.Header.File }
		if slices.ContainsFunc(editable, inFile) {
			return entryLocation{path: block.Header.File.Path, block: block}
		}
	}
	for _, stem := range stems {
		named := func(f configs.ParsedFile) bool {
			return strings.EqualFold(f.Name, stem+".tf") || strings.EqualFold(f.Name, stem+".tofu")
		}
		if i := slices.IndexFunc(editable, named); i >= 0 {
			return entryLocation{path: editable[i].Source.Path, file: editable[i].Source.File}
		}
		path := filepath.Join(m.Dir, stem+extension)
		taken := slices.ContainsFunc(m.Files, named) || m.Graph.Store.Has(m.Dir, stem+extension)
		// Where no file of the module may be written, the trial says why.
		if !taken && (m.Graph.CheckWrite(path) == nil || len(editable) == 0 && stem == stems[len(stems)-1]) {
			return entryLocation{path: path}
		}
	}
	return entryLocation{}
}

// MayTakeBlocks reports whether a file is a good place for new blocks of its module: a commit would hold them,
// and they would reach no other module through a link.
func MayTakeBlocks(w *load.Workspace, f configs.File) bool {
	isShared := f.Source.Path != f.Path || w.IsLinkedTo(f.Path)
	return !isShared && !configs.IsGenerated(f.Source.File) && w.CheckWrite(f.Path) == nil
}

// EntryFile returns the base name of the file where a local name's entry is, or would go.
func EntryFile(n *wiring.LocalName) string {
	if n.Entry != nil {
		return filepath.Base(n.Entry.Range.File.Path)
	}
	return filepath.Base(locateEntries(n.Module).path)
}

func (p *Plan) addEntries(m *wiring.Module, entries []rewrite.Item) {
	required := rewrite.Item{Key: "required_providers", Value: rewrite.Block(entries...)}
	terraform := rewrite.Item{Key: "terraform", Value: rewrite.Block(required)}
	switch at := locateEntries(m); {
	case at.path == "":
		p.Abandon()
	case at.block != nil && at.block.Type == "terraform":
		p.AppendApart(at.block, required)
	case at.block != nil:
		p.AppendToBlock(at.block, entries...)
	case at.file != nil:
		p.AppendToFile(at.file, terraform)
	default:
		// A new file has standard indentation and the module's line ends.
		content := rewrite.BlockText(&text.File{}, terraform) + "\n"
		if len(m.Files) > 0 {
			content = strings.ReplaceAll(content, "\n", m.Files[0].Doc.File.LineEnd())
		}
		p.Add(text.CreateFile(at.path, content))
	}
}
