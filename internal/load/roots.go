package load

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/vfs"
)

// findRoots decides what kind of directory each place is, and builds the trees.
func (l *loader) findRoots() {
	places := l.sortedFileSets()
	for _, p := range slices.Concat(places, l.unitFileSets) {
		for _, dir := range p.callees {
			l.called[dir] = true
		}
	}
	mayBeCalled := l.mayBeCalled(places)
	tops := slices.DeleteFunc(slices.Clone(places), func(p *fileSet) bool {
		return len(p.files) == 0 || l.sourced[p.dir] || (l.called[p.dir] || mayBeCalled[p]) && !l.isDeployed(p)
	})
	tested := l.testedBy(tops)
	for _, p := range slices.Concat(tops, l.unitFileSets) {
		if p.unit != nil || !tested[p.dir] || l.isDeployed(p) {
			l.addRoots(p, Deployable)
		}
	}
	l.addRootsWithUnknownCallers()
	l.addTestsOfCalled(places)
}

// addTestsOfCalled reads the tests of each module that only its own examples or test harnesses call,
// since the engine is run in such a directory too.
func (l *loader) addTestsOfCalled(places []*fileSet) {
	calledFromOutside := map[string]bool{}
	for _, caller := range slices.Concat(places, l.unitFileSets) {
		for _, dir := range caller.callees {
			calledFromOutside[dir] = calledFromOutside[dir] || !vfs.Within(dir, caller.dir)
		}
	}
	for _, p := range places {
		if !l.called[p.dir] || calledFromOutside[p.dir] || len(configs.ListTestFiles(l.Store, p.dir)) == 0 {
			continue
		}
		for _, e := range addrs.Engines {
			if m := l.linked[linkKey{p, e}]; l.reached[m] && !l.topped[m] {
				root := &Root{Dir: p.dir, Kind: CallerUnknown, Module: m}
				l.addRoot(root)
				l.addTests(root, e)
			}
		}
	}
}

// mayBeCalled returns the places that a source with a variable in it may name.
func (l *loader) mayBeCalled(places []*fileSet) map[*fileSet]bool {
	named := map[*fileSet]bool{}
	for _, caller := range places {
		for _, view := range caller.views {
			for _, start := range l.openSources(view) {
				for _, p := range places {
					named[p] = named[p] || p != caller && strings.HasPrefix(p.dir, start)
				}
			}
		}
	}
	return named
}

func (l *loader) sortedFileSets() []*fileSet {
	places := make([]*fileSet, 0, len(l.fileSets))
	for _, dir := range slices.Sorted(maps.Keys(l.fileSets)) {
		places = append(places, l.fileSets[dir])
	}
	return places
}

// isDeployed reports whether a directory shows that the engine is run in it.
func (l *loader) isDeployed(p *fileSet) bool {
	return l.Store.Has(p.dir, configs.LockFileName) || slices.ContainsFunc(p.views, func(m *configs.Module) bool { return m.HasBackend })
}

func (l *loader) isReusable(p *fileSet, m *configs.Module) bool {
	return p.unit == nil && len(m.MergedProviderBlocks) == 0 && !l.isDeployed(p) &&
		slices.ContainsFunc(m.RequiredProviders, func(e *configs.RequiredProvider) bool {
			return e.ConfigurationAliases != nil && (len(e.Aliases) > 0 || !e.ConfigurationAliases.Constant)
		})
}

func (l *loader) testedBy(tops []*fileSet) map[string]bool {
	tested := map[string]bool{}
	for _, p := range tops {
		for _, member := range configs.ListTestFiles(l.Store, p.dir) {
			for _, run := range configs.NewTestFile(member).Runs {
				if dir := l.locate(p.views[0], run.Source).Dir; dir != p.dir {
					tested[dir] = true
				}
			}
		}
	}
	return tested
}

func (l *loader) addRoots(p *fileSet, kind RootKind) {
	if l.isLegacy(p) {
		l.skipLegacy(p)
		return
	}
	for _, e := range l.engines(p) {
		root := &Root{Dir: p.dir, Kind: kind, Module: l.link(p, e), Unit: p.unit}
		if len(root.Module.Files) == 0 && p.unit == nil {
			l.skip(p.dir, finding.SkippedUnknown, e.Title()+" reads none of its files")
			continue
		}
		if kind == Deployable && l.isReusable(p, root.Module.Module) {
			root.Kind = Reusable
		}
		l.addRoot(root)
		if kind == Deployable {
			root.Lock = l.lock(p.dir, e)
			l.addTests(root, e)
		}
	}
}

func (l *loader) addRoot(root *Root) {
	l.RootModules = append(l.RootModules, root)
	l.topped[root.Module] = true
	l.reach(root.Module)
}

func (l *loader) reach(m *Module) {
	if l.reached[m] {
		return
	}
	l.reached[m], l.judged[m.Dir] = true, true
	for _, link := range m.Links {
		if link.Target != nil {
			l.reach(link.Target)
		}
	}
}

func (l *loader) addTests(root *Root, e addrs.Engine) {
	for _, member := range configs.SelectFiles(configs.ListTestFiles(l.Store, root.Module.Dir), e) {
		test := &Test{TestFile: configs.NewTestFile(member)}
		if l.runsFromAbove(root.Module.Dir, test.TestFile) {
			continue
		}
		for _, run := range test.Runs {
			link := Link{Target: root.Module}
			if run.Source != nil {
				link = l.follow(root.Module, l.locate(root.Module.Module, run.Source))
			}
			if target := link.Target; target != nil && !l.topped[target] && !l.isDeployed(l.fileSet(target.Dir)) {
				l.addRoot(&Root{Dir: target.Dir, Kind: Tested, Module: target})
			}
			test.Links = append(test.Links, link)
		}
		root.TestFiles = append(root.TestFiles, test)
	}
}

// runsFromAbove reports whether a test file beside a module is meant for one further up: it lies in that one's
// tests directory, or a source of its runs leads nowhere from here and to a module from there.
func (l *loader) runsFromAbove(dir string, test *configs.TestFile) bool {
	if filepath.Dir(test.Path) != dir {
		return false
	}
	return filepath.Base(dir) == "tests" && l.holdsModule(filepath.Dir(dir)) || slices.ContainsFunc(test.Runs, func(run *configs.ModuleCall) bool {
		if run.Source == nil || !isLocal(run.Source.Text) {
			return false
		}
		leadsToModule := func(from string) bool {
			return l.holdsModule(l.Store.ResolveAsFarAsPossible(localPath(from, run.Source.Text)))
		}
		return !leadsToModule(dir) && slices.ContainsFunc(l.upwards(dir), leadsToModule)
	})
}

// addRootsWithUnknownCallers makes a root of each module that no tree has reached: one in a loop of calls,
// or one whose caller does not parse or is skipped. Callers go first.
func (l *loader) addRootsWithUnknownCallers() {
	pending := func(p *fileSet) bool { return len(p.files) > 0 && !l.judged[p.dir] && !l.sourced[p.dir] }
	left := slices.DeleteFunc(l.sortedFileSets(), func(p *fileSet) bool { return !pending(p) })
	calledByLeft := map[string]bool{}
	for _, p := range left {
		for _, dir := range p.callees {
			calledByLeft[dir] = true
		}
	}
	for _, callersOnly := range []bool{true, false} {
		for _, p := range left {
			if pending(p) && (!callersOnly || !calledByLeft[p.dir]) {
				l.addRoots(p, CallerUnknown)
			}
		}
	}
}

// A languageAge is what a tree shows of its age.
type languageAge struct {
	pinnedBefore013, hasSource, legacySyntax bool
}

// isLegacy reports whether a tree was written for Terraform before 0.13, which had no source addresses.
func (l *loader) isLegacy(p *fileSet) bool {
	v := l.languageAgeOf(p)
	return v.pinnedBefore013 || v.legacySyntax && !v.hasSource && !l.Store.Has(p.dir, configs.LockFileName)
}

func (l *loader) languageAgeOf(p *fileSet) languageAge {
	if v, seen := l.languageAges[p]; seen {
		return v
	}
	v := l.ownLanguageAge(p.views[len(p.views)-1])
	l.languageAges[p] = v
	for _, dir := range p.callees {
		below := l.languageAgeOf(l.fileSet(dir))
		v.hasSource, v.legacySyntax = v.hasSource || below.hasSource, v.legacySyntax || below.legacySyntax
	}
	l.languageAges[p] = v
	return v
}

func (l *loader) ownLanguageAge(m *configs.Module) languageAge {
	required := m.RequiredVersionTexts()
	key := strings.Join(required, ",")
	if _, seen := l.pinsBefore013[key]; !seen {
		l.pinsBefore013[key] = len(required) > 0 && !addrs.EngineAdmits(required, "0.13.0")
	}
	return languageAge{
		pinnedBefore013: l.pinsBefore013[key],
		hasSource:       slices.ContainsFunc(m.RequiredProviders, func(e *configs.RequiredProvider) bool { return e.Source != nil }) || m.MayHide("required_providers"),
		legacySyntax:    m.HasLegacySyntax,
	}
}

// skipLegacy leaves out a tree, but for any part of it that has source addresses of its own.
func (l *loader) skipLegacy(top *fileSet) {
	l.skip(top.dir, finding.SkippedLegacy, "it is written for Terraform before 0.13, which has no source addresses")
	spread(map[*fileSet]bool{top: true}, func(p *fileSet) []*fileSet {
		if p != top && l.languageAgeOf(p).hasSource && !l.isLegacy(p) {
			return nil
		}
		l.judged[p.dir] = true
		callees := make([]*fileSet, len(p.callees))
		for i, dir := range p.callees {
			callees[i] = l.fileSet(dir)
		}
		return callees
	})
}
