//go:build unix

package fetch_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/fetch"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/servers"
)

var packers = map[string]func(testing.TB, ...servers.Entry) []byte{"zip": servers.Zip, "tar.gz": servers.TarGz}

func TestKeepsOnlyWhatIsRead(t *testing.T) {
	kept := cases.Tree{"main.tf": "", "a.tofu": "", "b.tf.json": "{}", ".terraform.lock.hcl": "", "unit/terragrunt.hcl": "", "sub/c.tf": ""}
	entries := append(servers.Entries(kept), servers.Entries(cases.Tree{
		"README.md": "", "run.sh": "", "terraform.tfstate": "", "a.tfvars": "", ".tfwire.hcl": "", "tests/a.tftest.hcl": "",
		".git/config": "", "sub/.GIT/a.tf": "", "empty/README.md": "",
	})...)
	for format, pack := range packers {
		w := newWorld(t)
		w.want(w.one(w.File("net."+format, pack(t, entries...))), fetch.Fetched, kept)
		dirs, _ := filepath.Glob(filepath.Join(w.Cache.Dir(), "packages", "*", "empty"))
		gitDirs, _ := filepath.Glob(filepath.Join(w.Cache.Dir(), "packages", "*", ".git"))
		if len(dirs) != 1 || len(gitDirs) != 0 {
			t.Errorf("%s: want every directory but .git, got %v and %v", format, dirs, gitDirs)
		}
	}
}

func TestNoPathLeavesThePackage(t *testing.T) {
	outside := t.TempDir()
	for format, pack := range packers {
		w := newWorld(t)
		for i, name := range []string{"../a.tf", "sub/../../a.tf", `..\a.tf`, outside + "/a.tf", "../README.md"} {
			address := w.File(fmt.Sprint(i, ".", format), pack(t, servers.Entry{Name: "main.tf"}, servers.Entry{Name: name}))
			w.wantFailure(w.one(address), "leads out of the package")
		}
		through := pack(t, servers.Entry{Name: "main.tf"}, servers.Entry{Name: "out", Content: outside, Link: true}, servers.Entry{Name: "out/a.tf"})
		w.want(w.one(w.File("link."+format, through)), fetch.Fetched, cases.Tree{"main.tf": "", "out/a.tf": ""})
	}
	if written, _ := os.ReadDir(outside); len(written) > 0 {
		t.Errorf("written outside: %v", written)
	}
}

func TestOversizedArchiveIsRefused(t *testing.T) {
	large := strings.Repeat(" ", 1<<20+1)
	for _, test := range []struct {
		cause string
		set   func(*fetch.Limits)
		tree  cases.Tree
	}{
		{"the download is larger than tfwire's limit of 50 bytes", func(l *fetch.Limits) { l.Download = 50 }, module("net")},
		{"the unpacked package is larger than tfwire's limit of 1 MiB", func(l *fetch.Limits) { l.Unpacked = 1 << 20 }, cases.Tree{"a.bin": large}},
		{"configuration is larger than tfwire's limit of 1 MiB", func(l *fetch.Limits) { l.Kept = 1 << 20 }, cases.Tree{"a.tf": large}},
		{"than tfwire's limit of 3", func(l *fetch.Limits) { l.Entries = 3 }, cases.Tree{"a": "", "b": "", "c": "", "d": ""}},
		{"than tfwire's limit of 3", func(l *fetch.Limits) { l.Entries = 3 }, cases.Tree{"a/b/c/d": ""}},
	} {
		w := newWorld(t)
		test.set(&w.Limits)
		for format, pack := range packers {
			w.wantFailure(w.one(w.File("net."+format, pack(t, servers.Entries(test.tree)...))), test.cause)
		}
		w.Commit("example.test/net.git", test.tree)
		w.wantFailure(w.one("git::https://example.test/net.git"), test.cause)
	}
}

func TestOversizedIndexOfAZipIsNotRead(t *testing.T) {
	w := newWorld(t)
	w.Limits.Entries = 3
	entries := slices.Repeat([]servers.Entry{{Name: strings.Repeat("a", 60_000)}}, 20)
	w.wantFailure(w.one(w.File("net.zip", servers.Zip(t, entries...))), "than tfwire's limit of 3")
}

func TestEndlessDownloadIsStopped(t *testing.T) {
	w := newWorld(t)
	w.Limits.Download = 1 << 20
	w.Handle("/endless.zip", func(out http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			_, _ = out.Write(make([]byte, 1<<16))
		}
	})
	w.wantFailure(w.one(w.URL+"/endless.zip"), "the download is larger than tfwire's limit of 1 MiB")
}

func TestDamagedArchiveIsRefused(t *testing.T) {
	w := newWorld(t)
	for format, pack := range packers {
		whole := pack(t, servers.Entries(module("net"))...)
		w.wantFailure(w.one(w.File("cut."+format, whole[:len(whole)-5])), "cannot unpack it")
		address := w.File("net."+format, whole) + "?checksum=sha256:"
		w.wantFailure(w.one(address+strings.Repeat("0", 64)), "does not have the checksum")
		w.want(w.one(fmt.Sprintf("%s%x", address, sha256.Sum256(whole))), fetch.Fetched, module("net"))
	}
}

func TestServersThatNameEachOtherEnd(t *testing.T) {
	w := newWorld(t)
	w.Handle("/loop", servers.Locate("/loop"))
	w.wantFailure(w.one(w.URL+"/loop"), "more than 10 servers")
	w.Handle("/page", servers.JSON("a page"))
	w.wantFailure(w.one(w.URL+"/page"), "has no X-Terraform-Get")
}
