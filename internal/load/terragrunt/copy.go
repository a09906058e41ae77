package terragrunt

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/vfs"
)

// excludeFromCopy notes the files that exclude_from_copy keeps out of the working directory.
func (e *evaluation) excludeFromCopy() {
	u := e.unit
	for _, list := range e.own.exclusions() {
		value := list.value()
		if !value.IsWhollyKnown() {
			e.obstructBy("exclude_from_copy", list)
		}
		globs, _ := elementsOf(value)
		for _, value := range globs {
			glob, _ := eval.AsString(value)
			e.exclude(glob, u.OwnDir, "")
			if u.ModuleDir != "" && u.ModuleDir != u.OwnDir && !u.Remote { // a download is not filtered
				e.exclude(glob, u.ModuleDir, u.subdirectory)
			}
		}
	}
}

// exclusions returns the exclude_from_copy lists that are in force. A deep merge joins them. A shallow merge
// into a file with a terraform block keeps that block's list, even if it has none.
func (c *config) exclusions() (lists []term) {
	for _, merge := range c.merges() {
		for block := range merge.config.body.BlocksOf("terraform") {
			if merge.strategy == shallowMerge {
				lists = nil
			}
			if list := block.Attribute("exclude_from_copy"); list != nil {
				lists = append(lists, term{merge.config, &list.Value})
			}
		}
	}
	return lists
}

// exclude applies a glob to the files of dir. The glob starts at what Terragrunt copies, and subdir leads from
// there to dir.
func (e *evaluation) exclude(glob, dir, subdir string) {
	entries, _ := e.store.List(dir)
	for _, entry := range entries {
		if matched, _ := doublestar.Match(path.Clean(glob), path.Join(filepath.ToSlash(subdir), entry.Name)); matched {
			e.unit.leftOut = append(e.unit.leftOut, filepath.Join(dir, entry.Name))
		}
	}
}

// findUncopiedCall returns the source of a call from the unit's source to a module that exists, but outside what
// Terragrunt copies; or nil.
func (l *loader) findUncopiedCall(u *Unit) *syntax.Expr {
	if u.Partial || u.Source != nil || u.ModuleDir == u.OwnDir || !filepath.IsLocal(filepath.Join(".", u.subdirectory)) {
		return nil
	}
	files := u.Files(l.store)
	for _, file := range files {
		if configs.IsOverride(file.Name) && file.Source != nil && file.Source.Contains("module") {
			return nil // it may give the call another source
		}
	}
	for _, file := range files {
		// A .tf file beside a .tofu one is not read by every engine.
		if file.Source == nil || filepath.Dir(file.Path) != u.ModuleDir || filepath.Ext(file.Name) != ".tf" ||
			!file.Source.Contains(`"../`) || l.store.Has(u.ModuleDir, strings.TrimSuffix(file.Name, ".tf")+".tofu") {
			continue
		}
		for call := range file.Source.Parse(syntax.Native).BlocksOf("module") {
			if attribute := call.Attribute("source"); attribute != nil && l.isUncopied(u, &attribute.Value) {
				return &attribute.Value
			}
		}
	}
	return nil
}

func (l *loader) isUncopied(u *Unit, callSource *syntax.Expr) bool {
	written, _ := callSource.String()
	callee, inCopy := filepath.Join(u.ModuleDir, written), filepath.Join(u.subdirectory, written)
	// The copy lies three levels below the unit, and a path may climb out of it to the real module.
	fromCopy := filepath.Join(u.Dir, cacheDir, "unit", "source", inCopy)
	leavesCopy := strings.HasPrefix(written, "../") && !filepath.IsLocal(inCopy)
	return leavesCopy && l.store.Exists(callee) && !l.store.Exists(fromCopy)
}

func (e *evaluation) checkCallsAreCopied() {
	u := e.unit
	if u.uncopiedCall = e.findUncopiedCall(u); u.uncopiedCall == nil {
		return
	}
	written, _ := u.uncopiedCall.String()
	shared := vfs.CommonDir([]string{u.ModuleDir, filepath.Join(u.ModuleDir, written)})
	e.report(Fault{
		Severity: finding.Error, Syntax: true, Range: u.SourceRange,
		Subject: "uncopied " + relative(e.repository, u.ModuleDir), SubjectIsPath: true,
		Message: fmt.Sprintf("this source calls the module %q, which Terragrunt does not copy with it", written),
		Help: fmt.Sprintf("Only what comes before // is copied. Put // where it covers both modules:\n  source = %q",
			filepath.ToSlash(relative(u.Dir, shared))+"//"+filepath.ToSlash(relative(shared, u.ModuleDir))),
		Related: []finding.Related{{Message: "init will not find this directory", Range: u.uncopiedCall.Range}},
	})
}
