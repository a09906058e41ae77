package rewrite

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// RemoveValue takes out the argument, item or element that has a value, with its comma and the lines that
// it leaves empty. A comment beside it stays.
func (p *Plan) RemoveValue(whole text.Range, value *syntax.Expr) *Plan {
	if !value.IsJSON() {
		return p.Replace(withSurroundings(whole), "")
	}
	p.jsonRemovals = append(p.jsonRemovals, removal{whole, whole})
	return p
}

// RemoveElements takes elements out of an argument's list, and the argument too if that leaves none.
func (p *Plan) RemoveElements(argument *syntax.Attribute, unwanted func(*syntax.Expr) bool) {
	elements, _ := argument.Value.Elements()
	lastKept := len(elements) - 1
	for lastKept >= 0 && unwanted(elements[lastKept]) {
		lastKept--
	}
	if lastKept < 0 && len(elements) > 0 {
		p.RemoveValue(argument.Range(), &argument.Value)
		return
	}
	for i, element := range elements {
		switch file := element.Range.File; {
		case !unwanted(element):
		case i > lastKept && !element.IsJSON() && !startsLine(file, element.Range.Start):
			p.Replace(file.Range(elements[i-1].Range.End, element.Range.End), "")
		default:
			p.RemoveValue(element.Range, element)
		}
	}
}

// RemoveBlock takes out a block.
func (p *Plan) RemoveBlock(block *syntax.Block) *Plan {
	if block.Dialect == syntax.Native {
		return p.Replace(withSurroundings(block.Range()), "")
	}
	p.jsonRemovals = append(p.jsonRemovals, removal{block.Braces, block.Property})
	return p
}

// joinRemovals sorts the edits and joins overlapping removals, as of two blocks with one blank line between.
func (p *Plan) joinRemovals() {
	slices.SortStableFunc(p.edits, func(a, b text.Edit) int { return a.Range.Compare(b.Range) })
	var joined []text.Edit
	for _, e := range p.edits {
		last := len(joined) - 1
		if last >= 0 && e.Text == "" && joined[last].Text == "" && joined[last].Touches(e) {
			joined[last].Range.End = max(joined[last].Range.End, e.Range.End)
		} else {
			joined = append(joined, e)
		}
	}
	p.edits = joined
}

// withSurroundings widens a range by its comma and its trailing blanks, or to whole lines if it fills them.
func withSurroundings(r text.Range) text.Range {
	file := r.File
	after, before := bytes.TrimLeft(file.Bytes[r.End:], blanks), bytes.TrimRight(file.Bytes[:r.Start], blanks)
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

// withSpareBlankLine widens whole lines by one blank line, if removing them would leave two blank lines in a row,
// or one at the start or end of a block or file.
func withSpareBlankLine(lines text.Range) text.Range {
	file := lines.File
	above := file.Line(lines.StartPosition().Line - 1)
	atStart := lines.StartPosition().Line == 1
	blankAbove := !atStart && len(trimmed(above).Bytes()) == 0
	below := restOfLine(file, lines.End)
	switch atEnd := lines.End == len(file.Bytes); {
	case !atEnd && below == "" && (atStart || blankAbove || strings.HasSuffix(trimmed(above).Text(), "{")):
		lines.End = nextLineStart(file, lines.End)
	case blankAbove && (atEnd || strings.HasPrefix(below, "}")):
		lines.Start = above.Start
	}
	return lines
}

// DropIgnore takes a rule out of an ignore comment, and the comment too if that was its only rule.
func (p *Plan) DropIgnore(comment finding.IgnoreComment, rule finding.IgnoredRule) *Plan {
	if len(comment.Rules) > 1 {
		return p.Replace(withSurroundings(rule.Range), "")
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
