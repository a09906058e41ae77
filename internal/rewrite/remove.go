package rewrite

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// Remove takes out a native argument, item or element, with its comma and the lines that it leaves empty.
// A comment beside it stays.
func (p *Plan) Remove(r text.Range) *Plan { return p.Replace(withSurroundings(r), "") }

// RemoveValue is Remove for the member that holds a value, in either dialect.
func (p *Plan) RemoveValue(member text.Range, value *syntax.Expr) *Plan {
	if !value.IsJSON() {
		return p.Remove(member)
	}
	p.jsonRemovals = append(p.jsonRemovals, removal{member, member})
	return p
}

// RemoveBlock takes out a block.
func (p *Plan) RemoveBlock(block *syntax.Block) *Plan {
	if block.Dialect == syntax.Native {
		return p.Remove(block.Range())
	}
	p.jsonRemovals = append(p.jsonRemovals, removal{block.Braces, block.Property})
	return p
}

// RemoveMovedBlock takes out a native block whose comments have been copied to another place.
func (p *Plan) RemoveMovedBlock(block *syntax.Block) *Plan {
	return p.Add(text.Remove(withSurroundings(block.Range())))
}

// joinRemovals makes one edit of removals that overlap, as two blocks do that both claim the blank line between them.
func (p *Plan) joinRemovals() {
	slices.SortStableFunc(p.edits, func(a, b text.Edit) int { return a.Range.Compare(b.Range) })
	var joined []text.Edit
	for _, e := range p.edits {
		if last := len(joined) - 1; last >= 0 && e.Text == "" && joined[last].Text == "" && joined[last].Touches(e) {
			joined[last].Range.End = max(joined[last].Range.End, e.Range.End)
		} else {
			joined = append(joined, e)
		}
	}
	p.edits = joined
}

func withSurroundings(r text.Range) text.Range {
	file := r.File
	after, before := bytes.TrimLeft(file.Bytes[r.End:], blanks), bytes.TrimRight(file.Bytes[:r.Start], blanks)
	if bytes.HasPrefix(after, []byte(",")) {
		r.End = len(file.Bytes) - len(after) + 1
	} else if bytes.HasSuffix(before, []byte(",")) {
		return file.Range(len(before)-1, r.End)
	}
	if !StartsLine(file, r.Start) || restOfLine(file, r.End) != "" {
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
	blankAbove := !atTop && len(Trimmed(above).Bytes()) == 0
	below := restOfLine(file, lines.End)
	switch atEnd := lines.End == len(file.Bytes); {
	case !atEnd && below == "" && (atTop || blankAbove || strings.HasSuffix(Trimmed(above).Text(), "{")):
		lines.End = nextLineStart(file, lines.End)
	case blankAbove && (atEnd || strings.HasPrefix(below, "}")):
		lines.Start = above.Start
	}
	return lines
}

// DropIgnore takes a rule out of an ignore comment, and the comment too if that was its only rule.
func (p *Plan) DropIgnore(comment finding.IgnoreComment, rule finding.IgnoredRule) *Plan {
	if len(comment.Rules) > 1 {
		return p.Remove(rule.Range)
	}
	file, line := comment.Range.File, lineAt(comment.Range.File, comment.Range.Start)
	marker := strings.TrimSpace(strings.Split(comment.Range.Text(), "tflint-ignore")[0])
	if marker != "#" && marker != "//" {
		return p.Abandon() // it shares a comment with other text
	}
	if StartsLine(file, comment.Range.Start) {
		return p.Replace(file.Range(line.Start, nextLineStart(file, line.End)), "")
	}
	return p.Replace(file.Range(Trimmed(file.Range(line.Start, comment.Range.Start)).End, line.End), "")
}
