package vfs

import (
	"bytes"
	"cmp"
	"errors"
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
)

// A FileSystem is what a Store reads from. Unlike other users of this interface, a Store gives it absolute paths.
// The Store follows symbolic links itself, so an implementation need not.
type FileSystem fs.ReadLinkFS

// disk is the FileSystem of the operating system.
type disk struct{}

// Open does not wait for a writer if the path is a named pipe.
func (disk) Open(path string) (fs.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

func (disk) Lstat(path string) (fs.FileInfo, error) { return os.Lstat(path) }
func (disk) ReadLink(path string) (string, error)   { return os.Readlink(path) }

// A reader reads from a FileSystem and remembers what it has read.
type reader struct {
	system   *mounts
	files    cache[*File]
	listings cache[[]DirEntry]
	resolved cache[string]
	// twin, if set, has another version of the same files.
	twin *Store
	// byContent maps a hash of a content to the first *File that had it.
	// Large repositories copy files such as context.tf into hundreds of modules.
	byContent sync.Map
	// treeVersion and fileVersion count the changes that Store.Refresh has found.
	treeVersion, fileVersion atomic.Uint64
}

// A DirEntry is one name in a directory.
type DirEntry struct {
	Name string
	// Dir is set for a directory, but not for a link to one.
	Dir  bool
	Link bool
}

func findEntry(entries []DirEntry, name string) (int, bool) {
	return slices.BinarySearchFunc(entries, name, func(e DirEntry, n string) int { return cmp.Compare(e.Name, n) })
}

var contentSeed = maphash.MakeSeed()

func (r *reader) readFile(path string) (*File, stamp, error) {
	handle, err := r.system.Open(path)
	if err != nil {
		return nil, stampOf(r.system.Lstat(path)), err
	}
	defer handle.Close()
	info, err := handle.Stat()
	stamp := stampOf(info, err)
	switch {
	case err != nil:
		return nil, stamp, err
	case !info.Mode().IsRegular():
		return nil, stamp, ErrNotRegular
	case info.Size() > MaxFileSize:
		return nil, stamp, ErrTooLarge
	}
	content := make([]byte, info.Size())
	count, err := io.ReadFull(handle, content)
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, io.EOF) {
		return nil, stamp, err
	}
	if r.twin != nil {
		if same, err := r.twin.Read(path); err == nil && same.Path == path && bytes.Equal(same.Bytes, content[:count]) {
			return same, stamp, nil
		}
	}
	file := NewFile(path, content[:count])
	first, seen := r.byContent.LoadOrStore(maphash.Bytes(contentSeed, file.Bytes), file)
	if original := first.(*File); seen && bytes.Equal(original.Bytes, file.Bytes) {
		file.original, file.Bytes = original, original.Bytes
	}
	return file, stamp, nil
}

func (r *reader) readDir(path string) (entries []DirEntry, _ stamp, _ error) {
	stamp := stampOf(r.system.Lstat(path))
	found, err := fs.ReadDir(r.system, path)
	for _, entry := range found {
		entries = append(entries, DirEntry{entry.Name(), entry.IsDir(), entry.Type()&fs.ModeSymlink != 0})
	}
	return entries, stamp, err
}

// resolve returns the path without symbolic links.
func (r *reader) resolve(path string) (string, error) {
	return r.resolved.get(path, func(path string) (string, stamp, error) {
		if filepath.Dir(path) == path {
			return path, unwatched, nil
		}
		dir, err := r.resolve(filepath.Dir(path))
		if err != nil {
			return "", unwatched, err
		}
		name, entries := filepath.Base(path), r.listings.peek(dir)
		path = filepath.Join(dir, name)
		if i, found := findEntry(entries, name); found && !entries[i].Link {
			return path, unwatched, nil
		}
		info, err := r.system.Lstat(path)
		switch {
		case err != nil:
			return "", stamp{}, err
		case info.Mode()&fs.ModeSymlink == 0:
			return path, unwatched, nil
		}
		target, err := r.followLink(dir, name)
		return target, stampOf(info, nil), err
	})
}

// followLink returns where a link in a resolved directory leads, through any further links.
func (r *reader) followLink(dir, name string) (string, error) {
	const maxLinks = 255
	for steps, links := []string{name}, 0; len(steps) > 0; {
		path := filepath.Join(dir, steps[0])
		steps = steps[1:]
		info, err := r.system.Lstat(path)
		switch {
		case errors.Is(err, fs.ErrPermission):
			return "", err
		case err == nil && (info.IsDir() || len(steps) == 0 && info.Mode()&fs.ModeSymlink == 0):
			dir = path
			continue
		}
		links++
		target, err := r.system.ReadLink(path)
		if err != nil || links > maxLinks {
			return "", ErrBrokenLink
		}
		volume := filepath.VolumeName(target)
		if filepath.IsAbs(target) {
			dir = volume + string(filepath.Separator)
		}
		steps = append(strings.Split(filepath.ToSlash(target[len(volume):]), "/"), steps...)
	}
	return dir, nil
}
