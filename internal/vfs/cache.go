package vfs

import (
	"errors"
	"io/fs"
	"sync"
	"sync/atomic"
)

// A stamp tells whether a path has changed. A missing path has the zero stamp.
type stamp struct {
	size, modified int64
	mode           fs.FileMode
}

// unwatched is the stamp of a path that is not checked for changes, because its directory's listing is.
var unwatched = stamp{size: -1}

// stampOf takes the results of a call of Stat or Lstat.
func stampOf(info fs.FileInfo, err error) stamp {
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano(), info.Mode()}
}

// A cache loads each path once, however many goroutines ask for it.
type cache[T any] struct {
	results sync.Map // from a path to its *result[T]
}

type result[T any] struct {
	once  sync.Once
	done  atomic.Bool
	value T
	stamp stamp
	err   error
}

func (c *cache[T]) get(path string, load func(string) (T, stamp, error)) (T, error) {
	entry, found := c.results.Load(path)
	if !found {
		entry, _ = c.results.LoadOrStore(path, &result[T]{})
	}
	r := entry.(*result[T])
	r.once.Do(func() {
		r.value, r.stamp, r.err = load(path)
		if pathError, ok := errors.AsType[*fs.PathError](r.err); ok {
			r.err = pathError.Err // findings name the file themselves
		}
		r.done.Store(true)
	})
	return r.value, r.err
}

// peek returns the value of a path if it is loaded already, and else the zero value.
func (c *cache[T]) peek(path string) (value T) {
	if entry, found := c.results.Load(path); found && entry.(*result[T]).done.Load() {
		return entry.(*result[T]).value
	}
	return value
}

// dropChanged forgets the paths that changed since they were loaded, and returns them.
func (c *cache[T]) dropChanged(system FileSystem) (changed []string) {
	for key, entry := range c.results.Range {
		path, r := key.(string), entry.(*result[T])
		if r.done.Load() && r.stamp != unwatched && r.stamp != stampOf(system.Lstat(path)) {
			changed = append(changed, path)
			c.results.Delete(path)
		}
	}
	return changed
}
