package terragrunt

import (
	"path/filepath"
	"slices"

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
	// exported caches the result of export.
	exported *export
	// draftCost is what the drafts of this file have cost so far, roughly in bytes.
	draftCost int
}

// The values of merge_strategy.
const (
	shallowMerge = "shallow"
	deepMerge    = "deep"
	noMerge      = "no_merge"
)

type include struct {
	block    *syntax.Block
	config   *config
	strategy string
}

// parse returns nil for a file that does not parse.
func (e *evaluation) parse(path string, file *vfs.File, dir string) *config {
	e.reads[file.Path] = true
	doc := file.Parse(syntax.DialectOf(path))
	if f := doc.Fault; f != nil {
		e.report(Fault{Severity: finding.Error, Syntax: true, Range: f.Range, Message: f.Message, Help: f.Detail})
		return nil
	}
	c := &config{evaluation: e, path: path, file: file, body: &doc.Body, dir: dir}
	c.locals = map[string]*syntax.Attribute{}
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
	c.incomplete = doc.Dialect == syntax.JSON && doc.Block("include") == nil && file.Contains(`"include"`)
	return c
}

// abs makes a path absolute as Terragrunt does for a source or an include: from the unit's directory.
func (c *config) abs(path string) string { return vfs.Absolute(c.dir, path) }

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
	strategy, _ := args.string("merge_strategy", shallowMerge)
	if !pathKnown || !slices.Contains([]string{shallowMerge, deepMerge, noMerge}, strategy) {
		return include{}, false
	}
	path = c.abs(path)
	file, ok := c.scope.Read(path)
	if !ok || path == c.path {
		return include{}, false
	}
	included := c.parse(path, file, c.dir)
	if included == nil {
		return include{}, false
	}
	included.isIncluded = true
	// Terragrunt refuses an include in an included file, so what such a unit is meant to get is unknown.
	c.incomplete = c.incomplete || included.incomplete || included.body.Block("include") != nil
	return include{block: block, config: included, strategy: strategy}, true
}

// layers returns the file and the included files that are merged into it. Each overrides those after it.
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

// lookup gives the value of include.NAME. Dependencies, features and a stack's values are unknown.
func (c *config) lookup(root, attribute string) cty.Value {
	if root != "include" || attribute == "" {
		return cty.DynamicVal
	}
	for _, include := range c.includes {
		switch include.block.Label(0) {
		case attribute:
			return include.config.export().value
		case "":
			if value := include.config.export().value; value.Type().HasAttribute(attribute) {
				return value.GetAttr(attribute)
			}
		}
	}
	return cty.DynamicVal
}
