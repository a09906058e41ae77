package terragrunt

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/load/localsource"
	"github.com/tfwire/tfwire/internal/vfs"
)

const (
	stackFile = "terragrunt.stack.hcl"
	// cacheDir is the directory of a unit under which Terragrunt builds the working directory.
	cacheDir = ".terragrunt-cache"
)

// remoteSource matches a forced getter, a scheme, an SSH address and a leading host name.
var remoteSource = regexp.MustCompile(
	`^([A-Za-z0-9]+::|[A-Za-z][A-Za-z0-9+.-]+:|[\w.-]+@[^/]+:|[\w-]+(\.[\w-]+)*\.[a-z]{2,}(:\d+)?/)`)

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
		e.locateRemote(written.Value)
	case strings.Contains(address, eval.Hole):
		u.sourcePattern = patternOf(address)
	default:
		e.locateLocal(address)
	}
	u.Partial = u.Partial || u.ModuleDir == ""
}

func (e *evaluation) locateLocal(address string) {
	u, path := e.unit, e.own.abs(address)
	dir, missing := localsource.Locate(e.store, e.repository, path)
	if !e.store.Exists(dir) {
		u.sourcePattern = patternOf(address)
		if missing && !u.Partial && e.missingForTerragrunt(path) {
			e.report(Fault{
				Severity: finding.Error, Syntax: true, Range: u.SourceRange,
				Subject: relative(e.repository, path), SubjectIsPath: true,
				Message: fmt.Sprintf("the source %q does not exist", filepath.ToSlash(relative(u.Dir, path))),
				Help: fmt.Sprintf("Terragrunt looks for it from the unit's directory, %s.",
					filepath.ToSlash(relative(e.repository, u.Dir))),
			})
		}
		return
	}
	// An archive is not looked into, and a directory without code may be a submodule that is not checked out.
	if vfs.Within(e.repository, dir) && (dir == u.Dir || localsource.HasConfigFiles(e.store, dir)) {
		u.ModuleDir = dir
		if _, subdirectory, found := strings.Cut(address, "//"); found {
			e.subdirectory = filepath.Clean(filepath.FromSlash(strings.TrimLeft(subdirectory, "/")))
		}
	}
}

// missingForTerragrunt reports whether a path that a module call would miss is missing when Terragrunt runs, too.
// It need not be if the unit is a template, or belongs to a stack, which copies its units elsewhere first.
func (e *evaluation) missingForTerragrunt(path string) bool {
	if !vfs.Within(e.repository, path) || strings.Contains(path, "{{") || e.own.file.Contains("values.") {
		return false
	}
	for !e.store.Exists(path) && path != e.repository {
		path = filepath.Dir(path)
	}
	entries, _ := e.store.List(path) // an empty directory is yet to be filled
	return len(entries) > 0 && !e.hasStacks()
}

func hasStackFile(store *vfs.Store, dir string) bool {
	entries, _ := store.List(dir)
	return slices.ContainsFunc(entries, func(e vfs.DirEntry) bool {
		isSearched := e.Dir && !strings.HasPrefix(e.Name, ".")
		return e.Name == stackFile || isSearched && hasStackFile(store, filepath.Join(dir, e.Name))
	})
}

// A pathPattern matches the paths that have its parts in order, and end in the last. The nil pattern matches nothing.
type pathPattern []string

var anyPath = pathPattern{""}

// patternOf returns the pattern for a partly known path, wherever it starts.
func patternOf(partial string) pathPattern {
	if up := strings.LastIndex(partial+"/", "../"); up >= 0 {
		partial = partial[up+len(".."):]
	}
	partial = path.Clean("/" + partial)
	if partial == "/" {
		return anyPath
	}
	partial = strings.ReplaceAll(partial, "/"+eval.Hole, eval.Hole) // a hole may be empty, or bring its own slashes
	return strings.Split(strings.ReplaceAll(partial, eval.Hole+"/", eval.Hole), eval.Hole)
}

// remotePattern returns the directories that a remote source names, should it be the address of this repository.
func remotePattern(address string) pathPattern {
	if _, rest, hasScheme := strings.Cut(address, "://"); hasScheme {
		address = strings.TrimPrefix(rest, "/")
	}
	repository, subdirectory, _ := strings.Cut(address, "//")
	subdirectory = strings.Trim(subdirectory, "/")
	if subdirectory != "" && subdirectory != "." {
		return patternOf(subdirectory)
	}
	return patternOf(strings.TrimSuffix(path.Base(repository), ".git"))
}

func (p pathPattern) matches(dir string) bool {
	if p == nil {
		return false
	}
	rest, ok := strings.CutSuffix(filepath.ToSlash(dir), p[len(p)-1])
	for i := 0; ok && i < len(p)-1; i++ {
		_, rest, ok = strings.Cut(rest, p[i])
	}
	return ok
}
