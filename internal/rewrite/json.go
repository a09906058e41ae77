package rewrite

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// A part is an item of a JSON object, or an element of an array, which has no key.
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

// writeJSONRemovals takes out the removed parts of each JSON file together, since they decide which commas stay.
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

// A removal is a part of a JSON file that goes. That of a block takes with it the labels that it leaves empty,
// which the engines would refuse, as far up as its type.
type removal struct {
	text.Range
	upTo text.Range
}

func (p *Plan) goes(it part) bool {
	within := false
	for _, r := range p.jsonRemovals {
		if r.Contains(it.whole) {
			return true
		}
		within = within || it.whole.Contains(r.Range) && r.upTo.Contains(it.whole)
	}
	if !within {
		return false
	}
	inner := partsOf(it.value)
	return slices.ContainsFunc(p.jsonRemovals, func(r removal) bool { return r.Contains(it.value.Range) }) ||
		len(inner) > 0 && !slices.ContainsFunc(inner, func(other part) bool { return !p.goes(other) })
}

func (p *Plan) prune(value *syntax.Expr) {
	parts, file := partsOf(value), value.Range.File
	lastKept := len(parts) - 1
	for lastKept >= 0 && p.goes(parts[lastKept]) {
		lastKept--
	}
	for i, it := range parts[:lastKept+1] {
		if p.goes(it) {
			p.Add(text.Remove(file.Range(it.whole.Start, parts[i+1].whole.Start)))
		} else if slices.ContainsFunc(p.jsonRemovals, func(r removal) bool { return it.whole.Contains(r.Range) }) {
			p.prune(it.value)
		}
	}
	switch last := len(parts) - 1; {
	case lastKept == last:
	case lastKept < 0:
		p.Add(text.Remove(Inside(value.Range)))
	default:
		p.Add(text.Remove(file.Range(parts[lastKept].whole.End, parts[last].whole.End)))
	}
}

// AddJSONBlocks adds top-level blocks of one type without labels. They join those that the file has, so that no key
// is there twice, or else follow the property of another block.
func (p *Plan) AddJSONBlocks(doc *syntax.Document, beside *syntax.Block, blockType string, bodies ...Value) {
	file, existing := doc.File, slices.Collect(doc.BlocksOf(blockType))
	if len(existing) == 0 {
		p.Add(text.Replace(beside.Property.Tail(), JSONAfter(beside.Property, ItemLines([]Item{{blockType, Array(bodies...)}}, syntax.JSON))))
		return
	}
	last, added := existing[len(existing)-1], ""
	for _, body := range bodies {
		added += JSONAfter(last.Braces, body.Lines(syntax.JSON))
	}
	if !bytes.HasSuffix(last.Property.Bytes(), []byte("]")) {
		p.Add(text.Replace(file.Range(last.Braces.Start, last.Braces.Start+1), "[{"))
		added += "]"
	}
	p.Add(text.Replace(last.Braces.Tail(), added))
}

// JSONAfter returns the text that puts lines of JSON after a part, in its manner.
func JSONAfter(earlier text.Range, lines []string) string {
	if IsOneLine(earlier.File) {
		return ", " + oneLine(lines)
	}
	indent := IndentAt(earlier.File, earlier.Start)
	return "," + earlier.File.LineEnd() + indent + LayOut(earlier.File, indent, lines)
}

func IsOneLine(file *text.File) bool {
	return !bytes.Contains(bytes.TrimSpace(file.Bytes), []byte("\n"))
}

// A StringSyntax is how the engines take the strings of a JSON expression: as templates, or as references.
type StringSyntax func(*text.File) *syntax.Expr

// ChangeExpr returns the edits that change makes of an expression. Each string of JSON is decoded,
// changed as native code and encoded again, since its escapes shift all places.
func ChangeExpr(expr *syntax.Expr, read StringSyntax, change func(*syntax.Expr) ([]text.Edit, error)) ([]text.Edit, error) {
	if !expr.IsJSON() {
		return change(expr)
	}
	if spelt, isString := expr.String(); isString {
		code := read(&text.File{Bytes: []byte(spelt)})
		edits, err := change(code)
		if len(edits) == 0 {
			return nil, err
		}
		return []text.Edit{text.Replace(expr.Range, jsonString(Edited(code.Range, edits)))}, err
	}
	var all []text.Edit
	for _, it := range partsOf(expr) {
		for _, inner := range []*syntax.Expr{it.key, it.value} {
			if inner == nil {
				continue
			}
			edits, err := ChangeExpr(inner, read, change)
			if err != nil {
				return nil, err
			}
			all = append(all, edits...)
		}
	}
	return all, nil
}

// Edited returns the text of a range after edits that lie inside it.
func Edited(r text.Range, edits []text.Edit) string {
	slices.SortFunc(edits, func(a, b text.Edit) int { return a.Range.Compare(b.Range) })
	var b strings.Builder
	at := r.Start
	for _, e := range edits {
		b.Write(r.File.Bytes[at:e.Range.Start])
		b.WriteString(e.Text)
		at = e.Range.End
	}
	b.Write(r.File.Bytes[at:r.End])
	return b.String()
}
