package why

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fatih/color"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/text"
)

// A Printer writes answers for a terminal.
type Printer struct {
	Paths report.Paths
	Style report.Style
	// Findings are shown under the chains that they lie on.
	Findings []finding.Finding
	// Mask takes credentials out of a text.
	Mask func(string) string
}

const (
	verdictMargin = "  "
	stepMargin    = "    "
)

// Write prints the answers.
func (p Printer) Write(w io.Writer, answers []Answer) error {
	var lines []string
	for _, answer := range answers {
		lines = append(lines, p.Style.Paint(report.EscapeLine(p.Mask(answer.Title)), color.Bold))
		for _, chain := range answer.Chains {
			lines = slices.Concat(lines, p.wrap(verdictMargin, chain.Verdict), p.steps(chain.Steps), p.faults(chain), []string{""})
		}
	}
	_, err := io.WriteString(w, strings.Join(lines, "\n"))
	return err
}

func (p Printer) wrap(margin, sentence string) []string {
	lines := p.Style.Wrap(p.Mask(sentence), len(margin), 0)
	for i, line := range lines {
		lines[i] = margin + line
	}
	return lines
}

// steps puts the places in a column beside the steps if all fit, and otherwise each under its step.
func (p Printer) steps(steps []Step) []string {
	const bullet = stepMargin + "- "
	widest := 0
	for _, s := range steps {
		if !s.Range.IsZero() {
			widest = max(widest, utf8.RuneCountInString(report.Escape(p.Mask(s.Text))))
		}
	}
	padded := func(s Step) string { return fmt.Sprintf("%s%-*s  ", bullet, widest, report.Escape(p.Mask(s.Text))) }
	beside := !slices.ContainsFunc(steps, func(s Step) bool { return !s.Range.IsZero() && !p.Style.Fits(padded(s)+p.location(s.Range)) })
	var lines []string
	for _, s := range steps {
		if beside && !s.Range.IsZero() {
			lines = append(lines, padded(s)+p.Style.Paint(p.location(s.Range), color.FgHiBlue))
			continue
		}
		wrapped := p.located(s.Text, s.Range)
		wrapped[0] = bullet + wrapped[0][len(bullet):]
		lines = append(lines, wrapped...)
	}
	return lines
}

// located wraps a sentence, with its place underneath.
func (p Printer) located(sentence string, r text.Range) []string {
	const margin = stepMargin + "  "
	lines := p.wrap(margin, sentence)
	if !r.IsZero() {
		lines = append(lines, margin+p.Style.Paint(p.location(r), color.FgHiBlue))
	}
	return lines
}

func (p Printer) location(r text.Range) string {
	return report.EscapeLine(p.Mask(Location(r, p.Paths)))
}

func (p Printer) faults(chain Chain) []string {
	var lines []string
	for _, f := range p.Findings {
		if slices.ContainsFunc(chain.Steps, func(s Step) bool { return Meets(s.Range, f.Range) || Meets(s.about, f.Range) }) {
			head := fmt.Sprintf("%s[%s]", f.Severity, f.Rule)
			wrapped := p.located(head+": "+f.Message, f.Range)
			wrapped[0] = stepMargin + p.Style.PaintSeverity("! "+head, f.Severity) + strings.TrimPrefix(strings.TrimSpace(wrapped[0]), head)
			lines = append(lines, wrapped...)
		}
	}
	return lines
}

// Meets reports whether two ranges of one file overlap or touch.
func Meets(a, b text.Range) bool {
	return !a.IsZero() && !b.IsZero() && a.Start <= b.End && b.Start <= a.End && a.File.Path == b.File.Path
}
