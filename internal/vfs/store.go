// Package vfs reads and writes files. It reads each once a run, within limits, through an overlay of unsaved text.
// All paths are absolute. Everything here is safe for concurrent use.
package vfs

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// An Overlay stands in for files by their resolved paths. A nil file is deleted.
type Overlay map[string]*File

// A Store is a view of the file system.
type Store struct {
	disk    *disk
	overlay Overlay
	// overlaid lists the overlay's names by directory.
	overlaid map[string][]string
}

// NewStore returns a view of the disk.
func NewStore() *Store { return &Store{disk: &disk{}} }

// With returns this view under a further overlay. Both share what is read from disk.
func (s *Store) With(overlay Overlay) *Store {
	next := &Store{disk: s.disk, overlay: Overlay{}, overlaid: map[string][]string{}}
	maps.Copy(next.overlay, s.overlay)
	maps.Copy(next.overlay, overlay)
	for path := range next.overlay {
		dir := filepath.Dir(path)
		next.overlaid[dir] = append(next.overlaid[dir], filepath.Base(path))
	}
	return next
}

// Resolve returns the path without symbolic links. It fails if nothing is there.
func (s *Store) Resolve(path string) (string, error) {
	resolved, err := s.disk.resolve(path)
	if err != nil {
		// A new file in the overlay has only its directory on disk.
		if dir, dirErr := s.disk.resolve(filepath.Dir(path)); dirErr == nil {
			resolved = filepath.Join(dir, filepath.Base(path))
		}
	}
	if file, overlaid := s.overlay[resolved]; overlaid && file == nil {
		return "", fs.ErrNotExist
	} else if overlaid {
		return resolved, nil
	} else if err != nil {
		return "", err
	}
	return resolved, nil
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
	return s.disk.files.get(resolved, s.disk.readFile)
}

// List returns the entries of a resolved directory, by name. The caller must not change them.
func (s *Store) List(dir string) ([]DirEntry, error) {
	entries, err := s.disk.listings.get(dir, listDirectory)
	if err != nil || s.overlaid[dir] == nil {
		return entries, err
	}
	entries = slices.Clone(entries)
	for _, name := range s.overlaid[dir] {
		i, found := findEntry(entries, name)
		if deleted := s.overlay[filepath.Join(dir, name)] == nil; deleted && found {
			entries = slices.Delete(entries, i, i+1)
		} else if !deleted && !found {
			entries = slices.Insert(entries, i, DirEntry{Name: name})
		}
	}
	return entries, nil
}

// Has reports whether a resolved directory lists the name.
func (s *Store) Has(dir, name string) bool {
	entries, _ := s.List(dir)
	_, found := findEntry(entries, name)
	return found
}

// Refresh forgets whatever changed on disk since it was read, and reports whether anything did.
func (s *Store) Refresh() bool {
	files := s.disk.files.dropChanged()
	moved := len(s.disk.listings.dropChanged())+len(s.disk.resolved.dropChanged()) > 0
	if moved || len(files) > 0 {
		s.disk.resolved.clear()
		s.disk.originals.clear()
		s.disk.edition.Add(1)
	}
	if moved || slices.ContainsFunc(files, func(path string) bool { return filepath.Base(path) == ".gitignore" }) {
		s.disk.layout.Add(1)
	}
	return moved || len(files) > 0
}

// Layout returns a number that grows whenever Refresh finds that a walk could give another result.
func (s *Store) Layout() uint64 { return s.disk.layout.Load() }

// Edition returns a number that stays the same as long as the files in a resolved directory do.
// It reports false if it cannot tell, because an overlay or a link supplies some of them.
func (s *Store) Edition(dir string) (uint64, bool) {
	edition := s.disk.edition.Load()
	entries, _ := s.List(dir)
	return edition, s.overlaid[dir] == nil && !slices.ContainsFunc(entries, func(e DirEntry) bool { return e.Link })
}

// Within reports whether path is dir or lies below it. Both must be clean.
func Within(dir, path string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || rest[0] == filepath.Separator || strings.HasSuffix(dir, string(filepath.Separator)))
}

// CommonDir returns the deepest path that is, or lies above, each of one or more clean paths.
func CommonDir(paths []string) string {
	common := paths[0]
	for _, path := range paths {
		for !Within(common, path) && common != filepath.Dir(common) {
			common = filepath.Dir(common)
		}
	}
	return common
}
