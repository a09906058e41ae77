package tools

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/lockedfile"
)

var product struct {
	once sync.Once
	path string
	err  error
}

// Tfwire returns the path of the product's binary, built from the working tree.
// All test packages share one file in .build, which go build leaves alone while it is up to date.
func Tfwire(t testing.TB) string {
	t.Helper()
	root := Root(t)
	product.once.Do(func() { product.path, product.err = build(root) })
	if product.err != nil {
		t.Fatal(product.err)
	}
	return product.path
}

// Floor returns the path of the benchmarks' baseline, a program that only parses.
func Floor(t testing.TB) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "floor")
	cmd := exec.Command("go", "build", "-o", path, "./internal/testkit/bench/floor")
	cmd.Dir = Root(t)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("building the floor: %v\n%s", err, output)
	}
	return path
}

func build(root string) (string, error) {
	path := filepath.Join(root, ".build", "tfwire")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	unlock, err := lockedfile.MutexAt(path + ".lock").Lock()
	if err != nil {
		return "", err
	}
	defer unlock()

	// A version control stamp would force a new link after every commit.
	cmd := exec.Command("go", "build", "-buildvcs=false", "-o", path, ".")
	cmd.Dir = root
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building tfwire: %w\n%s", err, output)
	}
	return path, listSources(root)
}

// listSources opens every source directory. go test records that, and so does not reuse
// a cached result after a change to code that the test runs but does not import.
func listSources(root string) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != root && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "testdata" || entry.Name() == "node_modules") {
			return filepath.SkipDir
		}
		return err
	})
}
