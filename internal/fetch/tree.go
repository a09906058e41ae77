package fetch

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A tree is a package that is being unpacked. It takes every directory, since a call may name one that is empty, but
// only the files that tfwire reads. Names have forward slashes.
type tree struct {
	root   *os.Root
	limits Limits
	dirs   map[string]bool

	entries        int
	unpacked, kept int64
}

func newTree(dir string, limits Limits) (*tree, error) {
	if err := os.Mkdir(dir, 0o755); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	return &tree{root: root, limits: limits, dirs: map[string]bool{".": true}}, err
}

// isRead reports whether tfwire may read a file: one of a module, a lock file, or one of Terragrunt's.
func isRead(name string) bool {
	base := path.Base(name)
	isHCL := strings.HasSuffix(base, ".hcl") || strings.HasSuffix(base, ".hcl.json")
	isTerragrunts := isHCL && !strings.HasPrefix(base, ".") && !configs.IsTest(base)
	return !inGitDir(name) && (configs.IsConfigFile(base) || base == configs.LockFileName || isTerragrunts)
}

// inGitDir reports whether a name is in .git. Nothing there is kept, so that no package looks like a repository.
func inGitDir(name string) bool { return strings.Contains(strings.ToLower("/"+name+"/"), "/.git/") }

// add counts an entry, and makes the directories that lead to it. It returns its clean name.
func (t *tree) add(name string, isDir bool, size int64) (string, error) {
	const longestName = 1024
	steps := strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == '\\' })
	switch {
	case len(name) > longestName:
		return "", tooLarge("a path in the package", longestName)
	case path.IsAbs(name) || slices.Contains(steps, ".."):
		return "", fmt.Errorf("the path %q leads out of the package", name)
	case size < 0 || size > t.limits.Unpacked-t.unpacked:
		return "", tooLarge("the unpacked package", t.limits.Unpacked)
	}
	t.unpacked += size
	name = path.Clean(name)
	dir := name
	if !isDir {
		dir = path.Dir(name)
	}
	isNew, counted := !t.dirs[dir], t.entries
	for above := dir; !t.dirs[above]; above = path.Dir(above) {
		t.dirs[above] = true
		t.entries++
	}
	if !isDir || t.entries == counted {
		t.entries++
	}
	if t.entries > t.limits.Entries {
		return "", t.tooManyEntries()
	}
	if isNew && !inGitDir(dir) {
		return name, t.root.MkdirAll(dir, 0o755)
	}
	return name, nil
}

func (t *tree) tooManyEntries() error {
	return fmt.Errorf("the package has more files and directories than tfwire's limit of %d", t.limits.Entries)
}

// write keeps a file whose name add has returned.
func (t *tree) write(name string, size int64, content io.Reader) error {
	if size > vfs.MaxFileSize {
		return tooLarge(fmt.Sprintf("%q", name), vfs.MaxFileSize)
	}
	if t.kept += size; t.kept > t.limits.Kept {
		return tooLarge("the package's configuration", t.limits.Kept)
	}
	file, err := t.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o644)
	if err != nil {
		return err
	}
	// Asking for a byte more lets an archive's reader come to the end, where it compares the checksum.
	written, err := io.Copy(file, io.LimitReader(content, size+1))
	if err == nil && written != size {
		err = io.ErrUnexpectedEOF
	}
	return errors.Join(err, file.Close())
}

// link keeps a symbolic link, which the caller knows to stay in the package. Links come after all files, so that
// nothing is written through one.
func (t *tree) link(name, target string) error {
	if runtime.GOOS == "windows" || inGitDir(name) { // by default Git makes no links on Windows either
		return nil
	}
	return t.root.Symlink(target, name)
}
