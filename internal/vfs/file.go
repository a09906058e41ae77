package vfs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"syscall"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// MaxFileSize is the largest file that is read.
const MaxFileSize = syntax.MaxFileSize

// Reasons why a file that exists cannot be read.
var (
	ErrTooLarge   = fmt.Errorf("it is larger than tfwire's limit of %d MiB", MaxFileSize>>20)
	ErrNotRegular = errors.New("it is a pipe, a device or a directory, not a regular file")
	ErrBrokenLink = errors.New("it is a symbolic link that leads nowhere")
)

// A File is a file's content, which is parsed at most once.
type File struct {
	*text.File

	// original is an earlier file with the same content, whose parse this one copies.
	original *File
	// earlier is the native parse of an earlier text of this file, or nil.
	earlier *syntax.Document
	parses  [2]struct {
		once sync.Once
		doc  *syntax.Document
	}
}

// NewFile returns a file with content that is not on disk. The path must be absolute and resolved.
func NewFile(path string, content []byte) *File {
	return &File{File: &text.File{Path: path, Bytes: content}}
}

// Revised returns a later text of a file of native HCL. Parsing it reads only what has changed.
func (f *File) Revised(content []byte) *File {
	revised := NewFile(f.Path, content)
	revised.earlier = f.Parse(syntax.Native)
	return revised
}

// Parse returns the file as HCL.
func (f *File) Parse(dialect syntax.Dialect) *syntax.Document {
	parse := &f.parses[dialect]
	parse.once.Do(func() {
		switch {
		case f.original != nil && f.original.Parse(dialect).Fault == nil:
			parse.doc = f.original.Parse(dialect).CopyFor(f.File)
		case f.earlier != nil && dialect == syntax.Native:
			parse.doc = f.earlier.Reparse(f.File)
		default:
			parse.doc = syntax.Parse(f.File, dialect)
		}
	})
	return parse.doc
}

// open does not wait for a writer if the path is a named pipe.
func open(path string) (*os.File, fs.FileInfo, error) {
	handle, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, cause(err)
	}
	info, err := handle.Stat()
	if err != nil {
		return nil, nil, errors.Join(cause(err), handle.Close())
	}
	return handle, info, nil
}

func (d *disk) readFile(path string) (*File, stamp, error) {
	handle, info, err := open(path)
	if err != nil {
		return nil, stampAt(path), err
	}
	defer func() { _ = handle.Close() }()
	switch {
	case !info.Mode().IsRegular():
		return nil, stampOf(info), ErrNotRegular
	case info.Size() > MaxFileSize:
		return nil, stampOf(info), ErrTooLarge
	}
	content := make([]byte, info.Size())
	count, err := io.ReadFull(handle, content)
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, io.EOF) {
		return nil, stampOf(info), cause(err)
	}
	return d.originals.file(path, content[:count]), stampOf(info), nil
}

// cause drops the operation and the path from an error, since findings name the file themselves.
func cause(err error) error {
	if pathError := new(fs.PathError); errors.As(err, &pathError) {
		return pathError.Err
	}
	return err
}
