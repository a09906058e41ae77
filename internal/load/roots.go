package load

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load/localsource"
	"github.com/tfwire/tfwire/internal/vfs"
)

// findRoots makes a root of each directory that is run or that nothing calls, and links their trees.
func (l *loader) findRoots() {
	sets := l.sortedFileSets()
	l.decidePurposes(sets)
	calledFromOutside := map[string]bool{}
	for _, caller := range slices.Concat(sets, l.unitFileSets) {
		for _, dir := range caller.callees {
			calledFromOutside[dir] = calledFromOutside[dir] || !vfs.Within(dir, caller.dir)
		}
	}
	candidates := slices.DeleteFunc(slices.Clone(sets), func(set *fileSet) bool {
		isChild := (l.called[set.dir] || set.purpose == mayBeCalled) && !set.isDeployed()
		return isChild || len(set.files) == 0 || l.usedByTerragrunt[set.dir]
	})
	runByTests := l.runByTests(candidates)
	for _, set := range slices.Concat(candidates, l.unitFileSets) {
		switch {
		case set.unit == nil && runByTests[set.dir] && !set.isDeployed():
		case set.purpose.Role == ModuleRole:
			l.addRoots(set, Reusable)
		default:
			l.addRoots(set, Deployable)
		}
	}
	l.addRootsWithUnknownCallers()
	for _, set := range sets {
		if l.called[set.dir] && !calledFromOutside[set.dir] {
			l.addTestsOfChild(set)
		}
	}
}

// sortedFileSets returns the parsed directories that are not remote.
func (l *loader) sortedFileSets() []*fileSet {
	sets := slices.SortedFunc(maps.Values(l.fileSets), func(a, b *fileSet) int { return cmp.Compare(a.dir, b.dir) })
	return slices.DeleteFunc(sets, func(set *fileSet) bool { return l.IsRemote(set.dir) })
}

// isDeployed reports whether there is evidence that the engine is run in a directory.
func (set *fileSet) isDeployed() bool {
	return set.purpose.Role == RootRole && set.purpose != notCalled
}

// addRoots adds a root for each engine that a file set is checked for.
func (l *loader) addRoots(set *fileSet, kind RootKind) {
	if reason := l.legacyReason(set); reason != "" {
		l.skipLegacy(set, reason)
		return
	}
	engines, guessed := l.enginesToLoad(set)
	for _, e := range engines {
		root := &Root{Dir: set.dir, Kind: kind, Purpose: set.purpose, Module: l.link(set, e), Unit: set.unit}
		root.EngineGuessed = guessed
		if len(root.Module.Files) == 0 && set.unit == nil {
			l.skip(set.dir, finding.SkippedUnknown, e.Title()+" reads none of its files")
			continue
		}
		l.addRoot(root)
		if kind != CallerUnknown {
			root.Lock = l.lockInUse(set.lockDir(), e)
			l.addTests(root)
		}
	}
}

func (l *loader) addRoot(root *Root) {
	root.Pins = l.pinsOf(root.Dir, root.Module.Engine)
	l.RootModules = append(l.RootModules, root)
	l.isRoot[root.Module] = true
}

// addRootsWithUnknownCallers makes a root of each module that lies in no root's tree:
// one in a loop of calls, or one whose caller has an unknown source, does not parse or is skipped.
func (l *loader) addRootsWithUnknownCallers() {
	isDone := func(set *fileSet) bool {
		return len(set.files) == 0 || l.covered[set.dir] || l.usedByTerragrunt[set.dir]
	}
	left := slices.DeleteFunc(l.sortedFileSets(), isDone)
	calledByLeft := map[string]bool{}
	for _, set := range left {
		for _, dir := range set.callees {
			calledByLeft[dir] = true
		}
	}
	// Callers go first, so that what they call becomes no root.
	callers := slices.DeleteFunc(slices.Clone(left), func(set *fileSet) bool { return calledByLeft[set.dir] })
	for _, set := range slices.Concat(callers, left) {
		if !isDone(set) {
			l.addRoots(set, CallerUnknown)
		}
	}
}

// runByTests returns the other directories that the tests of some modules run.
func (l *loader) runByTests(sets []*fileSet) map[string]bool {
	run := map[string]bool{}
	for _, set := range sets {
		for _, file := range configs.ListTestFiles(l.Store, set.dir) {
			for _, source := range runSources(configs.NewTestFile(file)) {
				if dir := l.locate(set.dir, source).Dir; dir != set.dir {
					run[dir] = true
				}
			}
		}
	}
	return run
}

// runSources returns the constant sources of a test file's runs.
func runSources(test *configs.TestFile) (sources []string) {
	for _, run := range test.Runs {
		if run.Source != nil && run.Source.Constant {
			sources = append(sources, run.Source.Text)
		}
	}
	return sources
}

// addTestsOfChild adds the tests of a module that only its own examples call, since the engine is run in it too.
func (l *loader) addTestsOfChild(set *fileSet) {
	for _, e := range addrs.Engines {
		m := l.linked[linkKey{set: set, engine: e}]
		if m != nil && !l.isRoot[m] && len(configs.ListTestFiles(l.Store, set.dir)) > 0 {
			engines, guessed := l.engines(set)
			guessed = guessed || !slices.Contains(engines, e)
			root := &Root{Dir: set.dir, Kind: CallerUnknown, Purpose: set.purpose, Module: m, EngineGuessed: guessed}
			l.addRoot(root)
			l.addTests(root)
		}
	}
}

// addTests reads a root's test files, and makes a root of each module that they run.
func (l *loader) addTests(root *Root) {
	m := root.Module
	if l.IsRemote(m.Dir) {
		return
	}
	for _, file := range configs.SelectFiles(configs.ListTestFiles(l.Store, m.Dir), m.Engine) {
		test := &Test{TestFile: configs.NewTestFile(file)}
		if l.belongsToModuleAbove(m.Dir, test.TestFile) {
			continue
		}
		for _, run := range test.Runs {
			link := Link{Target: m}
			if run.Source != nil {
				link = l.follow(m, l.locate(m.Dir, run.Source.Text))
			}
			if target := link.Target; target != nil && !l.isRoot[target] && !l.fileSet(target.Dir).isDeployed() {
				l.addRoot(&Root{Dir: target.Dir, Kind: Tested, Purpose: calledByTest, Module: target, EngineGuessed: root.EngineGuessed})
			}
			test.Links = append(test.Links, link)
		}
		root.TestFiles = append(root.TestFiles, test)
	}
}

// belongsToModuleAbove reports whether a test file in a module's directory tests a module further up. It does
// if this is that module's tests directory, or if a run's source leads to a module only from further up.
func (l *loader) belongsToModuleAbove(dir string, test *configs.TestFile) bool {
	if filepath.Dir(test.Path) != dir {
		return false
	}
	inTestsDir := filepath.Base(dir) == "tests" && l.hasModule(filepath.Dir(dir))
	return inTestsDir || slices.ContainsFunc(runSources(test), func(source string) bool {
		findsModule := func(from string) bool { return l.hasModule(l.locate(from, source).Dir) }
		return localsource.Is(source) && slices.IndexFunc(vfs.Upwards(l.Repository, dir), findsModule) > 0
	})
}
