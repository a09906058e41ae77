package terragrunt

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/load/parallel"
	"github.com/tfwire/tfwire/internal/load/remote"
	"github.com/tfwire/tfwire/internal/vfs"
)

const (
	stackFile = "terragrunt.stack.hcl"
	// stackDir is the directory beside a stack's file into which Terragrunt copies the units.
	stackDir = ".terragrunt-stack"
	// relativeToCatalog is the argument that makes a relative source start where its file is written, not at the copy.
	relativeToCatalog = "update_source_with_cas"
)

// The limits of one stack with all those in it. A few small files can describe more units than any disk holds.
const (
	MaxStackDepth  = 10
	MaxStackBlocks = 2000
	maxStackCost   = 4 * eval.Budget
)

// An expansion is what `terragrunt stack generate` would write for one outermost stack. Nothing is written.
type expansion struct {
	*loader
	dir string
	// copies gives, for each directory that is generated, the one that is copied there.
	copies map[string]string
	// packages holds the remote sources that are copied, by the directories of their packages.
	packages map[string]*remote.Module
	// included lists the directories of the other stacks whose files are included.
	included []string
	sites    []site
	// unseen has a Unit for each block or file whose units cannot be worked out.
	unseen             []*Unit
	unseenAutoincludes []unseenAutoinclude
	blocks, spent      int
	// pastLimit says which limit the stack has passed, if any.
	pastLimit string
}

// A component is a unit or a stack block, and the file that it is evaluated in.
type component struct {
	*syntax.Block
	config *config
}

// expandStacks expands the stacks in some directories, but for those that another of them copies or includes.
func (l *loader) expandStacks(dirs []string) []*expansion {
	dirs = slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return !l.store.Has(dir, stackFile) })
	stacks := parallel.Map(dirs, l.expandStack)
	nested := map[string]bool{}
	for _, x := range stacks {
		for to, from := range x.copies {
			nested[to], nested[from] = nested[to] || to != x.dir, nested[from] || from != x.dir
		}
		for _, dir := range x.included {
			nested[dir] = nested[dir] || dir != x.dir
		}
	}
	return slices.DeleteFunc(stacks, func(x *expansion) bool { return nested[x.dir] })
}

func (l *loader) expandStack(dir string) *expansion {
	x := &expansion{loader: l, dir: dir, copies: map[string]string{}, packages: map[string]*remote.Module{}}
	e := x.expand(site{dir: dir, from: dir, generation: generation{expansion: x}}, 0)
	if x.pastLimit != "" {
		x.copies, x.sites, x.unseen = nil, nil, nil
		x.unseenAutoincludes = []unseenAutoinclude{{anyPath, e.unit.Config.Range(0, 0)}}
		e.obstruct(e.unit.Config.Range(0, 0), "the stack is past tfwire's limit %s", x.pastLimit)
		x.leaveUnseen(e, filepath.Join(dir, stackDir))
	}
	return x
}

// expand adds the units of the stack at a site.
func (x *expansion) expand(s site, depth int) *evaluation {
	e := x.newEvaluation(s)
	if depth >= MaxStackDepth {
		x.pastLimit = fmt.Sprintf("of %d stacks within each other", MaxStackDepth)
		return e
	}
	e.readOwn(stackFile)
	components := e.components()
	if e.unit.Partial {
		if e.own != nil || e.unit.Config.Contains("autoinclude") {
			x.unseenAutoincludes = append(x.unseenAutoincludes, unseenAutoinclude{anyPath, e.unit.Config.Range(0, 0)})
		}
		x.leaveUnseen(e, filepath.Join(s.dir, stackDir))
	}
	if e.own == nil {
		return e
	}
	e.site.mayMove = s.mayMove || depth == 0 && e.own.values == nil && e.own.file.Contains("values.")
	for _, c := range components {
		before := e.spent()
		inner, seen := x.add(e, c)
		x.blocks, x.spent = x.blocks+1, x.spent+e.spent()-before
		switch {
		case x.blocks > MaxStackBlocks:
			x.pastLimit = fmt.Sprintf("of %d units and stacks", MaxStackBlocks)
		case x.spent > maxStackCost:
			x.pastLimit = "on the cost of evaluation"
		case seen && c.Type == "stack":
			x.expand(inner, depth+1)
		case seen:
			x.sites = append(x.sites, inner)
		}
		if x.pastLimit != "" {
			break
		}
	}
	return e
}

// components returns the stack's blocks. One that an outer stack adds with autoinclude replaces that of its name.
func (e *evaluation) components() (found []component) {
	if e.own == nil {
		return nil
	}
	type name struct{ blockType, label string }
	replaced := map[name]bool{}
	if block := e.site.autoinclude; block != nil {
		for _, added := range block.Blocks {
			found, replaced[name{added.Type, added.Label(0)}] = append(found, component{added, e.adopt(e.site.outer)}), true
		}
	}
	for _, block := range slices.Concat(e.own.body.Blocks, e.includedBlocks()) {
		if !replaced[name{block.Type, block.Label(0)}] {
			found = append(found, component{block, e.own})
		}
	}
	return slices.DeleteFunc(found, func(c component) bool { return c.Type != "unit" && c.Type != "stack" })
}

// includedBlocks returns the blocks of the files that a stack includes. They mean what they would in the stack's own file.
func (e *evaluation) includedBlocks() (blocks []*syntax.Block) {
	for block := range e.own.body.BlocksOf("include") {
		include, found := e.own.loadInclude(block)
		if !found {
			continue
		}
		blocks = append(blocks, include.config.body.Blocks...)
		if path := include.config.file.Path; filepath.Base(path) == stackFile {
			e.site.expansion.included = append(e.site.expansion.included, filepath.Dir(path))
		}
	}
	return blocks
}

// add notes the copy that a block of a stack makes, and returns its site. If it reports false, there is none to be seen.
func (x *expansion) add(e *evaluation, c component) (s site, seen bool) {
	args := c.config.blockArguments(c.Block)
	if enabled, _ := args.string("enabled", "true"); enabled == "false" {
		return site{}, false
	}
	s.name = fmt.Sprintf("%s %q", c.Type, c.Label(0))
	if e.site.name != "" {
		s.name += " of " + e.site.name
	} else {
		s.name += " of " + filepath.ToSlash(relative(x.repository, e.own.path))
	}
	e.unit, e.steps = &Unit{Stack: x.dir, Config: e.own.file.File, SourceRange: args.rangeOf("source"), name: s.name}, 0
	s.dir = x.destinationOf(e, args)
	s.from = x.originOf(e, c, args, s.dir)
	isRemote := e.packageOf(s.from) != nil
	if isRemote {
		s.remoteAt = cmp.Or(e.site.remoteAt, args.rangeOf("source"))
	}
	// A remote source may be a release of a unit that is written here.
	if block := c.Body.Block("autoinclude"); block != nil && mayChangeFiles(block) && (e.unit.Partial || isRemote) {
		x.unseenAutoincludes = append(x.unseenAutoincludes, unseenAutoinclude{patternOfOrigin(args), block.Header})
	}
	if e.unit.Partial {
		x.leaveUnseen(e, s.dir)
		return site{}, false
	}
	x.copies[s.dir] = s.from
	s.expansion, s.outer, s.autoinclude, s.mayMove = x, c.config, c.Body.Block("autoinclude"), e.site.mayMove
	if value := args.value("values"); !value.IsNull() {
		s.values = &values{value, args.term("values")}
	}
	s.block, s.reads = c.Header, e.sortedReads()
	if e.packageOf(c.Header.File.Path) != nil {
		s.block = e.site.block
	}
	return s, true
}

// destinationOf returns where a block's copy goes. If that cannot be told, it returns a name for what is not seen.
func (x *expansion) destinationOf(e *evaluation, args arguments) string {
	base := filepath.Join(e.site.dir, stackDir)
	path, pathKnown := args.string("path", "")
	beside, besideKnown := args.bool("no_dot_terragrunt_stack")
	dir := filepath.Join(base, path)
	if beside {
		dir = filepath.Join(e.site.dir, path)
	}
	switch {
	case !pathKnown:
		e.obstructBy("the path", args.term("path"))
	case !besideKnown:
		e.obstructBy("the path", args.term("no_dot_terragrunt_stack"))
	case !filepath.IsLocal(path):
		e.obstruct(args.rangeOf("path"), "the path is missing, or leaves the stack")
	case x.copies[dir] != "":
		e.obstruct(args.rangeOf("path"), "another block has the same path")
	default:
		return dir
	}
	return base
}

// originOf returns the resolved directory that a block copies to its destination, or "".
func (x *expansion) originOf(e *evaluation, c component, args arguments, destination string) string {
	at := args.rangeOf("source")
	if args.written["source"] == nil {
		e.obstruct(at, "it has no source")
		return ""
	}
	// Each copy has one path, so of the sources that a condition chooses between, none is taken.
	source := args.term("source").branches(nil, false)[0]
	start := e.site.dir
	if inCatalog, _ := args.bool(relativeToCatalog); inCatalog {
		start = e.site.from
	}
	dir, bound := e.locate(vfs.Absolute(start, strings.TrimPrefix(source.address, "file://")))
	dir = x.store.ResolveAsFarAsPossible(dir)
	if remoteSource.MatchString(source.address) && !x.store.Exists(dir) {
		found := e.find(destination, source)
		if found == nil {
			return ""
		}
		dir, bound, source.unknown = found.Dir, found.PackageDir, nil
		if !found.Own {
			x.packages[found.PackageDir] = found
		}
	}
	switch {
	case len(source.unknown) > 0:
		e.obstructBy("the source", source.unknown[0])
	case !vfs.Within(bound, dir):
		e.obstruct(at, "the source lies outside the repository")
	case !x.store.IsDir(dir):
		e.obstruct(at, "the source is not in this checkout")
	case c.Type == "stack" && !x.store.Has(dir, stackFile):
		e.obstruct(at, "the source has no %s", stackFile)
	case c.Type == "unit" && configIn(x.store, dir) == "":
		e.obstruct(at, "the source has no terragrunt.hcl")
	default:
		return dir
	}
	return ""
}

// leaveUnseen keeps the unit that an evaluation is working on as one of which nothing is seen.
func (x *expansion) leaveUnseen(e *evaluation, dir string) {
	u := *e.unit
	u.Dir, u.OwnDir, u.Branch, u.Reads = dir, "", len(x.unseen), e.sortedReads()
	u.Remote = u.Remote && len(u.obstacles) == 0
	e.leaveCatalog(&u)
	x.unseen = append(x.unseen, &u)
}

// units evaluates the copies. They take turns, so that the same ones are always past the limit.
func (x *expansion) units() (units []*Unit) {
	for _, s := range x.sites {
		if x.spent > maxStackCost {
			e := x.newEvaluation(s)
			e.unit.Config = s.outer.file.File
			e.obstruct(e.unit.Config.Range(0, 0), "the stack is past tfwire's limit on the cost of evaluation")
			x.leaveUnseen(e, s.dir)
			continue
		}
		e := x.evaluate(s, nil)
		x.spent += e.spent()
		if e.outcome().runs(nil) {
			units = append(units, e.units...)
		}
	}
	return append(units, x.unseen...)
}
