package terragrunt

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/vfs"
)

const (
	stackFile = "terragrunt.stack.hcl"
	// cacheDir is the directory of a unit under which Terragrunt builds the working directory.
	cacheDir = ".terragrunt-cache"
)

// remoteSource matches a forced getter, a scheme, an SSH address and a leading host name.
var remoteSource = regexp.MustCompile(`^([A-Za-z0-9]+::|[A-Za-z][A-Za-z0-9+.-]+:|[\w.-]+@[^/]+:|[\w-]+(\.[\w-]+)*\.[a-z]{2,}(:\d+)?/)`)

// mentionsSource matches what could give a source to a unit whose file does not parse.
var mentionsSource = regexp.MustCompile(`\b(source|include)\b`)

// locateSource finds the module that the unit runs.
func (e *evaluation) locateSource() {
	u := e.unit
	expr, layer := e.own.terraformArgument("source")
	if expr == nil && e.own.incomplete && !e.hasOwnCode() {
		u.sourcePattern = anyPath
		return
	}
	if expr == nil || layer.scope.Value(expr).IsNull() {
		u.ModuleDir = u.Dir
		return
	}
	u.SourceRange = expr.Range
	written := layer.scope.Text(expr)
	address, _, _ := strings.Cut(strings.TrimPrefix(written.Value, "file://"), "?")
	switch {
	case remoteSource.MatchString(address):
		u.Remote, u.sourcePattern = true, remotePattern(address)
	case strings.Contains(address, eval.Hole):
		u.sourcePattern = patternOf(address)
	default:
		e.locateLocal(address)
	}
	u.Partial = u.Partial || u.ModuleDir == ""
}

func (e *evaluation) locateLocal(address string) {
	u, dir := e.unit, e.own.abs(address)
	resolved, err := e.store.Resolve(dir)
	if err != nil {
		u.sourcePattern = patternOf(address)
		if !u.Partial && e.surelyMissing(dir) {
			e.report(Fault{
				Severity: finding.Error, Syntax: true, Range: u.SourceRange, Subject: relative(e.repository, dir),
				Message: fmt.Sprintf("the source %q does not exist", filepath.ToSlash(relative(u.Dir, dir))),
				Help:    fmt.Sprintf("Terragrunt looks for it from the unit's directory, %s.", e.shownDir()),
			})
		}
		return
	}
	// An archive is not looked into, and a directory without code may be a submodule that is not checked out.
	if vfs.Within(e.repository, resolved) && (resolved == u.Dir || holdsCode(e.store, resolved)) {
		u.ModuleDir = resolved
		if _, subdirectory, found := strings.Cut(address, "//"); found {
			e.subdirectory = filepath.Clean(filepath.FromSlash(strings.TrimLeft(subdirectory, "/")))
		}
	}
}

// shownDir returns the unit's directory as messages name it.
func (e *evaluation) shownDir() string { return filepath.ToSlash(relative(e.repository, e.unit.Dir)) }

// surelyMissing reports whether a path is missing when Terragrunt runs, too. A stack copies its units elsewhere first.
func (e *evaluation) surelyMissing(dir string) bool {
	if !vfs.Within(e.repository, dir) || strings.Contains(dir, "{{") || e.own.file.Contains("values.") {
		return false
	}
	for !e.store.Exists(dir) && dir != e.repository {
		dir = filepath.Dir(dir)
	}
	entries, _ := e.store.List(dir)
	return len(entries) > 0 && !e.hasStacks()
}

func holdsStack(store *vfs.Store, dir string) bool {
	entries, _ := store.List(dir)
	return slices.ContainsFunc(entries, func(e vfs.DirEntry) bool {
		return e.Name == stackFile || e.Dir && !strings.HasPrefix(e.Name, ".") && holdsStack(store, filepath.Join(dir, e.Name))
	})
}
