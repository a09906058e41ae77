package rewrite

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// AppendToBlock adds items at the end of a block.
func (p *Plan) AppendToBlock(block *syntax.Block, items ...Item) *Plan {
	return p.Add(bodyOf(block).appendItems(items)...)
}

// AppendApart is AppendToBlock with a blank line before the new item, if the block is native and not empty.
func (p *Plan) AppendApart(block *syntax.Block, item Item) *Plan {
	lines, content := itemLines([]Item{item}, block.Dialect), trimmed(inside(block.Braces))
	gap := content.File.Range(content.End, block.Braces.End).Text()
	if block.Dialect == syntax.Native && content.Start < content.End && strings.Count(gap, "\n") < 2 {
		lines = slices.Insert(lines, 0, "")
	}
	return p.Add(bodyOf(block).append(lines)...)
}

// PrependApart adds an item before all others of a block, and a blank line between them. A native block on one line is opened up.
func (p *Plan) PrependApart(block *syntax.Block, item Item) *Plan {
	body, lines := bodyOf(block), itemLines([]Item{item}, block.Dialect)
	file, content := block.Braces.File, trimmed(inside(block.Braces))
	lineEnd, indent := file.LineEnd(), body.innerIndent()
	added := indent + layOut(file, indent, lines) + lineEnd + lineEnd
	switch {
	case block.Dialect == syntax.JSON:
	case body.hasRoomAtStart():
		at := nextLineStart(file, block.Braces.Start)
		for restOfLine(file, at) == "" {
			at = nextLineStart(file, at)
		}
		return p.Replace(file.Range(at, at), added)
	case content.Start < content.End && !startsLine(file, block.Braces.End-1):
		p.Replace(file.Range(block.Braces.Start+1, content.Start), lineEnd+added+indent)
		return p.Replace(file.Range(content.End, block.Braces.End-1), lineEnd+indentAt(file, block.Braces.Start))
	}
	return p.Add(body.prepend(lines)...)
}

// AppendToObject adds items at the end of an object literal.
func (p *Plan) AppendToObject(object *syntax.Expr, items ...Item) *Plan {
	return p.Add(objectOf(object).appendItems(items)...)
}

// PrependToObject adds items at the start of an object literal, or at its end if the layout leaves no room.
func (p *Plan) PrependToObject(object *syntax.Expr, items ...Item) *Plan {
	return p.Add(objectOf(object).prepend(itemLines(items, dialectOf(object)))...)
}

// AppendToList adds references at the end of a list literal.
func (p *Plan) AppendToList(list *syntax.Expr, references []string) *Plan {
	elements, _ := list.Elements()
	if len(elements) == 0 {
		return p.Add(text.Replace(inside(list.Range).Head(), joinReferences(references, dialectOf(list), ", ")))
	}
	file, last, closer := list.Range.File, elements[len(elements)-1].Range, list.Range.End-1
	added := joinReferences(references, dialectOf(list), separatorLike(last))
	hasTrailingComma := strings.HasPrefix(restOfLine(file, last.End), ",")
	edit := text.Replace(last.Tail(), separatorLike(last)+added)
	if hasTrailingComma && startsLine(file, last.Start) && startsLine(file, closer) {
		edit = text.Replace(lineAt(file, closer).Head(), indentAt(file, last.Start)+added+","+file.LineEnd())
	}
	edit.Items = strings.Join(references, " ")
	return p.Add(edit)
}

// ReplaceElement replaces one element of a list with references.
func (p *Plan) ReplaceElement(element *syntax.Expr, references []string) *Plan {
	return p.Replace(element.Range, joinReferences(references, dialectOf(element), separatorLike(element.Range)))
}

// separatorLike returns a comma, with a new line after it if the element starts a line.
func separatorLike(element text.Range) string {
	if startsLine(element.File, element.Start) {
		return "," + element.File.LineEnd() + indentAt(element.File, element.Start)
	}
	return ", "
}

// AppendToFile adds a top-level block at the end of a native file, after a blank line.
func (p *Plan) AppendToFile(file *text.File, block Item) *Plan {
	return p.AppendCode(file, BlockText(file, block))
}

// AppendCode is AppendToFile for a block that is written already, with either kind of line end.
func (p *Plan) AppendCode(file *text.File, code string) *Plan {
	code = strings.NewReplacer("\r\n", file.LineEnd(), "\n", file.LineEnd()).Replace(code)
	whole, gap := withoutBOM(file), ""
	if content := trimmed(whole); content.Start < content.End {
		gap = strings.Repeat(file.LineEnd(), max(2-bytes.Count(file.Bytes[content.End:], []byte("\n")), 0))
	}
	return p.Add(text.Replace(whole.Tail(), gap+code+file.LineEnd()))
}

// A container is a block or an object, seen as a pair of braces that can take more lines.
type container struct {
	braces   text.Range
	dialect  syntax.Dialect
	isObject bool
}

func bodyOf(block *syntax.Block) container { return container{block.Braces, block.Dialect, false} }

func objectOf(expr *syntax.Expr) container { return container{expr.Range, dialectOf(expr), true} }

// innerIndent returns the indentation of the container's items.
func (c container) innerIndent() string {
	file := c.braces.File
	outer := indentAt(file, c.braces.Start)
	if second := nextLineStart(file, c.braces.Start); second < c.braces.End {
		first := trimmed(file.Range(second, c.braces.End))
		if indent := indentAt(file, first.Start); len(indent) > len(outer) && first.Start < c.braces.End-1 {
			return indent
		}
	}
	return outer + indentUnit(file)
}

// hasRoomAtStart reports whether the container has content, and its opening brace ends a line.
func (c container) hasRoomAtStart() bool {
	rest := restOfLine(c.braces.File, c.braces.Start+1)
	opensLine := rest == "" || strings.HasPrefix(rest, "#") || strings.HasPrefix(rest, "//")
	return opensLine && len(trimmed(inside(c.braces)).Bytes()) > 0
}

// prepend adds lines after the opening brace if that ends its line, and otherwise appends them.
func (c container) prepend(lines []string) []text.Edit {
	if !c.hasRoomAtStart() {
		return c.append(lines)
	}
	file := c.braces.File
	at, indent := nextLineStart(file, c.braces.Start), c.innerIndent()
	added := indent + layOut(file, indent, lines)
	if c.dialect == syntax.JSON {
		added += ","
	}
	return []text.Edit{text.Replace(file.Range(at, at), added+file.LineEnd())}
}

// appendItems is append for items. Where the edit brings its own separator, other fixes may add theirs at the same offset.
func (c container) appendItems(items []Item) []text.Edit {
	edits := c.append(itemLines(items, c.dialect))
	first := &edits[0]
	if first.Range.Start == first.Range.End && (strings.HasPrefix(first.Text, ",") || strings.HasSuffix(first.Text, "\n")) {
		for _, item := range items {
			first.Items += item.Key + " "
		}
	}
	return edits
}

// append adds lines before the closing brace. A container on one line stays so where the syntax allows.
func (c container) append(lines []string) []text.Edit {
	file, content, closer := c.braces.File, trimmed(inside(c.braces)), c.braces.End-1
	lineEnd, indent, empty := file.LineEnd(), c.innerIndent(), content.Start == content.End
	added, closing := indent+layOut(file, indent, lines), lineEnd+indentAt(file, c.braces.Start)
	if lines[0] == "" {
		added = added[len(indent):]
	}
	ownLine := startsLine(file, closer)
	switch {
	case c.dialect == syntax.JSON && !empty && ownLine:
		return []text.Edit{text.Replace(content.Tail(), ","+lineEnd+added)}
	case c.dialect == syntax.JSON && !empty:
		return []text.Edit{text.Replace(content.Tail(), ", "+oneLine(lines))}
	case ownLine:
		return []text.Edit{text.Replace(lineAt(file, closer).Head(), added+lineEnd)}
	case empty:
		return []text.Edit{text.Replace(inside(c.braces), lineEnd+added+closing)}
	case c.isObject && !slices.ContainsFunc(lines, func(line string) bool { return strings.HasSuffix(line, "{") }):
		separator := ", "
		if strings.HasSuffix(content.Text(), ",") {
			separator = " "
		}
		return []text.Edit{text.Replace(content.Tail(), separator+unaligned(lines))}
	}
	edits := []text.Edit{text.Replace(file.Range(content.End, closer), lineEnd+added+closing)}
	if !startsLine(file, content.Start) {
		edits = append(edits, text.Replace(file.Range(c.braces.Start+1, content.Start), lineEnd+indent))
	}
	return edits
}

// unaligned joins "key = value" lines into one, without the padding that aligned their equals signs.
func unaligned(lines []string) string {
	items := make([]string, len(lines))
	for i, line := range lines {
		key, value, _ := strings.Cut(line, " = ")
		items[i] = strings.TrimRight(key, " ") + " = " + value
	}
	return strings.Join(items, ", ")
}
