package syntax

import (
	"bytes"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/text"
)

// Reparse is Parse for a native document after an edit. It parses only the attributes and blocks around the edit.
// If anything is wrong there it parses the whole file instead, so that a fault is always worded the same.
func (d *Document) Reparse(file *text.File) (doc *Document) {
	defer func() {
		if recover() != nil || doc == nil {
			doc = Parse(file, Native)
		}
	}()
	if d.Fault != nil || encodingFault(file) != nil {
		return nil
	}
	if _, fault := measure(file, inCode, pieceTokens); fault != nil {
		return nil
	}
	part, path := d.partAround(changedRange(d.File, file.Bytes))
	growth := len(file.Bytes) - len(d.File.Bytes)
	content := file.Bytes[part.Start : part.End+growth]
	// The library skips a byte order mark at the start of any text, and a large part is best read in pieces.
	if bytes.HasPrefix(content, []byte(text.BOM)) || len(content) > pieceTokens {
		return nil
	}
	parsed, diags := hclsyntax.ParseConfig(content, "", hcl.Pos{Line: 1, Column: 1, Byte: part.Start})
	if diags.HasErrors() {
		return nil
	}

	doc = &Document{File: file, Dialect: Native, Body: d.copyWith(false, func(r text.Range) text.Range {
		if r.Start >= part.End {
			r.Start += growth
		}
		if r.End > part.End {
			r.End += growth
		}
		return file.Range(r.Start, r.End)
	})}
	old, copied := &d.Body, &doc.Body
	for _, i := range path {
		old, copied = &old.Blocks[i].Body, &copied.Blocks[i].Body
	}
	fresh := convertBody(file, parsed.Body.(*hclsyntax.Body), false)
	copied.Attributes = splice(old.Attributes, copied.Attributes, fresh.Attributes, part)
	copied.Blocks = splice(old.Blocks, copied.Blocks, fresh.Blocks, part)
	if copied.repeatsAName() {
		return nil
	}
	return doc
}

// changedRange returns the smallest range of a file that covers all its differences from another text.
func changedRange(file *text.File, other []byte) text.Range {
	start, end, otherEnd := 0, len(file.Bytes), len(other)
	for start < min(end, otherEnd) && file.Bytes[start] == other[start] {
		start++
	}
	for start < min(end, otherEnd) && file.Bytes[end-1] == other[otherEnd-1] {
		end, otherEnd = end-1, otherEnd-1
	}
	return file.Range(start, end)
}

// partAround returns whole lines around a change that can be parsed by themselves,
// and the index of each nested block on the way to them.
func (d *Document) partAround(change text.Range) (part text.Range, path []int) {
	part, _ = between(change, append(d.lineStarts(), 0, len(d.File.Bytes)+1))
	part.End = min(part.End, len(d.File.Bytes))
	for body := &d.Body; ; {
		i := slices.IndexFunc(body.Blocks, func(b *Block) bool { return b.Braces.Contains(change) })
		if i < 0 {
			return part, path
		}
		block := body.Blocks[i]
		inner, found := between(change, appendLineStart(block.lineStarts(), d.File, block.Braces.End-1))
		if !found {
			return part, path
		}
		body, part, path = &block.Body, inner, append(path, i)
	}
}

// between returns the range from the last cut at or before a change to the first cut after it.
func between(change text.Range, cuts []int) (text.Range, bool) {
	slices.Sort(cuts)
	first, _ := slices.BinarySearch(cuts, change.Start+1)
	last, _ := slices.BinarySearch(cuts, change.End+1)
	if first == 0 || last == len(cuts) {
		return text.Range{}, false
	}
	return change.File.Range(cuts[first-1], cuts[last]), true
}

// lineStarts returns the starts of the lines on which an attribute or a block begins. No token spans one.
func (b *Body) lineStarts() (starts []int) {
	for _, a := range b.Attributes {
		starts = appendLineStart(starts, a.NameRange.File, a.NameRange.Start)
	}
	for _, block := range b.Blocks {
		starts = appendLineStart(starts, block.Header.File, block.Header.Start)
	}
	return starts
}

// appendLineStart adds the start of an offset's line, if only blanks lie between them.
func appendLineStart(starts []int, file *text.File, offset int) []int {
	if before := bytes.TrimRight(file.Bytes[:offset], " \t"); bytes.HasSuffix(before, []byte("\n")) {
		return append(starts, len(before))
	}
	return starts
}

// splice replaces, among the copies of the old items, those that started in the part with the fresh ones.
func splice[Item interface{ Range() text.Range }](old, copies, fresh []Item, part text.Range) []Item {
	from := func(offset int) int {
		i, _ := slices.BinarySearchFunc(old, offset, func(item Item, at int) int { return item.Range().Start - at })
		return i
	}
	return slices.Replace(copies, from(part.Start), from(part.End), fresh...)
}

func (b *Body) repeatsAName() bool {
	names := make(map[string]bool, len(b.Attributes))
	for _, a := range b.Attributes {
		names[a.Name] = true
	}
	return len(names) < len(b.Attributes)
}
