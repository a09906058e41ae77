package vfs

import (
	"io/fs"
	"path/filepath"
	"sync"
	"sync/atomic"
)

// Mount shows another file system at a directory that is not on disk, and that no listing has. Its files must never
// change. A directory keeps the first that it is given, in this store and in all that read through it.
func (s *Store) Mount(dir string, system FileSystem) {
	s.base.system.byDir.LoadOrStore(dir, system)
	s.base.system.any.Store(true)
}

// mounts is a FileSystem with others at some of its directories.
type mounts struct {
	below FileSystem
	byDir sync.Map
	any   atomic.Bool
}

func (m *mounts) of(path string) FileSystem {
	for ; m.any.Load() && path != filepath.Dir(path); path = filepath.Dir(path) {
		if system, found := m.byDir.Load(path); found {
			return system.(FileSystem)
		}
	}
	return m.below
}

func (m *mounts) Open(path string) (fs.File, error)          { return m.of(path).Open(path) }
func (m *mounts) Lstat(path string) (fs.FileInfo, error)     { return m.of(path).Lstat(path) }
func (m *mounts) ReadLink(path string) (string, error)       { return m.of(path).ReadLink(path) }
func (m *mounts) ReadDir(path string) ([]fs.DirEntry, error) { return fs.ReadDir(m.of(path), path) }
