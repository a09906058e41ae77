package report

import (
	"io"
	"strings"

	"github.com/fatih/color"

	"github.com/tfwire/tfwire/docs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/rules"
)

// WriteRules lists all rules with their gravest severity and their summary.
func WriteRules(w io.Writer, style Style) error {
	const indent = 2
	var out strings.Builder
	for _, rule := range rules.All() {
		traits := style.PaintSeverity(rule.Gravest.String(), rule.Gravest)
		if rule.Fixable {
			traits += ", fixable"
		}
		out.WriteString(style.Paint(string(rule.Name), color.Bold) + " (" + traits + ")\n")
		for _, line := range style.Wrap(rule.Summary, indent, 0) {
			out.WriteString(spaces(indent) + line + "\n")
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// WriteRulePage writes a rule's page of the manual, with colour on its headings and code.
func WriteRulePage(w io.Writer, rule finding.RuleName, style Style) error {
	var out strings.Builder
	inCode := false
	for line := range strings.Lines(docs.RulePage(rule)) {
		line = strings.TrimSuffix(line, "\n")
		switch {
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
