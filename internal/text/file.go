// Package text has file contents, positions in them and edits of them, and finds the word behind a misspelling.
package text

import (
	"bytes"
	"sort"
	"sync"
	"unicode/utf8"
)

// BOM is the UTF-8 byte order mark.
const BOM = "\uFEFF"

// A File is the content of one file at one moment. It never changes.
type File struct {
	// Path is absolute, with symbolic links resolved.
	Path  string
	Bytes []byte
	// Origins is set for generated text, in order of Start: it says what wrote each part.
	Origins []Origin

	indexOnce  sync.Once
	lineStarts []int
}

// A Position is a point in a file. Line and Column count from 1, in characters; Byte counts from 0.
type Position struct {
	Line, Column, Byte int
}

// Range returns the bytes from start up to end.
func (f *File) Range(start, end int) Range { return Range{File: f, Start: start, End: end} }

// Position returns the line and column of a byte offset. A byte order mark takes no column.
func (f *File) Position(offset int) Position {
	offset = min(max(offset, 0), len(f.Bytes))
	starts := f.lines()
	line := sort.SearchInts(starts, offset+1)
	before := f.Bytes[starts[line-1]:offset]
	if line == 1 {
		before = bytes.TrimPrefix(before, []byte(BOM))
	}
	return Position{Line: line, Column: utf8.RuneCount(before) + 1, Byte: offset}
}

// LineCount returns the number of lines, counting the empty one after a final line end.
func (f *File) LineCount() int { return len(f.lines()) }

// Line returns a line without its line end or byte order mark. Past the last line it is empty.
func (f *File) Line(number int) Range {
	starts := f.lines()
	if number < 1 || number > len(starts) {
		return f.Range(len(f.Bytes), len(f.Bytes))
	}
	start, end := starts[number-1], len(f.Bytes)
	if number < len(starts) {
		end = starts[number] - 1
	}
	if end > start && f.Bytes[end-1] == '\r' {
		end--
	}
	if number == 1 && bytes.HasPrefix(f.Bytes, []byte(BOM)) {
		start = len(BOM)
	}
	return f.Range(start, end)
}

// LineEnd returns "\r\n" if the file's first line ends so, else "\n".
func (f *File) LineEnd() string {
	if i := bytes.IndexByte(f.Bytes, '\n'); i > 0 && f.Bytes[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// Contains reports whether the word occurs anywhere in the file.
func (f *File) Contains(word string) bool { return bytes.Contains(f.Bytes, []byte(word)) }

func (f *File) lines() []int {
	f.indexOnce.Do(func() {
		f.lineStarts = make([]int, 1, bytes.Count(f.Bytes, []byte{'\n'})+1)
		for i, b := range f.Bytes {
			if b == '\n' {
				f.lineStarts = append(f.lineStarts, i+1)
			}
		}
	})
	return f.lineStarts
}
