package report

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/tfwire/tfwire/internal/finding"
)

var (
	annotationText     = strings.NewReplacer("%", "%25")
	annotationProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// writeAnnotations writes workflow commands of GitHub Actions, which places files from the top of the repository.
func (r Report) writeAnnotations(out *bufio.Writer, m mask) {
	top := r.top()
	for _, f := range r.Findings {
		start, end := f.Range.StartPosition(), f.Range.EndPosition()
		place := fmt.Sprintf("line=%d,endLine=%d", start.Line, end.Line)
		if start.Line == end.Line { // GitHub refuses columns on a range of several lines
			place += fmt.Sprintf(",col=%d,endColumn=%d", start.Column, end.Column)
		}
		lines := annotationLines(f, top, m)
		for i, line := range lines {
			lines[i] = annotationText.Replace(Escape(line))
		}
		_, _ = fmt.Fprintf(out, "::%s file=%s,%s,title=%s::%s\n",
			f.Severity, annotationProperty.Replace(Escape(relative(top, f.Range.File.Path))), place, f.Rule, strings.Join(lines, "%0A"))
	}
}

// annotationLines starts with the place, since the job's log shows only the text of an annotation.
func annotationLines(f finding.Finding, top string, m mask) []string {
	lines := []string{location(relative(top, f.Range.File.Path), f.Range) + ": " + m.text(f.Message)}
	for _, other := range f.FewRelated() {
		lines = append(lines, location(relative(top, other.Range.File.Path), other.Range)+": "+m.text(other.Message))
	}
	if f.Help != "" {
		lines = append(lines, strings.Split("help: "+m.text(f.Help), "\n")...)
	}
	if f.Fix != nil {
		lines = append(lines, fmt.Sprintf("fix: %s (%s)", m.text(f.Fix.Title), FixCommand(f.Fix.Safe)))
	}
	return lines
}
