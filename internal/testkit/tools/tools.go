// Package tools finds the real programs that tests run: engines, linters, providers and tfwire itself.
package tools

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// startDir is read before any test can change the working directory.
var startDir, _ = os.Getwd()

// Root returns the top of this repository.
func Root(t testing.TB) string {
	t.Helper()
	for dir := startDir; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			t.Fatalf("no go.mod at or above %q: run tests from inside the repository", startDir)
		}
	}
}

// Need returns the path of a real tool, from .tools/bin or else from PATH.
// Without the tool the test is skipped, or fails if CI is set.
func Need(t testing.TB, name string) string {
	t.Helper()
	for _, candidate := range []string{filepath.Join(Root(t), ".tools", "bin", name), name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	missing(t, name)
	return ""
}

// SearchPath returns a value for PATH that has the named tools, for a tool that starts another.
func SearchPath(t testing.TB, names ...string) string {
	t.Helper()
	var dirs []string
	for _, name := range names {
		if dir := filepath.Dir(Need(t, name)); !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return strings.Join(append(dirs, os.Getenv("PATH")), string(os.PathListSeparator))
}

// A ProviderBinary is one release of a real provider.
type ProviderBinary struct {
	Path    string
	Version string
}

// Provider finds a real provider in the conda environment that holds terraform. conda-forge files
// every provider under the hashicorp namespace, whatever its true address.
func Provider(t testing.TB, name string) ProviderBinary {
	t.Helper()
	terraform, err := filepath.EvalSymlinks(Need(t, "terraform"))
	if err != nil {
		t.Fatal(err)
	}
	releases := filepath.Join(terraform, "..", "..", "plugins", "registry.terraform.io", "hashicorp", name)
	versions, _ := os.ReadDir(releases) // an unreadable directory holds no release
	for _, version := range versions {
		file := "terraform-provider-" + name + "_v" + version.Name()
		path, err := exec.LookPath(filepath.Join(releases, version.Name(), runtime.GOOS+"_"+runtime.GOARCH, file))
		if err == nil {
			return ProviderBinary{Path: path, Version: version.Name()}
		}
	}
	missing(t, "terraform-provider-"+name)
	return ProviderBinary{}
}

func missing(t testing.TB, name string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is not installed, and CI may not skip a test: run .ci/setup", name)
	}
	t.Skipf("%s is not installed: run .ci/setup", name)
}
