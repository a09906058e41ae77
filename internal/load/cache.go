package load

import (
	"slices"
	"sync"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A Cache spares a later run the work on what has not changed. It holds one result for each
// path, so it does not grow with edits. The zero Cache is ready for use.
type Cache struct {
	mutex       sync.Mutex
	walks       map[string]cachedWalk
	modules     map[moduleKey]*configs.Module
	sources     map[string]cachedSources
	listings    map[string]cachedListing
	conventions map[string]conventions
}

type cachedListing struct {
	edition uint64
	files   []configs.File
}

type cachedSources struct {
	file    *vfs.File
	written []string
}

type cachedWalk struct {
	layout uint64
	index  *index
}

type moduleKey struct {
	dir    string
	engine addrs.Engine
}

func (c *Cache) walk(store *vfs.Store, top string) *index {
	layout, known := store.TreeVersion()
	if !known {
		return walk(store, top)
	}
	return remember(c, &c.walks, top, func(cached cachedWalk) bool { return cached.layout == layout }, func() cachedWalk {
		return cachedWalk{layout, walk(store, top)}
	}).index
}

func (c *Cache) localSources(file *vfs.File) []string {
	return remember(c, &c.sources, file.Path, func(cached cachedSources) bool { return cached.file == file }, func() cachedSources {
		return cachedSources{file, localSources(file.Bytes)}
	}).written
}

// files is module.List. The caller must not change the result.
func (c *Cache) files(store *vfs.Store, dir string) []configs.File {
	edition, known := store.DirVersion(dir)
	if !known {
		return configs.ListFiles(store, dir)
	}
	return remember(c, &c.listings, dir, func(l cachedListing) bool { return l.edition == edition }, func() cachedListing {
		return cachedListing{edition, slices.Clip(configs.ListFiles(store, dir))}
	}).files
}

func (c *Cache) conventionsIn(store *vfs.Store, dir string) conventions {
	members := c.files(store, dir)
	return remember(c, &c.conventions, dir, func(h conventions) bool { return slices.Equal(h.files, members) }, func() conventions { return readConventions(members) })
}

// module returns the module that the members make. Its place in the cache is the directory that it is known by.
func (c *Cache) module(knownBy, dir string, members []configs.File, e addrs.Engine) *configs.Module {
	members = configs.SelectFiles(members, e)
	return remember(c, &c.modules, moduleKey{knownBy, e}, func(cached *configs.Module) bool {
		return cached.Dir == dir && slices.EqualFunc(cached.Files, members, func(f configs.ParsedFile, m configs.File) bool { return f.File == m })
	}, func() *configs.Module { return configs.NewModule(dir, members, e) })
}

// remember returns what one of the cache's tables has for a key, if that is still valid. It builds outside the lock.
func remember[Key comparable, Value any](c *Cache, table *map[Key]Value, key Key, valid func(Value) bool, build func() Value) Value {
	c.mutex.Lock()
	value, found := (*table)[key]
	c.mutex.Unlock()
	if found && valid(value) {
		return value
	}
	value = build()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if *table == nil {
		*table = map[Key]Value{}
	}
	(*table)[key] = value
	return value
}
