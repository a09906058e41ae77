package tflint

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"github.com/terraform-linters/tflint-plugin-sdk/tflint"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/project"
)

// An inspection is one pass of tflint over one directory, the entry.
type inspection struct {
	*ruleset
	place
	runner  tflint.Runner
	request check.Request
	// files is tflint's text of the entry's files. It is nil when that is known to be what the disk has.
	files hostFiles
}

// A place is where tflint works. Its paths are absolute.
type place struct {
	// start is the user's working directory and entryAs the entry, both as tflint spells them.
	start, entryAs string
	// entry has its links resolved, as the paths of findings have.
	entry string
}

// name returns tflint's name for a file.
func (p place) name(path string) string {
	below, err := filepath.Rel(p.entry, path)
	if err == nil {
		below, err = filepath.Rel(p.start, filepath.Join(p.entryAs, below))
	}
	if err != nil {
		return path
	}
	return below
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// escaped makes an error that may quote a user's files safe to print.
func escaped(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(report.Escape(err.Error()))
}

func (r *ruleset) inspect(runner tflint.Runner) error {
	i := &inspection{ruleset: r, runner: runner}
	if err := i.prepare(); err != nil {
		if fault, ok := errors.AsType[*settings.Error](err); ok && r.run.Langserver {
			// An error would reach only the server's log.
			return i.emit(nil, issue{Finding: finding.Finding{Rule: project.Name, Severity: finding.Error, Range: fault.Range, Message: fault.Message}})
		}
		return escaped(err)
	}
	defer func() { r.checked = true }()
	switch {
	case !r.anyRuleRuns():
		issues, err := i.guard(fileRewrite{})
		return cmp.Or(err, i.emit(nil, issues...))
	case r.run.Recursive:
		return i.work()
	}
	return i.report(func(finding.Finding) bool { return true })
}

func (i *inspection) prepare() (err error) {
	if i.start, err = i.runner.GetOriginalwd(); err != nil {
		return err
	}
	if i.entryAs, err = os.Getwd(); err != nil {
		return err
	}
	// The language server moves from one directory to the next, and this process stays behind.
	if i.run.Langserver {
		i.entryAs = i.start
	}
	if i.global.Fix || i.mayServeEditor() {
		if i.files, err = readHostFiles(i.runner, i.start); err != nil {
			return err
		}
		for path := range i.files {
			i.entryAs = filepath.Dir(path)
		}
	}
	i.entry = resolved(i.entryAs)
	if i.mayServeEditor() && !i.global.Fix {
		i.session.Refresh()
		i.buffers.dropStrays(i.files)
	}
	i.request = check.Request{WorkDir: resolved(i.start), Dirs: []string{i.entry}, Overlay: i.files.overlay()}
	if i.request.Settings, err = i.settingsIn(i.entry); err == nil {
		i.request.Settings, err = i.withSeverities(i.request.Settings, i.runner)
	}
	return err
}

// report judges the entry in its context, and emits or fixes the wanted findings.
func (i *inspection) report(wanted func(finding.Finding) bool) error {
	if i.global.Fix {
		return i.fix(wanted)
	}
	result, err := i.session.Check(i.request)
	if err != nil {
		return err
	}
	return i.emitResult(result, wanted)
}

func (i *inspection) emitResult(result *check.Result, wanted func(finding.Finding) bool) error {
	var issues []issue
	for _, f := range result.Findings {
		if wanted(f) {
			issues = append(issues, issue{Finding: f, fixable: !i.global.Fix && i.couldFix(result.Graph, f)})
		}
	}
	return i.emit(result, issues...)
}
