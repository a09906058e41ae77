package vfs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// A stamp tells whether a path has changed. A missing path has the zero stamp.
type stamp struct {
	size, modified int64
	mode           fs.FileMode
}

func stampOf(info fs.FileInfo) stamp {
	return stamp{info.Size(), info.ModTime().UnixNano(), info.Mode()}
}

func stampAt(path string) stamp {
	info, err := os.Lstat(path)
	if err != nil {
		return stamp{}
	}
	return stampOf(info)
}

// A cache loads each path once, however many goroutines ask for it.
type cache[T any] struct {
	mutex   sync.Mutex
	results map[string]*result[T]
}

type result[T any] struct {
	once  sync.Once
	done  atomic.Bool
	value T
	stamp stamp
	err   error
}

func (c *cache[T]) get(path string, load func(string) (T, stamp, error)) (T, error) {
	c.mutex.Lock()
	r := c.results[path]
	if r == nil {
		if c.results == nil {
			c.results = map[string]*result[T]{}
		}
		r = &result[T]{}
		c.results[path] = r
	}
	c.mutex.Unlock()
	r.once.Do(func() {
		r.value, r.stamp, r.err = load(path)
		r.done.Store(true)
	})
	return r.value, r.err
}

// peek returns what is loaded already.
func (c *cache[T]) peek(path string) (value T) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if r := c.results[path]; r != nil && r.done.Load() {
		return r.value
	}
	return value
}

// dropChanged forgets the paths that changed since they were loaded, and returns them.
func (c *cache[T]) dropChanged() []string {
	stamps := map[string]stamp{}
	c.mutex.Lock()
	for path, r := range c.results {
		if r.done.Load() && r.stamp != listed {
			stamps[path] = r.stamp
		}
	}
	c.mutex.Unlock()
	var changed []string
	for path, old := range stamps {
		if stampAt(path) != old {
			changed = append(changed, path)
			c.drop(path)
		}
	}
	return changed
}

func (c *cache[T]) drop(path string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	delete(c.results, path)
}

func (c *cache[T]) clear() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.results = nil
}

// listed is the stamp of a path that need not be watched, because its directory's listing is.
var listed = stamp{size: -1}

// A disk remembers what was read from the file system.
type disk struct {
	files    cache[*File]
	listings cache[[]DirEntry]
	resolved cache[string]
	layout   atomic.Uint64
	edition  atomic.Uint64

	originals originals
}

// An DirEntry is one name in a directory.
type DirEntry struct {
	Name string
	// Dir is set for a directory, but not for a link to one.
	Dir  bool
	Link bool
}

func findEntry(entries []DirEntry, name string) (int, bool) {
	return slices.BinarySearchFunc(entries, name, func(e DirEntry, name string) int { return strings.Compare(e.Name, name) })
}

func listDirectory(path string) ([]DirEntry, stamp, error) {
	handle, info, err := open(path)
	if err != nil {
		return nil, stampAt(path), err
	}
	defer func() { _ = handle.Close() }()
	found, err := handle.ReadDir(-1)
	if err != nil {
		return nil, stampOf(info), cause(err)
	}
	entries := make([]DirEntry, len(found))
	for i, entry := range found {
		entries[i] = DirEntry{Name: entry.Name(), Dir: entry.IsDir(), Link: entry.Type()&fs.ModeSymlink != 0}
	}
	slices.SortFunc(entries, func(a, b DirEntry) int { return strings.Compare(a.Name, b.Name) })
	return entries, stampOf(info), nil
}

func (d *disk) resolve(path string) (string, error) {
	return d.resolved.get(path, func(path string) (string, stamp, error) {
		dir, name := filepath.Dir(path), filepath.Base(path)
		if dir == path {
			return path, listed, nil
		}
		dir, err := d.resolve(dir)
		if err != nil {
			return "", listed, err
		}
		joined, entries := filepath.Join(dir, name), d.listings.peek(dir)
		if i, found := findEntry(entries, name); found && !entries[i].Link {
			return joined, listed, nil
		}
		info, err := os.Lstat(joined)
		switch {
		case err != nil:
			return "", stamp{}, cause(err)
		case info.Mode()&fs.ModeSymlink == 0:
			return joined, listed, nil
		}
		target, err := filepath.EvalSymlinks(joined)
		if err != nil && !errors.Is(err, fs.ErrPermission) {
			err = ErrBrokenLink
		}
		return target, stampOf(info), cause(err)
	})
}
