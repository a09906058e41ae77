package terragrunt

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

// The files that a stack writes into a copy.
const (
	valuesFile      = "terragrunt.values.hcl"
	autoincludeFile = "terragrunt.autoinclude.hcl"
)

// A generation is what a stack gives to the unit or the stack that one of its blocks copies.
type generation struct {
	expansion *expansion
	// block is the header of the block, or of the nearest one around it that is not remote.
	block text.Range
	// name has the block's name, and those of the stacks around it.
	name string
	// outer is the file that values and autoinclude are evaluated in. Either of them may be nil.
	outer       *config
	values      *values
	autoinclude *syntax.Block
	// reads lists the files that the stacks around it have read.
	reads []string
	// remoteAt is set if the files are remote. It is the source, in a stack of the repository, that leads to them.
	remoteAt text.Range
	// mayMove is set when the outermost stack is written to be copied too, so that its real place is unknown.
	mayMove bool
}

// values is what the name "values" stands for.
type values struct {
	value cty.Value
	// written is the argument of the stack's block. It is zero for the values of a file.
	written term
}

// readValues returns the values of a site: the stack's, or else those of the file that is there. It is nil if they are unknown.
func (e *evaluation) readValues() *values {
	switch {
	case e.site.values != nil:
		return e.site.values
	case e.store.Has(e.site.from, valuesFile):
	case e.site.outer != nil:
		return &values{value: cty.EmptyObjectVal}
	default:
		return nil
	}
	file, err := e.read(filepath.Join(e.site.from, valuesFile))
	if err != nil {
		return nil
	}
	c := e.parse(configFile{path: filepath.Join(e.site.dir, valuesFile), file: file, dir: e.site.dir})
	if c == nil {
		return nil
	}
	byName := map[string]cty.Value{}
	for _, attribute := range c.body.Attributes {
		byName[attribute.Name] = c.scope.Value(&attribute.Value)
	}
	return &values{value: cty.ObjectVal(byName)}
}

// locate gives the path that has the content of a path, which may lie in a copy that is not on disk, and the
// directory that it must not leave.
func (e *evaluation) locate(path string) (actual, bound string) {
	actual = path
	if x := e.site.expansion; x != nil && vfs.Within(x.dir, path) {
		for _, dir := range vfs.Upwards(x.dir, path) {
			if from := x.copies[dir]; from != "" && e.store.Exists(filepath.Join(from, relative(dir, path))) {
				actual = filepath.Join(from, relative(dir, path))
				break
			}
		}
	}
	if found := e.packageOf(actual); found != nil {
		return actual, found.PackageDir
	}
	return actual, e.repository
}

// exists reports whether there is a file or a directory at a path once the stack is generated.
func (e *evaluation) exists(path string) bool {
	if x := e.site.expansion; x != nil && filepath.Base(path) == valuesFile && x.copies[filepath.Dir(path)] != "" {
		return true // or it may be, and no such file is ever read
	}
	actual, _ := e.locate(path)
	return e.store.Exists(actual)
}

// copiedBy returns the directories that stacks copy, and those that they copy to.
func copiedBy(stacks []*expansion) map[string]bool {
	dirs := map[string]bool{}
	for _, x := range stacks {
		for _, s := range x.sites {
			dirs[s.dir], dirs[s.from] = true, true
		}
	}
	return dirs
}

// An unseenAutoinclude may be merged into a unit, by a block of a stack that could not be followed to it.
type unseenAutoinclude struct {
	units pathPattern
	at    text.Range
}

func unseenAutoincludes(stacks []*expansion) (all []unseenAutoinclude) {
	for _, x := range stacks {
		all = append(all, x.unseenAutoincludes...)
	}
	return all
}

// doubtAbout returns where a stack may add to the unit of a directory, or the zero range.
func doubtAbout(dir string, unseen []unseenAutoinclude) text.Range {
	if i := slices.IndexFunc(unseen, func(a unseenAutoinclude) bool { return a.units.matches(dir) }); i >= 0 {
		return unseen[i].at
	}
	return text.Range{}
}

// patternOfOrigin returns the directories that the source of a stack's block may be.
func patternOfOrigin(args arguments) pathPattern {
	if args.written["source"] == nil {
		return nil
	}
	address, _, _ := strings.Cut(args.config.scope.Text(args.written["source"]).Value, "?")
	if remoteSource.MatchString(address) {
		return remotePattern(address)
	}
	return patternOf(address)
}

func mayChangeFiles(autoinclude *syntax.Block) bool {
	return slices.ContainsFunc([]string{"generate", "terraform", "remote_state", "unit", "stack"}, func(name string) bool {
		return autoinclude.Block(name) != nil || autoinclude.Attribute(name) != nil
	})
}

// autoinclude merges in what the stack adds to the unit, and notes whatever else may lie in the unit's directory.
func (e *evaluation) autoinclude(doubt text.Range) {
	s := e.site
	if s.autoinclude != nil {
		// It is a file of its own, with the names of the stack's file.
		f := s.outer.configFile
		f.body = &s.autoinclude.Body
		e.own.autoinclude = e.newConfig(f)
	} else if e.store.Has(s.from, autoincludeFile) {
		e.obstruct(e.unit.Config.Range(0, 0), "only some releases of Terragrunt merge the %s beside it", autoincludeFile)
	}
	if !doubt.IsZero() {
		e.obstruct(doubt, "a stack may add to it with autoinclude")
	}
	if s.dir != s.from && !strings.Contains(s.dir, stackDir) {
		for _, file := range configs.ListFiles(e.store, s.dir) {
			if !e.store.Has(s.from, file.Name) {
				e.obstruct(e.unit.Config.Range(0, 0), "the directory that it is copied to has %s too", file.Name)
			}
		}
	}
}
