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
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/project"
)

// An inspection is one call by tflint for one directory. Under --fix, tflint repeats it until nothing is fixed.
type inspection struct {
	*ruleset
	location
	runner  tflint.Runner
	request check.Request
	// files is tflint's text of the directory's files. It is nil when that cannot differ from the disk.
	files hostFiles
}

// A location is where tflint works. Its paths are absolute.
type location struct {
	// workDir is the user's working directory, and speltDir the inspected one, both as tflint spells them.
	workDir, speltDir string
	// dir is the inspected directory with its links resolved, as the paths of findings are.
	dir string
}

// name returns tflint's name for a file.
func (l location) name(path string) string {
	below, err := filepath.Rel(l.dir, path)
	if err == nil {
		below, err = filepath.Rel(l.workDir, filepath.Join(l.speltDir, below))
	}
	if err != nil {
		return path
	}
	return below
}

// escaped makes an error that may quote a user's files safe to print.
func escaped(err error) error { return errors.New(report.Escape(finding.Mask{}.Text(err.Error()))) }

func (r *ruleset) inspect(runner tflint.Runner) error {
	i := &inspection{ruleset: r, runner: runner}
	if err := i.prepare(); err != nil {
		return escaped(err)
	}
	err := i.deliver()
	if fault, ok := errors.AsType[*settings.Error](err); ok && r.run.Langserver {
		// An error would reach only the server's log.
		f := finding.Finding{Rule: project.Name, Severity: finding.Error, Range: fault.Range, Message: fault.Message}
		err = i.emit(&check.Result{}, issue{Finding: f})
	}
	if err != nil {
		return escaped(err)
	}
	return nil
}

func (i *inspection) deliver() error {
	defer func() { i.checked = true }()
	switch {
	case !i.anyRuleRuns():
		issues, err := i.guard(fileRewrite{})
		return cmp.Or(err, i.emit(&check.Result{}, issues...))
	case i.run.Recursive:
		return i.reportAsWorker()
	}
	return i.report(func(finding.Finding) bool { return true })
}

func (i *inspection) prepare() (err error) {
	i.workDir, err = i.runner.GetOriginalwd()
	if err != nil {
		return err
	}
	i.speltDir, err = os.Getwd()
	if err != nil {
		return err
	}
	// tflint's language server changes its directory for each file, but this process keeps its first one.
	if i.run.Langserver {
		i.speltDir = i.workDir
	}
	if i.global.Fix || i.mayServeEditor() {
		i.files, err = readHostFiles(i.runner, i.workDir)
		if err != nil {
			return err
		}
		for path := range i.files {
			i.speltDir = filepath.Dir(path)
		}
	}
	i.dir = vfs.ResolveLinks(i.speltDir)
	if i.mayServeEditor() && !i.global.Fix {
		i.session.Refresh()
		i.buffers.dropMisnamed(i.files)
	}
	i.request = i.requestFor(vfs.ResolveLinks(i.workDir), i.dir)
	i.request.Overlay, i.request.SkipSnippets = i.files.overlay(), i.run.Recursive
	i.request.BaseOptional = i.run.Langserver // an error would reach only the server's log, and cost all findings
	i.request.Settings, err = i.withRuleBlocks(i.request.Settings)
	return err
}

// report checks the directory with its callers, and emits or fixes the wanted findings.
func (i *inspection) report(wanted func(finding.Finding) bool) error {
	if i.global.Fix {
		return i.fix(wanted)
	}
	result, err := i.session.Check(i.request)
	if err != nil {
		return err
	}
	if !i.run.Recursive {
		err = i.emitNotCompared(result)
	}
	return cmp.Or(err, i.emitResult(result, wanted))
}

func (i *inspection) emitResult(result *check.Result, wanted func(finding.Finding) bool) error {
	var issues []issue
	for _, f := range finding.Filter(result.Findings, wanted) {
		issues = append(issues, issue{Finding: f, fixable: !i.global.Fix && i.couldFix(result.Graph.Workspace, f)})
	}
	return i.emit(result, issues...)
}
