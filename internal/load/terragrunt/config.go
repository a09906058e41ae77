package terragrunt

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A config is one Terragrunt file, evaluated for one unit.
type config struct {
	*evaluation
	// path is where the file was found: Terragrunt does not follow a link to find the file's directory.
	path string
	file *vfs.File
	body *syntax.Body
	// dir is what get_terragrunt_dir gives: for an included file, the directory of the file that includes it.
	dir    string
	locals map[string]*syntax.Attribute
	scope  *eval.Scope

	isIncluded bool
	includes   []include
	// incomplete is set when an included file is unknown, missing or broken.
	incomplete bool
	// shown is what exposed returns.
	shown     *export
	draftCost int
}

// A mergeStrategy says how an included file joins the one that includes it.
type mergeStrategy string

const (
	shallowMerge mergeStrategy = "shallow"
	deepMerge    mergeStrategy = "deep"
	noMerge      mergeStrategy = "no_merge"
)

type include struct {
	block    *syntax.Block
	config   *config
	strategy mergeStrategy
}

// open returns nil for a file that does not parse.
func (e *evaluation) open(path string, file *vfs.File, dir string) *config {
	e.reads[file.Path] = true
	dialect := syntax.Native
	if strings.HasSuffix(path, ".json") {
		dialect = syntax.JSON
	}
	doc := file.Parse(dialect)
	if doc.Fault != nil {
		e.report(Fault{Severity: finding.Error, Syntax: true, Range: doc.Fault.Range, Message: doc.Fault.Message, Help: doc.Fault.Detail})
		return nil
	}
	c := &config{evaluation: e, path: path, file: file, body: &doc.Body, dir: dir, locals: map[string]*syntax.Attribute{}}
	for block := range doc.BlocksOf("locals") {
		for _, local := range block.Attributes {
			c.locals[local.Name] = local
		}
	}
	c.scope = eval.New(eval.Env{
		Store: e.store, Repository: e.repository, WorkDir: filepath.Dir(path),
		Locals: c.locals, Lookup: c.lookup, Functions: c.functions(),
		OnRead: func(file *vfs.File) { e.reads[file.Path] = true },
	})
	// In JSON, an include without a label does not come out as a block.
	c.incomplete = dialect == syntax.JSON && doc.Block("include") == nil && file.Contains(`"include"`)
	return c
}

// abs returns where a path leads that Terragrunt itself resolves.
func (c *config) abs(path string) string {
	if path = filepath.FromSlash(path); filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(c.dir, path)
}

func (c *config) loadIncludes() {
	for block := range c.body.BlocksOf("include") {
		if include, ok := c.loadInclude(block); ok {
			c.includes = append(c.includes, include)
		} else {
			c.incomplete = true
		}
	}
}

func (c *config) loadInclude(block *syntax.Block) (include, bool) {
	args := c.blockArguments(block)
	path, pathKnown := args.string("path", "")
	strategy, strategyKnown := args.string("merge_strategy", string(shallowMerge))
	if !pathKnown || !strategyKnown || !slices.Contains([]mergeStrategy{shallowMerge, deepMerge, noMerge}, mergeStrategy(strategy)) {
		return include{}, false
	}
	path = c.abs(path)
	file, ok := c.scope.Read(path)
	if !ok || path == c.path {
		return include{}, false
	}
	included := c.open(path, file, c.dir)
	if included == nil {
		return include{}, false
	}
	included.isIncluded = true
	// Terragrunt allows one level, so what such a unit is meant to get is unknown.
	c.incomplete = c.incomplete || included.incomplete || included.body.Block("include") != nil
	return include{block: block, config: included, strategy: mergeStrategy(strategy)}, true
}

// layers returns the file and those merged into it, the one that wins first.
func (c *config) layers() []*config {
	layers := []*config{c}
	for _, include := range slices.Backward(c.includes) {
		if include.strategy != noMerge {
			layers = append(layers, include.config)
		}
	}
	return layers
}

// terraformArgument returns an argument of the terraform block, and the file that sets it; or nil.
func (c *config) terraformArgument(name string) (*syntax.Expr, *config) {
	for _, layer := range c.layers() {
		for block := range layer.body.BlocksOf("terraform") {
			if attribute := block.Attribute(name); attribute != nil {
				return &attribute.Value, layer
			}
		}
	}
	return nil, nil
}

// lookup gives what an exposed include shows. Dependencies, features and a stack's values are unknown.
func (c *config) lookup(root, attribute string) cty.Value {
	if root != "include" || attribute == "" {
		return cty.DynamicVal
	}
	for _, include := range c.includes {
		switch include.block.Label(0) {
		case attribute:
			return include.config.exposed().value
		case "":
			if shown := include.config.exposed().value; shown.Type().HasAttribute(attribute) {
				return shown.GetAttr(attribute)
			}
		}
	}
	return cty.DynamicVal
}
