package cases

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// A Tree is the text of some files by their slash-separated relative paths.
type Tree map[string]string

// Names returns the tree's paths in order.
func (tree Tree) Names() []string { return slices.Sorted(maps.Keys(tree)) }

// Archive returns the tree as a txtar archive under the given header.
func (tree Tree) Archive(header string) []byte {
	archive := &txtar.Archive{Comment: []byte(header)}
	for _, name := range tree.Names() {
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(tree[name])})
	}
	return txtar.Format(archive)
}

// ParseTree returns the files of a txtar archive.
func ParseTree(archive string) Tree { return treeOf(txtar.Parse([]byte(archive))) }

func treeOf(archive *txtar.Archive) Tree {
	tree := Tree{}
	for _, file := range archive.Files {
		tree[file.Name] = string(file.Data)
	}
	return tree
}

// Unpack writes a tree into a new temporary directory that looks like the top of a Git repository.
func Unpack(t testing.TB, tree Tree) string {
	t.Helper()
	// Tools report resolved paths, and on macOS the temporary directory is behind a link.
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	WriteTree(t, dir, Tree{".git/HEAD": "ref: refs/heads/main\n"})
	WriteTree(t, dir, tree)
	return dir
}

// WriteTree adds a tree's files to a directory.
func WriteTree(t testing.TB, dir string, tree Tree) {
	t.Helper()
	for name, text := range tree {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// ReadTree returns the regular files under a directory, without its .git. It undoes Unpack.
func ReadTree(t testing.TB, dir string) Tree {
	t.Helper()
	tree, files := Tree{}, os.DirFS(dir)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name == ".git" && entry.IsDir():
			return fs.SkipDir
		case !entry.Type().IsRegular():
			return nil
		}
		data, err := fs.ReadFile(files, name)
		tree[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return tree
}
