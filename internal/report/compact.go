package report

import (
	"bufio"
	"fmt"

	"github.com/fatih/color"
)

// writeCompact writes one line a finding, in the form that editors and grep know from compilers.
func (r Report) writeCompact(out *bufio.Writer, m mask, style Style) {
	for _, f := range r.Findings {
		_, _ = fmt.Fprintf(out, "%s: %s: %s [%s]\n",
			style.Paint(EscapeLine(location(r.Relative(f.Range.File.Path), f.Range)), color.Bold),
			style.PaintSeverity(f.Severity.String(), f.Severity), Escape(m.text(f.Message)), f.Rule)
	}
}
