//go:build unix

package fetch_test

import (
	"encoding/base64"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/fetch"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/servers"
)

const (
	repository = "example.test/acme/net.git"
	gitSource  = "git::https://" + repository
)

func symlink(t *testing.T, dir, name, target string) {
	t.Helper()
	if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
		t.Fatal(err)
	}
}

func TestGitFailuresAreNamed(t *testing.T) {
	w := newWorld(t)
	w.Commit(repository, module("net"))
	w.Handle("/git/example.test/locked.git/info/refs", servers.Status(401, "WWW-Authenticate", "Basic"))
	w.wantFailure(w.one(gitSource+"?ref=v9"), "couldn't find remote ref v9")
	w.wantFailure(w.one(gitSource+"?ref=abc1234"), "the repository has no commit abc1234")
	w.wantFailure(w.one("git::https://example.test/gone.git"), "not found")
	w.wantFailure(w.one("git::https://example.test/locked.git"), "terminal prompts disabled")

	w.Handle("/git/"+repository+"/info/refs", hang)
	w.Limits.Time = 300 * time.Millisecond
	w.wantFailure(w.one(gitSource), "longer than tfwire's limit of 0.3 seconds")

	t.Setenv("PATH", t.TempDir())
	w.wantFailure(w.one(gitSource), "git is not installed")
}

func TestGitFetchesADamagedPackageAgain(t *testing.T) {
	w := newWorld(t)
	w.Commit(repository, module("net"))
	w.want(w.one(gitSource), fetch.Fetched, module("net"))
	files, _ := filepath.Glob(filepath.Join(w.Cache.Dir(), "packages", "*", "main.tf"))
	cases.WriteTree(t, filepath.Dir(files[0]), cases.Tree{"main.tf": "cut {"})
	if result, err := check.NewSession().Check(w.request()); err != nil || len(result.Findings) > 0 || len(result.Skipped) != 1 {
		t.Errorf("the module should only be not seen; got %+v, %v", result, err)
	}
	w.want(w.one(gitSource), fetch.Fetched, module("net"))
	w.wantNoPartial()
}

func TestGitTakesNoSubmodule(t *testing.T) {
	w := newWorld(t)
	commit := w.Commit("example.test/inner.git", module("inner"))
	outer := call("part", "./inner/modules/part") + call("whole", "./inner")
	w.Commit(repository, cases.Tree{"main.tf": outer, ".gitmodules": "[submodule \"inner\"]\npath = inner\nurl = https://example.test/inner.git\n"})
	cases.Git(t, w.Repository(repository), "update-index", "--add", "--cacheinfo", "160000,"+commit+",inner")
	cases.Git(t, w.Repository(repository), "commit", "-q", "-m", "submodule")
	cases.Git(t, w.home, "config", "--file", ".gitconfig", "submodule.recurse", "true")
	w.want(w.one(gitSource), fetch.Fetched, cases.Tree{"main.tf": outer})
	if result, err := check.NewSession().Check(w.request()); err != nil || len(result.Findings) > 0 || len(result.Skipped) != 2 {
		t.Errorf("the engine would get the submodule, so both calls into it are only not seen; got %+v, %v", result, err)
	}
	if n := count(w.Requests(), "inner.git/info/refs"); n > 0 {
		t.Error("the submodule was asked for")
	}
}

func TestGitLinksStayInThePackage(t *testing.T) {
	w := newWorld(t)
	outside := t.TempDir()
	cases.WriteTree(t, outside, module("private"))
	dir := w.Repository(repository)
	symlink(t, dir, "versions.tf", "shared/versions.txt")
	symlink(t, dir, "current", "v2")
	symlink(t, dir, "out", outside)
	symlink(t, dir, "up", "current/../..")
	w.Commit(repository, cases.Tree{"shared/versions.txt": "# shared\n", "v2/main.tf": "# v2\n"})
	w.calls(gitSource, gitSource+"//current", gitSource+"//out", gitSource+"//up")
	got := w.run()
	w.want(got["m0"], fetch.Fetched, cases.Tree{"versions.tf": "# shared\n", "v2/main.tf": "# v2\n"})
	w.want(got["m1"], fetch.Fetched, module("v2"))
	w.wantFailure(got["m2"], "not in the package")
	w.wantFailure(got["m3"], "not in the package")

	symlink(t, dir, "private.tf", "out/main.tf")
	w.wantFailure(w.one(gitSource+"?ref="+w.Commit(repository, nil)), `the link "private.tf" leads out of the package`)
}

func TestGitLeavesTheRepositoryOfAHookAlone(t *testing.T) {
	w := newWorld(t)
	w.Commit(repository, module("net"))
	own := filepath.Join(cases.UnpackChange(t, module("own"), module("own")), ".git")
	before := cases.ReadTree(t, own)
	t.Setenv("GIT_DIR", own)
	t.Setenv("GIT_OBJECT_DIRECTORY", filepath.Join(own, "objects"))
	t.Setenv("GIT_WORK_TREE", filepath.Dir(own))
	w.want(w.one(gitSource), fetch.Fetched, module("net"))
	if diff := cmp.Diff(before, cases.ReadTree(t, own)); diff != "" {
		t.Error(diff)
	}
}

func TestGitTriesEachSpellingOfAPackage(t *testing.T) {
	w := newWorld(t)
	w.Commit(repository, module("net"))
	cases.Git(t, w.home, "config", "--file", ".gitconfig", "url."+w.URL+"/nothing/.insteadOf", "https://example.test/")
	w.calls(gitSource, "git@example.test:acme/net.git")
	w.want(w.run()["m0"], fetch.Fetched, module("net"))
}

func TestGitFromServersThatSendNoSingleCommit(t *testing.T) {
	w := newWorld(t)
	first := w.Commit(repository, module("first"))
	w.Commit(repository, module("second"))
	cases.Git(t, w.home, "config", "--file", ".gitconfig", "protocol.version", "0")
	w.want(w.one(gitSource+"?ref="+first), fetch.Fetched, module("first"))

	cases.Git(t, w.Repository(repository), "update-server-info")
	for name, content := range cases.ReadTree(t, filepath.Join(w.Repository(repository), ".git")) {
		w.File("dumb.git/"+name, []byte(content))
	}
	w.want(w.one("git::"+w.URL+"/files/dumb.git?ref=main"), fetch.Fetched, module("second"))
}

// The program that stands in for ssh connects to nothing: it serves the repository if it is given the key.
func TestGitUsesTheKeyInTheAddress(t *testing.T) {
	w := newWorld(t)
	w.Commit(repository, module("net"))
	cases.WriteTree(t, w.home, cases.Tree{"ssh.sh": `[ "$1" = -i ] && grep -q "the key" "$2" && exec git upload-pack "$SERVED"` + "\necho 'Permission denied.' >&2\n"})
	t.Setenv("SERVED", w.Repository(repository))
	t.Setenv("GIT_SSH_COMMAND", "sh "+filepath.Join(w.home, "ssh.sh"))
	t.Setenv("GIT_SSH_VARIANT", "simple")
	t.Setenv("GIT_ALLOW_PROTOCOL", "ssh")
	const source = "git::ssh://me@127.0.0.1/net.git"
	w.wantFailure(w.one(source), "Permission denied; Could not read from remote repository")
	w.want(w.one(source+"?sshkey="+url.QueryEscape(base64.StdEncoding.EncodeToString([]byte("the key")))), fetch.Fetched, module("net"))
	w.wantNoPartial()
}
