package ansible

import (
	"path/filepath"

	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A repository gives access to Ansible's files. It reads them on demand, and nothing outside dir.
type repository struct {
	store *vfs.Store
	dir   string

	searched map[search][]Source
	// declared searches all files for the Collection, once. It also fills lists.
	declared func() bool
	lists    []*CollectionList
}

// read returns nil for a file that cannot be read or really lies outside the repository.
func (r *repository) read(path string) *text.File {
	resolved, err := r.store.Resolve(path)
	if err != nil || !vfs.Within(r.dir, resolved) || vfs.Within(filepath.Join(r.dir, ".git"), resolved) {
		return nil
	}
	file, err := r.store.Read(resolved)
	if err != nil {
		return nil
	}
	return file.File
}

// upwards returns a directory and those above it, as far as the repository's own.
func (r *repository) upwards(dir string) []string {
	var dirs []string
	for ; vfs.Within(r.dir, dir); dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
		if dir == r.dir {
			break
		}
	}
	return dirs
}
