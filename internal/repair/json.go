package repair

import (
	"bytes"
	"slices"

	"github.com/tfwire/tfwire/internal/edit"
	"github.com/tfwire/tfwire/internal/syntax"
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

// writeJSONRemovals takes out the doomed parts of each JSON file together, since they decide which commas stay.
func (p *Plan) writeJSONRemovals() {
	var files []*text.File
	for _, r := range p.doomed {
		if !slices.Contains(files, r.File) {
			files = append(files, r.File)
			p.prune(syntax.ParseJSONValue(r.File))
		}
	}
	p.doomed = nil
}

// A removal is a part of a JSON file that goes. That of a block takes with it the labels that it leaves empty,
// which the engines would refuse, as far up as its type.
type removal struct {
	text.Range
	upTo text.Range
}

func (p *Plan) goes(it part) bool {
	within := false
	for _, r := range p.doomed {
		if r.Contains(it.whole) {
			return true
		}
		within = within || it.whole.Contains(r.Range) && r.upTo.Contains(it.whole)
	}
	if !within {
		return false
	}
	inner := partsOf(it.value)
	return slices.ContainsFunc(p.doomed, func(r removal) bool { return r.Contains(it.value.Range) }) ||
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
			p.Add(edit.Remove(file.Range(it.whole.Start, parts[i+1].whole.Start)))
		} else if slices.ContainsFunc(p.doomed, func(r removal) bool { return it.whole.Contains(r.Range) }) {
			p.prune(it.value)
		}
	}
	switch last := len(parts) - 1; {
	case lastKept == last:
	case lastKept < 0:
		p.Add(edit.Remove(inside(value.Range)))
	default:
		p.Add(edit.Remove(file.Range(parts[lastKept].whole.End, parts[last].whole.End)))
	}
}

// addJSONBlocks adds top-level blocks of one type without labels. They join those that the file has, so that no key
// is there twice, or else follow the property of another block.
func (p *Plan) addJSONBlocks(doc *syntax.Document, beside *syntax.Block, blockType string, bodies ...Value) {
	file, existing := doc.File, slices.Collect(doc.BlocksOf(blockType))
	if len(existing) == 0 {
		p.Add(edit.Replace(beside.Property.Tail(), following(beside.Property, memberLines([]Item{{blockType, Array(bodies...)}}, syntax.JSON))))
		return
	}
	last, added := existing[len(existing)-1], ""
	for _, body := range bodies {
		added += following(last.Braces, body.lines(syntax.JSON))
	}
	if !bytes.HasSuffix(last.Property.Bytes(), []byte("]")) {
		p.Add(edit.Replace(file.Range(last.Braces.Start, last.Braces.Start+1), "[{"))
		added += "]"
	}
	p.Add(edit.Replace(last.Braces.Tail(), added))
}

// following returns the text that puts lines of JSON after a part, in its manner.
func following(earlier text.Range, lines []string) string {
	if isOneLine(earlier.File) {
		return ", " + oneLine(lines)
	}
	indent := indentAt(earlier.File, earlier.Start)
	return "," + earlier.File.LineEnd() + indent + layOut(earlier.File, indent, lines)
}

func isOneLine(file *text.File) bool {
	return !bytes.Contains(bytes.TrimSpace(file.Bytes), []byte("\n"))
}

// A reading is how the engines take the strings of a JSON expression: as templates, or as references.
type reading func(*text.File) *syntax.Expr

// rewriteExpr returns the edits that change makes of an expression. Each string of JSON is decoded,
// changed as native code and encoded again, since its escapes shift all places.
func rewriteExpr(expr *syntax.Expr, read reading, change func(*syntax.Expr) ([]edit.Edit, error)) ([]edit.Edit, error) {
	if !expr.IsJSON() {
		return change(expr)
	}
	if spelt, isString := expr.String(); isString {
		code := read(&text.File{Bytes: []byte(spelt)})
		edits, err := change(code)
		if len(edits) == 0 {
			return nil, err
		}
		return []edit.Edit{edit.Replace(expr.Range, jsonString(edited(code.Range, edits)))}, err
	}
	var all []edit.Edit
	for _, it := range partsOf(expr) {
		for _, inner := range []*syntax.Expr{it.key, it.value} {
			if inner == nil {
				continue
			}
			edits, err := rewriteExpr(inner, read, change)
			if err != nil {
				return nil, err
			}
			all = append(all, edits...)
		}
	}
	return all, nil
}
