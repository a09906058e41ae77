package vfs

import (
	"io/fs"
	"os"
	"syscall"
)

// A FileSystem is what a Store reads from. It is fs.ReadLinkFS with absolute paths.
// The Store follows symbolic links itself, so an implementation need not.
type FileSystem interface {
	// Open opens a file or a directory. A directory must be an fs.ReadDirFile.
	Open(path string) (fs.File, error)
	Lstat(path string) (fs.FileInfo, error)
	ReadLink(path string) (string, error)
}

// disk is the FileSystem of the operating system.
type disk struct{}

// Open does not wait for a writer if the path is a named pipe.
func (disk) Open(path string) (fs.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

func (disk) Lstat(path string) (fs.FileInfo, error) { return os.Lstat(path) }
func (disk) ReadLink(path string) (string, error)   { return os.Readlink(path) }
