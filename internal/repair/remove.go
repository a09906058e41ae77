package repair

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// Remove takes out an argument, an item or an element, with its comma and the lines that it leaves empty.
// A comment beside it stays.
func (p *Plan) Remove(r text.Range, dialect syntax.Dialect) *Plan {
	return p.Replace(withSurroundings(r, dialect), "")
}

// RemoveValue is Remove for the member that holds a value.
func (p *Plan) RemoveValue(member text.Range, value *syntax.Expr) *Plan {
	return p.Remove(member, dialectOf(value))
}

// RemoveBlock takes out one of a body's blocks.
func (p *Plan) RemoveBlock(from *syntax.Body, block *syntax.Block) *Plan {
	if block.Dialect == syntax.Native {
		return p.Remove(block.Range(), syntax.Native)
	}
	shared := slices.ContainsFunc(from.Blocks, func(other *syntax.Block) bool { return other != block && other.Property == block.Property })
	switch between := block.Header.File.Range(block.Header.Start, block.Braces.Start); {
	case !shared:
		return p.Remove(block.Property, syntax.JSON)
	case bytes.HasSuffix(trimmed(between).Bytes(), []byte("[")):
		return p.Remove(block.Braces, syntax.JSON)
	default:
		return p.Remove(block.Range(), syntax.JSON)
	}
}

func withSurroundings(r text.Range, dialect syntax.Dialect) text.Range {
	file := r.File
	gap := blanks
	if dialect == syntax.JSON {
		gap = whiteSpace
	}
	after, before := bytes.TrimLeft(file.Bytes[r.End:], gap), bytes.TrimRight(file.Bytes[:r.Start], gap)
	if bytes.HasPrefix(after, []byte(",")) {
		r.End = len(file.Bytes) - len(after) + 1
	} else if bytes.HasSuffix(before, []byte(",")) {
		return file.Range(len(before)-1, r.End)
	}
	if !startsLine(file, r.Start) || restOfLine(file, r.End) != "" {
		r.End = len(file.Bytes) - len(bytes.TrimLeft(file.Bytes[r.End:], blanks))
		return r
	}
	return withSpareBlankLine(file.Range(lineAt(file, r.Start).Start, nextLineStart(file, r.End)))
}

// withSpareBlankLine widens whole lines by the blank line that would otherwise be left doubled or at an edge.
func withSpareBlankLine(lines text.Range) text.Range {
	file := lines.File
	above := file.Line(lines.StartPosition().Line - 1)
	atTop := lines.StartPosition().Line == 1
	blankAbove := !atTop && len(trimmed(above).Bytes()) == 0
	below := restOfLine(file, lines.End)
	switch atEnd := lines.End == len(file.Bytes); {
	case !atEnd && below == "" && (atTop || blankAbove || strings.HasSuffix(trimmed(above).Text(), "{")):
		lines.End = nextLineStart(file, lines.End)
	case blankAbove && (atEnd || strings.HasPrefix(below, "}")):
		lines.Start = above.Start
	}
	return lines
}
