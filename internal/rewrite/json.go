package rewrite

import (
	"bytes"
	"slices"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// A part is an item of a JSON object, or an element of an array. An element has no key.
type part struct {
	whole      text.Range
	key, value *syntax.Expr
}

func partsOf(value *syntax.Expr) []part {
	var parts []part
	items, _ := value.Items()
	for _, item := range items {
		parts = append(parts, part{item.Range(), item.Key, item.Value})
	}
	elements, _ := value.Elements()
	for _, element := range elements {
		parts = append(parts, part{whole: element.Range, value: element})
	}
	return parts
}

// writeJSONRemovals makes the edits for all removals from a file at once, since together they decide which commas stay.
func (p *Plan) writeJSONRemovals() {
	var files []*text.File
	for _, r := range p.jsonRemovals {
		if !slices.Contains(files, r.File) {
			files = append(files, r.File)
			p.prune(syntax.ParseJSONValue(r.File))
		}
	}
	p.jsonRemovals = nil
}

// A removal is a range to take out of a JSON file. The engines refuse a block type or label with nothing
// under it, so the parts round the range go too if it leaves them empty, but none that reaches beyond limit.
type removal struct {
	text.Range
	limit text.Range
}

// removes reports whether a part is removed, or is left empty by removals.
func (p *Plan) removes(it part) bool {
	covered := func(inner text.Range) bool {
		return slices.ContainsFunc(p.jsonRemovals, func(r removal) bool { return r.Contains(inner) })
	}
	if covered(it.whole) {
		return true
	}
	mayEmpty := func(r removal) bool { return it.whole.Contains(r.Range) && r.limit.Contains(it.whole) }
	if !slices.ContainsFunc(p.jsonRemovals, mayEmpty) {
		return false
	}
	inner := partsOf(it.value)
	stays := func(other part) bool { return !p.removes(other) }
	return covered(it.value.Range) || len(inner) > 0 && !slices.ContainsFunc(inner, stays)
}

// prune makes the edits that take the removed parts, and their commas, out of a value.
func (p *Plan) prune(value *syntax.Expr) {
	parts, file := partsOf(value), value.Range.File
	lastKept := len(parts) - 1
	for lastKept >= 0 && p.removes(parts[lastKept]) {
		lastKept--
	}
	for i, it := range parts[:lastKept+1] {
		if p.removes(it) {
			p.Add(text.Remove(file.Range(it.whole.Start, parts[i+1].whole.Start)))
		} else if slices.ContainsFunc(p.jsonRemovals, func(r removal) bool { return it.whole.Contains(r.Range) }) {
			p.prune(it.value)
		}
	}
	switch last := len(parts) - 1; {
	case lastKept == last:
	case lastKept < 0:
		p.Add(text.Remove(inside(value.Range)))
	default:
		p.Add(text.Remove(file.Range(parts[lastKept].whole.End, parts[last].whole.End)))
	}
}

// AddJSONBlocks adds top-level blocks of one type, without labels, to a JSON file. If the file has such blocks,
// the new ones join their array, so that no key is repeated. Otherwise they follow the given block.
func (p *Plan) AddJSONBlocks(doc *syntax.Document, after *syntax.Block, blockType string, bodies ...Value) {
	existing := slices.Collect(doc.BlocksOf(blockType))
	if len(existing) == 0 {
		var elements []string
		for i, body := range bodies {
			if i > 0 {
				elements[len(elements)-1] += ","
			}
			elements = append(elements, body.lines(syntax.JSON)...)
		}
		array := enclose(jsonString(blockType)+": [", elements, "]")
		p.Add(text.Replace(after.Property.Tail(), jsonAfter(after.Property, array)))
		return
	}
	last, added := existing[len(existing)-1], ""
	for _, body := range bodies {
		added += jsonAfter(last.Braces, body.lines(syntax.JSON))
	}
	if !bytes.HasSuffix(last.Property.Bytes(), []byte("]")) {
		p.Add(text.Replace(doc.File.Range(last.Braces.Start, last.Braces.Start+1), "[{"))
		added += "]"
	}
	p.Add(text.Replace(last.Braces.Tail(), added))
}

// MergeJSONBlock adds items to a JSON file's top-level block of one type.
// If the file has none, a new one follows the given block.
func (p *Plan) MergeJSONBlock(doc *syntax.Document, after *syntax.Block, blockType string, items ...Item) *Plan {
	if existing := doc.Block(blockType); existing != nil {
		return p.AppendToBlock(existing, items...)
	}
	lines := itemLines([]Item{{blockType, Block(items...)}}, syntax.JSON)
	return p.Add(text.Replace(after.Property.Tail(), jsonAfter(after.Property, lines)))
}

// jsonAfter returns the text to insert after a part of a JSON file: a comma, then the lines, laid out like that part.
func jsonAfter(earlier text.Range, lines []string) string {
	if isOneLine(earlier.File) {
		return ", " + oneLine(lines)
	}
	indent := indentAt(earlier.File, earlier.Start)
	return "," + earlier.File.LineEnd() + indent + layOut(earlier.File, indent, lines)
}

func isOneLine(file *text.File) bool {
	return !bytes.Contains(bytes.TrimSpace(file.Bytes), []byte("\n"))
}
