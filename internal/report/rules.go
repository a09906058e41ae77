package report

import (
	"io"
	"strings"

	"github.com/fatih/color"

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
