package lsp

import (
	"bytes"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tfwire/tfwire/internal/text"
)

// An encoding is the unit in which a position counts along a line.
type encoding string

const (
	utf16Units encoding = "utf-16"
	utf8Units  encoding = "utf-8"
)

// first returns the length, in units and in bytes, of a text's first character.
func (e encoding) first(content []byte) (units, size int) {
	r, size := utf8.DecodeRune(content)
	if e == utf8Units {
		return size, size
	}
	return utf16.RuneLen(r), size
}

// line returns a line, counted from 0, as the editor has it. Editors hide the byte order mark
// of a file that they read, so one counts only in text that the editor has sent.
func (f *files) line(file *text.File, number int) text.Range {
	line := file.Line(number + 1)
	if number == 0 && f.at(file.Path) != nil {
		line.Start = 0
	}
	return line
}

func (f *files) position(file *text.File, offset int) position {
	at := position{Line: file.Position(offset).Line - 1}
	line := f.line(file, at.Line)
	for before := file.Bytes[line.Start:min(max(offset, line.Start), line.End)]; len(before) > 0; {
		units, size := f.encoding.first(before)
		at.Character, before = at.Character+units, before[size:]
	}
	return at
}

// offset returns the byte at a position. A position past the end of its line, or of the file, means that end.
func (f *files) offset(file *text.File, at position) int {
	line := f.line(file, max(at.Line, 0))
	for left := at.Character; line.Start < line.End; {
		units, size := f.encoding.first(line.Bytes())
		left -= units
		if left < 0 {
			break
		}
		line.Start += size
	}
	return line.Start
}

func (f *files) rangeAt(doc *document, s span) text.Range {
	start := f.offset(doc.file.File, s.Start)
	return doc.file.Range(start, max(start, f.offset(doc.file.File, s.End)))
}

// span returns a range in the client's terms. The range may lie in an earlier text of an open file.
func (f *files) span(r text.Range) span {
	if doc := f.at(r.File.Path); doc != nil && doc.file.File != r.File {
		start, _ := moveOffset(r.Start, r.File, doc.file.File)
		end, _ := moveOffset(r.End, r.File, doc.file.File)
		r = doc.file.Range(start, end)
	}
	return span{f.position(r.File, r.Start), f.position(r.File, r.End)}
}

func (f *files) location(r text.Range) location { return location{f.uri(r.File.Path), f.span(r)} }

// moveOffset moves an offset from one text of a file to another.
// It reports false for an offset in the part that differs.
func moveOffset(offset int, from, to *text.File) (int, bool) {
	before, after := from.Bytes[:offset], from.Bytes[offset:]
	switch {
	case bytes.HasPrefix(to.Bytes, before):
		return offset, true
	case bytes.HasSuffix(to.Bytes, after):
		return len(to.Bytes) - len(after), true
	}
	return min(offset, len(to.Bytes)), false
}
