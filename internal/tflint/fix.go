package tflint

import (
	"bytes"
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/terraform-linters/tflint-plugin-sdk/tflint"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/text"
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
	repair, err := i.session.Fix(i.request, check.FixOptions{Only: i.mayFix, Writable: func(w *load.Workspace, path string) error {
		if i.destination(w, path) == nil {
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
		sameFault := func(other finding.Finding) bool { return other.ID() == f.ID() }
		at := slices.IndexFunc(remaining, sameFault)
		if at >= 0 {
			f.Fix, f.FixNote = remaining[at].Fix, remaining[at].FixNote // these are verified
			remaining = slices.Delete(remaining, at, at+1)
		} else if applied := slices.IndexFunc(repair.Applied, sameFault); applied >= 0 {
			f.Fix = repair.Applied[applied].Fix // this one has what is left to do by hand
		}
		if wanted(f) && !reported {
			issues = append(issues, issue{Finding: f, fixable: at < 0, rewrite: changes})
		}
	}
	// Findings that appear only after the fixes are reported now: in later inspections tflint prints only fixed issues.
	for _, f := range finding.Filter(remaining, wanted) {
		issues = append(issues, issue{Finding: f})
	}
	if !i.run.Recursive && !i.checked {
		err = i.emitNotCompared(repair.Before)
	}
	return cmp.Or(err, i.emit(repair.Before, issues...))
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
		file := i.destination(repair.Before.Graph.Workspace, change.Path())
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
func (i *inspection) couldFix(w *load.Workspace, f finding.Finding) bool {
	return !i.run.Langserver && i.mayFix(f) && f.Fix != nil && f.Fix.Safe &&
		!slices.ContainsFunc(f.Fix.Edits, func(e text.Edit) bool { return i.destination(w, e.Path()) == nil })
}

// destination returns the file through which tflint can make an edit, or nil. tflint writes only the files that
// it has loaded from the directory and that --filter keeps. The text of a new file therefore goes into an existing
// .tf file that both engines read.
func (i *inspection) destination(w *load.Workspace, path string) *text.File {
	store := w.Store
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
		ordinary := f.Source != nil && len(f.Source.Bytes) > 0 && !configs.IsOverride(f.Name) && refactor.MayTakeBlocks(w, f)
		if !bothRead || !ordinary || !i.run.Keeps(f.Name) {
			continue
		}
		if standIn == nil || f.Name == "main.tf" || strings.HasPrefix(f.Name, "provider") {
			standIn = f.Source.File
		}
	}
	return standIn
}
