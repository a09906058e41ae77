package terragrunt

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfwire/tfwire/internal/eval"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/source"
)

const stackFile = "terragrunt.stack.hcl"

// remoteSource matches a forced getter, a scheme, an SSH address and a leading host name.
var remoteSource = regexp.MustCompile(`^([A-Za-z0-9]+::|[A-Za-z][A-Za-z0-9+.-]+:|[\w.-]+@[^/]+:|[\w-]+(\.[\w-]+)*\.[a-z]{2,}(:\d+)?/)`)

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
	if source.Within(e.repository, resolved) && (resolved == u.Dir || holdsCode(e.store, resolved)) {
		u.ModuleDir = resolved
	}
}

// shownDir returns the unit's directory as messages name it.
func (e *evaluation) shownDir() string { return filepath.ToSlash(relative(e.repository, e.unit.Dir)) }

// surelyMissing reports whether a path is missing when Terragrunt runs, too. A stack copies its units elsewhere first.
func (e *evaluation) surelyMissing(dir string) bool {
	if !source.Within(e.repository, dir) || strings.Contains(dir, "{{") || e.own.file.Contains("values.") {
		return false
	}
	for !e.store.Exists(dir) && dir != e.repository {
		dir = filepath.Dir(dir)
	}
	entries, _ := e.store.List(dir)
	return len(entries) > 0 && !e.hasStacks()
}

func holdsStack(store *source.Store, dir string) bool {
	entries, _ := store.List(dir)
	return slices.ContainsFunc(entries, func(e source.Entry) bool {
		return e.Name == stackFile || e.Dir && !strings.HasPrefix(e.Name, ".") && holdsStack(store, filepath.Join(dir, e.Name))
	})
}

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
		for _, dir := range u.copiedDirs() {
			entries, _ := e.store.List(dir)
			for _, entry := range entries {
				if matched, _ := doublestar.Match(path.Clean(glob), entry.Name); matched {
					u.leftOut = append(u.leftOut, entry.Name)
				}
			}
		}
	}
}

// A pathPattern is the known parts of the end of a path, with anything between them. The nil pattern matches nothing.
type pathPattern []string

var anyPath = pathPattern{""}

// patternOf returns the pattern for a partly known path, wherever it starts.
func patternOf(partial string) pathPattern {
	if up := strings.LastIndex(partial+"/", "../"); up >= 0 {
		partial = partial[up+len(".."):]
	}
	if partial = path.Clean("/" + partial); partial == "/" {
		return anyPath
	}
	return strings.Split(strings.ReplaceAll(strings.ReplaceAll(partial, "/"+eval.Hole, eval.Hole), eval.Hole+"/", eval.Hole), eval.Hole)
}

// remotePattern allows for a remote source that is this repository under its public address.
func remotePattern(address string) pathPattern {
	if _, rest, hasScheme := strings.Cut(address, "://"); hasScheme {
		address = strings.TrimPrefix(rest, "/")
	}
	repository, subdirectory, _ := strings.Cut(address, "//")
	if subdirectory = strings.Trim(subdirectory, "/"); subdirectory != "" && subdirectory != "." {
		return patternOf(subdirectory)
	}
	return patternOf(strings.TrimSuffix(path.Base(repository), ".git"))
}

func (p pathPattern) matches(dir string) bool {
	if p == nil {
		return false
	}
	rest, ok := strings.CutSuffix(filepath.ToSlash(dir), p[len(p)-1])
	for _, part := range p[:len(p)-1] {
		if ok {
			_, rest, ok = strings.Cut(rest, part)
		}
	}
	return ok
}
