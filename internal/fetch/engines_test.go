//go:build linux

package fetch_test

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/fetch"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/servers"
	"github.com/tfwire/tfwire/internal/testkit/tools"
)

// tarBz2 holds main.tf. Go can read this format but not write it.
const tarBz2 = "QlpoOTFBWSZTWVPKs4YAAHL7gMqQABBIAX2AACBxI14QCAggAFQyiNGjIAyNNPU9QSUQyA00ANBpPa4ahA+lCEQlGsfaxyBDAi0hOUXZsQ5gRJpDdsKzvzm97BVIs8WiCxVT5YkkD8XckU4UJBTyrOGA"

// TestChoosesWhatTheEnginesChoose gives each address to the real engine's get and to fetch.
func TestChoosesWhatTheEnginesChoose(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the real engines")
	}
	for engine, name := range map[addrs.Engine]string{addrs.Terraform: "terraform", addrs.OpenTofu: "tofu"} {
		t.Run(name, func(t *testing.T) {
			program, w := tools.Need(t, name), newWorld(t)
			ordinary, doubtful := serveConstraints(w)
			ordinary = append(append(append(ordinary, serveRegistryForms(w, engine)...), serveGitForms(w)...), serveHTTPForms(w)...)
			w.calls(ordinary...)
			if output, installed := compareWithEngine(w, program, engine); installed < len(ordinary) {
				t.Errorf("the engine installed %d of %d:\n%s", installed, len(ordinary), output)
			}
			// One failure may end a get, so each of these has its own.
			for _, address := range doubtful {
				w.dir = cases.Unpack(t, nil)
				w.calls(address)
				compareWithEngine(w, program, engine)
			}
			t.Logf("compared %d addresses", len(ordinary)+len(doubtful))
		})
	}
}

// compareWithEngine wants the same calls to get a module, with the same version and files.
func compareWithEngine(w *world, program string, engine addrs.Engine) (output []byte, installed int) {
	t, request := w.t, w.request()
	request.Settings.Engine = engine
	result, err := fetch.Run(t.Context(), request, w.Options)
	if err != nil {
		t.Fatal(err)
	}
	type module struct {
		Version string
		Files   cases.Tree
	}
	ours, theirs, causes := map[string]module{}, map[string]module{}, ""
	for _, m := range result.Modules {
		causes += m.Cause
		for _, use := range m.Uses {
			if use.Found != nil && use.Source.Ref == "" {
				ours[use.Call] = module{m.Version, configFiles(t, use.Found.Dir)}
			} else if use.Found != nil { // the manifest has no version for Git
				ours[use.Call] = module{"", configFiles(t, use.Found.Dir)}
			}
		}
	}

	get := exec.CommandContext(t.Context(), program, "get", "-no-color")
	get.Dir = w.dir
	output, _ = get.CombinedOutput() // the manifest says what has worked
	var manifest struct {
		Modules []struct{ Key, Source, Version, Dir string }
	}
	content, _ := os.ReadFile(filepath.Join(w.dir, ".terraform", "modules", "modules.json"))
	_ = json.Unmarshal(content, &manifest)
	for _, m := range manifest.Modules {
		if m.Key != "" && !strings.HasPrefix(m.Source, ".") {
			theirs[m.Key[strings.LastIndex(m.Key, ".")+1:]] = module{m.Version, configFiles(t, filepath.Join(w.dir, m.Dir))}
		}
	}
	if diff := cmp.Diff(theirs, ours); diff != "" {
		root, _ := os.ReadFile(filepath.Join(w.dir, "main.tf"))
		t.Errorf("-engine +tfwire:\n%s\n%s\n%s\n%s", diff, root, output, causes)
	}
	return output, len(theirs)
}

// configFiles returns the modules' files below a directory, through links.
func configFiles(t *testing.T, dir string) cases.Tree {
	tree, files := cases.Tree{}, os.DirFS(dir)
	err := fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !configs.IsConfigFile(filepath.Base(name)) {
			return err
		}
		content, err := fs.ReadFile(files, name)
		tree[name] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// serveConstraints returns addresses that both engines install, and others that one or both refuse.
func serveConstraints(w *world) (ordinary, doubtful []string) {
	for _, version := range []string{"1.10.0", "v0.9.0", "2.0.0-rc1", "1.0.0", "1.2.0"} {
		w.Publish("acme/net/aws", version, module(version))
	}
	w.Publish("acme/early/aws", "1.0.0-beta", module("beta"))
	w.Publish("acme/built/aws", "1.0.0+a", module("a"))
	ordinary = []string{"acme/net/aws", "acme/early/aws 1.0.0-beta", "acme/built/aws"}
	for _, constraint := range []string{
		"~> 1", "~> 1.0", "> 1.0", "~> 1.0.0", "1.2", "v1.2.0", "= 1.2.0", "1", "< 1.0", "0.9.0", "<= 1.2", "!= 1.10.0",
		">= 1.0, < 1.10", ">=1.0,!=1.10.0", "2.0.0-rc1", "=2.0.0-rc1",
	} {
		ordinary = append(ordinary, "acme/net/aws "+constraint)
	}
	doubtful = []string{"acme/early/aws", "acme/gone/aws", "acme/built/aws 1.0.0", "acme/built/aws 1.0.0+b"}
	for _, constraint := range []string{
		"= 2.0.0-rc1", ">= 2.0.0-rc1", ">=2.0.0-rc1", "~> 2.0.0-rc1", "v2.0.0-rc1", "=v2.0.0-rc1", "2.0-rc1", " 2.0.0-rc1",
		"2.0.0-rc1, >= 1.0.0-a", "2.0.0-rc1, > 1.0.0", ">= 1.0.0-rc1", "3.0.0",
	} {
		doubtful = append(doubtful, "acme/net/aws "+constraint)
	}
	return ordinary, append(doubtful, gitSource+"?ref=v1//sub", gitSource+"?ref=absent", gitSource+"//absent", gitSource+"//../x")
}

func serveRegistryForms(w *world, engine addrs.Engine) []string {
	tree := cases.Tree{"main.tf": call("own", "./sub"), "sub/main.tf": call("nested", "acme/net/aws ~> 1.2.0"), "sub/deep/main.tf": "# deep\n"}
	address := w.File("tree.zip", servers.Zip(w.t, servers.Entries(tree)...))
	w.Release("acme/whole/aws", "1.0.0", servers.Locate(address))
	w.Release("acme/part/aws", "1.0.0", servers.Locate(address+"//sub"))
	w.Release("acme/relative/aws", "1.0.0", servers.Locate("/files/tree.zip"))
	w.Release("acme/git/aws", "1.0.0", servers.Locate(gitSource+"?ref=v1"))
	w.Release("acme/plain/aws", "1.0.0", servers.Locate(w.URL+"/header"))
	answer := servers.Status(http.StatusOK, "X-Terraform-Get", address)
	if engine == addrs.OpenTofu {
		answer = servers.JSON(map[string]string{"location": address})
	}
	w.Release("acme/own/aws", "1.0.0", answer)
	w.Release("acme/both/aws", "1.0.0", func(out http.ResponseWriter, r *http.Request) {
		out.Header().Set("X-Terraform-Get", address)
		servers.JSON(map[string]string{"location": address + "//sub/deep"})(out, r)
	})
	discovered := servers.StartTLS(w.t)
	discovered.Publish("acme/net/aws", "3.0.0", module("discovered"))
	return []string{
		"acme/whole/aws", "acme/whole/aws//sub/deep", "acme/part/aws", "acme/part/aws//deep", "acme/relative/aws", "acme/git/aws",
		"acme/plain/aws", "acme/own/aws", "acme/both/aws", "registry.terraform.io/acme/net/aws", private, discovered.Host() + "/acme/net/aws",
	}
}

func serveGitForms(w *world) []string {
	dir := w.Repository(repository)
	symlink(w.t, dir, "linked.tf", "sub/shared.txt")
	first := w.Commit(repository, cases.Tree{"main.tf": "# first\n", "sub/main.tf": "# sub\n", "sub/shared.txt": "# shared\n"})
	cases.Git(w.t, dir, "tag", "-a", "-m", "first", "v1")
	cases.Git(w.t, dir, "tag", "twice")
	w.Commit(repository, module("second"))
	cases.Git(w.t, dir, "branch", "feature/x")
	cases.Git(w.t, dir, "branch", "twice")
	w.Commit(repository, module("third"))
	w.Commit("github.com/acme/net.git", cases.Tree{"main.tf": "# hub\n", "sub/main.tf": "# sub of hub\n"})
	addresses := []string{
		"github.com/acme/net", "github.com/acme/net/sub", "github.com/acme/net.git//sub?ref=main", "git::github.com/acme/net",
		"git@example.test:acme/net.git?ref=v1", "git::git@example.test:acme/net.git//sub", "git::ssh://git@" + repository,
		"git::" + w.URL + "/git/" + repository,
	}
	for _, rest := range []string{
		"", "//sub", "//sub/?ref=v1", "?ref=v1", "?ref=v1&depth=1", "?ref=tags/v1", "?ref=refs/tags/v1", "?ref=main", "?ref=HEAD",
		"?ref=feature/x", "?ref=origin/feature/x", "?ref=twice", "?ref=" + first, "?ref=" + first[:8],
	} {
		addresses = append(addresses, gitSource+rest)
	}
	return addresses
}

func serveHTTPForms(w *world) []string {
	t := w.t
	entries := servers.Entries(cases.Tree{"main.tf": "# top\n", "sub/main.tf": "# sub\n"})
	gzipped, zipped, xzipped := servers.TarGz(t, entries...), servers.Zip(t, entries...), servers.TarXz(t, entries...)
	bzipped, _ := base64.StdEncoding.DecodeString(tarBz2)
	link := []servers.Entry{{Name: "./main.tf", Content: "# top\n"}, {Name: "sub/a.tf", Content: "../main.tf", Link: true}}
	wrapped := servers.TarGz(t, servers.Entries(cases.Tree{"net-1.0/main.tf": "# wrapped\n", "net-1.0/sub/main.tf": "# its sub\n"})...)
	w.Handle("/header", servers.Status(http.StatusOK, "X-Terraform-Get", gitSource+"?ref=v1"))
	w.Handle("/part", servers.Status(http.StatusOK, "X-Terraform-Get", w.URL+"/files/a.zip//sub"))
	w.Handle("/moved.zip", servers.Status(http.StatusFound, "Location", "/files/a.zip"))
	page := fmt.Sprintf(`<html><head><meta name="terraform-get" content="%s/files/a.zip"></head></html>`, w.URL)
	return []string{
		w.File("a.zip", zipped), w.File("a.tar.gz", gzipped), w.File("a.tgz", gzipped) + "//sub", w.File("a.tar.xz", xzipped),
		w.File("a.txz", xzipped), w.File("a.tar.bz2", bzipped), w.File("plain", gzipped) + "?archive=tgz", "http::" + w.URL + "/files/a.zip",
		fmt.Sprintf("%s/files/a.zip?checksum=sha256:%x", w.URL, sha256.Sum256(zipped)),
		w.File("wrapped.tgz", wrapped) + "//*", w.URL + "/files/wrapped.tgz//*/sub",
		w.File("link.tgz", servers.TarGz(t, link...)), w.File("link.zip", servers.Zip(t, link...)),
		w.URL + "/header", w.URL + "/header//sub", w.URL + "/part", w.URL + "/moved.zip", w.File("page", []byte(page)),
	}
}
