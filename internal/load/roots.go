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

// findRoots decides which modules are root modules, and links their trees.
func (l *loader) findRoots() {
	sets := l.sortedFileSets()
	mayBeCalled, calledFromOutside := map[string]bool{}, map[string]bool{}
	for _, caller := range slices.Concat(sets, l.unitFileSets) {
		for _, dir := range caller.callees {
			l.called[dir] = true
			calledFromOutside[dir] = calledFromOutside[dir] || !vfs.Within(dir, caller.dir)
		}
		for _, prefix := range caller.calleePrefixes {
			for _, dir := range l.index.withPrefix(prefix) {
				mayBeCalled[dir] = mayBeCalled[dir] || dir != caller.moduleDir
			}
		}
	}
	candidates := slices.DeleteFunc(slices.Clone(sets), func(set *fileSet) bool {
		isChild := (l.called[set.dir] || mayBeCalled[set.dir]) && !l.isDeployed(set)
		return isChild || len(set.files) == 0 || l.usedByTerragrunt[set.dir]
	})
	runByTests := l.runByTests(candidates)
	for _, set := range slices.Concat(candidates, l.unitFileSets) {
		if set.unit != nil || !runByTests[set.dir] || l.isDeployed(set) {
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

func (l *loader) sortedFileSets() []*fileSet {
	return slices.SortedFunc(maps.Values(l.fileSets), func(a, b *fileSet) int { return cmp.Compare(a.dir, b.dir) })
}

// isDeployed reports whether a directory has a lock file or a backend, which shows that the engine is run in it.
func (l *loader) isDeployed(set *fileSet) bool {
	hasBackend := slices.ContainsFunc(set.modules, func(m *configs.Module) bool { return m.HasBackend })
	return hasBackend || l.Store.Has(set.dir, configs.LockFileName)
}

// isReusable reports whether a module that nothing calls is written to be called: it asks for configuration_aliases.
func (l *loader) isReusable(set *fileSet, m *Module) bool {
	return set.unit == nil && len(m.MergedProviderBlocks) == 0 && !l.isDeployed(set) &&
		slices.ContainsFunc(m.RequiredProviders, func(e *configs.RequiredProvider) bool {
			return e.ConfigurationAliases != nil && (len(e.Aliases) > 0 || !e.ConfigurationAliases.Constant)
		})
}

// addRoots adds a root for each engine that a file set is checked for.
func (l *loader) addRoots(set *fileSet, kind RootKind) {
	if l.isLegacy(set) {
		l.skipLegacy(set)
		return
	}
	engines, guessed := l.engines(set)
	for _, e := range engines {
		root := &Root{Dir: set.dir, Kind: kind, Module: l.link(set, e), Unit: set.unit, EngineGuessed: guessed}
		if len(root.Module.Files) == 0 && set.unit == nil {
			l.skip(set.dir, finding.SkippedUnknown, e.Title()+" reads none of its files")
			continue
		}
		if kind == Deployable && l.isReusable(set, root.Module) {
			root.Kind = Reusable
		}
		l.addRoot(root)
		if kind == Deployable {
			root.Lock = l.lock(set.dir, e)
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

// skipLegacy leaves out a tree written for Terraform before 0.13, except for modules that have source addresses.
func (l *loader) skipLegacy(root *fileSet) {
	l.skip(root.dir, finding.SkippedLegacy, "it is written for Terraform before 0.13, which has no source addresses")
	l.covered[root.dir] = true
	reachable(root.callees, func(dir string) []string {
		set := l.fileSet(dir)
		if l.signsOf(set).hasProviderSource && !l.isLegacy(set) {
			return nil
		}
		l.covered[dir] = true
		return set.callees
	})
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
		m := l.linked[linkKey{set, e}]
		if m != nil && !l.isRoot[m] && len(configs.ListTestFiles(l.Store, set.dir)) > 0 {
			engines, guessed := l.engines(set)
			guessed = guessed || !slices.Contains(engines, e)
			root := &Root{Dir: set.dir, Kind: CallerUnknown, Module: m, EngineGuessed: guessed}
			l.addRoot(root)
			l.addTests(root)
		}
	}
}

// addTests reads a root's test files, and makes a root of each module that they run.
func (l *loader) addTests(root *Root) {
	m := root.Module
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
			if target := link.Target; target != nil && !l.isRoot[target] && !l.isDeployed(l.fileSet(target.Dir)) {
				l.addRoot(&Root{Dir: target.Dir, Kind: Tested, Module: target, EngineGuessed: root.EngineGuessed})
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
