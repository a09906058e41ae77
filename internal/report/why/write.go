package why

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fatih/color"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/text"
)

// A printer lays out chains for a terminal.
type printer struct {
	Trees
	style report.Style
}

const (
	conclusionMargin = "  "
	stepMargin       = "    "
)

func (p printer) answer(a answer) []string {
	dir, kind := a.describe()
	title := fmt.Sprintf("%s (%s, %s)", p.Paths.Dir(dir), kind, a.Module.Engine.Title())
	lines := []string{p.style.Paint(report.EscapeLine(p.Result.Mask.Text(title)), color.Bold)}
	for _, chain := range a.chains {
		lines = slices.Concat(lines, p.wrap(conclusionMargin, chain.Conclusion), p.steps(chain.Steps), p.findings(a, chain))
		lines = append(lines, "")
	}
	return lines
}

func (p printer) wrap(margin, sentence string) []string {
	lines := p.style.Wrap(p.Result.Mask.Text(sentence), len(margin), 0)
	for i, line := range lines {
		lines[i] = margin + line
	}
	return lines
}

// steps puts the locations in a column beside the steps if all fit, and otherwise each under its step.
func (p printer) steps(steps []Step) []string {
	const bullet = stepMargin + "- "
	shown := func(s Step) string { return report.Escape(p.Result.Mask.Text(s.Text)) }
	widest := 0
	for _, s := range steps {
		if !s.Range.IsZero() {
			widest = max(widest, utf8.RuneCountInString(shown(s)))
		}
	}
	padded := func(s Step) string { return fmt.Sprintf("%s%-*s  ", bullet, widest, shown(s)) }
	tooWide := func(s Step) bool { return !s.Range.IsZero() && !p.style.Fits(padded(s)+p.location(s.Range)) }
	beside := !slices.ContainsFunc(steps, tooWide)
	var lines []string
	for _, s := range steps {
		if beside && !s.Range.IsZero() {
			lines = append(lines, padded(s)+p.style.Paint(p.location(s.Range), color.FgHiBlue))
			continue
		}
		wrapped := p.located(s.Text, s.Range)
		wrapped[0] = bullet + wrapped[0][len(bullet):]
		lines = append(lines, wrapped...)
	}
	return lines
}

// located wraps a sentence, with its location underneath. Where nothing is wrapped, the location ends the line.
func (p printer) located(sentence string, r text.Range) []string {
	const margin = stepMargin + "  "
	lines := p.wrap(margin, sentence)
	switch {
	case r.IsZero():
	case p.style.Width == report.Unwrapped:
		lines[len(lines)-1] += "  " + p.style.Paint(p.location(r), color.FgHiBlue)
	default:
		lines = append(lines, margin+p.style.Paint(p.location(r), color.FgHiBlue))
	}
	return lines
}

func (p printer) location(r text.Range) string {
	return report.EscapeLine(p.Result.Mask.Text(p.Paths.Line(r)))
}

func (p printer) findings(a answer, chain Chain) []string {
	var lines []string
	for _, f := range p.findingsOn(a, chain) {
		title := fmt.Sprintf("%s[%s]", f.Severity, f.Rule)
		wrapped := p.located(title+": "+f.Message, f.Range)
		rest := strings.TrimPrefix(strings.TrimSpace(wrapped[0]), title)
		wrapped[0] = stepMargin + p.style.PaintSeverity("! "+title, f.Severity) + rest
		lines = append(lines, wrapped...)
	}
	return lines
}

// findingsOn returns the findings of an answer's root that lie on the steps of a chain.
func (t Trees) findingsOn(a answer, chain Chain) (found []finding.Finding) {
	byPath := map[string][]Step{}
	for _, s := range chain.Steps {
		if !s.Range.IsZero() {
			byPath[s.Range.File.Path] = append(byPath[s.Range.File.Path], s)
		}
	}
	for _, f := range t.Result.Findings {
		concerns := func(s Step) bool { return s.Range.Touches(f.Range) || s.about.Touches(f.Range) }
		if slices.ContainsFunc(byPath[f.Range.File.Path], concerns) && (a.Root == nil || a.rootsWith[f.Occurrence()][a.Root]) {
			found = append(found, f)
		}
	}
	return found
}
