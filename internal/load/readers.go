package load

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/load/localsource"
	"github.com/tfwire/tfwire/internal/vfs"
)

// Readers asks for the roots that read some files, selected or not, and for no others. A fix is tried on those.
type Readers struct {
	// Of holds the files, and directories of modules.
	Of []string
	// Earlier is a load of the same request. Its scope and its guess of the engine stand.
	Earlier *Workspace
	// WithSelected loads the selected modules too.
	WithSelected bool
	// Unlisted looks in the directories that a walk leaves out too, if Git may track them.
	Unlisted bool
	// OtherEngine gives each root whose engine is a guess the engine that was not guessed.
	OtherEngine bool
}

// cacheNames holds the directories that tools fill, and may overwrite.
var cacheNames = []string{
	".git", ".terraform", ".terraform.d", ".terragrunt-cache", ".terragrunt-stack", ".terraspace-cache",
	".external_modules", "node_modules",
}

func (w *Workspace) inCache(path string) bool {
	steps := strings.Split(strings.TrimPrefix(path, w.Repository), string(filepath.Separator))
	return slices.ContainsFunc(steps, func(name string) bool { return slices.Contains(cacheNames, name) }) || w.IsDownload(path)
}

// Reasons why a fix must not write a file.
var (
	errOutside     = errors.New("it lies outside the repository")
	errInCache     = errors.New("it lies in a cache")
	errOtherTree   = errors.New("it lies in a submodule or another work tree")
	errIgnored     = errors.New("Git ignores it") //nolint:staticcheck // a name
	errOnlyCaseNew = errors.New("another file has that name but for case")
)

// CheckWrite says why a fix must not write a file: no commit of this repository would hold the change. The file need not exist.
func (w *Workspace) CheckWrite(path string) error {
	dir, name := filepath.Dir(path), filepath.Base(path)
	top, inGit := w.Store.GitTop(dir)
	entries, _ := w.Store.List(dir)
	sameButForCase := func(e vfs.DirEntry) bool { return strings.EqualFold(e.Name, name) }
	switch {
	case !vfs.Within(w.Repository, path):
		return errOutside
	case w.inCache(path):
		return errInCache
	case inGit && top != w.Repository && w.Store.Has(w.Repository, ".git"):
		return errOtherTree
	case w.LeftOutOfCommits(path):
		return errIgnored
	case !w.Store.Has(dir, name) && slices.ContainsFunc(entries, sameButForCase):
		return errOnlyCaseNew
	}
	return nil
}

// LeftOutOfCommits reports whether Git ignores a file and does not track it. It asks Git, so only fixes should need it.
func (w *Workspace) LeftOutOfCommits(path string) bool {
	top, inGit := w.Store.GitTop(filepath.Dir(path))
	if !inGit {
		top = w.Repository
	}
	return w.cache.checkout(w.Store, top).Ignores(path)
}

// IsLinkedTo reports whether another directory has a symbolic link to a file.
func (w *Workspace) IsLinkedTo(path string) bool {
	_, found := slices.BinarySearch(w.index.linkedTo, path)
	return found
}

// HasUnlistedModules reports whether Readers.Unlisted could find more.
func (w *Workspace) HasUnlistedModules() bool { return len(w.unlistedModules()) > 0 }

// unlistedModules returns the directories with modules or units that Git may track, but that the walk leaves out.
func (w *Workspace) unlistedModules() []string {
	if !w.index.has(w.Repository) {
		return nil
	}
	return remember(&w.cache.unlisted, w.Repository, w.index, equal, func() []string {
		dirs := walkSkipping(w.Store, w.Repository, func(dir, name string) bool {
			path := filepath.Join(dir, name)
			return !w.index.has(path) && (slices.Contains(cacheNames, name) || w.Store.Has(path, ".git"))
		}).dirs
		dirs = append(dirs, w.cache.checkout(w.Store, w.Repository).TrackedDespitePatterns()...)
		return slices.DeleteFunc(dirs, func(dir string) bool {
			mayBeUnit := w.Store.Has(dir, "terragrunt.hcl") || w.Store.Has(dir, "terragrunt.hcl.json")
			return w.index.has(dir) || w.inCache(dir) || !mayBeUnit && !localsource.HasConfigFiles(w.Store, dir)
		})
	})
}

func (l *loader) addUnlistedModules() {
	if l.request.Readers.Unlisted {
		l.unlisted = l.unlistedModules()
		l.index = l.index.with(&index{dirs: l.unlisted})
	}
}

// keepCommonEngine spares each trial and preview a load of the whole repository.
func (l *loader) keepCommonEngine() addrs.Engine {
	w := cmp.Or(l.request.Readers.Earlier, l.request.GuessFrom, l.Workspace)
	if w.common == nil {
		w.common = new(l.findCommonEngine())
	}
	return *w.common
}

// enginesToLoad is engines, or for Readers.OtherEngine what a guess leaves out.
func (l *loader) enginesToLoad(set *fileSet) (engines []addrs.Engine, guessed bool) {
	engines, guessed = l.engines(set)
	if guessed && len(engines) == 1 && l.request.Readers.OtherEngine {
		engines = []addrs.Engine{engines[0].Other()}
	}
	return engines, guessed
}

// findUnseenCallers notes the modules that a file which does not parse, a computed source or another repository may call.
func (l *loader) findUnseenCallers() {
	l.UnseenCallers = map[string]bool{}
	calledFromOutside := map[string]bool{}
	for _, set := range slices.Concat(l.sortedFileSets(), l.unitFileSets) {
		isBroken := slices.ContainsFunc(set.modules, func(m *configs.Module) bool { return m.MayHide("module") })
		for _, dir := range set.callees {
			calledFromOutside[dir] = calledFromOutside[dir] || !vfs.Within(dir, set.dir)
			l.UnseenCallers[dir] = l.UnseenCallers[dir] || isBroken
		}
		for _, prefix := range set.calleePrefixes {
			for _, dir := range l.index.withPrefix(prefix) {
				l.UnseenCallers[dir] = l.UnseenCallers[dir] || dir != set.moduleDir
			}
		}
	}
	// A module that only its own examples call is published for callers in other repositories.
	for dir, fromOutside := range calledFromOutside {
		l.UnseenCallers[dir] = l.UnseenCallers[dir] || !fromOutside
	}
}

// noteOldReader records that a skipped root, which is written for Terraform before 0.13, reads a module.
func (l *loader) noteOldReader(root, module *fileSet) {
	l.OldReaders[module.moduleDir] = root.dir
	for _, file := range module.files {
		if file.Source != nil {
			l.OldReaders[file.Source.Path] = root.dir
		}
	}
}
