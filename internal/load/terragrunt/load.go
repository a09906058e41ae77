package terragrunt

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/load/localsource"
	"github.com/tfwire/tfwire/internal/load/parallel"
	"github.com/tfwire/tfwire/internal/load/remote"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A loader holds what all units of one Load share.
type loader struct {
	store      *vfs.Store
	layout     vfs.Layout
	repository string
	findSource FindSource
	// exports holds, by path, each *export that is the same for every unit.
	exports sync.Map
	// sharedLocals holds each *sharedLocal by its localKey, and largeLocals has a hash of the code of each as a key.
	sharedLocals, largeLocals sync.Map
	// recipes holds the *recipe of each large local, by its *syntax.Attribute.
	recipes sync.Map
	// generatedFiles holds each *generatedFile by its path.
	generatedFiles sync.Map
	hasStacks      func() bool
}

// A site is a directory in which Terragrunt reads a unit or a stack.
type site struct {
	dir string
	// from has the files of dir. It is another directory if a stack copies them.
	from string
	// The rest is set for what a stack generates.
	generation
}

// An evaluation is the work on one site.
type evaluation struct {
	*loader
	site site
	// unit is the one that is being worked out, and units holds those that are done.
	unit  *Unit
	units []*Unit
	// own is the site's configuration, or nil if it cannot be read.
	own           *config
	reads         map[string]bool
	inputs        inputs
	generatesLock bool
	// hookedFiles has the names and the patterns of the files that a hook may change.
	hookedFiles []string
	// ownExports holds, by path, what read_terragrunt_config gave. It is nil for a file that is being read.
	ownExports map[string]*export
	// adopted holds the results of adopt.
	adopted map[*config]*config
	// unitSpecificCalls counts the function calls whose result depends on the unit, and steps the calls of mayFollow.
	unitSpecificCalls, steps int
	accounts                 []*eval.Account
}

// Load evaluates the configurations in the given resolved directories and returns the units, in that order, and then
// those that the stacks in these directories generate. A configuration that is only included by others, that is
// copied by a stack, or that has nothing to run, is no unit. If findSource is nil, no remote source is seen.
// Only what has changed since the last call is evaluated. The caller must not change the units.
func (c *Cache) Load(store *vfs.Store, repository string, dirs []string, findSource FindSource) []*Unit {
	l := &loader{store: store, layout: store.Layout(), repository: repository, findSource: findSource}
	if findSource == nil {
		l.findSource = func(RemoteSource) *remote.Module { return nil }
	}
	l.hasStacks = sync.OnceValue(func() bool { return hasStackFile(store, repository) })
	stacks := l.expandStacks(dirs)
	inStacks := copiedBy(stacks)
	dirs = slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return configIn(store, dir) == "" || inStacks[dir] })
	outcomes := c.outcomes(l, dirs, unseenAutoincludes(stacks))
	included := includedPaths(outcomes)
	var units []*Unit
	for _, o := range outcomes {
		if o.runs(included) {
			units = append(units, o.units...)
		}
	}
	return append(units, slices.Concat(parallel.Map(stacks, (*expansion).units)...)...)
}

func (l *loader) newEvaluation(s site) *evaluation {
	e := &evaluation{
		loader: l, site: s, unit: &Unit{Dir: s.dir, OwnDir: s.from, ChosenAt: s.block, name: s.name},
		reads: map[string]bool{}, ownExports: map[string]*export{}, adopted: map[*config]*config{},
		inputs: inputs{
			layout: l.layout, repository: l.repository,
			files: map[string]*vfs.File{}, generated: map[string]*generatedFile{}, locals: map[localKey]*sharedLocal{},
		},
	}
	if s.expansion != nil {
		e.unit.Stack = s.expansion.dir
	}
	for _, path := range s.reads {
		e.reads[path] = true
	}
	return e
}

// readOwn reads the site's own file, which has the given name.
func (e *evaluation) readOwn(name string) {
	u, path := e.unit, filepath.Join(e.site.from, name)
	if file, err := e.read(path); err != nil {
		u.Config = &text.File{Path: path}
		message := "the file cannot be read: " + err.Error()
		e.report(Fault{Severity: finding.Error, Syntax: true, Range: u.Config.Range(0, 0), Message: message})
	} else {
		u.Config = file.File
		e.own = e.parse(configFile{path: filepath.Join(e.site.dir, name), file: file, dir: e.site.dir, values: e.readValues()})
	}
	if e.own == nil {
		e.obstruct(u.Faults[len(u.Faults)-1].Range, "the file cannot be read or parsed")
	}
}

func (l *loader) evaluate(s site, doubts []unseenAutoinclude) *evaluation {
	e := l.newEvaluation(s)
	e.inputs.doubt = doubtAbout(s.dir, doubts)
	e.readOwn(filepath.Base(configIn(l.store, s.from)))
	if u := e.unit; e.own == nil {
		if len(u.Config.Bytes) == 0 || mentionsSource.Match(u.Config.Bytes) {
			u.sourcePattern = anyPath
		}
		e.locateLock()
		e.units = []*Unit{u}
	} else {
		e.own.loadIncludes()
		if e.own.incomplete && !u.Partial {
			e.obstruct(u.Config.Range(0, 0), "an include in JSON has no label")
		}
		e.autoinclude(e.inputs.doubt)
		// What a file that is not seen passes to init is unknown.
		u.Engine, u.MayUpgrade = e.own.engine(), u.Partial || e.own.mayUpgrade()
		e.checkHooks()
		e.evaluateEachSource()
	}
	reads := e.sortedReads()
	for _, u := range e.units {
		u.Reads = reads
		e.leaveCatalog(u)
	}
	return e
}

func (e *evaluation) evaluateEachSource() {
	sources, common := e.sources(), e.unit
	if len(sources) > 1 && common.Stack == "" {
		common.ChosenAt = common.SourceRange
	}
	for i, source := range sources {
		u := *common
		u.Branch, u.Faults, u.obstacles = i, slices.Clone(u.Faults), slices.Clone(u.obstacles)
		e.unit = &u
		e.locateSource(source, len(sources) == 1)
		e.excludeFromCopy()
		e.leaveOutHooked()
		e.generate()
		e.checkWorkingCopy()
		e.checkCallsAreCopied()
		e.locateLock()
		e.units = append(e.units, &u)
	}
}

func (e *evaluation) sortedReads() []string { return slices.Sorted(maps.Keys(e.reads)) }

// spent returns what the evaluation has cost, in the unit of eval.Budget.
func (e *evaluation) spent() (total int) {
	for _, account := range e.accounts {
		total += account.Spent()
	}
	return total
}

// configIn returns the path of a directory's Terragrunt configuration, or "".
func configIn(store *vfs.Store, dir string) string {
	for _, name := range configNames {
		if entry, found := store.Entry(dir, name); found && !entry.Dir && (!entry.Link || !store.IsDir(filepath.Join(dir, name))) {
			return filepath.Join(dir, name)
		}
	}
	return ""
}

func (e *evaluation) hasOwnCode() bool { return localsource.HasConfigFiles(e.store, e.site.from) }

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
