package tflint

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/terraform-linters/tflint-plugin-sdk/tflint"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A fileRewrite is the new text of some files, by their resolved paths. All issues of an inspection share one,
// because their fixes are known to do no harm only when they are applied together.
type fileRewrite map[string]rewritten

type rewritten struct {
	hostFile
	text []byte
}

func (w fileRewrite) apply(fixer tflint.Fixer) error {
	for _, file := range w {
		whole := hcl.Range{Filename: file.name, End: hcl.Pos{Byte: len(file.Bytes)}}
		if err := fixer.ReplaceText(whole, string(file.text)); err != nil {
			return err
		}
	}
	return nil
}

// fix applies the safe fixes that tflint can write, and emits the wanted findings that remain.
func (i *inspection) fix(wanted func(finding.Finding) bool) error {
	changes := fileRewrite{}
	issues, err := i.guard(changes)
	if err != nil {
		return err
	}
	repair, err := i.session.Fix(i.request, check.FixOptions{Only: i.mayFix, Writable: func(_, path string) error {
		if i.destination(i.session.Store().With(i.request.Overlay), path) == nil {
			return errors.New("tflint cannot write it")
		}
		return nil
	}})
	if err != nil {
		return err
	}
	i.addChanges(changes, repair)
	i.repaired = readModule(repair.After.Graph.Store, i.dir)

	// If guard took back the fixes of an earlier inspection, they are made again but not reported again.
	reported := i.checked && len(issues) > 0
	remaining := slices.Clone(repair.After.Findings)
	for _, f := range repair.Before.Findings {
		at := slices.IndexFunc(remaining, func(other finding.Finding) bool { return other.ID() == f.ID() })
		if at >= 0 {
			f.Fix = remaining[at].Fix // this one is verified
			remaining = slices.Delete(remaining, at, at+1)
		}
		if wanted(f) && !reported {
			issues = append(issues, issue{Finding: f, fixable: at < 0, rewrite: changes})
		}
	}
	// Findings that appear only after the fixes are reported now: in later inspections tflint prints only fixed issues.
	for _, f := range finding.Filter(remaining, wanted) {
		issues = append(issues, issue{Finding: f})
	}
	return i.emit(repair.Before, issues...)
}

// addChanges adds a repair to a rewrite. The text of a new file goes to the end of one that exists.
func (i *inspection) addChanges(changes fileRewrite, repair *check.Repair) {
	for _, change := range repair.Changes {
		if !change.Creates() {
			changes[change.Path()] = rewritten{i.hostFile(change.Path()), change.After()}
		}
	}
	for _, change := range repair.Changes {
		if !change.Creates() {
			continue
		}
		file := i.destination(repair.Before.Graph.Store, change.Path())
		content := file.Bytes
		if earlier, changed := changes[file.Path]; changed {
			content = earlier.text
		}
		content = slices.Concat(bytes.TrimRight(content, "\r\n"), []byte(file.LineEnd()+file.LineEnd()), change.After())
		changes[file.Path] = rewritten{i.hostFile(file.Path), content}
	}
}

// owns reports whether a finding lies in a file of the inspected directory.
func (l location) owns(f finding.Finding) bool { return filepath.Dir(f.Range.File.Path) == l.dir }

func (i *inspection) mayFix(f finding.Finding) bool {
	return i.owns(f) && i.run.Keeps(filepath.Base(f.Range.File.Path))
}

// couldFix reports whether --fix would apply the fix of a verified finding.
func (i *inspection) couldFix(store *vfs.Store, f finding.Finding) bool {
	return !i.run.Langserver && i.mayFix(f) && f.Fix != nil && f.Fix.Safe &&
		!slices.ContainsFunc(f.Fix.Edits, func(e text.Edit) bool { return i.destination(store, e.Path()) == nil })
}

// destination returns the file through which tflint can make an edit, or nil. tflint writes only the files that
// it has loaded from the directory and that --filter keeps. The text of a new file therefore goes into an existing
// .tf file that both engines read.
func (i *inspection) destination(store *vfs.Store, path string) *text.File {
	name := filepath.Base(path)
	if filepath.Dir(path) != i.dir || !configs.IsConfigFile(name) || configs.SharedName(name) != "" {
		return nil
	}
	if file, err := store.Read(path); err == nil {
		if !i.run.Keeps(name) {
			return nil
		}
		return file.File
	}
	files := configs.ListFiles(store, i.dir)
	var standIn *text.File
	for _, f := range files {
		replacesIt := func(other configs.File) bool { return configs.SharedName(other.Name) == f.Name }
		bothRead := strings.HasSuffix(f.Name, ".tf") && !slices.ContainsFunc(files, replacesIt)
		ordinary := f.Source != nil && len(f.Source.Bytes) > 0 && f.Source.Path == f.Path &&
			!configs.IsOverride(f.Name) && !configs.IsGenerated(f.Source.File)
		if !bothRead || !ordinary || !i.run.Keeps(f.Name) {
			continue
		}
		if standIn == nil || f.Name == "main.tf" || strings.HasPrefix(f.Name, "provider") {
			standIn = f.Source.File
		}
	}
	return standIn
}
