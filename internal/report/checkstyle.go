package report

import (
	"encoding/xml"

	"github.com/tfwire/tfwire/internal/finding"
)

// checkstyleVersion is the release of Checkstyle that other linters name for this form of its report.
const checkstyleVersion = "4.3"

type checkstyleReport struct {
	XMLName xml.Name          `xml:"checkstyle"`
	Version string            `xml:"version,attr"`
	Files   []*checkstyleFile `xml:"file"`
	// Exceptions has a sentence for each rule that broke down.
	Exceptions []string `xml:"exception"`
}

type checkstyleFile struct {
	Name   string            `xml:"name,attr"`
	Errors []checkstyleError `xml:"error"`
}

type checkstyleError struct {
	Line     int              `xml:"line,attr"`
	Column   int              `xml:"column,attr"`
	Severity string           `xml:"severity,attr"`
	Message  string           `xml:"message,attr"`
	Source   finding.RuleName `xml:"source,attr"`
}

var checkstyleSeverities = map[finding.Severity]string{finding.Error: "error", finding.Warning: "warning", finding.Notice: "info"}

func (r Report) checkstyleReport() checkstyleReport {
	paths := r.fromRepository()
	report := checkstyleReport{Version: checkstyleVersion}
	files := map[string]*checkstyleFile{}
	for _, f := range r.Result.Findings {
		path, start := f.Range.File.Path, f.Range.StartPosition()
		if files[path] == nil {
			files[path] = &checkstyleFile{Name: Escape(paths.Relative(path))}
			report.Files = append(report.Files, files[path])
		}
		files[path].Errors = append(files[path].Errors, checkstyleError{
			Line: start.Line, Column: start.Column, Severity: checkstyleSeverities[f.Severity], Message: Escape(f.Message), Source: f.Rule,
		})
	}
	for _, failure := range r.Result.Failures {
		report.Exceptions = append(report.Exceptions, Escape(failure))
	}
	return report
}
