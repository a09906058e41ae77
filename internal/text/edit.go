package text

import (
	"cmp"
	"slices"
)

// An Edit replaces a range with text.
type Edit struct {
	Range Range
	Text  string
	// Create says that the file does not exist yet; Range is then empty.
	Create bool
	// Items is set for an insertion of whole items into a list, an object or a block. It has their names, with
	// a space between two. Insertions of different items at one offset give valid code in any order.
	Items string
}

// Replace returns the edit that replaces r.
func Replace(r Range, with string) Edit { return Edit{Range: r, Text: with} }

// Remove returns the edit that takes r out.
func Remove(r Range) Edit { return Edit{Range: r} }

// CreateFile returns the edit that makes a new file.
func CreateFile(path, content string) Edit {
	return Edit{Range: Range{File: &File{Path: path}}, Text: content, Create: true}
}

// Path returns the file that the edit changes.
func (e Edit) Path() string { return e.Range.File.Path }

// An editKey is the same for two edits that do the same.
type editKey struct {
	path, text string
	start, end int
	create     bool
}

func (e Edit) key() editKey { return editKey{e.Path(), e.Text, e.Range.Start, e.Range.End, e.Create} }

// Equal reports whether two edits do the same.
func (e Edit) Equal(other Edit) bool { return e.key() == other.key() }

// Touches reports whether two edits overlap or meet, so that the result could depend on their order.
func (e Edit) Touches(other Edit) bool {
	return e.Range.Touches(other.Range)
}

// A Change is all that happens to one file: edits in order of offset, none overlapping another.
type Change struct {
	// Before is the file as it was read. It is empty for a new file.
	Before *File
	Edits  []Edit
}

// Changes groups edits by file, in order of path. Equal edits count once;
// insertions at one offset keep their order.
func Changes(edits []Edit) []Change {
	sorted := slices.Clone(edits)
	slices.SortStableFunc(sorted, func(a, b Edit) int { return a.Range.Compare(b.Range) })
	var changes []Change
	seen := make(map[editKey]bool, len(edits))
	for _, e := range sorted {
		if len(changes) == 0 || changes[len(changes)-1].Path() != e.Path() {
			changes = append(changes, Change{Before: e.Range.File})
		}
		last := &changes[len(changes)-1]
		if !seen[e.key()] {
			seen[e.key()] = true
			last.Edits = append(last.Edits, e)
		}
	}
	return changes
}

// Path returns the file that changes.
func (c Change) Path() string { return c.Before.Path }

// Creates reports whether the file is new.
func (c Change) Creates() bool { return len(c.Edits) > 0 && c.Edits[0].Create }

// Valid reports whether the edits lie within the file and none overlaps another.
func (c Change) Valid() bool {
	done := 0
	for _, e := range c.Edits {
		if e.Range.Start < done || e.Range.End < e.Range.Start || e.Create && len(c.Edits) > 1 {
			return false
		}
		done = e.Range.End
	}
	return done <= len(c.Before.Bytes)
}

// After returns the file's new content.
func (c Change) After() []byte {
	after := make([]byte, 0, len(c.Before.Bytes))
	done := 0
	for _, e := range c.Edits {
		after = append(append(after, c.Before.Bytes[done:e.Range.Start]...), e.Text...)
		done = e.Range.End
	}
	return append(after, c.Before.Bytes[done:]...)
}

// A span is an edit of either of two changes, as offsets into the text between the two.
// The growth is how many bytes the first or the next change adds there.
type span struct {
	start, end              int
	firstGrowth, nextGrowth int
}

// Then returns the one change that does c and then next, whose ranges refer to c.After().
func (c Change) Then(next Change) Change {
	if c.Creates() {
		return Change{Before: c.Before, Edits: []Edit{CreateFile(c.Path(), string(next.After()))}}
	}
	var spans []span
	grown := 0
	for _, e := range c.Edits {
		start := e.Range.Start + grown
		spans = append(spans, span{start: start, end: start + len(e.Text), firstGrowth: e.growth()})
		grown += e.growth()
	}
	for _, e := range next.Edits {
		spans = append(spans, span{start: e.Range.Start, end: e.Range.End, nextGrowth: e.growth()})
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })

	// Spans that touch become one edit. Its ends lie in text that neither change altered,
	// so the growth so far gives their offsets before the first change and after the next.
	composed, after := Change{Before: c.Before}, next.After()
	var first, second int
	for i := 0; i < len(spans); {
		end := spans[i].end
		from, textFrom := spans[i].start-first, spans[i].start+second
		for ; i < len(spans) && spans[i].start <= end; i++ {
			end = max(end, spans[i].end)
			first += spans[i].firstGrowth
			second += spans[i].nextGrowth
		}
		edit := Replace(c.Before.Range(from, end-first), string(after[textFrom:end+second]))
		composed.Edits = append(composed.Edits, edit)
	}
	return composed
}

func (e Edit) growth() int { return len(e.Text) - (e.Range.End - e.Range.Start) }
