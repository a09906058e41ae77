package report

import (
	"fmt"
	"strings"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/project"
)

var (
	annotationText     = strings.NewReplacer("%", "%25", "\n", "%0A")
	annotationProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// writeAnnotations writes workflow commands of GitHub Actions, which wants paths that start at the repository.
func (r Report) writeAnnotations(out *strings.Builder) {
	r.writeAnnotationLimit(out)
	paths := r.fromRepository()
	for _, f := range r.Result.Findings {
		start, end := f.Range.StartPosition(), f.Range.EndPosition()
		extent := fmt.Sprintf("line=%d,endLine=%d", start.Line, end.Line)
		if start.Line == end.Line { // GitHub refuses columns on a range of several lines
			extent += fmt.Sprintf(",col=%d,endColumn=%d", start.Column, end.Column)
		}
		message := annotationText.Replace(strings.Join(r.detailLines(f, paths), "\n"))
		file := annotationProperty.Replace(Escape(paths.Relative(f.Range.File.Path)))
		fmt.Fprintf(out, "::%s file=%s,%s,title=%s::%s\n", f.Severity, file, extent, f.Rule, message)
	}
}

// writeAnnotationLimit says when GitHub will not show every annotation. It comes first, so that it is shown itself.
func (r Report) writeAnnotationLimit(out *strings.Builder) {
	const mostShown = 10
	var tooMany []string
	for _, severity := range finding.Severities {
		room := mostShown
		if severity == finding.Notice && len(tooMany) > 0 {
			room-- // this note is a notice too
		}
		if number := r.countOf(severity); number > room {
			tooMany = append(tooMany, Count(number, severity.String()))
		}
	}
	if len(tooMany) > 0 {
		fmt.Fprintf(out, "::notice title=%s::There are %s, and GitHub shows only %d annotations of a level in a step. The step's log has all.\n",
			project.Name, strings.Join(tooMany, " and "), mostShown)
	}
}
