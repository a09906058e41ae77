// Package vfs reads and writes files. Each file is read once, and unsaved text can be laid over what was read.
// All paths are absolute, and a resolved path is one without symbolic links. A Store is safe for concurrent use.
package vfs

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
)

// An Overlay replaces or adds files, by resolved path, and adds the directories they need.
type Overlay map[string]*File

// A Store is a cached view of a FileSystem under an Overlay.
type Store struct {
	base    *reader
	overlay Overlay
	// overlaid lists, by directory, the entries that the overlay adds or replaces.
	overlaid map[string][]DirEntry
	// addedDirs holds the directories that exist only in the overlay.
	addedDirs map[string]bool
	// absent holds, by directory, the names that no listing shows.
	absent map[string][]string
}

// NewStore returns a view of the disk.
func NewStore() *Store { return NewStoreOf(disk{}) }

// NewStoreOf returns a view of any file system.
func NewStoreOf(system FileSystem) *Store {
	return &Store{base: &reader{system: &mounts{below: system}}}
}

// Beside returns a view of another version of this one's files. A file that is the same in both is the same *File.
func (s *Store) Beside(system FileSystem) *Store {
	return &Store{base: &reader{system: &mounts{below: system}, twin: s}}
}

// FileSystem returns what the store reads from, without its cache and overlay.
func (s *Store) FileSystem() FileSystem { return s.base.system }

// With returns this view under a further overlay. Both share what is read from the file system.
func (s *Store) With(overlay Overlay) *Store {
	next := &Store{base: s.base, overlay: Overlay{}, overlaid: map[string][]DirEntry{}, addedDirs: map[string]bool{}, absent: s.absent}
	maps.Copy(next.overlay, s.overlay)
	maps.Copy(next.overlay, overlay)
	for path := range next.overlay {
		next.addEntry(path, false)
	}
	return next
}

// Without returns this view as if some files had never been checked out: their directories do not list them.
func (s *Store) Without(paths []string) *Store {
	next := *s
	next.absent = map[string][]string{}
	for _, path := range paths {
		next.absent[filepath.Dir(path)] = append(next.absent[filepath.Dir(path)], filepath.Base(path))
	}
	return &next
}

// HasRead reports whether a file, given by its resolved path, was read from the file system.
func (s *Store) HasRead(path string) bool { return s.base.files.peek(path) != nil }

// addEntry lists a path of the overlay in its directory. A missing directory is added too.
func (s *Store) addEntry(path string, isDir bool) {
	dir := filepath.Dir(path)
	s.overlaid[dir] = append(s.overlaid[dir], DirEntry{Name: filepath.Base(path), Dir: isDir})
	if _, err := s.base.resolve(dir); errors.Is(err, fs.ErrNotExist) && !s.addedDirs[dir] {
		s.addedDirs[dir] = true
		s.addEntry(dir, true)
	}
}

// Resolve returns the path without symbolic links. It fails if nothing is there.
func (s *Store) Resolve(path string) (string, error) {
	resolved, err := s.base.resolve(path)
	if err != nil {
		resolved = s.ResolveAsFarAsPossible(path)
	}
	if err != nil && s.overlay[resolved] == nil && !s.addedDirs[resolved] {
		return "", err
	}
	return resolved, nil
}

// ResolveAsFarAsPossible resolves the part of a path that exists, and appends the rest as it is.
func (s *Store) ResolveAsFarAsPossible(path string) string {
	if resolved, err := s.base.resolve(path); err == nil {
		return resolved
	}
	return filepath.Join(s.ResolveAsFarAsPossible(filepath.Dir(path)), filepath.Base(path))
}

// LinkTarget returns the path that a symbolic link in a resolved directory names. It need not exist.
func (s *Store) LinkTarget(path string) (target string, isLink bool) {
	target, err := s.base.system.ReadLink(path)
	if err != nil {
		return "", false
	}
	return s.ResolveAsFarAsPossible(Absolute(filepath.Dir(path), target)), true
}

// IsDir reports whether the path leads to a directory.
func (s *Store) IsDir(path string) bool {
	resolved := s.ResolveAsFarAsPossible(path)
	info, err := s.base.system.Lstat(resolved)
	return s.addedDirs[resolved] || err == nil && info.IsDir()
}

// Exists reports whether a file or directory is at the path.
func (s *Store) Exists(path string) bool {
	_, err := s.Resolve(path)
	return err == nil
}

// Read returns a file, following links. The error gives the cause and does not repeat the path.
func (s *Store) Read(path string) (*File, error) {
	resolved, err := s.Resolve(path)
	if err != nil {
		return nil, err
	}
	if file := s.overlay[resolved]; file != nil {
		return file, nil
	}
	return s.base.files.get(resolved, s.base.readFile)
}

// List returns the entries of a resolved directory, by name. The caller must not change them.
func (s *Store) List(dir string) ([]DirEntry, error) {
	entries, err := s.base.listings.get(dir, s.base.readDir)
	if s.overlaid[dir] == nil && s.absent[dir] == nil || err != nil && !s.addedDirs[dir] {
		return entries, err
	}
	entries = slices.DeleteFunc(slices.Clone(entries), func(e DirEntry) bool { return slices.Contains(s.absent[dir], e.Name) })
	for _, entry := range s.overlaid[dir] {
		if i, found := findEntry(entries, entry.Name); !found {
			entries = slices.Insert(entries, i, entry)
		}
	}
	return entries, nil
}

// Has reports whether a resolved directory lists the name.
func (s *Store) Has(dir, name string) bool {
	_, found := s.Entry(dir, name)
	return found
}

// KnownToLack reports whether a resolved directory was listed already, and has nothing of this name. It reads nothing.
func (s *Store) KnownToLack(dir, name string) bool {
	entries := s.base.listings.peek(dir)
	_, found := findEntry(entries, name)
	return len(entries) > 0 && !found && s.overlaid[dir] == nil
}

// Entry returns what a resolved directory lists under the name.
func (s *Store) Entry(dir, name string) (DirEntry, bool) {
	entries, _ := s.List(dir)
	if i, found := findEntry(entries, name); found {
		return entries[i], true
	}
	return DirEntry{}, false
}

// Refresh forgets whatever changed in the file system since it was read, and reports whether anything did.
func (s *Store) Refresh() bool {
	r := s.base
	files := r.files.dropChanged(r.system)
	moved := len(r.listings.dropChanged(r.system))+len(r.resolved.dropChanged(r.system)) > 0
	if !moved && len(files) == 0 {
		return false
	}
	r.resolved.results.Clear()
	r.byContent.Clear()
	r.fileVersion.Add(1)
	if moved || slices.ContainsFunc(files, func(path string) bool { return filepath.Base(path) == ".gitignore" }) {
		r.treeVersion.Add(1)
	}
	return true
}

// TreeVersion returns a number that stays the same as long as the directories and the .gitignore files do.
// It reports false if it cannot tell, because the overlay adds a directory.
func (s *Store) TreeVersion() (uint64, bool) { return s.base.treeVersion.Load(), len(s.addedDirs) == 0 }

// DirVersion returns a number that stays the same as long as the files in a resolved directory do.
// It reports false if it cannot tell, because the overlay or a link supplies some of them.
func (s *Store) DirVersion(dir string) (uint64, bool) {
	version := s.base.fileVersion.Load()
	entries, _ := s.List(dir)
	asOnDisk := s.overlaid[dir] == nil && s.absent[dir] == nil
	return version, asOnDisk && !slices.ContainsFunc(entries, func(e DirEntry) bool { return e.Link })
}

// A Layout is equal for two stores that differ at most in the text that an overlay gives to some files.
type Layout struct {
	base          *reader
	fileVersion   uint64
	added, absent string
}

// Layout returns the layout that the store has now.
func (s *Store) Layout() Layout {
	added := slices.DeleteFunc(slices.Sorted(maps.Keys(s.overlay)), func(path string) bool {
		_, err := s.base.resolve(path)
		return err == nil
	})
	return Layout{s.base, s.base.fileVersion.Load(), fmt.Sprintf("%q", added), fmt.Sprintf("%q", s.absent)}
}
