package vfs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Reasons why a file is not written.
var (
	ErrOutside     = errors.New("it lies outside the repository")
	ErrThroughLink = errors.New("its path goes through a symbolic link")
	ErrSpecialFile = errors.New("it is not a regular file")
	ErrReadOnly    = errors.New("it is read-only")
	ErrReadOnlyDir = errors.New("its directory is read-only")
	ErrNoSpace     = errors.New("the disk is full, or a quota or size limit is reached")
	ErrChanged     = errors.New("it has changed since tfwire read it")
)

// failure turns an error into one that names the user's file, not a temporary one.
func failure(path string, err error) error {
	if err == nil {
		return nil
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		err = errno
		if errno == syscall.ENOSPC || errno == syscall.EDQUOT || errno == syscall.EFBIG {
			err = ErrNoSpace
		}
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// Writable returns an error if Write would refuse to replace, create or delete the file at path.
// Both paths are absolute, with symbolic links resolved.
func Writable(repository, path string) error { return failure(path, refusal(repository, path)) }

func refusal(repository, path string) error {
	inside, err := filepath.Rel(repository, path)
	steps := strings.Split(strings.ToLower(inside), string(filepath.Separator))
	if err != nil || !filepath.IsLocal(inside) || slices.Contains(steps, ".git") {
		return ErrOutside
	}
	dir := filepath.Dir(path)
	if resolved, err := filepath.EvalSymlinks(dir); err != nil {
		return err
	} else if resolved != dir || filepath.Clean(path) != path {
		return ErrThroughLink
	}
	if info, err := os.Stat(dir); err != nil {
		return err
	} else if readOnly(dir, info) {
		return ErrReadOnlyDir
	}
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.Mode()&fs.ModeSymlink != 0:
		return ErrThroughLink
	case !info.Mode().IsRegular():
		return ErrSpecialFile
	case readOnly(path, info):
		return ErrReadOnly
	}
	return nil
}

// ownerWrite is the owner's permission to write. A file without it is left alone, even by root, who could replace it.
const ownerWrite = 0o200
