// Package localsource finds the directory that a local source names, for module calls and Terragrunt units alike.
package localsource

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/vfs"
)

// Is reports whether the engines take a source for a local path: it starts with ./ or ../, with either slash.
func Is(source string) bool {
	rest, dotted := strings.CutPrefix(source, ".")
	rest = strings.TrimPrefix(rest, ".")
	return dotted && (strings.HasPrefix(rest, "/") || strings.HasPrefix(rest, `\`))
}

// Join returns the path that a local source names when it is written in a directory.
func Join(dir, source string) string {
	return filepath.Join(dir, filepath.FromSlash(strings.ReplaceAll(source, `\`, "/")))
}

// Locate resolves the path that a source names, and reports whether the directory will be missing when init runs.
// One that is absent now may yet be a checkout beside this one, ignored by Git, or in a submodule not checked out.
func Locate(store *vfs.Store, repository, path string) (dir string, missing bool) {
	dir = store.ResolveAsFarAsPossible(path)
	if _, err := store.List(dir); err == nil {
		return dir, false
	}
	if !vfs.Within(repository, dir) {
		return dir, !store.Has(repository, ".git")
	}
	isEmpty := func(dir string) bool {
		entries, err := store.List(dir)
		return err == nil && len(entries) == 0
	}
	inSubmodule := store.Has(repository, ".gitmodules") && slices.ContainsFunc(vfs.Upwards(repository, dir), isEmpty)
	return dir, !inSubmodule && !store.GitIgnores(repository, dir, true)
}

// HasConfigFiles reports whether a resolved directory has a file that either engine reads as part of a module.
func HasConfigFiles(store *vfs.Store, dir string) bool {
	entries, _ := store.List(dir)
	return slices.ContainsFunc(entries, func(e vfs.DirEntry) bool { return !e.Dir && configs.IsConfigFile(e.Name) })
}
