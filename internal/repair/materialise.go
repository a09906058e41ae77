package repair

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfwire/tfwire/internal/edit"
	"github.com/tfwire/tfwire/internal/engine"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/generator"
	"github.com/tfwire/tfwire/internal/repeat"
	"github.com/tfwire/tfwire/internal/syntax"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
	"github.com/tfwire/tfwire/internal/workspace"
)

const (
	firstWithRemoved = "1.7.0"
	// Before this release OpenTofu refuses a lifecycle block in removed, and never destroys.
	firstOpenTofuWithRemovedLifecycle = "1.10.0"
)

// removal returns the block that drops a resource from state and leaves its object, if the engine may have one.
func removal(m *wiring.Module, resource string) (Member, bool) {
	members := []Member{{"from", Reference(resource)}}
	if m.Engine == engine.Terraform || m.EngineAdmits(firstOpenTofuWithRemovedLifecycle) {
		members = append(members, Member{"lifecycle", Block(Member{"destroy", Literal("false")})})
	}
	return Member{"removed", Block(members...)}, m.EngineAdmits(firstWithRemoved)
}

// RemovedBlock returns the lines of a removed block that keeps a resource's object,
// or nothing if required_version rules that out.
func RemovedBlock(m *wiring.Module, resource string) []string {
	block, admitted := removal(m, resource)
	if !admitted {
		return nil
	}
	return strings.Split(strings.ReplaceAll(strings.Join(memberLines([]Member{block}, syntax.Native), "\n"), "\t", "  "), "\n")
}

// Materialise writes out the files of a generator, and puts a removed block in its place so that
// the next apply does not delete them. The error completes "... because".
func Materialise(g *generator.Generator) (*finding.Fix, error) {
	contents, err := contentsOf(g)
	if err != nil {
		return nil, err
	}
	p := new(Plan)
	if err := p.forget(g); err != nil {
		return nil, err
	}
	paths := slices.Sorted(maps.Keys(contents))
	for _, path := range paths {
		if err := p.writeOut(g, path, contents[path]); err != nil {
			return nil, err
		}
	}
	if err := p.editsOnly(g.Module); err != nil {
		return nil, err
	}
	what := filepath.Base(paths[0])
	if len(paths) > 1 {
		what = fmt.Sprintf("its %d files", len(paths))
	}
	return p.Fix(fmt.Sprintf("write out %s, and replace the resource with a removed block", what), false), nil
}

// contentsOf returns the text of each file by its path, if every run writes the same.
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
			return nil, fmt.Errorf("the files alone do not give the value of %s", firstWords(f.Content.Holes[0].Range))
		case f.Into == nil || f.Into.Installed:
			return nil, fmt.Errorf("%s is not always a file of this repository's running configuration", f.Name)
		case f.Root.Kind == workspace.Reusable || f.Root.Kind == workspace.Fragment:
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
	return contents, calledOnce(g.Module)
}

// firstWords returns the start of an expression, for a sentence.
func firstWords(r text.Range) string {
	words := strings.Fields(r.Text())
	if i := slices.IndexFunc(words, func(word string) bool { return strings.ContainsAny(word, `("`) }); i >= 0 {
		// A string or an argument could be a secret.
		return strings.Join(append(words[:i], words[i][:strings.IndexAny(words[i], `("`)]+"..."), " ")
	}
	return strings.Join(words[:min(len(words), 8)], " ")
}

// calledOnce says which call above a module decides whether it runs at all, or returns nil.
func calledOnce(m *wiring.Module) error {
	for _, callee := range append([]*wiring.Module{m}, m.Above()...) {
		for _, call := range callee.Callers {
			if repeat.Argument(call.Block) != nil || call.Block.Block("lifecycle") != nil {
				return fmt.Errorf("the call at %s may have no instance", place(call.Block.Header))
			}
		}
	}
	return nil
}

func (p *Plan) writeOut(g *generator.Generator, path, content string) error {
	graph, name := g.Module.Graph, filepath.Base(path)
	if graph.GitIgnores(path, false) {
		return fmt.Errorf("the path %s is Git-ignored", name)
	}
	dialect, tidied := syntax.JSON, content
	if !strings.HasSuffix(name, ".json") {
		dialect = syntax.Native
	}
	file := &text.File{Path: path, Bytes: []byte(content)}
	if syntax.Parse(file, dialect).Fault != nil {
		return fmt.Errorf("the text of %s does not parse", name)
	}
	if dialect == syntax.Native {
		tidied = strings.Trim(string(hclwrite.Format(file.Bytes)), whiteSpace) + file.LineEnd()
	}
	if !graph.Store.Has(filepath.Dir(path), name) {
		p.Add(edit.Create(path, tidied))
		return nil
	}
	// An earlier apply wrote it, and the next would write it again.
	switch existing, err := graph.Store.Read(path); {
	case err != nil || existing.Path != path:
		return fmt.Errorf("%s exists and is not a plain file", name)
	case slices.ContainsFunc(p.edits, func(e edit.Edit) bool { return e.Path() == path }):
		return fmt.Errorf("%s holds code that is not generated", name)
	case string(existing.Bytes) != content && string(existing.Bytes) != tidied:
		p.Replace(existing.Range(0, len(existing.Bytes)), tidied)
	}
	return nil
}

// forget puts a removed block in the place of the resource.
func (p *Plan) forget(g *generator.Generator) error {
	block, file := g.Resource.Block, g.Resource.Block.Header.File
	removed, admitted := removal(g.Module, g.Resource.Address())
	if !admitted {
		return errors.New("required_version rules out removed blocks")
	}
	if err := soleDefinition(g.Module, block); err != nil {
		return err
	}
	lines := memberLines([]Member{removed}, block.Dialect)
	if block.Dialect == syntax.Native {
		p.Replace(block.Range(), layOut(file, "", append(commentsIn(block.Range()), lines...)))
	} else if sharesProperty(g.Module, block) {
		return errors.New("it shares a JSON object with other resources")
	} else {
		p.Replace(block.Property, layOut(file, indentAt(file, block.Property.Start), lines))
	}
	return p.dropDependencies(g)
}

func sharesProperty(m *wiring.Module, block *syntax.Block) bool {
	for _, other := range m.Resources {
		if other.Block != block && other.Block.Property == block.Property {
			return true
		}
	}
	return false
}

func commentsIn(r text.Range) []string {
	var comments []string
	tokens, _ := hclsyntax.LexConfig(r.Bytes(), "", hcl.InitialPos)
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComment {
			comments = append(comments, strings.TrimRight(string(token.Bytes), whiteSpace))
		}
	}
	return comments
}

// dropDependencies takes the resource out of each depends_on, which only waited for the file. Any other use stops the fix.
func (p *Plan) dropDependencies(g *generator.Generator) error {
	var blocks []*syntax.Block
	for _, file := range g.Module.Files {
		blocks = append(blocks, file.Doc.Blocks...)
	}
	for _, root := range g.Module.Roots {
		for _, test := range root.Tests {
			blocks = append(blocks, test.Doc.Blocks...)
		}
	}
	spelt := spelling(g.Resource.Type, g.Resource.Name)
	for _, block := range blocks {
		if block.Header == g.Resource.Block.Header || block.Type == "moved" {
			continue
		}
		for attribute := range block.AllAttributes() {
			if !spelt.Match(attribute.Value.Range.Bytes()) {
				continue
			}
			elements, _ := attribute.Value.Elements()
			waiting := slices.DeleteFunc(slices.Clone(elements), func(e *syntax.Expr) bool { return !spelt.Match(e.Range.Bytes()) })
			switch {
			case attribute.Name != "depends_on" || len(waiting) > 1 && len(waiting) < len(elements):
				return fmt.Errorf("%s refers to the resource", place(attribute.NameRange))
			case len(waiting) == 0:
			case len(waiting) == len(elements):
				p.RemoveValue(attribute.Range(), &attribute.Value)
			default:
				p.RemoveValue(waiting[0].Range, waiting[0])
			}
		}
	}
	return nil
}
