package repair

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/edit"
	"github.com/tfwire/tfwire/internal/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// A container is the braces of a block or an object.
type container struct {
	braces   text.Range
	dialect  syntax.Dialect
	isObject bool
}

func blockContainer(block *syntax.Block) container {
	return container{block.Braces, block.Dialect, false}
}

func objectContainer(object *syntax.Expr) container {
	return container{object.Range, dialectOf(object), true}
}

// Append adds members at the end of a block.
func (p *Plan) Append(block *syntax.Block, members ...Item) *Plan {
	return p.Add(blockContainer(block).append(memberLines(members, block.Dialect))...)
}

// AppendApart is Append with a blank line after what a native block already holds.
func (p *Plan) AppendApart(block *syntax.Block, member Item) *Plan {
	file, closer := block.Braces.File, block.Braces.End-1
	lines, content := memberLines([]Item{member}, block.Dialect), trimmed(inside(block.Braces))
	if block.Dialect == syntax.Native && content.Start < content.End && bytes.Count(file.Bytes[content.End:closer], []byte("\n")) < 2 {
		lines = slices.Insert(lines, 0, "")
	}
	return p.Add(blockContainer(block).append(lines)...)
}

// Prepend adds members at the start of a block, where its layout allows.
func (p *Plan) Prepend(block *syntax.Block, members ...Item) *Plan {
	return p.Add(blockContainer(block).prepend(memberLines(members, block.Dialect))...)
}

// AddItems adds members at the end of an object that is written out.
func (p *Plan) AddItems(object *syntax.Expr, members ...Item) *Plan {
	return p.Add(objectContainer(object).append(memberLines(members, dialectOf(object)))...)
}

// innerIndent returns the indentation of the container's members.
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

func (c container) prepend(lines []string) []edit.Edit {
	file, rest := c.braces.File, restOfLine(c.braces.File, c.braces.Start+1)
	opensLine := rest == "" || strings.HasPrefix(rest, "#") || strings.HasPrefix(rest, "//")
	if !opensLine || len(trimmed(inside(c.braces)).Bytes()) == 0 {
		return c.append(lines)
	}
	at, indent := nextLineStart(file, c.braces.Start), c.innerIndent()
	added := indent + layOut(file, indent, lines)
	if c.dialect == syntax.JSON {
		added += ","
	}
	return []edit.Edit{edit.Replace(file.Range(at, at), added+file.LineEnd())}
}

func (c container) append(lines []string) []edit.Edit {
	file, content, closer := c.braces.File, trimmed(inside(c.braces)), c.braces.End-1
	lineEnd, indent, empty := file.LineEnd(), c.innerIndent(), content.Start == content.End
	added, closing := indent+layOut(file, indent, lines), lineEnd+indentAt(file, c.braces.Start)
	if lines[0] == "" {
		added = added[len(indent):]
	}
	ownLine := startsLine(file, closer)
	switch {
	case c.dialect == syntax.JSON && !empty && ownLine:
		return []edit.Edit{edit.Replace(content.Tail(), ","+lineEnd+added)}
	case c.dialect == syntax.JSON && !empty:
		return []edit.Edit{edit.Replace(content.Tail(), ", "+oneLine(lines))}
	case ownLine:
		return []edit.Edit{edit.Replace(lineAt(file, closer).Head(), added+lineEnd)}
	case empty:
		return []edit.Edit{edit.Replace(inside(c.braces), lineEnd+added+closing)}
	case c.isObject && !slices.ContainsFunc(lines, func(line string) bool { return strings.HasSuffix(line, "{") }):
		return []edit.Edit{edit.Replace(content.Tail(), separatorAfter(content)+unaligned(lines))}
	}
	edits := []edit.Edit{edit.Replace(file.Range(content.End, closer), lineEnd+added+closing)}
	if !startsLine(file, content.Start) {
		edits = append(edits, edit.Replace(file.Range(c.braces.Start+1, content.Start), lineEnd+indent))
	}
	return edits
}

func separatorAfter(content text.Range) string {
	if bytes.HasSuffix(content.Bytes(), []byte(",")) {
		return " "
	}
	return ", "
}

// unaligned puts "key = value" lines on one.
func unaligned(lines []string) string {
	items := make([]string, len(lines))
	for i, line := range lines {
		key, value, _ := strings.Cut(line, " = ")
		items[i] = strings.TrimRight(key, " ") + " = " + value
	}
	return strings.Join(items, ", ")
}

// AddElements adds values at the end of a list that is written out.
func (p *Plan) AddElements(list *syntax.Expr, values ...Value) *Plan {
	elements, _ := list.Elements()
	file, separator := list.Range.File, ", "
	var codes []string
	for _, value := range values {
		codes = append(codes, value.lines(dialectOf(list))...)
	}
	if len(elements) == 0 {
		return p.Add(edit.Replace(inside(list.Range).Head(), strings.Join(codes, separator)))
	}
	last := elements[len(elements)-1].Range
	if !startsLine(file, last.Start) {
		return p.Add(edit.Replace(last.Tail(), separator+strings.Join(codes, separator)))
	}
	separator = "," + file.LineEnd() + indentAt(file, last.Start)
	if closer := list.Range.End - 1; strings.HasPrefix(restOfLine(file, last.End), ",") && startsLine(file, closer) {
		return p.Add(edit.Replace(lineAt(file, closer).Head(), indentAt(file, last.Start)+strings.Join(codes, separator)+","+file.LineEnd()))
	}
	return p.Add(edit.Replace(last.Tail(), separator+strings.Join(codes, separator)))
}

// AppendToFile adds top-level blocks at the end of a native file.
func (p *Plan) AppendToFile(file *text.File, members ...Item) *Plan {
	whole, lineEnd := file.Range(0, len(file.Bytes)), file.LineEnd()
	gap := ""
	if content := bytes.TrimPrefix(trimmed(whole).Bytes(), []byte(text.BOM)); len(content) > 0 {
		ends := bytes.Count(file.Bytes[trimmed(whole).End:], []byte("\n"))
		gap = strings.Repeat(lineEnd, max(2-ends, 0))
	}
	return p.Add(edit.Replace(whole.Tail(), gap+layOut(file, "", memberLines(members, syntax.Native))+lineEnd))
}
