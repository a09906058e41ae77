package vfs

import (
	"errors"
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

// A WriteError says why one file is not written.
type WriteError struct {
	Path  string
	Cause error
}

func (e *WriteError) Error() string { return "cannot write " + e.Path + ": " + e.Cause.Error() }

func (e *WriteError) Unwrap() error { return e.Cause }

// failure turns an error into a *WriteError that names the user's file, not a temporary one.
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
	return &WriteError{Path: path, Cause: err}
}

// Writable returns a *WriteError if Write would refuse to replace, create or delete the file at path.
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
