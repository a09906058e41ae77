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

// cacheDir is the directory of a unit under which Terragrunt builds the working directory.
const cacheDir = ".terragrunt-cache"

// remoteSource matches a forced getter, a scheme, an SSH address and a leading host name.
var remoteSource = regexp.MustCompile(
	`^([A-Za-z0-9]+::|[A-Za-z][A-Za-z0-9+.-]+:|[\w.-]+@[^/]+:|[\w-]+(\.[\w-]+)*\.[a-z]{2,}(:\d+)?/)`)

// mentionsSource matches what could give a source to a unit whose file does not parse.
var mentionsSource = regexp.MustCompile(`\b(source|include)\b`)

// sources returns what the unit's source may be.
func (e *evaluation) sources() []branch {
	expr, layer := e.own.terraformArgument("source")
	if expr == nil {
		return []branch{{isNull: true}}
	}
	e.unit.SourceRange = expr.Range
	return branchesOf(term{layer, expr})
}

// locateSource finds the module that the unit runs. The source is certain if no condition chooses it.
func (e *evaluation) locateSource(source branch, certain bool) {
	u := e.unit
	address, _, _ := strings.Cut(strings.TrimPrefix(source.address, "file://"), "?")
	switch {
	case u.SourceRange.IsZero() && e.own.incomplete && !e.hasOwnCode():
		u.sourcePattern = anyPath
	case source.isNull:
		u.ModuleDir = u.OwnDir
	case remoteSource.MatchString(address):
		u.sourcePattern = remotePattern(address)
		e.locateRemote(source)
	case strings.Contains(address, eval.Hole):
		u.sourcePattern = patternOf(address)
		e.obstructBy("the source", source.unknown[0])
	default:
		e.locateLocal(address, certain)
	}
}

func (e *evaluation) locateLocal(address string, certain bool) {
	u, path := e.unit, e.own.abs(address)
	if inCatalog, _ := e.own.terraformArgument(relativeToCatalog); inCatalog != nil && inCatalog.Range.Text() == "true" {
		path = vfs.Absolute(u.OwnDir, address)
	}
	actual, bound := e.locate(path)
	dir, missing := localsource.Locate(e.store, e.repository, actual)
	switch {
	case !e.store.Exists(dir):
		u.sourcePattern = patternOf(address)
		if certain && missing && !u.Partial && e.packageOf(e.site.from) == nil && e.missingForTerragrunt(path) {
			e.report(Fault{
				Severity: finding.Error, Syntax: true, Range: u.SourceRange,
				Subject: relative(e.repository, path), SubjectIsPath: true,
				Message: fmt.Sprintf("the source %q does not exist", filepath.ToSlash(relative(u.Dir, path))),
				Help: fmt.Sprintf("Terragrunt looks for it from the unit's directory, %s.",
					filepath.ToSlash(relative(e.repository, u.Dir))),
			})
		}
		e.obstruct(u.SourceRange, "the source is not in this checkout")
	case !vfs.Within(bound, dir):
		e.obstruct(u.SourceRange, "the source lies outside the repository")
	case dir != u.OwnDir && !localsource.HasConfigFiles(e.store, dir):
		// An archive is not looked into, and a directory without code may be a submodule that is not checked out.
		e.obstruct(u.SourceRange, "the source is no directory with Terraform files")
	default:
		u.ModuleDir = dir
		if _, subdirectory, found := strings.Cut(address, "//"); found {
			u.subdirectory = filepath.Clean(filepath.FromSlash(strings.TrimLeft(subdirectory, "/")))
		}
	}
}

// missingForTerragrunt reports whether a path that a module call would miss is missing when Terragrunt runs, too.
// It need not be if the unit is a template, or may be copied elsewhere first by a stack that cannot be seen.
func (e *evaluation) missingForTerragrunt(path string) bool {
	mayBeCopied := e.unit.Stack == "" && (e.own.file.Contains("values.") || e.hasStacks())
	if !vfs.Within(e.repository, path) || strings.Contains(path, "{{") || mayBeCopied || e.site.mayMove {
		return false
	}
	for !e.store.Exists(path) && path != e.repository {
		path = filepath.Dir(path)
	}
	entries, _ := e.store.List(path) // an empty directory is yet to be filled
	return len(entries) > 0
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
