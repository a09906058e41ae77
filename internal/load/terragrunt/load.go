package terragrunt

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load/localsource"
	"github.com/tfwire/tfwire/internal/load/parallel"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A loader holds what all units of one Load share.
type loader struct {
	store      *vfs.Store
	repository string
	findSource FindSource
	// exports holds, by path, each *export that is the same for every unit.
	exports sync.Map
	// generatedFiles holds, by path, a function that gives each generated *vfs.File.
	generatedFiles sync.Map
	hasStacks      func() bool
}

// An evaluation is the work on one unit.
type evaluation struct {
	*loader
	unit *Unit
	// own is the unit's configuration, or nil if it cannot be read.
	own   *config
	reads map[string]bool
	// subdirectory is what follows // in a local source: the path from what is copied to the module.
	subdirectory string
	// ownExports holds, by path, what read_terragrunt_config gave. It is nil for a file that is being read.
	ownExports map[string]*export
	// unitSpecificCalls counts the function calls whose result depends on the unit.
	unitSpecificCalls int
}

// Load evaluates the configurations in the given resolved directories and returns the units, in that order.
// A configuration that is only included by others, or that has nothing to run, is no unit.
// If findSource is nil, no remote source is seen.
func Load(store *vfs.Store, repository string, dirs []string, findSource FindSource) []*Unit {
	l := &loader{store: store, repository: repository, findSource: findSource}
	l.hasStacks = sync.OnceValue(func() bool { return hasStackFile(store, repository) })
	dirs = slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return configIn(store, dir) == "" })
	evaluations := parallel.Map(dirs, l.evaluate)
	included := includedPaths(evaluations)
	var units []*Unit
	for _, e := range evaluations {
		if e.runs(included) {
			units = append(units, e.unit)
		}
	}
	return units
}

// includedPaths returns the configurations that another one includes, or may include.
func includedPaths(evaluations []*evaluation) map[string]bool {
	parsed := slices.DeleteFunc(slices.Clone(evaluations), func(e *evaluation) bool { return e.own == nil })
	included, withoutSource := map[string]bool{}, map[string]string{}
	for _, e := range parsed {
		if e.unit.ModuleDir == e.unit.Dir {
			withoutSource[e.unit.Dir] = e.own.path
		}
	}
	for _, e := range parsed {
		for _, include := range e.own.includes {
			included[include.config.path] = true
		}
		// An unknown include may be any configuration above that has no source.
		for dir := e.unit.Dir; e.own.incomplete && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if path, found := withoutSource[filepath.Dir(dir)]; found {
				included[path] = true
			}
		}
	}
	return included
}

func (l *loader) evaluate(dir string) *evaluation {
	e := &evaluation{loader: l, unit: &Unit{Dir: dir}, reads: map[string]bool{}, ownExports: map[string]*export{}}
	u, path := e.unit, configIn(l.store, dir)
	if file, err := l.store.Read(path); err != nil {
		u.Config = &text.File{Path: path}
		message := "the file cannot be read: " + err.Error()
		e.report(Fault{Severity: finding.Error, Syntax: true, Range: u.Config.Range(0, 0), Message: message})
	} else {
		u.Config = file.File
		e.own = e.parse(path, file, dir)
	}
	if e.own == nil {
		u.Partial = true
		if len(u.Config.Bytes) == 0 || mentionsSource.Match(u.Config.Bytes) {
			u.sourcePattern = anyPath
		}
	} else {
		e.own.loadIncludes()
		u.Partial = e.own.incomplete || e.own.hooksMayWrite() || l.store.Has(dir, "terragrunt.autoinclude.hcl")
		u.Engine = e.own.engine()
		e.locateSource()
		e.excludeFromCopy()
		e.generate()
		e.checkCallsAreCopied()
	}
	u.Reads = slices.Sorted(maps.Keys(e.reads))
	return e
}

// configIn returns the path of a directory's Terragrunt configuration, or "".
func configIn(store *vfs.Store, dir string) string {
	for _, name := range configNames {
		if store.Has(dir, name) && !store.IsDir(filepath.Join(dir, name)) {
			return filepath.Join(dir, name)
		}
	}
	return ""
}

// runs reports whether the configuration is a unit, and not one that exists only to be included.
func (e *evaluation) runs(included map[string]bool) bool {
	switch {
	case e.own == nil, e.hasOwnCode():
		return true
	case included[e.own.path], e.own.writtenToBeIncluded():
		return false
	}
	return e.unit.ModuleDir != e.unit.Dir || len(e.unit.Generated) > 0 || len(e.unit.Faults) > 0
}

func (e *evaluation) hasOwnCode() bool { return localsource.HasConfigFiles(e.store, e.unit.Dir) }

func (e *evaluation) report(fault Fault) {
	same := func(f Fault) bool { return f.Range == fault.Range && f.Message == fault.Message }
	if !slices.ContainsFunc(e.unit.Faults, same) {
		e.unit.Faults = append(e.unit.Faults, fault)
	}
}

// writtenToBeIncluded reports whether a file with no include asks where it is included from.
func (c *config) writtenToBeIncluded() bool {
	calls := []string{"path_relative_to_include(", "path_relative_from_include(", "get_parent_terragrunt_dir("}
	return c.body.Block("include") == nil && slices.ContainsFunc(calls, c.file.Contains)
}

// engine returns the engine that terraform_binary names, or else the engine block, or "".
func (c *config) engine() addrs.Engine {
	byCommand := map[string]addrs.Engine{"terraform": addrs.Terraform, "tofu": addrs.OpenTofu}
	for _, layer := range c.layers() {
		if binary := layer.body.Attribute("terraform_binary"); binary != nil {
			return byCommand[strings.TrimSuffix(filepath.Base(layer.scope.Text(&binary.Value).Value), ".exe")]
		}
	}
	for _, layer := range c.layers() {
		for _, block := range layer.body.Nested("engine") {
			source, _ := layer.blockArguments(block).string("source", "")
			for _, e := range addrs.Engines {
				if strings.Contains(source, "engine-"+string(e)) { // as in terragrunt-engine-opentofu
					return e
				}
			}
		}
	}
	return ""
}
