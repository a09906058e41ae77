package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/vfs"
)

// Auto stands for the remote's default branch, or for HEAD if there is none.
const Auto = "auto"

const deepen = `run "git fetch --unshallow", or check out with the whole history (on GitHub Actions, fetch-depth: 0)`

// A repository is a working tree and what Git says of it.
type repository struct {
	// commonDir has the references. It differs from gitDir in a linked working tree.
	top, gitDir, commonDir string
	shallow                bool
	// opened is the stamp from before anything else was read.
	opened string
}

// openRepository returns, even with an error, a repository that can tell when it is worth another try.
func openRepository(top string) (repository, error) {
	r := repository{top: top, gitDir: filepath.Join(top, ".git"), commonDir: filepath.Join(top, ".git")}
	output, err := run(top, "rev-parse", "--is-shallow-repository", "--absolute-git-dir", "--git-common-dir")
	if lines := strings.Split(output, "\n"); len(lines) == 3 {
		r.shallow, r.gitDir = lines[0] == "true", filepath.FromSlash(lines[1])
		r.commonDir = vfs.Absolute(top, filepath.FromSlash(lines[2]))
	}
	r.opened = r.stamp()
	if errors.Is(err, exec.ErrNotFound) {
		return r, errors.New("git is not installed, or not on PATH; install it, or check without a base")
	} else if err != nil {
		return r, fmt.Errorf("%w; run tfwire in a clone in which \"git status\" works", err)
	}
	return r, nil
}

// defaultBranch returns the branch that a remote names as its default. A checkout in CI often lacks that name,
// so the usual ones count too.
func (r repository) defaultBranch() (string, error) {
	const prefix = "refs/remotes/"
	preferred := []string{prefix + "origin/HEAD", prefix + "origin/main", prefix + "origin/master"}
	output, err := run(r.top, append([]string{"for-each-ref", "--format=%(refname)", prefix + "*/HEAD"}, preferred...)...)
	found := strings.Fields(output)
	for _, name := range slices.Concat(preferred, found) {
		if slices.Contains(found, name) {
			return strings.TrimPrefix(name, prefix), nil
		}
	}
	if err == nil && r.shallow {
		return "", errors.New("this shallow clone lacks the remote's default branch; fetch that branch, and " + deepen)
	}
	return "HEAD", err
}

// mergeBase returns the last commit that a revision has in common with the working tree.
func (r repository) mergeBase(revision string) (string, error) {
	if strings.HasPrefix(revision, "-") || strings.ContainsAny(revision, "\x00\n") {
		return "", fmt.Errorf("%.80q is not a revision; name a branch, a tag or a commit", revision)
	}
	args := []string{"merge-base", revision, "HEAD"}
	if _, err := os.Stat(filepath.Join(r.gitDir, "MERGE_HEAD")); err == nil {
		args = append(args, "MERGE_HEAD") // the working tree has the changes of both sides already
	}
	commit, err := run(r.top, args...)
	switch {
	case err == nil:
		return commit, nil
	case !r.hasCommit("HEAD"):
		return "", errors.New("this branch has no commit yet; make one, or check without a base")
	case !r.hasCommit(revision) && r.shallow:
		return "", fmt.Errorf("this shallow clone has no revision %.80q; check the name, fetch it, and %s", revision, deepen)
	case !r.hasCommit(revision):
		return "", fmt.Errorf("the repository has no revision %.80q; check the name, or run \"git fetch\"", revision)
	case r.shallow:
		return "", fmt.Errorf("this shallow clone lacks the merge base of %.80q and HEAD; %s", revision, deepen)
	}
	return "", fmt.Errorf("%.80q and HEAD have no commit in common; name the branch that this one was started from", revision)
}

func (r repository) hasCommit(revision string) bool {
	_, err := run(r.top, "rev-parse", "--quiet", "--verify", revision+"^{commit}")
	return err == nil
}

// Outdated reports whether the repository has changed so that it should be opened again. It starts no process.
func (r repository) Outdated() bool { return r.stamp() != r.opened }

// stamp changes when a commit, a checkout, a fetch, a push or "git add" may have changed the merge base or the
// tracked files. Git moves a reference by renaming a file, which changes the time of its directory.
func (r repository) stamp() string {
	var stamp strings.Builder
	add := func(dir string, names ...string) {
		for _, name := range names {
			if info, err := os.Stat(filepath.Join(dir, name)); err == nil {
				fmt.Fprintln(&stamp, name, info.Size(), info.ModTime().UnixNano())
			}
		}
	}
	add(r.gitDir, "HEAD", "index", "FETCH_HEAD", "MERGE_HEAD", "logs/HEAD")
	add(r.commonDir, "packed-refs", "reftable", "shallow")
	_ = filepath.WalkDir(filepath.Join(r.commonDir, "refs"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			add(path, ".")
		}
		return nil
	})
	return stamp.String()
}
