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
	"github.com/tfwire/tfwire/internal/wiring"
)

// A fileRewrite is the new text of some of the entry's files, by their resolved paths. It holds a pass's
// fixes all together, since only their fixed point is known to do no harm.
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
	i.repaired = readModule(repair.After.Graph.Store, i.entry)

	// After an undo in a later pass, tflint has already been told of the fixes that are now made again.
	told := i.checked && len(issues) > 0
	remaining := slices.Clone(repair.After.Findings)
	for _, f := range repair.Before.Findings {
		at := slices.IndexFunc(remaining, func(other finding.Finding) bool { return sameFault(f, other) })
		if at >= 0 {
			f.Fix = remaining[at].Fix // this one is vetted
			remaining = slices.Delete(remaining, at, at+1)
		}
		if wanted(f) && !told {
			issues = append(issues, issue{Finding: f, fixable: at < 0, rewrite: changes})
		}
	}
	// What the fixes bring to light cannot wait: of later passes tflint prints only what is fixed.
	for _, f := range remaining {
		if wanted(f) {
			issues = append(issues, issue{Finding: f})
		}
	}
	repair.Before.Secrets = append(repair.Before.Secrets, repair.After.Secrets...)
	return i.emit(repair.Before, issues...)
}

func sameFault(a, b finding.Finding) bool {
	return a.Rule == b.Rule && a.Subject == b.Subject && a.Range.File.Path == b.Range.File.Path
}

// addChanges adds a repair to a rewrite. The text of a new file goes to the end of one that exists.
func (i *inspection) addChanges(changes fileRewrite, repair *check.Repair) {
	set := func(path string, content []byte) {
		changes[path] = rewritten{i.files[filepath.Join(i.entryAs, filepath.Base(path))], content}
	}
	for _, change := range repair.Changes {
		if !change.Creates() {
			set(change.Path(), change.After())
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
		set(file.Path, slices.Concat(bytes.TrimRight(content, "\r\n"), []byte(file.LineEnd()+file.LineEnd()), change.After()))
	}
}

// owns reports whether a finding lies in a file of the entry itself.
func (p place) owns(f finding.Finding) bool { return filepath.Dir(f.Range.File.Path) == p.entry }

func (i *inspection) mayFix(f finding.Finding) bool {
	return i.owns(f) && i.run.Keeps(filepath.Base(f.Range.File.Path))
}

// couldFix reports whether --fix would apply the fix of a vetted finding.
func (i *inspection) couldFix(graph *wiring.Graph, f finding.Finding) bool {
	return !i.run.Langserver && i.mayFix(f) && f.Fix != nil && f.Fix.Safe &&
		!slices.ContainsFunc(f.Fix.Edits, func(e text.Edit) bool { return i.destination(graph.Store, e.Path()) == nil })
}

// destination returns the file through which tflint can make an edit, or nil. It writes only the files
// that it has loaded from the entry, so a new file needs one that both engines read as a stand-in.
// Under --filter it would write only part of a fix that also edits a file left out.
func (i *inspection) destination(store *vfs.Store, path string) *text.File {
	name := filepath.Base(path)
	if filepath.Dir(path) != i.entry || !configs.IsConfigFile(name) || configs.SharedName(name) != "" {
		return nil
	}
	if file, err := store.Read(path); err == nil {
		if !i.run.Keeps(name) {
			return nil
		}
		return file.File
	}
	members := configs.ListFiles(store, i.entry)
	var standIn *text.File
	for _, m := range members {
		hidden := slices.ContainsFunc(members, func(other configs.File) bool { return configs.SharedName(other.Name) == m.Name })
		if m.Source == nil || len(m.Source.Bytes) == 0 || m.Source.Path != m.Path || !strings.HasSuffix(m.Name, ".tf") ||
			hidden || !i.run.Keeps(m.Name) || configs.IsOverride(m.Name) || configs.IsGenerated(m.Source.File) {
			continue
		}
		if standIn == nil || m.Name == "main.tf" || strings.HasPrefix(m.Name, "provider") {
			standIn = m.Source.File
		}
	}
	return standIn
}
