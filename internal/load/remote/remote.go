// Package remote finds the files of remote modules on this machine. It uses no network and writes nothing.
//
// A copy counts only if it is what the source and the version ask for now. Of any other, nothing is known.
package remote

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/git"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/load/localsource"
	"github.com/tfwire/tfwire/internal/modulecache"
	"github.com/tfwire/tfwire/internal/modulesource"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A Place is where a module was found.
type Place string

// The places, in the order in which they are searched.
const (
	ModulePaths Place = "module_paths"
	Installed   Place = "installed"
	History     Place = "history"
	OtherCopy   Place = "other copy"
	UserCache   Place = "cache"
)

// A Module is a copy of a remote module. Its paths have no symbolic links.
type Module struct {
	Source modulesource.Source
	// Version is the version of a registry's module or the ref of a Git source. It is "" if there is none, or it is unknown.
	Version string
	// Dir is the module's directory, and PackageDir holds all that was downloaded with it.
	Dir, PackageDir string
	Place           Place
	// Own is set if the directory is a part of the repository's working tree. It is then judged like a local module.
	Own bool

	// Added lists, by path, the files in Dir that are not the source's: Terragrunt has put them into a working copy.
	Added []string
	// MayLackFiles is set if these may have replaced files that the unit would get.
	MayLackFiles bool
}

// String names the module and its version, with credentials masked.
func (m *Module) String() string {
	if m.Source.Kind == modulesource.Registry && m.Source.Version == "" && m.Version != "" {
		return m.Source.String() + " " + m.Version
	}
	return m.Source.String()
}

// unknownUser matches the user and the password of a URL, if a part of them is unknown.
var unknownUser = regexp.MustCompile(`://[^/?]*` + eval.Hole + `[^/?]*@`)

// ParseSource parses an address in which eval.Hole stands for what is unknown. Only credentials may be.
func ParseSource(address string, engine addrs.Engine) (modulesource.Source, bool) {
	address = unknownUser.ReplaceAllString(address, "://")
	source, err := modulesource.Parse(address, engine)
	return source, err == nil && !strings.Contains(address, eval.Hole)
}

// A Finder looks for the remote modules of one repository. It is safe for concurrent use,
// and valid for as long as the store is not refreshed.
type Finder struct {
	store      *vfs.Store
	repository string
	commits    *git.Commits
	cache      modulecache.Cache
	copies     func() *copies

	mutex  sync.Mutex
	shared map[modulecache.Request]*Module
}

// NewFinder returns a finder that looks for other copies in the given resolved directories, which are sorted.
func NewFinder(store *vfs.Store, repository string, dirs []string, commits *git.Commits, cache modulecache.Cache) *Finder {
	f := &Finder{store: store, repository: repository, commits: commits, cache: cache, shared: map[modulecache.Request]*Module{}}
	f.copies = sync.OnceValue(func() *copies { return f.listCopies(dirs) })
	return f
}

// Close ends the process that reads the repository's history. Another starts if more is read.
func (f *Finder) Close() { f.commits.Close() }

// ForCall returns the module that a call gets in a root, or nil. The install is that root's, and may be nil.
func (f *Finder) ForCall(call Call, paths []settings.ModulePath, own *Install) *Module {
	if m := f.Mapped(call.Source, call.Engine, paths); m != nil {
		return m
	}
	if m := own.find(call); m != nil {
		return m
	}
	return f.forAnyRoot(call.Request)
}

// ForUnit returns the module that is the source of the Terragrunt unit in a directory, or nil.
// If the engine is "", the default registry may be that of either.
func (f *Finder) ForUnit(dir, address string, engine addrs.Engine, paths []settings.ModulePath) *Module {
	request := modulecache.Request{Engine: cmp.Or(engine, addrs.Terraform)}
	source, ok := ParseSource(address, request.Engine)
	if !ok {
		return nil
	}
	if m := f.Mapped(source, request.Engine, paths); m != nil {
		return m
	}
	name := workingCopyName(address, source)
	if m := f.ownWorkingCopy(dir, name, source); m != nil {
		return m
	}
	if source.GitPath != "" && f.store.ResolveAsFarAsPossible(vfs.Absolute(dir, source.GitPath)) == f.repository {
		return f.atRef(source)
	}
	for _, e := range []addrs.Engine{request.Engine, request.Engine.Other()} {
		request.Engine = e
		request.Source, _ = ParseSource(address, e)
		if m := f.forAnyRoot(request); m != nil {
			return m
		}
	}
	return f.otherWorkingCopy(name, source)
}

// forAnyRoot looks in the places that all roots share.
func (f *Finder) forAnyRoot(request modulecache.Request) *Module {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	m, seen := f.shared[request]
	if seen {
		return m
	}
	for _, find := range []func(modulecache.Request) *Module{f.inHistory, f.otherCopy, f.inCache} {
		if m = find(request); m != nil {
			break
		}
	}
	f.shared[request] = m
	return m
}

func (f *Finder) inCache(request modulecache.Request) *Module {
	cached, found := f.cache.Lookup(f.store, request)
	if !found || cached.Dir == "" {
		return nil
	}
	return f.ifPresent(Module{
		Source: request.Source, Version: cached.Version, Dir: cached.Dir, PackageDir: cached.PackageDir, Place: UserCache,
	})
}

// Fetched reports whether the user's cache has the package of a request, whether or not the module is in it.
func (f *Finder) Fetched(request modulecache.Request) bool {
	_, found := f.cache.Lookup(f.store, request)
	return found
}

// inHistory finds a Git source that names one of this repository's remotes.
func (f *Finder) inHistory(request modulecache.Request) *Module {
	source := request.Source
	if source.Kind != modulesource.Git || source.Ref == "" || !f.store.Has(f.repository, ".git") {
		return nil
	}
	if !slices.ContainsFunc(f.commits.RemoteURLs(), func(url string) bool { return modulesource.Repository(url) == source.Repository() }) {
		return nil
	}
	return f.atRef(source)
}

// atRef returns a module of this repository at a tag or a commit that the clone has.
// A branch does not count: the remote's may have moved on.
func (f *Finder) atRef(source modulesource.Source) *Module {
	if dir := f.commits.Mount(f.store, source.Ref); dir != "" {
		return f.inPackage(dir, source, source.Ref, History)
	}
	return nil
}

// inPackage returns the module that a source names in a package, or nil if there is none.
func (f *Finder) inPackage(packageDir string, source modulesource.Source, version string, place Place) *Module {
	packageDir = f.store.ResolveAsFarAsPossible(packageDir)
	dir := f.store.ResolveAsFarAsPossible(filepath.Join(packageDir, filepath.FromSlash(source.Subdir)))
	return f.ifPresent(Module{Source: source, Version: version, Dir: dir, PackageDir: packageDir, Place: place})
}

func (f *Finder) ifPresent(m Module) *Module {
	if !vfs.Within(m.PackageDir, m.Dir) || !localsource.HasConfigFiles(f.store, m.Dir) && !f.isInCatalog(m.Dir) {
		return nil
	}
	return &m
}
