package workspace

import (
	"slices"
	"sync"

	"github.com/tfwire/tfwire/internal/engine"
	"github.com/tfwire/tfwire/internal/module"
	"github.com/tfwire/tfwire/internal/source"
)

// A Cache spares a later run the work on what has not changed. It holds one result for each
// path, so it does not grow with edits. The zero Cache is ready for use.
type Cache struct {
	mutex   sync.Mutex
	walks   map[string]cachedWalk
	modules map[moduleKey]*module.Module
	sources map[string]cachedSources
}

type cachedSources struct {
	file    *source.File
	written []string
}

type cachedWalk struct {
	layout uint64
	index  *index
}

type moduleKey struct {
	dir    string
	engine engine.Engine
}

func (c *Cache) walk(store *source.Store, top string) *index {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	layout := store.Layout()
	if cached, ok := c.walks[top]; ok && cached.layout == layout {
		return cached.index
	}
	if c.walks == nil {
		c.walks = map[string]cachedWalk{}
	}
	c.walks[top] = cachedWalk{layout, walk(store, top)}
	return c.walks[top].index
}

func (c *Cache) localSources(file *source.File) []string {
	c.mutex.Lock()
	cached := c.sources[file.Path]
	c.mutex.Unlock()
	if cached.file == file {
		return cached.written
	}
	cached = cachedSources{file, localSources(file.Bytes)}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.sources == nil {
		c.sources = map[string]cachedSources{}
	}
	c.sources[file.Path] = cached
	return cached.written
}

// module returns the module that the members make. Its place in the cache is the directory that it is known by.
func (c *Cache) module(knownBy, dir string, members []module.Member, e engine.Engine) *module.Module {
	key, members := moduleKey{knownBy, e}, module.Select(members, e)
	c.mutex.Lock()
	cached := c.modules[key]
	c.mutex.Unlock()
	if cached != nil && cached.Dir == dir && slices.EqualFunc(cached.Files, members, func(f module.File, m module.Member) bool { return f.Member == m }) {
		return cached
	}
	built := module.New(dir, members, e)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.modules == nil {
		c.modules = map[moduleKey]*module.Module{}
	}
	c.modules[key] = built
	return built
}
