package repair

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/edit"
	"github.com/tfwire/tfwire/internal/ignore"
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

// joinRemovals makes one edit of removals that overlap, as two blocks do that both claim the blank line between them.
func (p *Plan) joinRemovals() {
	slices.SortStableFunc(p.edits, func(a, b edit.Edit) int { return a.Range.Compare(b.Range) })
	var joined []edit.Edit
	for _, e := range p.edits {
		if last := len(joined) - 1; last >= 0 && e.Text == "" && joined[last].Text == "" && joined[last].Touches(e) {
			joined[last].Range.End = max(joined[last].Range.End, e.Range.End)
		} else {
			joined = append(joined, e)
		}
	}
	p.edits = joined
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

// DropIgnore takes a rule out of an ignore comment, and the comment too if that was its only rule.
func (p *Plan) DropIgnore(comment ignore.Comment, rule ignore.Rule) *Plan {
	if len(comment.Rules) > 1 {
		return p.Remove(rule.Range, syntax.Native)
	}
	file, line := comment.Range.File, lineAt(comment.Range.File, comment.Range.Start)
	marker := strings.TrimSpace(strings.Split(comment.Range.Text(), "tflint-ignore")[0])
	if marker != "#" && marker != "//" {
		return p.Abandon() // it shares a comment with other text
	}
	if startsLine(file, comment.Range.Start) {
		return p.Replace(file.Range(line.Start, nextLineStart(file, line.End)), "")
	}
	return p.Replace(file.Range(trimmed(file.Range(line.Start, comment.Range.Start)).End, line.End), "")
}
