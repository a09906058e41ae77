package settings

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A Tree gives each path the settings of its nearest file, overridden by a front end's own options.
// It reads each file once, when a path first needs it. It is safe for concurrent use.
type Tree struct {
	store   *vfs.Store
	read    Reader
	options Settings

	mutex  sync.Mutex
	byPath map[string]*nearest
	// distinct holds each value of byPath once.
	distinct []*nearest
	// downloads holds the arguments of Download.
	downloads map[string]string
}

// nearest is what one file says, under the options. A file with a fault counts as empty.
type nearest struct {
	settings Settings
	fault    error
	// dir is the file's directory, or "" if there is no file.
	dir string
}

// NewTree returns the settings of the files in a store. If read is nil, the options alone apply everywhere.
func NewTree(store *vfs.Store, read Reader, options Settings) *Tree {
	return &Tree{store: store, read: read, options: options, byPath: map[string]*nearest{}, downloads: map[string]string{}}
}

// For returns the settings of a directory or a file. The path is absolute, with links resolved.
func (t *Tree) For(path string) Settings { return t.nearest(path).settings }

// Home returns the directory of a path's nearest settings file, or "". Paths with the same one have the same settings.
func (t *Tree) Home(path string) string { return t.nearest(path).dir }

// Fault returns what is wrong with the nearest settings file of a path, or nil.
func (t *Tree) Fault(path string) error { return t.nearest(path).fault }

// Excludes reports whether a path's own settings exclude it.
func (t *Tree) Excludes(path string) bool { return t.For(path).Excludes(path) }

// AnyShows reports whether the settings of some path that was asked about show a rule's findings of this severity.
func (t *Tree) AnyShows(name finding.RuleName, severity finding.Severity) bool {
	return t.Any(func(s Settings) bool { return s.Shows(name, severity) })
}

// Any reports whether the settings of some path that was asked about meet a condition.
func (t *Tree) Any(meets func(Settings) bool) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return slices.ContainsFunc(t.distinct, func(n *nearest) bool { return meets(n.settings) })
}

// Download says that a directory holds a remote module, which may bring its authors' settings along.
// All in it gets the settings of another path. Call it before asking about any of that.
func (t *Tree) Download(dir, judgedLike string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.downloads[dir] = judgedLike
}

func (t *Tree) nearest(path string) *nearest {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.read == nil {
		path = ""
	}
	// A downloaded module may bring its authors' settings along. It is judged under those of its root.
	for _, downloads := range []string{".terraform", ".terragrunt-cache"} {
		path, _, _ = strings.Cut(path, string(filepath.Separator)+downloads+string(filepath.Separator))
	}
	for dir := path; t.byPath[path] == nil && len(t.downloads) > 0 && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if other, found := t.downloads[dir]; found {
			t.byPath[path] = t.search(other)
		}
	}
	return t.search(path)
}

func (t *Tree) search(path string) *nearest {
	if found := t.byPath[path]; found != nil {
		return found
	}
	found := &nearest{settings: t.options}
	switch {
	case path == "":
	case t.hasFile(path):
		s, err := t.read(t.store, filepath.Join(path, FileName))
		found = &nearest{s.Merge(t.options), err, path}
	case path != filepath.Dir(path):
		t.byPath[path] = t.search(filepath.Dir(path))
		return t.byPath[path]
	}
	t.byPath[path], t.distinct = found, append(t.distinct, found)
	return found
}

// hasFile is true for a broken link too, so that it is reported and not passed over.
func (t *Tree) hasFile(dir string) bool {
	if t.store.KnownToLack(dir, FileName) {
		return false
	}
	_, err := t.store.Resolve(filepath.Join(dir, FileName))
	return err == nil || errors.Is(err, vfs.ErrBrokenLink)
}
