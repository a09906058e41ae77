package report

import (
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/tfwire/tfwire/project"
)

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite junitSuite `xml:"testsuite"`
}

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitSuite struct {
	junitCounts
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
}

// A junitCase has passed if it has no outcome.
type junitCase struct {
	ClassName string        `xml:"classname,attr"`
	Name      string        `xml:"name,attr"`
	Failure   *junitOutcome `xml:"failure"`
	Error     *junitOutcome `xml:"error"`
	Skipped   *junitOutcome `xml:"skipped"`
}

type junitOutcome struct {
	Type    string `xml:"type,attr,omitempty"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// junitReport has a failed test for each finding. Readers merge the tests of one class and name, and compare them
// between runs, so each name is distinct and has no line number.
func (r Report) junitReport() junitReport {
	paths := r.fromRepository()
	suite := junitSuite{junitCounts: junitCounts{Name: project.Name}}
	seen := map[[2]string]int{}
	add := func(c junitCase) {
		key := [2]string{c.ClassName, c.Name}
		if seen[key]++; seen[key] > 1 {
			c.Name += fmt.Sprintf(" (%d)", seen[key])
		}
		suite.Cases = append(suite.Cases, c)
	}
	for _, f := range r.Result.Findings {
		message := Escape(f.Message)
		details := strings.Join(r.detailLines(f, paths), "\n")
		add(junitCase{
			ClassName: Escape(paths.Relative(f.Range.File.Path)),
			Name:      string(f.Rule) + ": " + message,
			Failure:   &junitOutcome{Type: f.Severity.String(), Message: message, Text: details},
		})
	}
	whole := junitCase{ClassName: project.Name, Name: "provider wiring"}
	for _, failure := range r.Result.Failures {
		whole.Error = &junitOutcome{Message: Escape(failure), Text: Escape(failure)}
		add(whole)
	}
	if len(suite.Cases) == 0 { // Jenkins fails a build whose report has no test
		if r.checkedNothing() {
			whole.Skipped, suite.Skipped = &junitOutcome{Message: nothingChecked}, 1
		}
		add(whole)
	}
	suite.Tests, suite.Failures, suite.Errors = len(suite.Cases), len(r.Result.Findings), len(r.Result.Failures)
	return junitReport{junitCounts: suite.junitCounts, Suite: suite}
}
