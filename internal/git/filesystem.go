package git

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tfwire/tfwire/internal/vfs"
)

// Store returns the working tree as it would be with the commit checked out: what Git does not track stays.
// Files that are the same in both are not read from Git, and share their parse. An untracked file that
// isNew accepts is left out of its directory's listing.
func (r *Revision) Store(work *vfs.Store, isNew func(path string) bool) *vfs.Store {
	return work.Beside(checkout{r, work, isNew})
}

type checkout struct {
	*Revision
	work  *vfs.Store
	isNew func(path string) bool
}

func (c checkout) Lstat(path string) (fs.FileInfo, error) {
	old, known := c.entries[c.relative(path)]
	switch {
	case !known || old.skipped:
		return c.work.FileSystem().Lstat(path)
	case old.id == "":
		return nil, fs.ErrNotExist
	}
	return info{name: filepath.Base(path), kind: old.kind}, nil
}

func (c checkout) ReadLink(path string) (string, error) {
	old := c.entries[c.relative(path)]
	if old.kind != fs.ModeSymlink {
		return c.work.FileSystem().ReadLink(path)
	}
	target, err := c.objects.read(old.id)
	return filepath.FromSlash(string(target)), err
}

func (c checkout) ReadDir(dir string) ([]fs.DirEntry, error) {
	now, err := fs.ReadDir(c.work.FileSystem(), dir)
	if err != nil && !c.Had(dir) {
		return nil, err
	}
	entries := slices.DeleteFunc(now, func(e fs.DirEntry) bool {
		path := filepath.Join(dir, e.Name())
		_, known := c.entries[c.relative(path)]
		return known || !e.IsDir() && c.isNew(path)
	})
	for _, name := range c.Names(dir) {
		if found, err := c.Lstat(filepath.Join(dir, name)); err == nil {
			entries = append(entries, fs.FileInfoToDirEntry(found))
		}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}

func (c checkout) Open(path string) (fs.File, error) {
	old, known := c.entries[c.relative(path)]
	switch {
	case !known: // a state is among these, and the store must not keep one
		return c.work.FileSystem().Open(path)
	case old.id == "":
		return nil, fs.ErrNotExist
	case old.kind != 0:
		return nil, vfs.ErrNotRegular
	}
	var content []byte
	var err error
	if c.Differs(c.work, path) {
		content, err = c.objects.read(old.id)
	} else {
		content, err = c.current(path)
	}
	if err != nil {
		return nil, err
	}
	return file{bytes.NewReader(content), info{name: filepath.Base(path), size: int64(len(content))}}, nil
}

func (c checkout) current(path string) ([]byte, error) {
	file, err := c.work.Read(path)
	if err != nil {
		return nil, err
	}
	return file.Bytes, nil
}

type file struct {
	*bytes.Reader
	info info
}

func (f file) Stat() (fs.FileInfo, error) { return f.info, nil }
func (file) Close() error                 { return nil }

type info struct {
	name string
	kind fs.FileMode
	size int64
}

func (i info) Name() string      { return i.name }
func (i info) Size() int64       { return i.size }
func (i info) Mode() fs.FileMode { return i.kind }
func (i info) IsDir() bool       { return i.kind.IsDir() }
func (info) ModTime() time.Time  { return time.Time{} }
func (info) Sys() any            { return nil }
