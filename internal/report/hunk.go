package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/fatih/color"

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
func hunksOf(change text.Change, m mask) ([]hunk, bool) {
	lines := linesOf(change, m)
	var windows []interval
	for i, line := range lines {
		if line.kind == kept {
			continue
		}
		// Git takes a hunk without trailing context to be at the end of the file.
		if line.hidden || i+1 < len(lines) && lines[i+1].hidden {
			return nil, false
		}
		window := interval{i, i + 1}
		for window.start > max(i-udiff.DefaultContextLines, 0) && !lines[window.start-1].hidden {
			window.start--
		}
		for window.end < min(i+1+udiff.DefaultContextLines, len(lines)) && !lines[window.end].hidden {
			window.end++
		}
		windows = append(windows, window)
	}
	var hunks []hunk
	for _, window := range joined(windows) {
		h := hunk(lines[window.start:window.end])
		if h.countBut(added) == 0 && len(change.Before.Bytes) > 0 {
			return nil, false // nothing would show where it belongs
		}
		hunks = append(hunks, h)
	}
	return hunks, true
}

func linesOf(change text.Change, m mask) []patchLine {
	content := string(change.Before.Bytes)
	var lines []patchLine
	var offset, before, after int
	take := func(kind lineKind, block string) {
		for line := range strings.Lines(block) {
			next := patchLine{kind: kind, content: line, before: before, after: after, hidden: !printable(line)}
			if kind == added {
				next.hidden = next.hidden || len(m.find(line)) > 0
			} else {
				next.hidden = next.hidden || len(m.within(change.Before.Range(offset, offset+len(line)))) > 0
				offset, before = offset+len(line), before+1
			}
			if kind != removed {
				after++
			}
			lines = append(lines, next)
		}
	}
	for _, e := range udiff.Lines(content, string(change.After())) {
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
	// An empty side is placed by the line above it.
	side := func(above, length int) string { return fmt.Sprintf("%d,%d", above+min(length, 1), length) }
	out.WriteString(style.Paint("@@ -"+side(h[0].before, h.countBut(added))+" +"+side(h[0].after, h.countBut(removed))+" @@", color.FgCyan) + "\n")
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
