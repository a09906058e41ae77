package fetched

import (
	"fmt"
	"io"

	"github.com/tfwire/tfwire/internal/fetch"
	"github.com/tfwire/tfwire/internal/report"
)

// eraseLine goes back to the start of a terminal's line, and empties it.
const eraseLine = "\r\x1b[K"

// A ProgressLine is one line on a terminal that is written again and again.
type ProgressLine struct {
	Out   io.Writer
	Style report.Style
	drawn bool
}

// Show draws the counts and the download that has taken longest.
func (p *ProgressLine) Show(progress fetch.Progress) {
	line := []rune(fmt.Sprintf("Fetching: %d of %d done", progress.Done, progress.Total))
	if len(progress.Active) > 0 {
		const widest = 200
		line = append(line, []rune(", waiting for "+shown(progress.Active[0].String()))...)
		line = line[:min(len(line), widest)]
	}
	for len(line) > 0 && !p.Style.Fits(string(line)+" ") { // a line that wraps cannot be erased
		line = line[:len(line)-1]
	}
	p.drawn = true
	_, _ = io.WriteString(p.Out, eraseLine+string(line))
}

// Clear removes the line.
func (p *ProgressLine) Clear() {
	if p.drawn {
		_, _ = io.WriteString(p.Out, eraseLine)
	}
}
