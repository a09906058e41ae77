package load

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/load/localsource"
	"github.com/tfwire/tfwire/internal/load/parallel"
	"github.com/tfwire/tfwire/internal/load/terragrunt"
)

// A fileSet is the files of a module before an engine is chosen: those of a directory, or of a Terragrunt unit.
type fileSet struct {
	// dir is the directory or the unit's directory. Local sources start at moduleDir, which differs only for a unit.
	dir, moduleDir string
	unit           *terragrunt.Unit
	files          []configs.File
	// awaitedLinks holds the files that are left out because they link to a path that each user has to create.
	awaitedLinks []string

	// The rest is set by parse. modules has one module for each engine that may read the files differently.
	modules []*configs.Module
	// sources holds the known source of every call, including those that a file which does not parse seems to make.
	sources []string
	// callees holds the directories that the local sources name, sorted.
	callees []string
	// calleePrefixes holds the known start of each local path that has an unknown part, as in "./modules/${var.name}".
	calleePrefixes []string

	// purpose is set by decidePurposes. It stays zero for a module that only a test or a remote call leads to.
	purpose Purpose
	// inCode caches the result of showsInCode.
	inCode *shownSigns
	// lacksSigns is set if neither the code nor the names of the files show an engine.
	lacksSigns bool
	// calleeSets caches the result of calleesOf, and metInWalk is the last of treeWalks to meet this set.
	calleeSets []*fileSet
	metInWalk  int
}

func (l *loader) listDirectory(dir string) *fileSet {
	set := &fileSet{dir: dir, moduleDir: dir, files: l.request.Cache.files(l.Store, dir)}
	for _, file := range set.files {
		if file.Source == nil && l.linksToIgnoredPath(file.Path) {
			set.awaitedLinks = append(set.awaitedLinks, file.Path)
		}
	}
	if len(set.awaitedLinks) > 0 {
		isAwaited := func(file configs.File) bool { return slices.Contains(set.awaitedLinks, file.Path) }
		set.files = slices.DeleteFunc(slices.Clone(set.files), isAwaited)
	}
	return set
}

// linksToIgnoredPath reports whether a path is a dangling link whose target Git would ignore.
func (l *loader) linksToIgnoredPath(path string) bool {
	const mostLinks = 8 // a longer chain is taken for a loop
	for step := range mostLinks {
		target, isLink := l.Store.LinkTarget(path)
		if !isLink {
			return step > 0 && !l.Store.Exists(path) && l.GitIgnores(path, false)
		}
		path = target
	}
	return false
}

func (l *loader) listUnit(unit *terragrunt.Unit) *fileSet {
	files, listed := l.unitFiles.Load(unit)
	if !listed {
		files, _ = l.unitFiles.LoadOrStore(unit, unit.Files(l.Store))
	}
	return &fileSet{dir: unit.Dir, moduleDir: cmp.Or(unit.ModuleDir, unit.Dir), unit: unit, files: files.([]configs.File)}
}

// lockDir returns the directory whose lock file the engine gets, or "".
func (set *fileSet) lockDir() string {
	if set.unit != nil {
		return set.unit.LockDir
	}
	return set.dir
}

// parse reads the files and finds what they call. It may run for several file sets at once.
func (l *loader) parse(set *fileSet) *fileSet {
	chosen := l.chosenEngine(set.dir)
	engines := []addrs.Engine{cmp.Or(chosen, addrs.Terraform)}
	if chosen == "" && slices.ContainsFunc(set.files, isTofuFile) {
		engines = addrs.Engines
	}
	for _, e := range engines {
		m := l.request.Cache.module(set, e)
		set.modules = append(set.modules, m)
		for _, source := range callSources(m) {
			// A source of which nothing is known is taken to lead below the module.
			start := cmp.Or(source.Prefix(), "./")
			if source.Known() {
				set.sources = append(set.sources, source.Value)
			} else if localsource.Is(start) {
				prefix := strings.TrimSuffix(localsource.Join(m.Dir, start+eval.Hole), eval.Hole)
				set.calleePrefixes = append(set.calleePrefixes, prefix)
			}
		}
		for _, file := range m.Files {
			if file.Doc.Fault != nil {
				set.sources = append(set.sources, l.request.Cache.scan(file.File).sources...)
			}
		}
	}
	for _, source := range set.sources {
		if link := l.locateCall(set, source); link.Dir != "" && link.Fault == NoFault {
			set.callees = append(set.callees, link.Dir)
		}
	}
	slices.Sort(set.callees)
	set.callees = slices.Compact(set.callees)
	return set
}

// parseAll parses directories and all that they call.
func (l *loader) parseAll(dirs []string) {
	for len(dirs) > 0 {
		slices.Sort(dirs)
		dirs = slices.DeleteFunc(slices.Compact(dirs), func(dir string) bool { return l.fileSets[dir] != nil })
		var callees []string
		for _, set := range parallel.Map(dirs, l.parseDirectory) {
			l.fileSets[set.dir] = set
			callees = append(callees, set.callees...)
		}
		dirs = callees
	}
}

// parseDirectory parses the module in a directory. It also looks for signs of an engine and for repeated files,
// because it runs on all cores, and findRoots, which needs the answers, runs on one.
func (l *loader) parseDirectory(dir string) *fileSet {
	set := l.parse(l.listDirectory(dir))
	for _, sign := range codeSigns {
		l.showsInCode(set, sign)
	}
	set.lacksSigns = set.inCode.found == 0 && !slices.ContainsFunc(set.files, isTofuFile)
	l.cache.filesRepeat(set.modules[0])
	return set
}

// fileSet returns the parsed files of a directory.
func (l *loader) fileSet(dir string) *fileSet {
	if l.fileSets[dir] == nil {
		l.parseAll([]string{dir})
	}
	return l.fileSets[dir]
}

// callSources returns as much as is known of the source of each call. It follows locals, as newer engines do.
func callSources(m *configs.Module) []eval.Text {
	scope, sources := eval.New(eval.Env{Locals: m.Locals}), make([]eval.Text, len(m.ModuleCalls))
	for i, call := range m.ModuleCalls {
		if call.Source != nil && call.Source.Constant {
			sources[i].Value = call.Source.Text
		} else if call.Source != nil {
			sources[i] = scope.Text(call.Source.Value)
		}
	}
	return sources
}
