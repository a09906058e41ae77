package ansible

import (
	"path/filepath"

	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A Tree is the Ansible side of a repository. It reads nothing until it is asked, and nothing outside the repository.
type Tree struct {
	store *vfs.Store
	top   string

	inventories map[string]*Inventory
	searched    map[search][]Found
	survey      *survey
}

// NewTree returns the tree of the repository whose top is given.
func NewTree(store *vfs.Store, top string) *Tree {
	return &Tree{store: store, top: top, inventories: map[string]*Inventory{}, searched: map[search][]Found{}}
}

// read returns nil for a file that cannot be read or really lies outside the repository.
func (t *Tree) read(path string) *text.File {
	resolved, err := t.store.Resolve(path)
	if err != nil || !vfs.Within(t.top, resolved) || vfs.Within(filepath.Join(t.top, ".git"), resolved) {
		return nil
	}
	file, err := t.store.Read(resolved)
	if err != nil {
		return nil
	}
	return file.File
}

// upwards returns a directory and those above it, as far as the top.
func (t *Tree) upwards(dir string) []string {
	var dirs []string
	for ; vfs.Within(t.top, dir); dir = filepath.Dir(dir) {
		if dirs = append(dirs, dir); dir == t.top {
			break
		}
	}
	return dirs
}
