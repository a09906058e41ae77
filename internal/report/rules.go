package report

import (
	"cmp"
	"io"
	"strings"

	"github.com/fatih/color"

	"github.com/tfwire/tfwire/internal/finding"
)

// A Rule is the description of a rule.
type Rule struct {
	Name    finding.RuleName
	Summary string
	Gravest finding.Severity
	Fixable bool
	// Page is the rule's manual page, in Markdown.
	Page string
}

// WriteRules lists rules with their gravest severity and their summary.
func WriteRules(w io.Writer, rules []Rule, style Style) error {
	const indent = 2
	var out strings.Builder
	for _, rule := range rules {
		out.WriteString(style.Paint(string(rule.Name), color.Bold) + " (" + style.PaintSeverity(rule.Gravest.String(), rule.Gravest))
		if rule.Fixable {
			out.WriteString(", fixable")
		}
		out.WriteString(")\n")
		for _, line := range wrap(rule.Summary, style.columns()-indent, style.columns()-indent) {
			out.WriteString(spaces(indent) + line + "\n")
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// WritePage writes the rule's page as it is, but for colour on its headings and code.
func (r Rule) WritePage(w io.Writer, style Style) error {
	var out strings.Builder
	inCode := false
	for line := range strings.Lines(cmp.Or(r.Page, r.Summary)) {
		switch line = strings.TrimSuffix(line, "\n"); {
		case strings.HasPrefix(line, "```"):
			line, inCode = style.Paint(line, color.Faint), !inCode
		case inCode:
			line = style.Paint(line, color.FgGreen)
		case strings.HasPrefix(line, "#"):
			line = style.Paint(line, color.Bold)
		}
		out.WriteString(line + "\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}
