package load

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load/parallel"
	"github.com/tfwire/tfwire/internal/load/remote"
	"github.com/tfwire/tfwire/internal/load/terragrunt"
)

// A loader is the state of one Load. Its maps with string keys are by resolved directory.
type loader struct {
	// treeWalks counts the calls of treeOf.
	treeWalks int

	*Workspace
	request Request

	// unitsIn has more than one unit for a directory if a condition chooses the source.
	unitsIn map[string][]*terragrunt.Unit
	// unitFiles caches the result of Files for each unit.
	unitFiles sync.Map
	// unitSources holds the remote sources that each unit has asked for.
	unitSources      map[string][]unitSource
	unitSourcesMutex sync.Mutex
	// remoteCalls caches the results of readRemoteCalls.
	remoteCalls map[*configs.Module][]remote.Call
	// partialUnits holds the units that are not fully evaluated, or whose source may be a release of a module here.
	partialUnits []*terragrunt.Unit
	// usedByTerragrunt holds the units and what they are made from. None of these is a root by itself.
	usedByTerragrunt map[string]bool

	// unlisted holds the directories that only Readers.Unlisted has put into the index.
	unlisted []string

	fileSets     map[string]*fileSet
	unitFileSets []*fileSet
	called       map[string]bool
	// covered holds the directories that lie in the tree of some root, even a skipped one.
	covered map[string]bool

	// atmosComponents caches the results of findAtmosComponents.
	atmosComponents map[string]map[string]bool

	linked map[linkKey]*Module
	// linking holds the modules whose calls are being resolved. A call to one of them is a loop.
	linking, isRoot map[*Module]bool

	// These cache the results of excludes013, hasGeneratorInput, pinsIn and runnerIn.
	before013, generatorInput map[string]bool
	pins                      map[string][]VersionPin
	runners                   map[string]runnerEngines
	// commonEngine is findCommonEngine, called at most once.
	commonEngine func() addrs.Engine
}

// Load reads the modules that a request selects, with their callers and callees.
// It fails only for a path that does not exist, and for a fault in the settings of what it reports on.
func Load(request Request) (*Workspace, error) {
	l := &loader{
		Workspace: &Workspace{
			Store: request.Store, Settings: request.Settings, Named: map[string]bool{}, Snippets: map[string]*Snippets{},
		},
		request: request, atmosComponents: map[string]map[string]bool{},
		unitsIn: map[string][]*terragrunt.Unit{}, usedByTerragrunt: map[string]bool{},
		fileSets: map[string]*fileSet{}, called: map[string]bool{}, covered: map[string]bool{},
		linked: map[linkKey]*Module{}, linking: map[*Module]bool{}, isRoot: map[*Module]bool{},
		before013: map[string]bool{}, generatorInput: map[string]bool{},
		pins: map[string][]VersionPin{}, runners: map[string]runnerEngines{},
	}
	l.cache, l.OldReaders, l.packages = request.Cache, map[string]string{}, map[string]bool{}
	l.unitSources, l.remoteCalls = map[string][]unitSource{}, map[*configs.Module][]remote.Call{}
	l.commonEngine = sync.OnceValue(l.keepCommonEngine)
	selected, err := l.resolveSelection()
	if err != nil {
		return nil, err
	}
	l.buildIndex(selected)
	w := l.Workspace // the survey must not keep the loader in memory
	l.survey = sync.OnceValue(func() survey { return w.takeSurvey(request) })
	l.startFinder()
	defer l.finder.Close()
	l.addUnlistedModules()
	l.findUnits()
	targets := l.targets(selected)
	l.parseWithUnits(l.withCallers(targets))
	l.findRoots()
	l.findUnseenCallers()
	l.linkRemoteCalls()
	l.selectSnippets(selected, targets)
	l.setScope(targets)
	if err := l.settingsFault(selected); err != nil {
		return nil, err
	}
	return l.Workspace, nil
}

// settingsFault returns the first fault in a settings file that the findings depend on: that of a selected path,
// of a module in the scope, or of a root that calls one. A fault elsewhere in the repository stops no run.
func (l *loader) settingsFault(selected selection) error {
	if l.request.census {
		return nil
	}
	dirs := slices.AppendSeq(selected.bases(), maps.Keys(l.Scope))
	for _, root := range l.RootModules {
		dirs = append(dirs, root.Dir)
	}
	slices.Sort(dirs)
	var first error
	for _, dir := range dirs {
		first = cmp.Or(first, l.Settings.Fault(dir))
	}
	return first
}

func (l *loader) findUnits() {
	l.AllUnits = l.cache.units.Load(l.Store, l.Repository, l.index.dirs, l.findUnitSource)
	var generated []string
	for _, unit := range l.AllUnits {
		l.unitsIn[unit.Dir] = append(l.unitsIn[unit.Dir], unit)
		for _, dir := range []string{unit.Dir, unit.OwnDir, unit.ModuleDir} {
			l.usedByTerragrunt[dir] = true
		}
		if unit.Stack != "" {
			generated = append(generated, unit.Dir)
		}
		if unit.Partial || unit.Remote {
			l.partialUnits = append(l.partialUnits, unit)
		}
	}
	if len(generated) > 0 {
		l.index = l.index.with(&index{dirs: generated})
	}
	for _, dir := range slices.Sorted(maps.Keys(l.unitSources)) {
		for _, source := range l.unitSources[dir] {
			if source.found != nil {
				l.addPackage(source.found)
			}
		}
	}
	l.findGeneratedText()
}

// findGeneratedText finds the directories that are no modules, because units read all their files as text to generate.
func (l *loader) findGeneratedText() {
	read, dirs := map[string]bool{}, map[string]bool{}
	for _, unit := range l.AllUnits {
		for _, path := range unit.Reads {
			if configs.IsConfigFile(filepath.Base(path)) {
				read[path], dirs[filepath.Dir(path)] = true, true
			}
		}
	}
	for dir := range dirs {
		unread := slices.ContainsFunc(l.listDirectory(dir).files, func(f configs.File) bool { return !read[f.Path] })
		if !unread && !l.Store.Has(dir, configs.LockFileName) {
			l.usedByTerragrunt[dir] = true
		}
	}
}

// parseWithUnits parses the module or the Terragrunt unit of each directory, and all that they call.
func (l *loader) parseWithUnits(dirs []string) {
	var modules []string
	for _, dir := range dirs {
		l.Units = append(l.Units, l.unitsIn[dir]...)
		if !l.usedByTerragrunt[dir] {
			modules = append(modules, dir)
		}
	}
	l.unitFileSets = parallel.Map(l.Units, func(unit *terragrunt.Unit) *fileSet { return l.parse(l.listUnit(unit)) })
	for _, set := range l.unitFileSets {
		modules = append(modules, set.callees...)
	}
	l.parseAll(modules)
}

// setScope makes the scope of the targets and all that they call, and lists what is skipped in it.
func (l *loader) setScope(targets map[string]bool) {
	var rootModules, selected []*Module
	var selectedRoots []*Root
	for _, root := range l.RootModules {
		rootModules = append(rootModules, root.Module)
		if !targets[root.Dir] {
			continue
		}
		selected, selectedRoots = append(selected, root.Module), append(selectedRoots, root)
		for _, test := range root.TestFiles {
			selected = append(selected, targetsOf(test.Links)...)
		}
		switch {
		case root.Unit != nil:
			l.skipUnseenOfUnit(root)
		case root.Module.Incomplete && len(l.fileSet(root.Dir).awaitedLinks) == 0:
			l.skip(root.Dir, finding.SkippedUnknown, l.whyIncomplete(root.Dir))
		}
	}
	for m := range withCallees(rootModules...) {
		if targets[m.Dir] {
			selected = append(selected, m)
		}
	}
	l.Scope = maps.Clone(targets)
	if earlier := l.request.Readers.Earlier; earlier != nil {
		maps.Copy(l.Scope, earlier.Scope)
	}
	inScope := withCallees(selected...)
	l.listRemoteSources(selectedRoots, inScope)
	l.skipUnseenCalls(selectedRoots, inScope)
	for m := range inScope {
		l.Scope[m.Dir] = true
		if !l.request.Settings.Excludes(m.Dir) {
			for _, link := range l.listDirectory(m.Dir).awaitedLinks {
				l.skip(link, finding.SkippedUnknown, "it links to a path that Git ignores and this checkout lacks")
			}
		}
	}
	l.Skipped = slices.DeleteFunc(l.Skipped, func(s finding.Skipped) bool {
		return s.Kind == finding.SkippedLegacy && !l.Scope[s.Path]
	})
	slices.SortFunc(l.Skipped, func(a, b finding.Skipped) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Reason, b.Reason))
	})
	l.Skipped = slices.Compact(l.Skipped)
}

func (l *loader) skip(path string, kind finding.SkipKind, reason string) {
	l.Skipped = append(l.Skipped, finding.Skipped{Path: path, Kind: kind, Reason: reason})
}
