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
	configFile
	scope   *eval.Scope
	account eval.Account

	includes []include
	// autoinclude is what a stack merges over the unit's own file, or nil.
	autoinclude *config
	// incomplete is set when an included file is unknown, missing or broken.
	incomplete bool
	// exported caches the result of export.
	exported *export
	// localKeys holds, for each large local that is evaluated, its key among the shared ones.
	localKeys map[string]localKey
	// draftCost is what the drafts of this file have cost so far, roughly in bytes.
	draftCost int
}

// A configFile is the part of a config that evaluation does not change.
type configFile struct {
	// path is where the file was found: Terragrunt does not follow a link to find the file's directory.
	path string
	file *vfs.File
	body *syntax.Body
	// dir is what get_terragrunt_dir gives: for an included file, the directory of the file that includes it.
	dir    string
	locals map[string]*syntax.Attribute
	// values is nil if they are unknown.
	values     *values
	isIncluded bool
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
func (e *evaluation) parse(f configFile) *config {
	e.reads[f.file.Path] = true
	doc := f.file.Parse(syntax.DialectOf(f.path))
	if fault := doc.Fault; fault != nil {
		e.report(Fault{Severity: finding.Error, Syntax: true, Range: fault.Range, Message: fault.Message, Help: fault.Detail})
		return nil
	}
	f.body, f.locals = &doc.Body, map[string]*syntax.Attribute{}
	for block := range doc.BlocksOf("locals") {
		for _, local := range block.Attributes {
			f.locals[local.Name] = local
		}
	}
	c := e.newConfig(f)
	// In JSON, an include without a label does not come out as a block.
	c.incomplete = doc.Dialect == syntax.JSON && doc.Block("include") == nil && f.file.Contains(`"include"`)
	return c
}

func (e *evaluation) newConfig(f configFile) *config {
	c := &config{evaluation: e, configFile: f, localKeys: map[string]localKey{}}
	env := eval.Env{
		Store: e.store, Repository: e.repository, WorkDir: filepath.Dir(f.path),
		Locals: f.locals, Lookup: c.lookup, Functions: c.functions(), Account: &c.account,
		Locate: e.locate, Share: c.share,
		OnRead: func(file *vfs.File) { e.reads[file.Path] = true },
	}
	if f.values != nil {
		env.Objects = map[string]cty.Value{"values": f.values.value}
	}
	c.scope, e.accounts = eval.New(env), append(e.accounts, env.Account)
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
	giveUp := func(why string) (include, bool) {
		if c == c.own {
			c.obstruct(block.Header, "%s", why)
		}
		return include{}, false
	}
	path, pathKnown := args.string("path", "")
	strategy, _ := args.string("merge_strategy", shallowMerge)
	if !pathKnown {
		if c == c.own {
			c.obstructBy("the path of an include", args.term("path"))
		}
		return include{}, false
	}
	if !slices.Contains([]string{shallowMerge, deepMerge, noMerge}, strategy) {
		return giveUp("the merge_strategy of an include is not known")
	}
	path = c.abs(path)
	file, ok := c.scope.Read(path)
	if !ok || path == c.path {
		return giveUp("an include names no other file of the repository")
	}
	included := c.parse(configFile{path: path, file: file, dir: c.dir, isIncluded: true})
	if included == nil {
		return giveUp("an included file does not parse")
	}
	// Terragrunt refuses an include in an included file, so what such a unit is meant to get is unknown.
	if included.incomplete || included.body.Block("include") != nil {
		c.incomplete = true
		giveUp("an included file has an include of its own")
	}
	return include{block: block, config: included, strategy: strategy}, true
}

// merges returns the file and those that are merged with it. Each overrides those after it, and has the strategy
// by which they are merged into it. The first has none.
func (c *config) merges() []include {
	merges := []include{{config: c}}
	if c.autoinclude != nil {
		merges = []include{{config: c.autoinclude}, {block: c.site.autoinclude, config: c, strategy: shallowMerge}}
	}
	for _, include := range slices.Backward(c.includes) {
		if include.strategy != noMerge {
			merges = append(merges, include)
		}
	}
	return merges
}

// layers returns the files of merges.
func (c *config) layers() (layers []*config) {
	for _, merge := range c.merges() {
		layers = append(layers, merge.config)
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

// lookup gives the value of include.NAME, and of "local" as a whole. Dependencies and features are unknown.
func (c *config) lookup(root, attribute string) cty.Value {
	if root == "local" {
		return c.allLocals()
	}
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
