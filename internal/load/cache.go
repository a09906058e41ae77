package load

import (
	"slices"
	"sync"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/git"
	"github.com/tfwire/tfwire/internal/load/terragrunt"
	"github.com/tfwire/tfwire/internal/modulecache"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A Cache spares a later run the work on what has not changed. It keeps one result for each
// path, so it does not grow with edits. The zero Cache is ready for use.
type Cache struct {
	indexes, listings, scans, modules, conventions, stacks, codeSigns sync.Map
	repeats, readmes, checkouts, unlisted, commits, userCaches        sync.Map

	units terragrunt.Cache
}

// remember returns the value that a table has for a key, if it was built from the same input. Otherwise it builds it.
func remember[In, Out any](table *sync.Map, key any, input In, same func(a, b In) bool, build func() Out) Out {
	type entry struct {
		input In
		value Out
	}
	if cached, found := table.Load(key); found && same(cached.(entry).input, input) {
		return cached.(entry).value
	}
	value := build()
	table.Store(key, entry{input, value})
	return value
}

func equal[T comparable](a, b T) bool { return a == b }

func (c *Cache) walk(store *vfs.Store, top string) *index {
	version, known := store.TreeVersion()
	if !known {
		return walk(store, top)
	}
	return remember(&c.indexes, top, version, equal, func() *index { return walk(store, top) })
}

func (c *Cache) checkout(store *vfs.Store, top string) *vfs.Checkout {
	version, _ := store.TreeVersion()
	return remember(&c.checkouts, top, version, equal, func() *vfs.Checkout { return store.CheckoutAt(top) })
}

func (c *Cache) commitsOf(top string) *git.Commits {
	commits, _ := c.commits.LoadOrStore(top, git.CommitsOf(top))
	return commits.(*git.Commits)
}

// userCache returns the same value for each run, since that remembers which packages it has verified.
func (c *Cache) userCache() modulecache.Cache {
	cache, _ := modulecache.Default() // without a directory it holds nothing
	kept, _ := c.userCaches.LoadOrStore(cache.Dir(), cache)
	return kept.(modulecache.Cache)
}

// files is configs.ListFiles. The caller must not change the result.
func (c *Cache) files(store *vfs.Store, dir string) []configs.File {
	version, known := store.DirVersion(dir)
	if !known {
		return configs.ListFiles(store, dir)
	}
	return remember(&c.listings, dir, version, equal, func() []configs.File { return configs.ListFiles(store, dir) })
}

func (c *Cache) scan(file configs.File) sourceScan {
	scan := func() sourceScan { return scanSources(file.Source.Bytes) }
	if file.Source == nil {
		return sourceScan{}
	} else if len(file.Source.Origins) > 0 { // a generated file gets a new path with every edit
		return scan()
	}
	return remember(&c.scans, file.Path, file.Source, equal, scan)
}

func (c *Cache) module(set *fileSet, e addrs.Engine) *configs.Module {
	type key struct {
		dir    string
		branch int // of a unit, or -1
		engine addrs.Engine
	}
	k := key{set.dir, -1, e}
	if set.unit != nil {
		k.branch = set.unit.Branch
	}
	input := fileSet{moduleDir: set.moduleDir, files: configs.SelectFiles(set.files, e)}
	same := func(a, b fileSet) bool { return a.moduleDir == b.moduleDir && slices.Equal(a.files, b.files) }
	return remember(&c.modules, k, input, same, func() *configs.Module {
		return configs.NewModule(input.moduleDir, input.files, e)
	})
}

func (c *Cache) conventionsIn(store *vfs.Store, dir string) conventions {
	files := c.files(store, dir)
	return remember(&c.conventions, dir, files, slices.Equal, func() conventions { return readConventions(files) })
}

func (c *Cache) stack(file *vfs.File) []string {
	return remember(&c.stacks, file.Path, file, equal, func() []string { return readStack(file.Bytes) })
}

func (c *Cache) filesRepeat(m *configs.Module) bool {
	return remember(&c.repeats, m.Dir, m, equal, func() bool { return filesRepeat(m) })
}

func (c *Cache) showsCallOf(set *fileSet, readme *vfs.File) bool {
	type input struct {
		readme  *vfs.File
		modules []*configs.Module
	}
	same := func(a, b input) bool { return a.readme == b.readme && slices.Equal(a.modules, b.modules) }
	return remember(&c.readmes, set.dir, input{readme, set.modules}, same, func() bool { return showsCallOf(set, readme) })
}

// codeSignsOf returns what earlier runs have found out about the same files. The caller adds to it.
func (c *Cache) codeSignsOf(set *fileSet) *shownSigns {
	return remember(&c.codeSigns, set.dir, set.files, slices.Equal, func() *shownSigns { return &shownSigns{} })
}
