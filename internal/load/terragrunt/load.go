package terragrunt

import (
	"cmp"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A loader holds what all units of one Load share.
type loader struct {
	store      *vfs.Store
	repository string
	// exports holds, by path, each *export that is the same for every unit.
	exports sync.Map
	// generatedFiles holds, by path, a function that gives each generated *source.File.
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
	// subdirectory is what follows // in a local source: the way from what is copied to the module.
	subdirectory string
	// ownExports holds, by path, what read_terragrunt_config gave. It is nil for a file that is being read.
	ownExports map[string]*export
	// unitUses counts the answers that another unit would not get.
	unitUses int
}

// Load evaluates the configurations in the given resolved directories and returns the units, by directory.
// A configuration that only serves others, or that has nothing to run, is no unit.
func Load(store *vfs.Store, repository string, dirs []string) []*Unit {
	l := &loader{store: store, repository: repository}
	l.hasStacks = sync.OnceValue(func() bool { return holdsStack(store, repository) })
	evaluations := make([]*evaluation, len(dirs))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(dirs)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(dirs); i = int(next.Add(1)) - 1 {
				evaluations[i] = l.evaluate(dirs[i])
			}
		})
	}
	workers.Wait()

	included, sourceless := map[string]bool{}, map[string]string{}
	for _, e := range evaluations {
		if e.own != nil && e.unit.ModuleDir == e.unit.Dir {
			sourceless[e.unit.Dir] = e.own.path
		}
	}
	for _, e := range evaluations {
		if e.own == nil {
			continue
		}
		for _, include := range e.own.includes {
			included[include.config.path] = true
		}
		if e.own.incomplete {
			// The include that is unknown may be any configuration above that has no source.
			for dir := e.unit.Dir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
				if path, found := sourceless[filepath.Dir(dir)]; found {
					included[path] = true
				}
			}
		}
	}
	var units []*Unit
	for _, e := range evaluations {
		if e.runs(included) {
			units = append(units, e.unit)
		}
	}
	slices.SortFunc(units, func(a, b *Unit) int { return cmp.Compare(a.Dir, b.Dir) })
	return units
}

func (l *loader) evaluate(dir string) *evaluation {
	e := &evaluation{loader: l, unit: &Unit{Dir: dir}, reads: map[string]bool{}, ownExports: map[string]*export{}}
	path, found := configIn(l.store, dir)
	if !found {
		return e
	}
	u := e.unit
	if file, err := l.store.Read(path); err != nil {
		u.Config = &text.File{Path: path}
		e.report(Fault{Severity: finding.Error, Syntax: true, Range: u.Config.Range(0, 0), Message: "the file cannot be read: " + err.Error()})
	} else {
		u.Config = file.File
		e.own = e.open(path, file, dir)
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

func configIn(store *vfs.Store, dir string) (path string, found bool) {
	for _, name := range configNames {
		if store.Has(dir, name) {
			return filepath.Join(dir, name), true
		}
	}
	return "", false
}

// runs tells a unit from a configuration that is there to be included.
func (e *evaluation) runs(included map[string]bool) bool {
	switch {
	case e.own == nil:
		return e.unit.Config != nil
	case e.hasOwnCode():
		return true
	case included[e.own.path], e.own.writtenToBeIncluded():
		return false
	}
	return e.unit.ModuleDir != e.unit.Dir || len(e.unit.Generated) > 0 || len(e.unit.Faults) > 0
}

func (e *evaluation) hasOwnCode() bool { return holdsCode(e.store, e.unit.Dir) }

func holdsCode(store *vfs.Store, dir string) bool {
	entries, _ := store.List(dir)
	return slices.ContainsFunc(entries, func(e vfs.DirEntry) bool { return !e.Dir && configs.IsConfigFile(e.Name) })
}

func (e *evaluation) report(fault Fault) {
	same := func(f Fault) bool { return f.Range == fault.Range && f.Message == fault.Message }
	if !slices.ContainsFunc(e.unit.Faults, same) {
		e.unit.Faults = append(e.unit.Faults, fault)
	}
}

// writtenToBeIncluded reports whether a file with no include asks where it is included from.
func (c *config) writtenToBeIncluded() bool {
	return c.body.Block("include") == nil && slices.ContainsFunc(
		[]string{"path_relative_to_include(", "path_relative_from_include(", "get_parent_terragrunt_dir("}, c.file.Contains)
}

func (c *config) engine() addrs.Engine {
	for _, layer := range c.layers() {
		if binary := layer.body.Attribute("terraform_binary"); binary != nil {
			name := strings.TrimSuffix(filepath.Base(layer.scope.Text(&binary.Value).Value), ".exe")
			for _, candidate := range addrs.Engines {
				if name == candidate.Command() {
					return candidate
				}
			}
			break
		}
	}
	return ""
}
