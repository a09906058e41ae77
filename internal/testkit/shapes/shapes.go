// Package shapes builds repositories that are large in one way, to show how the cost of a command grows with them.
package shapes

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/modulecache"
	"github.com/tfwire/tfwire/internal/modulesource"
	"github.com/tfwire/tfwire/internal/testkit/cases"
)

// A Shape is a command, and a repository for it whose size in bytes is in proportion to a number N.
type Shape struct {
	Name string
	// Size is the smaller N that is measured. The larger is ten times that.
	Size int
	// Build returns the files. Those in "@base/" are in the last commit, in place of any namesake, and those in
	// "@new/" are not. Those in "@cache/NAME/" are version 1.0.0 of the fetched module "acme/NAME/aws".
	Build func(n int) cases.Tree
	// Command has the arguments of tfwire, and Want is a regular expression that its output must match.
	// In both, @N stands for N. The arguments after "..." are repeated for each number up to N.
	Command, Want string
}

// All returns every shape.
func All() []Shape { return slices.Concat(checks, fixes, changes, remote, commands, formats()) }

// Args returns the arguments of the command.
func (s Shape) Args(n int) []string {
	once, repeated, _ := strings.Cut(s.Command, "...")
	return strings.Fields(numbered(once, n) + each(n, repeated))
}

// Verify fails the test unless the output shows that the command has done the work that the shape is meant to cause.
func (s Shape) Verify(t testing.TB, n int, output []byte) {
	t.Helper()
	if want := regexp.MustCompile("(?s)" + numbered(s.Want, n)); !want.Match(output) {
		t.Fatalf("with N = %d the output does not match %s. It ends:\n%s", n, want, output[max(0, len(output)-2000):])
	}
}

// Unpack writes the repository and its cache. It returns the repository's directory, and what to add to the environment.
func (s Shape) Unpack(t testing.TB, n int) (dir string, env []string) {
	t.Helper()
	tree, cache := s.Build(n), t.TempDir()
	fill(t, modulecache.At(cache), take(tree, "@cache/"))
	if base := take(tree, "@base/"); len(base) > 0 {
		added := take(tree, "@new/")
		dir = cases.UnpackChange(t, join(tree, base), join(tree, added))
	} else {
		dir = cases.Unpack(t, tree)
	}
	return dir, []string{"TFWIRE_CACHE_DIR=" + cache}
}

// take removes the files with a prefix from a tree, and returns them without it.
func take(tree cases.Tree, prefix string) cases.Tree {
	taken := cases.Tree{}
	for name, text := range tree {
		if rest, found := strings.CutPrefix(name, prefix); found {
			taken[rest] = text
			delete(tree, name)
		}
	}
	return taken
}

// fill puts each directory of a tree into the cache, as tfwire fetch would.
func fill(t testing.TB, cache modulecache.Cache, packages cases.Tree) {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	must(cache.Prepare())
	partial, err := cache.NewPartial()
	must(err)
	cases.WriteTree(t, partial, packages)
	dirs, err := os.ReadDir(partial)
	must(err)
	for _, dir := range dirs {
		source, err := modulesource.Parse("acme/"+dir.Name()+"/aws", addrs.Terraform)
		must(err)
		name, err := cache.AddPackage(source, filepath.Join(partial, dir.Name()))
		must(err)
		request := modulecache.Request{Source: source, Constraint: "1.0.0", Engine: addrs.Terraform}
		must(cache.SetRecord(request, modulecache.Record{Package: name, Version: "1.0.0"}))
	}
}
