package diff

import (
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/tfwire/tfwire/internal/report"
)

type textWriter struct {
	strings.Builder
	style report.Style
}

// text ends with the verdict, which is what a terminal still shows after a long output.
func (d *Diff) text(style report.Style) string {
	w, plain := &textWriter{style: style}, func(s string) string { return s }
	sections, left := d.sections()
	for _, s := range sections {
		w.say("", s.title(plain), color.Bold)
		for _, e := range d.entries(s.Root) {
			w.entry(e)
		}
		w.WriteString("\n")
	}
	if left > 0 {
		w.say("", rootsLeftOut(left))
	}
	w.say("", d.verdict(), color.Bold)
	for _, sentence := range slices.Concat(d.remarks(plain), d.notSeen) {
		w.say("", sentence)
	}
	return w.String()
}

func (w *textWriter) entry(e entry) {
	lines := w.style.Wrap(e.label+": "+e.rest, 2, 4)
	if rest, found := strings.CutPrefix(lines[0], e.label); found && e.severity != 0 {
		lines[0] = w.style.PaintSeverity(e.label, e.severity) + rest
	}
	w.WriteString("  " + strings.Join(lines, "\n      ") + "\n")
	w.say("    - ", e.before, color.FgRed)
	w.say("    + ", e.after, color.FgGreen)
	for _, address := range e.addresses {
		w.WriteString("      " + report.EscapeLine(address) + "\n") // whole, so that it can be copied
	}
}

// say writes a sentence after a lead, unless it is empty.
func (w *textWriter) say(lead, sentence string, attributes ...color.Attribute) {
	const indent = 2
	if sentence == "" {
		return
	}
	margin := strings.Repeat(" ", len(lead)+indent)
	for _, line := range w.style.Wrap(sentence, len(lead), indent) {
		w.WriteString(w.style.Paint(lead+line, attributes...) + "\n")
		lead = margin
	}
}
