package rewrite

import (
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// AddEquals turns a block that was meant as an argument into one.
func (p *Plan) AddEquals(name text.Range) *Plan { return p.Add(text.Replace(name.Tail(), " =")) }

// DropEquals turns an argument that was meant as a block into one.
func (p *Plan) DropEquals(block *syntax.Block) *Plan {
	file := block.Header.File
	for _, argument := range block.Attributes {
		if end := argument.Value.Range.End; file.Bytes[end] == ',' {
			p.Replace(file.Range(end, end+1), "")
		}
	}
	return p.Replace(file.Range(block.Header.End, block.Braces.Start), " ")
}

// WrapInBlock nests a top-level block in a new block without labels.
func (p *Plan) WrapInBlock(block *syntax.Block, blockType string) *Plan {
	if block.Dialect == syntax.JSON {
		opening := jsonString(blockType) + ": { "
		return p.Add(text.Replace(block.Property.Head(), opening), text.Replace(block.Property.Tail(), " }"))
	}
	lineEnd, unit := block.Header.File.LineEnd(), indentUnit(block.Header.File)
	nested := unit + strings.ReplaceAll(block.Range().Text(), "\n", "\n"+unit)
	nested = strings.ReplaceAll(nested, "\n"+unit+lineEnd, "\n"+lineEnd)
	return p.Add(text.Replace(block.Range(), blockType+" {"+lineEnd+nested+lineEnd+"}"))
}

// MoveBody moves the content of one native block, comments included, to the end of another.
// It then removes emptied, which is the first block or a block round it.
func (p *Plan) MoveBody(from, into, emptied *syntax.Block) *Plan {
	content := trimmed(inside(from.Braces))
	indent, unit := indentAt(content.File, content.Start), indentUnit(content.File)
	var lines []string
	for line := range strings.Lines(content.Text()) {
		line, tabs := strings.TrimPrefix(strings.TrimRight(line, "\r\n"), indent), ""
		for ; strings.HasPrefix(line, unit); tabs += "\t" {
			line = line[len(unit):]
		}
		lines = append(lines, tabs+line)
	}
	if len(lines) > 0 {
		p.Add(bodyOf(into).append(lines)...)
	}
	return p.Add(text.Remove(withSurroundings(emptied.Range())))
}

// ReplaceBlock replaces a top-level block with a new one without labels. The old one's comments go above it.
func (p *Plan) ReplaceBlock(doc *syntax.Document, old *syntax.Block, with Item) {
	lines := itemLines([]Item{with}, old.Dialect)
	sharesKey := func(other *syntax.Block) bool { return other != old && other.Property == old.Property }
	switch {
	case old.Dialect == syntax.Native:
		p.Replace(old.Range(), layOut(doc.File, "", append(Comments(old.Range()), lines...)))
	case doc.Block(with.Key) == nil && !slices.ContainsFunc(doc.Blocks, sharesKey):
		p.Replace(old.Property, strings.TrimLeft(jsonAfter(old.Property, lines), ","+whiteSpace))
	default:
		p.RemoveBlock(old).AddJSONBlocks(doc, old, with.Key, with.Value)
	}
}

// SplitBlock replaces a top-level block with several, which are given as text in its dialect.
func (p *Plan) SplitBlock(block *syntax.Block, blocks []string) *Plan {
	separator := strings.Repeat(block.Header.File.LineEnd(), 2)
	if block.Dialect == syntax.JSON {
		separator = jsonAfter(block.Range(), []string{""})
	}
	return p.Replace(block.Range(), strings.Join(blocks, separator))
}

// RepeatBlock writes a native block once for each reference, which replaces one expression in that copy.
func (p *Plan) RepeatBlock(block *syntax.Block, expr *syntax.Expr, references []string) *Plan {
	var copies []string
	for _, reference := range references {
		copies = append(copies, new(Plan).Replace(expr.Range, reference).Apply(block.Range()))
	}
	file := block.Header.File
	separator := file.LineEnd() + file.LineEnd() + indentAt(file, block.Header.Start)
	return p.Replace(block.Range(), strings.Join(copies, separator))
}
