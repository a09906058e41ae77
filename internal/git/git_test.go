//go:build unix

package git_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/tfwire/tfwire/internal/git"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/vfs"
)

func open(t *testing.T, dir, revision string) (*git.Revision, *vfs.Store) {
	t.Helper()
	r, err := git.Open(dir, revision)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return r, r.Store(vfs.NewStore(), func(string) bool { return false })
}

func TestTheStoreHasTheCommitAndWhatIsUntracked(t *testing.T) {
	dir := cases.UnpackChange(t,
		cases.Tree{"edited": "old", "gone/-a b\nc": "gone", "crlf": "a\nb\n", "sparse": "sparse"},
		cases.Tree{"edited": "old", "crlf": "a\nb\n", "sparse": "sparse", "added": "added"})
	cases.Git(t, dir, "add", "added")
	cases.Git(t, dir, "update-index", "--skip-worktree", "sparse")
	cases.WriteTree(t, dir, cases.Tree{"edited": "new", "crlf": "a\r\nb\r\n", "untracked": "untracked", "sparse": "local"})
	r, store := open(t, dir, "HEAD")
	for name, want := range map[string]string{
		"edited": "old", "gone/-a b\nc": "gone", "crlf": "a\r\nb\r\n", "untracked": "untracked", "sparse": "local", "added": "",
	} {
		path, got := filepath.Join(dir, name), ""
		if file, err := store.Read(path); err == nil {
			got = string(file.Bytes)
		}
		if got != want || store.Has(filepath.Dir(path), filepath.Base(path)) != (want != "") {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
		if differs := want == "old" || want == "gone" || want == ""; r.Differs(vfs.NewStore(), path) != differs {
			t.Errorf("%q: Differs is not %v", name, differs)
		}
	}
}

func TestALinkLeadsWhereItDid(t *testing.T) {
	files := cases.Tree{"a": "a", "b": "b"}
	dir := cases.UnpackChange(t, files, files)
	link := filepath.Join(dir, "link")
	if err := os.Symlink("a", link); err != nil {
		t.Fatal(err)
	}
	cases.Git(t, dir, "add", "link")
	cases.Git(t, dir, "commit", "-qm", "link")
	if err := errors.Join(os.Remove(link), os.Symlink("b", link)); err != nil {
		t.Fatal(err)
	}
	r, store := open(t, dir, "HEAD")
	if file, err := store.Read(link); err != nil || string(file.Bytes) != "a" || !r.Differs(vfs.NewStore(), link) {
		t.Errorf("got %v, %v", file, err)
	}
}

func TestNoFilterOrHookRuns(t *testing.T) {
	dir := cases.UnpackChange(t, cases.Tree{"a": "old", ".gitattributes": "* filter=x diff=x\n"}, cases.Tree{"a": "new"})
	for _, key := range []string{"filter.x.clean", "filter.x.smudge", "diff.x.textconv", "core.fsmonitor"} {
		cases.Git(t, dir, "config", key, "touch ran; true")
	}
	_, store := open(t, dir, git.Auto)
	if file, err := store.Read(filepath.Join(dir, "a")); err != nil || string(file.Bytes) != "old" {
		t.Errorf("got %v, %v", file, err)
	}
	if _, err := os.Stat(filepath.Join(dir, "ran")); err == nil {
		t.Error("a command of the repository has run")
	}
}

func TestAPartialCloneFetchesNothing(t *testing.T) {
	origin := cases.UnpackChange(t, cases.Tree{"a": "old", "b": "same"}, cases.Tree{"a": "new", "b": "same"})
	cases.Git(t, origin, "commit", "-qam", "after")
	cases.Git(t, origin, "config", "uploadpack.allowFilter", "true")
	cases.Git(t, origin, "clone", "-q", "--filter=blob:none", "file://"+origin, "clone")
	dir := filepath.Join(origin, "clone")
	cases.WriteTree(t, dir, cases.Tree{"b": "edited"})
	_, store := open(t, dir, "HEAD~1")
	if _, err := store.Read(filepath.Join(dir, "a")); !errors.Is(err, git.ErrNotInClone) {
		t.Errorf("got %v", err)
	}
	if file, err := store.Read(filepath.Join(dir, "b")); err != nil || string(file.Bytes) != "same" {
		t.Errorf("after a missing file: got %v, %v", file, err)
	}
}
