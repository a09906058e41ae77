package report

import (
	"math"
	"strings"
	"unicode"

	"github.com/fatih/color"
	"golang.org/x/text/width"

	"github.com/tfwire/tfwire/internal/finding"
)

// A Style is how text for people looks. The zero Style is plain text, 80 columns wide.
type Style struct {
	Color bool
	Width int
}

// Unwrapped is the Width at which no line is broken.
const Unwrapped = math.MaxInt32

func (s Style) columns() int {
	const usual, fewest = 80, 40
	if s.Width == 0 {
		return usual
	}
	return max(s.Width, fewest)
}

// Paint returns the text with the attributes, if the style has colour.
func (s Style) Paint(text string, attributes ...color.Attribute) string {
	if !s.Color || text == "" || len(attributes) == 0 {
		return text
	}
	paint := color.New(attributes...)
	paint.EnableColor()
	return paint.Sprint(text)
}

var severityColors = map[finding.Severity]color.Attribute{
	finding.Error: color.FgRed, finding.Warning: color.FgYellow, finding.Notice: color.FgCyan,
}

// PaintSeverity returns the text in the colour of a severity.
func (s Style) PaintSeverity(text string, severity finding.Severity) string {
	return s.Paint(text, color.Bold, severityColors[severity])
}

// paintFrame colours gutters and related ranges.
func (s Style) paintFrame(text string) string { return s.Paint(text, color.FgHiBlue) }

// displayWidth returns how many columns of a terminal escaped text takes.
func displayWidth(s string) int {
	columns := 0
	for _, r := range s {
		switch kind := width.LookupRune(r).Kind(); {
		case r > unicode.MaxASCII && unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			columns += 2
		default:
			columns++
		}
	}
	return columns
}

// wrapWords escapes words and joins them into lines: the first of at most first columns, the others of rest.
// A word that is longer stays whole, so that paths and addresses can be copied.
func wrapWords(words []string, first, rest int) []string {
	var lines []string
	line, room := "", first
	for _, word := range words {
		if escaped := Escape(word); line != "" && displayWidth(line)+1+displayWidth(escaped) <= room {
			line += " " + escaped
			continue
		}
		if line != "" {
			lines, room = append(lines, line), rest
		}
		line = EscapeLine(word)
	}
	return append(lines, line)
}

func spaces(count int) string { return strings.Repeat(" ", max(count, 0)) }

// Wrap escapes a sentence and breaks it into lines that fit beside a margin of so many columns.
// The lines after the first leave room for a further indent.
func (s Style) Wrap(sentence string, margin, indent int) []string {
	const fewest = 30
	room := max(s.columns()-margin, fewest)
	return wrapWords(strings.Fields(sentence), room, room-indent)
}

// Paragraph wraps a sentence, and indents the lines after the first.
func (s Style) Paragraph(sentence string) []string {
	const indent = 2
	lines := s.Wrap(sentence, 0, indent)
	for i := 1; i < len(lines); i++ {
		lines[i] = spaces(indent) + lines[i]
	}
	return lines
}

// Fits reports whether escaped text fits on one line.
func (s Style) Fits(line string) bool { return displayWidth(line) <= s.columns() }

// Hang wraps a sentence beside a lead, which must be escaped. The lines after the first start under the sentence.
func (s Style) Hang(lead, sentence string) []string {
	lines := s.Wrap(sentence, displayWidth(lead), 0)
	for i, line := range lines {
		lines[i], lead = lead+line, spaces(displayWidth(lead))
	}
	return lines
}

// Pad adds blanks to escaped text until it takes so many columns.
func Pad(s string, columns int) string { return s + spaces(columns-displayWidth(s)) }

// Table escapes rows of cells and lines them up in columns.
func Table(rows [][]string) []string {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], displayWidth(EscapeLine(cell)))
		}
	}
	lines := make([]string, len(rows))
	for n, row := range rows {
		for i, cell := range row {
			lines[n] += Pad(EscapeLine(cell), widths[i]) + "  "
		}
		lines[n] = strings.TrimRight(lines[n], " ")
	}
	return lines
}
