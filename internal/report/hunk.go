package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/fatih/color"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/text"
)

// A lineKind is the character that starts a line of a patch.
type lineKind string

const (
	kept    lineKind = " "
	removed lineKind = "-"
	added   lineKind = "+"
)

// A patchLine is a line of the file before or after a change, with its line end.
type patchLine struct {
	kind    lineKind
	content string
	hidden  bool
	// before and after count the lines above this one, in each version of the file.
	before, after int
}

// A hunk is changed lines with their context.
type hunk []patchLine

// hunksOf reports false if git apply would need a line that must stay hidden.
func hunksOf(change text.Change, mask finding.Mask) ([]hunk, bool) {
	lines := linesOf(change, mask)
	var hunks []hunk
	var hunkStart, hunkEnd int
	for i, line := range lines {
		if line.kind == kept {
			continue
		}
		// Git takes a hunk without trailing context to be at the end of the file.
		if line.hidden || i+1 < len(lines) && lines[i+1].hidden {
			return nil, false
		}
		start, end := i, i+1
		for start > max(i-udiff.DefaultContextLines, 0) && !lines[start-1].hidden {
			start--
		}
		for end < min(i+1+udiff.DefaultContextLines, len(lines)) && !lines[end].hidden {
			end++
		}
		if len(hunks) == 0 || start > hunkEnd {
			hunks, hunkStart = append(hunks, nil), start
		}
		hunks[len(hunks)-1], hunkEnd = lines[hunkStart:end], end
	}
	// Without a line of the old file, nothing would show where a hunk belongs.
	hasNoContext := func(h hunk) bool { return h.countBut(added) == 0 }
	return hunks, len(change.Before.Bytes) == 0 || !slices.ContainsFunc(hunks, hasNoContext)
}

func linesOf(change text.Change, mask finding.Mask) []patchLine {
	content := string(change.Before.Bytes)
	changed := &text.File{Path: change.Path(), Bytes: change.After()}
	var lines []patchLine
	var offset, changedOffset, before, after int
	take := func(kind lineKind, block string) {
		for line := range strings.Lines(block) {
			next := patchLine{kind: kind, content: line, before: before, after: after, hidden: !printable(line)}
			if kind == added {
				// The line may repeat a credential that only the old file shows to be one.
				next.hidden = next.hidden || mask.Repeats(change.Before, line)
			} else {
				next.hidden = next.hidden || len(mask.InRange(change.Before.Range(offset, offset+len(line)))) > 0
				offset, before = offset+len(line), before+1
			}
			if kind != removed {
				next.hidden = next.hidden || len(mask.InRange(changed.Range(changedOffset, changedOffset+len(line)))) > 0
				changedOffset, after = changedOffset+len(line), after+1
			}
			lines = append(lines, next)
		}
	}
	for _, e := range udiff.Lines(content, string(changed.Bytes)) {
		take(kept, content[offset:e.Start])
		take(removed, content[e.Start:e.End])
		take(added, e.New)
	}
	take(kept, content[offset:])
	return lines
}

// printable reports whether a line can be printed as it is, which a patch must do.
func printable(line string) bool {
	line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
	return !startsCommand(line) && commandEscaper.Replace(line) == line &&
		!strings.ContainsFunc(line, func(r rune) bool { return r != '\t' && steersTerminal(r) })
}

func (h hunk) countBut(kind lineKind) int {
	return len(slices.DeleteFunc(slices.Clone(h), func(line patchLine) bool { return line.kind == kind }))
}

func (h hunk) write(out *strings.Builder, style Style) {
	// A side without lines has the number of the line above it.
	side := func(above, length int) string { return fmt.Sprintf("%d,%d", above+min(length, 1), length) }
	before, after := side(h[0].before, h.countBut(added)), side(h[0].after, h.countBut(removed))
	out.WriteString(style.Paint("@@ -"+before+" +"+after+" @@", color.FgCyan) + "\n")
	for _, line := range h {
		content, ended := strings.CutSuffix(string(line.kind)+line.content, "\n")
		switch line.kind {
		case added:
			content = style.Paint(content, color.FgGreen)
		case removed:
			content = style.Paint(content, color.FgRed)
		}
		out.WriteString(content + "\n")
		if !ended {
			out.WriteString("\\ No newline at end of file\n")
		}
	}
}
