package report

import (
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/text"
)

const (
	tabWidth = 4
	ellipsis = "…"
	// leadIn is how many columns a clipped line keeps before the range.
	leadIn = 16
)

// An excerpt is the first line of a range, fit to print, and the columns that the range takes in it.
type excerpt struct {
	line          string
	indent, width int
}

// A cell is what one character of a line, or one credential, is shown as.
type cell struct {
	shown   string
	inRange bool
}

// newExcerpt clips a line that is wider than room: on the left if the range would not be seen, and then on the right.
func newExcerpt(r text.Range, mask finding.Mask, room int) excerpt {
	cells, first := cellsOf(r, mask, room)
	if widthOf(cells[first:]) == 0 {
		cells = append(cells, cell{shown: " "}) // so that a mark can point at the line end
	}
	last := first
	for last < len(cells) && cells[last].inRange {
		last++
	}
	from := 0
	if widthOf(cells) > room && widthOf(cells[:last]) >= room {
		from = first
		for from > 0 && (widthOf(cells[from-1:first]) <= leadIn || widthOf(cells[from-1:]) < room) {
			from--
		}
	}
	if from > 0 {
		cells = slices.Concat([]cell{{shown: ellipsis}}, cells[from:])
		first, last = first-from+1, last-from+1
	}
	if widthOf(cells) > room {
		to := 0
		for used := 0; used+displayWidth(cells[to].shown) < room; to++ {
			used += displayWidth(cells[to].shown)
		}
		cells = append(cells[:to], cell{shown: ellipsis})
		first, last = min(first, to), min(last, len(cells))
	}
	var line strings.Builder
	for _, c := range cells {
		line.WriteString(c.shown)
	}
	return excerpt{strings.TrimRight(line.String(), " "), widthOf(cells[:first]), max(widthOf(cells[first:last]), 1)}
}

// cellsOf returns the line where r starts, and the index of r's first cell. Of a very long line,
// as in minified JSON, it returns only a part that is wider than room on either side.
func cellsOf(r text.Range, mask finding.Mask, room int) (cells []cell, first int) {
	const bytesPerColumn = 16
	line := r.File.Line(r.StartPosition().Line)
	content, hidden := line.Text(), mask.InRange(line)
	start, end := r.Start-line.Start, r.End-line.Start
	for at := max(start-room*bytesPerColumn, 0); at < len(content) && len(cells)-first < room*bytesPerColumn; {
		for len(hidden) > 0 && hidden[0].End <= at {
			hidden = hidden[1:]
		}
		shown, size := escapeFirst(content[at:])
		switch {
		case len(hidden) > 0 && hidden[0].Start <= at:
			shown, size = finding.Stars, hidden[0].End-at
		case content[at] == '\t':
			shown = spaces(tabWidth)
		case content[at] == '[' && endsInCommandMark(content[:at]):
			shown = `\[`
		}
		cells = append(cells, cell{shown: shown, inRange: at < end})
		at += size
		if at <= start {
			first = len(cells)
		}
	}
	return cells, first
}

func widthOf(cells []cell) int {
	columns := 0
	for _, c := range cells {
		columns += displayWidth(c.shown)
	}
	return columns
}
