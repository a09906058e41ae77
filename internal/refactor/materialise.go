package refactor

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/credential"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/handoff/generator"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// Materialise creates the files that a generator would write, and replaces the resource with a removed block so that
// the next apply does not delete them. For an engine without such blocks, it leaves state rm to do by hand.
// The error says why there is no fix, in words that can follow "because".
func Materialise(g *generator.Generator) (*finding.Fix, error) {
	contents, err := contentsOf(g)
	if err != nil {
		return nil, err
	}
	t, err := targetOf(g.Module, g.Resource.Block,
		"for_each", "count", "filename", "content", "content_base64", "source")
	if err != nil {
		return nil, err
	}
	p := new(Plan)
	if err := p.removeResource(t, g.Resource); err != nil {
		return nil, err
	}
	paths := slices.Sorted(maps.Keys(contents))
	for _, path := range paths {
		if err := p.writeOut(g, path, contents[path]); err != nil {
			return nil, err
		}
	}
	what := filepath.Base(paths[0])
	if len(paths) > 1 {
		what = fmt.Sprintf("its %d files", len(paths))
	}
	fix := p.Fix(fmt.Sprintf("write out %s, and replace the resource with a removed block", what), false)
	if !g.Module.Supports(addrs.RemovedBlocks) {
		fix.Title = fmt.Sprintf("write out %s, and delete the resource, which must then be taken out of the state by hand", what)
		fix.ByHand, err = stateRemovals(g.Module, g.Resource.Address())
		if err != nil {
			return nil, err
		}
	}
	if err := t.checkSharedFiles(fix.Edits); err != nil {
		return nil, err
	}
	return fix, nil
}

// contentsOf returns the text of each file by its path. It fails unless every apply of every root writes the same.
func contentsOf(g *generator.Generator) (map[string]string, error) {
	switch {
	case g.Resource.Block.Block("provisioner") != nil:
		return nil, errors.New("the resource runs a command")
	case g.Sensitive:
		return nil, errors.New("the content is sensitive")
	case g.Uncounted != nil:
		return nil, g.Uncounted
	}
	byRoot := map[*wiring.Root]map[string]string{}
	for _, root := range g.Module.Roots {
		byRoot[root] = map[string]string{}
	}
	for _, f := range g.Files {
		path, known := f.Path()
		earlier, twice := byRoot[f.Root][path]
		switch {
		case !known:
			return nil, errors.New("the files alone do not give its name")
		case !f.Content.Known():
			return nil, fmt.Errorf("the files alone do not give the value of %s", unknownIn(f.Content.Holes[0]))
		case f.Into == nil || f.Into.Installed:
			return nil, fmt.Errorf("%s is not always a file of this repository's running configuration", f.Name)
		case f.Root.Kind == load.Reusable || f.Root.Kind == load.CallerUnknown:
			return nil, errors.New("where it goes may depend on a caller that cannot be seen")
		case twice && earlier != f.Content.Value:
			return nil, fmt.Errorf("several instances write %s", f.Name)
		}
		byRoot[f.Root][path] = f.Content.Value
	}
	contents := byRoot[g.Files[0].Root]
	for _, other := range byRoot {
		if !maps.Equal(contents, other) {
			return nil, errors.New("the roots that reach it get different files")
		}
	}
	return contents, checkAlwaysCalled(g.Module)
}

// unknownIn names what makes an expression unknown. It shows no string or argument, which could be a secret.
func unknownIn(hole *syntax.Expr) string {
	name := "its content"
	for _, ref := range slices.Backward(referencesIn(hole)) {
		switch root := ref.RootName(); {
		case root == "path" || root == "count":
		case ref.name(1) == "":
			name = root
		case root != "local" && root != "each":
			return root + "." + ref.name(1)
		default:
			name = root + "." + ref.name(1)
		}
	}
	return name
}

// checkAlwaysCalled fails if a call on the way to the module may have no instance.
func checkAlwaysCalled(m *wiring.Module) error {
	for _, callee := range append([]*wiring.Module{m}, m.Ancestors()...) {
		for _, call := range callee.Callers {
			if eval.CountOrForEach(call.Block) != nil || call.Block.Block("lifecycle") != nil {
				return fmt.Errorf("the call at %s may have no instance", fileAndLine(call.Block.Header))
			}
		}
	}
	return nil
}

// writeOut creates one generated file, or updates the copy that an earlier apply wrote.
func (p *Plan) writeOut(g *generator.Generator, path, content string) error {
	graph, name := g.Module.Graph, filepath.Base(path)
	if graph.GitIgnores(path, false) {
		return fmt.Errorf("the path %s is Git-ignored", name)
	}
	if len(credential.InCode(content)) > 0 {
		return fmt.Errorf("the text of %s seems to hold a credential", name)
	}
	written := configs.File{Name: name, Path: path, Source: vfs.NewFile(path, []byte(content))}.Parse()
	if written.Fault != nil {
		return fmt.Errorf("the text of %s does not parse", name)
	}
	for attribute := range written.AllAttributes() {
		if referencePattern(g.Resource.Type, g.Resource.Name).Match(attribute.Value.Range.Bytes()) {
			return fmt.Errorf("the text of %s refers to the resource", name)
		}
	}
	content = rewrite.Format(written)
	if !graph.Store.Has(filepath.Dir(path), name) {
		p.Add(text.CreateFile(path, content))
		return nil
	}
	existing := configs.ReadFile(graph.Store, filepath.Dir(path), name)
	isDropped := func(block *syntax.Block) bool {
		sameAlias := func(d definition) bool { return sameArguments(&d.Body, &block.Body, []string{"alias"}) }
		return !slices.ContainsFunc(definitionsIn([]configs.ParsedFile{{Doc: written}}, block), sameAlias)
	}
	switch doc := existing.Parse(); {
	case existing.Err != nil || existing.Source.Path != path:
		return fmt.Errorf("%s exists and is not a plain file", name)
	case doc.Fault == nil && slices.Equal(strings.Fields(rewrite.Format(doc)), strings.Fields(content)):
	case doc.Fault != nil || slices.ContainsFunc(doc.Blocks, isDropped):
		return fmt.Errorf("%s has blocks that the new text lacks, and the state may need them", name)
	case p.Touches(path):
		return fmt.Errorf("%s refers to the resource", name)
	default:
		p.Replace(doc.File.Range(0, len(doc.File.Bytes)), content)
	}
	return nil
}
