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

func (r *rule) Severity() tflint.Severity {
	switch r.severity {
	case finding.Error:
		return tflint.ERROR
	case finding.Warning:
		return tflint.WARNING
	default:
		return tflint.NOTICE
	}
}

// An issue is a finding on its way to tflint.
type issue struct {
	finding.Finding
	// fixable is set when tflint can apply the fix. Under --fix, rewrite holds it.
	fixable bool
	rewrite fileRewrite
}

// emit hands over issues, and any breakdown of the analysis that they come from. That may be nil.
func (i *inspection) emit(from *check.Result, issues ...issue) error {
	var secrets []text.Range
	if from != nil {
		secrets = from.Secrets
		for _, failure := range from.Failures {
			nowhere := (&text.File{Path: i.entry}).Range(0, 0)
			issues = append(issues, issue{Finding: finding.Finding{Rule: project.Name, Severity: finding.Warning, Range: nowhere, Message: failure}})
		}
	}
	mask, reveals := report.Masker(secrets), report.Revealer(secrets)
	for _, each := range issues {
		r, place := &rule{name: each.Rule, severity: each.Severity}, i.locate(each.Range, reveals)
		message := report.Escape(mask(i.message(each.Finding, each.fixable)))
		var err error
		if each.fixable {
			err = i.runner.EmitIssueWithFix(r, message, place, each.rewrite.apply)
		} else {
			err = i.runner.EmitIssue(r, message, place)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// locate returns a range as tflint wants it. tflint prints the lines that the byte offsets touch,
// as they are, so the offsets are left out when those lines must not be shown.
func (i *inspection) locate(r text.Range, reveals func(line text.Range) bool) hcl.Range {
	start, end := hcl.Pos(r.StartPosition()), hcl.Pos(r.EndPosition())
	shown := true
	if file, ok := i.files[filepath.Join(i.entryAs, filepath.Base(r.File.Path))]; ok && file.Path == r.File.Path {
		shown = bytes.Equal(file.Bytes, r.File.Bytes)
	}
	for number := start.Line; shown && number <= end.Line; number++ {
		line := r.File.Line(number)
		plain := strings.ReplaceAll(line.Text(), "\t", " ")
		shown = !reveals(line) && report.Escape(plain) == plain
	}
	if !shown {
		start.Byte, end.Byte = 0, 0
	}
	return hcl.Range{Filename: report.Escape(i.name(r.File.Path)), Start: start, End: end}
}
