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
	"github.com/tfwire/tfwire/internal/load/terragrunt"
)

type loader struct {
	*Workspace
	request Request

	// vagueUnits holds the units that are not fully evaluated.
	vagueUnits []*terragrunt.Unit
	unitIn     map[string]*terragrunt.Unit
	// sourced holds the directories that Terragrunt runs, which are no roots on their own.
	sourced map[string]bool

	fileSets     map[string]*fileSet
	unitFileSets []*fileSet
	called       map[string]bool
	// judged holds the directories that some tree has reached, or that are skipped with one.
	judged map[string]bool

	// computed holds the values of each module's computed sources. Places are read in parallel.
	computed sync.Map

	linked                   map[linkKey]*Module
	linking, topped, reached map[*Module]bool

	shown           map[*fileSet]tofuFiles
	languageAges    map[*fileSet]languageAge
	pinsBefore013   map[string]bool
	generatorInput  map[string]bool
	repositoryShows func() addrs.Engine
}

// Load reads what a request selects, in its context. It fails only for a path that does not exist.
func Load(request Request) (*Workspace, error) {
	l := &loader{
		Workspace: &Workspace{Store: request.Store, Named: map[string]bool{}}, request: request,
		unitIn: map[string]*terragrunt.Unit{}, sourced: map[string]bool{},
		fileSets: map[string]*fileSet{}, called: map[string]bool{}, judged: map[string]bool{},
		linked: map[linkKey]*Module{}, linking: map[*Module]bool{}, topped: map[*Module]bool{}, reached: map[*Module]bool{},
		shown: map[*fileSet]tofuFiles{}, languageAges: map[*fileSet]languageAge{}, pinsBefore013: map[string]bool{}, generatorInput: map[string]bool{},
	}
	l.repositoryShows = l.countRepository()
	selected, err := l.resolveSelection()
	if err != nil {
		return nil, err
	}
	var searchable bool
	l.Repository, searchable = findRepository(l.Store, l.Store.ResolveAsFarAsPossible(request.WorkDir), selected.bases())
	l.buildIndex(selected, searchable)
	l.survey = &survey{Workspace: l.Workspace, settings: request.Settings, cache: request.Cache}
	l.findUnits()

	targets := l.targets(selected)
	dirs := l.withCallers(targets)
	for _, dir := range dirs {
		if unit := l.unitIn[dir]; unit != nil {
			l.Units = append(l.Units, unit)
		}
	}
	l.readFileSets(slices.DeleteFunc(dirs, func(dir string) bool { return l.sourced[dir] }), l.Units)
	l.findRoots()
	for _, root := range l.RootModules {
		l.linkInstalled(root)
	}
	l.settleScope(targets)
	return l.Workspace, nil
}

func (l *loader) findUnits() {
	candidates := slices.DeleteFunc(slices.Clone(l.index.dirs), func(dir string) bool {
		entries, _ := l.Store.List(dir)
		return !terragrunt.IsUnit(entries)
	})
	l.AllUnits = terragrunt.Load(l.Store, l.Repository, candidates)
	for _, unit := range l.AllUnits {
		l.unitIn[unit.Dir], l.sourced[unit.Dir] = unit, true
		if unit.Partial {
			l.vagueUnits = append(l.vagueUnits, unit)
		}
		if unit.ModuleDir != "" {
			l.sourced[unit.ModuleDir] = true
		}
	}
	l.findSnippets()
}

// findSnippets counts as sourced each directory whose Terraform files are all read by units, as text to generate.
func (l *loader) findSnippets() {
	read, dirs := map[string]bool{}, map[string]bool{}
	for _, unit := range l.AllUnits {
		for _, path := range unit.Reads {
			if configs.IsConfigFile(filepath.Base(path)) {
				read[path], dirs[filepath.Dir(path)] = true, true
			}
		}
	}
	for dir := range dirs {
		unread := slices.ContainsFunc(l.request.Cache.files(l.Store, dir), func(m configs.File) bool { return !read[m.Path] })
		if !unread && !l.Store.Has(dir, configs.LockFileName) {
			l.sourced[dir] = true
		}
	}
}

// settleScope adds to the targets all that they call, and keeps only what was skipped within that.
func (l *loader) settleScope(targets map[string]bool) {
	var tops []*Module
	for m := range l.reached {
		if targets[m.Dir] {
			tops = append(tops, m)
		}
	}
	for _, root := range l.RootModules {
		if !targets[root.Dir] {
			continue
		}
		tops = append(tops, root.Module)
		for _, test := range root.TestFiles {
			for _, link := range test.Links {
				if link.Target != nil {
					tops = append(tops, link.Target)
				}
			}
		}
		switch {
		case root.Unit != nil && root.Unit.Remote:
			l.skip(root.Unit.Config.Path, finding.SkippedRemote, "the unit's source is remote")
		case root.Unit != nil && root.Module.Incomplete:
			l.skip(root.Unit.Config.Path, finding.SkippedUnknown, "part of the unit's files cannot be evaluated")
		case root.Module.Incomplete:
			l.skip(root.Dir, finding.SkippedUnknown, "Terragrunt, Terramate or Atmos may add files to it")
		}
	}
	l.Scope = maps.Clone(targets)
	for m := range tree(tops...) {
		l.Scope[m.Dir] = true
		if !l.request.Settings.Excludes(m.Dir) {
			l.skipUnseenCalls(m)
		}
	}
	l.Skipped = slices.DeleteFunc(l.Skipped, func(s finding.Skipped) bool { return s.Kind == finding.SkippedLegacy && !l.Scope[s.Path] })
	slices.SortFunc(l.Skipped, func(a, b finding.Skipped) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Reason, b.Reason))
	})
	l.Skipped = slices.Compact(l.Skipped)
}

func (l *loader) skip(path string, kind finding.SkipKind, reason string) {
	l.Skipped = append(l.Skipped, finding.Skipped{Path: path, Kind: kind, Reason: reason})
}
