package vfs

import (
	"errors"
	"fmt"
	"sync"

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
	// earlier is the parse of this file before an edit, or nil.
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

// Revised returns a file of native HCL after an edit. Parsing it reads only what has changed.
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
