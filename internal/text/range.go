package text

import (
	"cmp"
	"regexp"
	"sort"
)

// A Range is the bytes of a file from Start up to End. The zero Range is nowhere.
type Range struct {
	File       *File
	Start, End int
}

// IsZero reports whether the range is nowhere.
func (r Range) IsZero() bool { return r.File == nil }

// Bytes returns the range's content. The caller must not change it.
func (r Range) Bytes() []byte { return r.File.Bytes[r.Start:r.End] }

// Text returns the range's content.
func (r Range) Text() string { return string(r.Bytes()) }

// StartPosition returns where the range starts.
func (r Range) StartPosition() Position { return r.File.Position(r.Start) }

// EndPosition returns the position just after the range.
func (r Range) EndPosition() Position { return r.File.Position(r.End) }

// To returns the range from the start of r to the end of last.
func (r Range) To(last Range) Range { return r.File.Range(r.Start, last.End) }

// Head returns the empty range at the start of r.
func (r Range) Head() Range { return r.File.Range(r.Start, r.Start) }

// Tail returns the empty range at the end of r.
func (r Range) Tail() Range { return r.File.Range(r.End, r.End) }

// Contains reports whether inner lies within r.
func (r Range) Contains(inner Range) bool {
	return r.File != nil && inner.File != nil && r.File.Path == inner.File.Path &&
		r.Start <= inner.Start && inner.End <= r.End
}

// Touches reports whether two ranges of one file overlap or are next to each other.
func (r Range) Touches(other Range) bool {
	return !r.IsZero() && !other.IsZero() && r.Start <= other.End && other.Start <= r.End && r.File.Path == other.File.Path
}

// OnlyMatch returns the first group of a pattern, if the pattern matches exactly once in r.
func (r Range) OnlyMatch(pattern *regexp.Regexp) (Range, bool) {
	matches := pattern.FindAllSubmatchIndex(r.Bytes(), 2)
	if len(matches) != 1 {
		return Range{}, false
	}
	return r.File.Range(r.Start+matches[0][2], r.Start+matches[0][3]), true
}

// Compare orders ranges by path and then by offset.
func (r Range) Compare(other Range) int {
	return cmp.Or(cmp.Compare(r.File.Path, other.File.Path), r.Start-other.Start, r.End-other.End)
}

// An Origin says what wrote the generated text from Start up to the next origin.
type Origin struct {
	Start int
	From  Range
	// Verbatim is set when the text is a byte-for-byte copy of From.
	Verbatim bool
}

// Generated reports whether the range lies in generated text, which is never edited.
func (r Range) Generated() bool { return r.File != nil && len(r.File.Origins) > 0 }

// Written returns the range that a person wrote: r itself, or what generated it.
func (r Range) Written() Range {
	if !r.Generated() {
		return r
	}
	first, last := r.File.originAt(r.Start), r.File.originAt(max(r.Start, r.End-1))
	written := first.From
	if first.Verbatim {
		written.Start = min(first.From.Start+r.Start-first.Start, first.From.End)
	}
	if last.From.File == written.File && last.From.End >= written.End {
		written.End = last.From.End
		if last.Verbatim {
			written.End = max(written.Start, min(last.From.Start+r.End-last.Start, last.From.End))
		}
	}
	return written
}

// Interpolated reports whether the range starts in the literal text of a template and goes on into a value.
// Each time that the template is rendered may then give it another text.
func (r Range) Interpolated() bool {
	return r.Generated() && r.File.originAt(r.Start).Verbatim && r.Written().Text() != r.Text()
}

func (f *File) originAt(offset int) Origin {
	after := sort.Search(len(f.Origins), func(i int) bool { return f.Origins[i].Start > offset })
	return f.Origins[max(after-1, 0)]
}
