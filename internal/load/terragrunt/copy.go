package terragrunt

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/vfs"
)

// excludeFromCopy notes the files that exclude_from_copy keeps out of the working directory.
func (e *evaluation) excludeFromCopy() {
	expr, layer := e.own.terraformArgument("exclude_from_copy")
	if expr == nil {
		return
	}
	u := e.unit
	globs, known := elementsOf(layer.scope.Value(expr))
	u.Partial = u.Partial || !known
	for _, value := range globs {
		glob, known := asString(value)
		u.Partial = u.Partial || !known
		e.exclude(glob, u.Dir, "")
		if u.ModuleDir != "" && u.ModuleDir != u.Dir {
			e.exclude(glob, u.ModuleDir, e.subdirectory)
		}
	}
}

// exclude applies a glob, which starts at the top of what is copied, to a directory that lies at a path below that.
func (e *evaluation) exclude(glob, dir, below string) {
	entries, _ := e.store.List(dir)
	for _, entry := range entries {
		if matched, _ := doublestar.Match(path.Clean(glob), filepath.ToSlash(filepath.Join(below, entry.Name))); matched {
			e.unit.leftOut = append(e.unit.leftOut, filepath.Join(dir, entry.Name))
		}
	}
}

// checkCallsAreCopied reports a call from the source to a module that exists, but outside what Terragrunt copies.
func (e *evaluation) checkCallsAreCopied() {
	u := e.unit
	if u.Partial || u.ModuleDir == u.Dir || !filepath.IsLocal(filepath.Join(".", e.subdirectory)) {
		return
	}
	members := u.Files(e.store)
	for _, member := range members {
		if configs.IsOverride(member.Name) && member.Source != nil && member.Source.Contains("module") {
			return // it may give the call another source
		}
	}
	for _, member := range members {
		// A .tf file beside a .tofu one is not read by every engine.
		if member.Source == nil || filepath.Dir(member.Path) != u.ModuleDir || filepath.Ext(member.Name) != ".tf" ||
			!member.Source.Contains(`"../`) || e.store.Has(u.ModuleDir, strings.TrimSuffix(member.Name, ".tf")+".tofu") {
			continue
		}
		for call := range member.Source.Parse(syntax.Native).BlocksOf("module") {
			if attribute := call.Attribute("source"); attribute != nil && e.checkCallIsCopied(&attribute.Value) {
				return
			}
		}
	}
}

func (e *evaluation) checkCallIsCopied(callSource *syntax.Expr) (reported bool) {
	u := e.unit
	written, _ := callSource.String()
	callee, inCopy := filepath.Join(u.ModuleDir, written), filepath.Join(e.subdirectory, written)
	// The copy lies three levels below the unit, and a path may climb out of it to the real module.
	fromCopy := filepath.Join(u.Dir, cacheDir, "unit", "source", inCopy)
	if !strings.HasPrefix(written, "../") || filepath.IsLocal(inCopy) || !e.store.Exists(callee) || e.store.Exists(fromCopy) {
		return false
	}
	shared := u.ModuleDir
	for !vfs.Within(shared, callee) {
		shared = filepath.Dir(shared)
	}
	e.report(Fault{
		Severity: finding.Error, Syntax: true, Range: u.SourceRange, Subject: "uncopied " + relative(e.repository, u.ModuleDir),
		Message: fmt.Sprintf("this source calls the module %q, which Terragrunt does not copy with it", written),
		Help: fmt.Sprintf("Only what comes before // is copied. Put // where it covers both modules:\n  source = %q",
			filepath.ToSlash(relative(u.Dir, shared))+"//"+filepath.ToSlash(relative(shared, u.ModuleDir))),
		Related: []finding.Related{{Message: "init will not find this directory", Range: callSource.Range}},
	})
	return true
}
