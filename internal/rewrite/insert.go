package rewrite

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// A Container is the braces of a block or an object.
type Container struct {
	braces   text.Range
	dialect  syntax.Dialect
	isObject bool
}

func BlockContainer(block *syntax.Block) Container {
	return Container{block.Braces, block.Dialect, false}
}

func ObjectContainer(object *syntax.Expr) Container {
	return Container{object.Range, DialectOf(object), true}
}

// Append adds members at the end of a block.
func (p *Plan) Append(block *syntax.Block, members ...Item) *Plan {
	return p.Add(BlockContainer(block).Append(ItemLines(members, block.Dialect))...)
}

// AppendApart is Append with a blank line after what a native block already holds.
func (p *Plan) AppendApart(block *syntax.Block, member Item) *Plan {
	file, closer := block.Braces.File, block.Braces.End-1
	lines, content := ItemLines([]Item{member}, block.Dialect), Trimmed(Inside(block.Braces))
	if block.Dialect == syntax.Native && content.Start < content.End && bytes.Count(file.Bytes[content.End:closer], []byte("\n")) < 2 {
		lines = slices.Insert(lines, 0, "")
	}
	return p.Add(BlockContainer(block).Append(lines)...)
}

// Prepend adds members at the start of a block, where its layout allows.
func (p *Plan) Prepend(block *syntax.Block, members ...Item) *Plan {
	return p.Add(BlockContainer(block).Prepend(ItemLines(members, block.Dialect))...)
}

// AddItems adds members at the end of an object that is written out.
func (p *Plan) AddItems(object *syntax.Expr, members ...Item) *Plan {
	return p.Add(ObjectContainer(object).Append(ItemLines(members, DialectOf(object)))...)
}

// innerIndent returns the indentation of the container's members.
func (c Container) innerIndent() string {
	file := c.braces.File
	outer := IndentAt(file, c.braces.Start)
	if second := nextLineStart(file, c.braces.Start); second < c.braces.End {
		first := Trimmed(file.Range(second, c.braces.End))
		if indent := IndentAt(file, first.Start); len(indent) > len(outer) && first.Start < c.braces.End-1 {
			return indent
		}
	}
	return outer + IndentUnit(file)
}

func (c Container) Prepend(lines []string) []text.Edit {
	file, rest := c.braces.File, restOfLine(c.braces.File, c.braces.Start+1)
	opensLine := rest == "" || strings.HasPrefix(rest, "#") || strings.HasPrefix(rest, "//")
	if !opensLine || len(Trimmed(Inside(c.braces)).Bytes()) == 0 {
		return c.Append(lines)
	}
	at, indent := nextLineStart(file, c.braces.Start), c.innerIndent()
	added := indent + LayOut(file, indent, lines)
	if c.dialect == syntax.JSON {
		added += ","
	}
	return []text.Edit{text.Replace(file.Range(at, at), added+file.LineEnd())}
}

func (c Container) Append(lines []string) []text.Edit {
	file, content, closer := c.braces.File, Trimmed(Inside(c.braces)), c.braces.End-1
	lineEnd, indent, empty := file.LineEnd(), c.innerIndent(), content.Start == content.End
	added, closing := indent+LayOut(file, indent, lines), lineEnd+IndentAt(file, c.braces.Start)
	if lines[0] == "" {
		added = added[len(indent):]
	}
	ownLine := StartsLine(file, closer)
	switch {
	case c.dialect == syntax.JSON && !empty && ownLine:
		return []text.Edit{text.Replace(content.Tail(), ","+lineEnd+added)}
	case c.dialect == syntax.JSON && !empty:
		return []text.Edit{text.Replace(content.Tail(), ", "+oneLine(lines))}
	case ownLine:
		return []text.Edit{text.Replace(lineAt(file, closer).Head(), added+lineEnd)}
	case empty:
		return []text.Edit{text.Replace(Inside(c.braces), lineEnd+added+closing)}
	case c.isObject && !slices.ContainsFunc(lines, func(line string) bool { return strings.HasSuffix(line, "{") }):
		return []text.Edit{text.Replace(content.Tail(), separatorAfter(content)+unaligned(lines))}
	}
	edits := []text.Edit{text.Replace(file.Range(content.End, closer), lineEnd+added+closing)}
	if !StartsLine(file, content.Start) {
		edits = append(edits, text.Replace(file.Range(c.braces.Start+1, content.Start), lineEnd+indent))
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
		codes = append(codes, value.Lines(DialectOf(list))...)
	}
	if len(elements) == 0 {
		return p.Add(text.Replace(Inside(list.Range).Head(), strings.Join(codes, separator)))
	}
	last := elements[len(elements)-1].Range
	if !StartsLine(file, last.Start) {
		return p.Add(text.Replace(last.Tail(), separator+strings.Join(codes, separator)))
	}
	separator = "," + file.LineEnd() + IndentAt(file, last.Start)
	if closer := list.Range.End - 1; strings.HasPrefix(restOfLine(file, last.End), ",") && StartsLine(file, closer) {
		return p.Add(text.Replace(lineAt(file, closer).Head(), IndentAt(file, last.Start)+strings.Join(codes, separator)+","+file.LineEnd()))
	}
	return p.Add(text.Replace(last.Tail(), separator+strings.Join(codes, separator)))
}

// AppendToFile adds top-level blocks at the end of a native file.
func (p *Plan) AppendToFile(file *text.File, members ...Item) *Plan {
	whole, lineEnd := file.Range(0, len(file.Bytes)), file.LineEnd()
	gap := ""
	if content := bytes.TrimPrefix(Trimmed(whole).Bytes(), []byte(text.BOM)); len(content) > 0 {
		ends := bytes.Count(file.Bytes[Trimmed(whole).End:], []byte("\n"))
		gap = strings.Repeat(lineEnd, max(2-ends, 0))
	}
	return p.Add(text.Replace(whole.Tail(), gap+LayOut(file, "", ItemLines(members, syntax.Native))+lineEnd))
}
