package tflint

import (
	"bytes"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/terraform-linters/tflint-plugin-sdk/tflint"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/project"
)

// A rule is what tflint prints beside a message. One is made for each issue, since severity belongs to the finding.
type rule struct {
	tflint.DefaultRule
	name     finding.RuleName
	severity finding.Severity
}

func (r *rule) Name() string              { return string(r.name) }
func (r *rule) Enabled() bool             { return true }
func (r *rule) Check(tflint.Runner) error { return nil }

func (r *rule) Link() string {
	if r.name == project.Name {
		return ""
	}
	return project.RuleLink(string(r.name))
}

var severities = map[finding.Severity]tflint.Severity{
	finding.Error: tflint.ERROR, finding.Warning: tflint.WARNING, finding.Notice: tflint.NOTICE,
}

func (r *rule) Severity() tflint.Severity { return severities[r.severity] }

// An issue is a finding on its way to tflint.
type issue struct {
	finding.Finding
	// fixable is set when tflint can apply the fix. Under --fix, rewrite has the new text.
	fixable bool
	rewrite fileRewrite
}

// emit gives tflint the issues, and a warning for each rule that broke down in the check that found them.
func (i *inspection) emit(from *check.Result, issues ...issue) (err error) {
	for _, failure := range from.Failures {
		nowhere := (&text.File{Path: i.dir}).Range(0, 0)
		f := finding.Finding{Rule: project.Name, Severity: finding.Warning, Range: nowhere, Message: failure}
		issues = append(issues, issue{Finding: f})
	}
	for _, each := range issues {
		r, at := &rule{name: each.Rule, severity: each.Severity}, i.locate(each.Range, from.Mask)
		message := report.Escape(i.message(from, each.Finding, each.fixable))
		if each.fixable {
			err = i.runner.EmitIssueWithFix(r, message, at, each.rewrite.apply)
		} else {
			err = i.runner.EmitIssue(r, message, at)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// emitNotCompared gives a notice for each thing that could not be compared with the base, since tflint has no
// summary. A local state was not asked for, so one that cannot be read must not fail the run.
func (i *inspection) emitNotCompared(from *check.Result) error {
	if from.History.Base == nil && from.History.BaseError == nil {
		return nil
	}
	var issues []issue
	for _, skipped := range from.Skipped {
		if skipped.Kind == finding.SkippedComparison && !strings.Contains(filepath.Base(skipped.Path), ".tfstate") {
			nowhere, message := (&text.File{Path: skipped.Path}).Range(0, 0), "not compared: "+skipped.Reason
			f := finding.Finding{Rule: project.Name, Severity: finding.Notice, Range: nowhere, Message: message}
			issues = append(issues, issue{Finding: f})
		}
	}
	return i.emit(&check.Result{Mask: from.Mask}, issues...)
}

// locate returns a range as tflint wants it. tflint prints the lines that the byte offsets touch,
// as they are, so the offsets are left out when those lines must not be shown.
func (i *inspection) locate(r text.Range, mask finding.Mask) hcl.Range {
	start, end := hcl.Pos(r.StartPosition()), hcl.Pos(r.EndPosition())
	shown := true
	if file := i.hostFile(r.File.Path); file.File != nil && file.Path == r.File.Path {
		shown = bytes.Equal(file.Bytes, r.File.Bytes)
	}
	for number := start.Line; shown && number <= end.Line; number++ {
		line := r.File.Line(number)
		plain := strings.ReplaceAll(line.Text(), "\t", " ")
		shown = len(mask.InRange(line)) == 0 && report.Escape(plain) == plain
	}
	if !shown {
		start.Byte, end.Byte = 0, 0
	}
	return hcl.Range{Filename: report.Escape(i.name(r.File.Path)), Start: start, End: end}
}
