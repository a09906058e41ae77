package rename

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/load/localsource"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A scope is where a name has one meaning: a directory's module under either engine, or a Terragrunt unit's,
// with its tests and with the keys under which callers pass it configurations.
type scope struct {
	dir     string
	modules []*wiring.Module
	// remote is set, in place of dir and modules, for a call whose module cannot be seen or edited.
	remote   *configs.ModuleCall
	files    []configs.ParsedFile
	mentions []mention
}

// scopes holds every scope of some roots.
type scopes struct {
	Roots
	all    []*scope
	byDir  map[string]*scope
	byFile map[*syntax.Document][]mention
	// sharedBlocks holds the provider blocks of test files, for each module that a run without a providers map gives them to.
	sharedBlocks map[*scope][]mention
}

func scopesOf(roots Roots) *scopes {
	x := &scopes{
		Roots: roots, byDir: map[string]*scope{},
		byFile: map[*syntax.Document][]mention{}, sharedBlocks: map[*scope][]mention{},
	}
	for _, m := range roots.Modules() {
		if !m.Installed {
			x.addModule(m)
		}
	}
	for s, blocks := range x.sharedBlocks {
		blocks = slices.DeleteFunc(blocks, func(block mention) bool {
			return s.remote == nil && len(s.mentionsOf(block.LocalProviderConfig)) == 0
		})
		s.mentions = append(s.mentions, blocks...)
	}
	return x
}

func (x *scopes) at(dir string) *scope {
	if x.byDir[dir] == nil {
		x.byDir[dir] = &scope{dir: dir}
		x.all = append(x.all, x.byDir[dir])
	}
	return x.byDir[dir]
}

// calledBy returns the scope of the module that a call leads to. dir is "" if that is remote or unknown.
func (x *scopes) calledBy(call *configs.ModuleCall, dir string) *scope {
	s := &scope{remote: call}
	if dir == "" {
		x.all = append(x.all, s)
	} else {
		s = x.at(dir)
	}
	for _, providers := range call.WrittenMaps {
		for _, item := range providers.Items {
			s.mentions = append(s.mentions, ofRef(item.InChild))
		}
	}
	return s
}

// dirOf returns a module's directory, or that of the unit which adds files to it.
func dirOf(m *wiring.Module) string {
	isAdded := func(f configs.ParsedFile) bool { return filepath.Dir(f.Path) != m.Dir }
	for _, root := range m.RootOf {
		if root.Unit != nil && slices.ContainsFunc(m.Files, isAdded) {
			return root.Dir
		}
	}
	return m.Dir
}

func (x *scopes) addModule(m *wiring.Module) {
	s := x.at(dirOf(m))
	files := slices.Clip(m.Files)
	if len(s.modules) == 0 {
		for _, path := range filesBelow(x.Workspace, m.Dir, isTestOrQuery) {
			file := configs.ReadFile(x.Store, filepath.Dir(path), filepath.Base(path))
			files = append(files, configs.ParsedFile{File: file, Doc: file.Parse()})
		}
	}
	s.modules, s.files = append(s.modules, m), append(s.files, files...)
	for _, file := range files {
		if _, read := x.byFile[file.Doc]; !read {
			x.byFile[file.Doc] = mentionsIn(file)
		}
		s.mentions = append(s.mentions, x.byFile[file.Doc]...)
		if configs.IsTest(file.Name) {
			x.addRuns(s, m.Dir, configs.NewTestFile(file.File))
		}
	}
	s.mentions = append(s.mentions, importsOf(m.Module.Module)...)
	for _, call := range m.Calls {
		switch {
		case call.To == nil:
			x.calledBy(call.ModuleCall, call.Link.Dir)
		case call.To.Installed:
			x.calledBy(call.ModuleCall, "")
		default:
			x.calledBy(call.ModuleCall, call.To.Dir)
		}
	}
}

func isTestOrQuery(name string) bool {
	return configs.IsTest(name) || strings.HasSuffix(name, ".tfquery.hcl")
}

func (x *scopes) addRuns(tested *scope, moduleDir string, test *configs.TestFile) {
	for _, run := range test.Runs {
		dir := tested.dir
		if run.Source != nil {
			dir = ""
			if localsource.Is(run.Source.Text) {
				dir = x.Store.ResolveAsFarAsPossible(localsource.Join(moduleDir, run.Source.Text))
			}
		}
		if s := x.calledBy(run, dir); s != tested && (run.Providers == nil || len(run.Providers.Items) == 0) {
			for _, c := range test.ProviderConfigs {
				x.sharedBlocks[s] = append(x.sharedBlocks[s], ofProviderBlock(c))
			}
		}
	}
}

// mentionsOf returns the mentions of a local name with any alias, or those of one alias.
// Two local names of one provider share their aliases.
func (s *scope) mentionsOf(symbol addrs.LocalProviderConfig) (found []mention) {
	for _, m := range s.mentions {
		sameProvider := func(module *wiring.Module) bool {
			a, b := module.LocalName(symbol.Name), module.LocalName(m.Name)
			return a != nil && b != nil && a.Provider.Known() && a.Provider == b.Provider
		}
		switch {
		case symbol.Alias == "" && m.Name == symbol.Name,
			symbol.Alias != "" && m.Alias == symbol.Alias && (m.Name == symbol.Name || slices.ContainsFunc(s.modules, sameProvider)):
			found = append(found, m)
		}
	}
	return found
}

// A spot tells apart the words of a repository, however many modules read them.
type spot struct {
	path  string
	start int
}

func spotOf(r text.Range) spot {
	r = r.Written()
	return spot{r.File.Path, r.Start}
}

// sharing returns some scopes, and all others that must rename a symbol with them, because they read the same text:
// through a link, a generate block, a unit's source or a test file.
func (x *scopes) sharing(symbol addrs.LocalProviderConfig, start []*scope) (found []*scope) {
	readers, spots := map[spot][]*scope{}, map[*scope][]spot{}
	for _, s := range x.all {
		for _, m := range s.mentionsOf(symbol) {
			at := spotOf(cmp.Or(m.word(symbol), m.whole))
			readers[at], spots[s] = append(readers[at], s), append(spots[s], at)
		}
	}
	seen := map[*scope]bool{}
	for queue := slices.Clip(start); len(queue) > 0; queue = queue[1:] {
		s := queue[0]
		if seen[s] || len(spots[s]) == 0 {
			continue
		}
		seen[s], found = true, append(found, s)
		for _, at := range spots[s] {
			queue = append(queue, readers[at]...)
			delete(readers, at)
		}
	}
	return found
}

// dirsOf returns the directories of some scopes and of their modules.
func dirsOf(scopes []*scope) (dirs []string) {
	for _, s := range scopes {
		if s.remote == nil {
			dirs = append(dirs, s.dir)
		}
		for _, m := range s.modules {
			dirs = append(dirs, m.Dir)
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}
