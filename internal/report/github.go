package report

import (
	"fmt"
	"strings"

	"github.com/tfwire/tfwire/internal/finding"
)

var (
	annotationText     = strings.NewReplacer("%", "%25")
	annotationProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// writeAnnotations writes workflow commands of GitHub Actions, which wants paths that start at the repository.
func (r Report) writeAnnotations(out *strings.Builder) {
	paths := r.fromRepository()
	for _, f := range r.Result.Findings {
		start, end := f.Range.StartPosition(), f.Range.EndPosition()
		extent := fmt.Sprintf("line=%d,endLine=%d", start.Line, end.Line)
		if start.Line == end.Line { // GitHub refuses columns on a range of several lines
			extent += fmt.Sprintf(",col=%d,endColumn=%d", start.Column, end.Column)
		}
		lines := r.annotationLines(f, paths)
		for i, line := range lines {
			lines[i] = annotationText.Replace(Escape(line))
		}
		file := annotationProperty.Replace(Escape(paths.Relative(f.Range.File.Path)))
		fmt.Fprintf(out, "::%s file=%s,%s,title=%s::%s\n", f.Severity, file, extent, f.Rule, strings.Join(lines, "%0A"))
	}
}

// annotationLines starts with the position, since the job's log shows only the text of an annotation.
func (r Report) annotationLines(f finding.Finding, paths Paths) []string {
	lines := []string{paths.position(f.Range) + ": " + f.Message}
	for _, other := range f.FewRelated() {
		lines = append(lines, paths.position(other.Range)+": "+other.Message)
	}
	if f.Help != "" {
		lines = append(lines, strings.Split("help: "+f.Help, "\n")...)
	}
	if f.Fix != nil {
		lines = append(lines, fmt.Sprintf("fix: %s (%s)", f.Fix.Title, FixCommand(r.Result, f.Fix.Safe)))
	}
	return lines
}
