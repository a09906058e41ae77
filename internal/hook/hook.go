// Package hook works out what a call by pre-commit should check. pre-commit passes only the files that a commit adds
// or edits, but a deleted file or a version file changes the wiring too.
//
// File names are relative to the working directory, with forward slashes.
package hook

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/tfwire/tfwire/internal/git"
	"github.com/tfwire/tfwire/internal/vfs"
)

// Files is the "files" pattern of .pre-commit-hooks.yaml. It matches each file that tfwire may read.
var Files = regexp.MustCompile(`\.(tf|tofu|hcl|json|tfvars|ya?ml|toml|cfg|sh|ps1|tftpl|tpl|tmpl|(tf|tofu)\.\w+|terraform-version|opentofu-version|tool-versions)$`)

// A Call is one call by pre-commit. The zero value is a run that is no hook.
type Call struct {
	// Paths is what to check. It is empty if the change does not concern tfwire.
	Paths  []string
	Change *git.Change

	dir   string
	store *vfs.Store
	// admits applies the user's "files" and "exclude", as pre-commit has to the files that it passes.
	admits func(name string) bool
	// otherBatches has the files that pre-commit gives to its other calls in the same run.
	otherBatches map[string]bool
}

// NewCall returns the call that was made in dir with some arguments, of which the last are the passed files.
func NewCall(dir string, args, passed []string) (Call, error) {
	change, err := git.OpenChange(dir, os.Getenv("PRE_COMMIT_FROM_REF"), os.Getenv("PRE_COMMIT_TO_REF"))
	if err != nil {
		return Call{}, fmt.Errorf("--pre-commit needs Git and a repository, but %w", err)
	}
	c := Call{Change: change, dir: dir, store: vfs.NewStore()}
	c.admits = readFilter(c.read(configFile), args[:max(len(args)-len(passed), 0)])
	names := make([]string, len(passed))
	for i, name := range passed {
		names[i] = c.nameOf(vfs.Absolute(dir, name))
	}
	if c.Paths, err = c.selectPaths(names); err != nil || len(c.Paths) == 0 || len(passed) == 0 {
		return c, err
	}
	c.otherBatches, err = c.findOtherBatches(names)
	c.Paths = slices.DeleteFunc(c.Paths, c.isInOtherBatch)
	return c, err
}

// nameOf returns the name of an absolute path.
func (c Call) nameOf(path string) string {
	if name, err := filepath.Rel(c.dir, path); err == nil {
		path = name
	}
	return filepath.ToSlash(path)
}

// read returns nil for a file that cannot be read.
func (c Call) read(name string) *vfs.File {
	file, err := c.store.Read(vfs.Absolute(c.dir, name))
	if err != nil {
		return nil
	}
	return file
}

// wouldPass keeps the files that pre-commit gives to the hook when they are edited.
func (c Call) wouldPass(names []string) []string {
	return filter(names, func(name string) bool { return Files.MatchString(name) && c.admits(name) })
}

func filter(names []string, keep func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !keep(name) })
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}
