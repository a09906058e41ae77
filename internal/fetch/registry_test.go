//go:build unix

package fetch_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tfwire/tfwire/internal/fetch"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/servers"
)

const (
	private  = "my-reg.example.test/acme/net/aws"
	versions = "/v1/acme/net/aws/versions"
	download = "/v1/acme/net/aws/1.0.0/download"
	archive  = "/files/acme/net/aws/1.0.0.tar.gz"
)

func newRegistry(t *testing.T) *world {
	w := newWorld(t)
	w.Publish("acme/net/aws", "1.0.0", module("net"))
	return w
}

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func TestRegistryFailuresAreNamed(t *testing.T) {
	for _, test := range []struct {
		path   string
		answer http.HandlerFunc
		cause  string
	}{
		{versions, servers.Status(401), "401 Unauthorized; you have no token for my-reg.example.test: run terraform login, or set TF_TOKEN_my__reg_example_test"},
		{versions, servers.Status(404), "the registry has no such module"},
		{versions, servers.Status(429, "Retry-After", "0"), "429 Too Many Requests"},
		{versions, servers.Status(429, "Retry-After", "3600"), "asks for a pause of 3600 seconds"},
		{versions, servers.JSON(map[string]any{"modules": []any{}}), "lists no release"},
		{versions, servers.JSON(map[string]any{"modules": []any{map[string]any{"versions": []any{}}}}), "lists no release"},
		{versions, servers.JSON("<html>"), "is not a list of versions"},
		{versions, servers.Status(302, "Location", versions), "redirects in a row"},
		{download, servers.Status(404), "the registry has no version 1.0.0"},
		{download, servers.Status(204), "does not say where"},
		{download, servers.Locate("file:///nowhere"), "file: addresses"},
		{download, servers.Locate("git::file:///nowhere"), "file: addresses"},
		{download, servers.Locate("git::/nowhere"), "absolute path"},
		{download, servers.Locate("acme/other/aws"), "may not name a registry's module"},
		{download, servers.Locate("git::https://example.test/net.git?ref=--option"), "ref is not the name"},
		{download, servers.Locate("git::https://example.test/net.git//../x"), "outside the package"},
		{archive, servers.Status(403), "403 Forbidden"},
		{archive, servers.JSON("not an archive"), "cannot unpack it as tar.gz"},
	} {
		t.Run(test.cause, func(t *testing.T) {
			w := newRegistry(t)
			w.Handle(test.path, test.answer)
			w.wantFailure(w.one(private), test.cause)
		})
	}
}

func TestRetriesAsTheServerSays(t *testing.T) {
	w := newRegistry(t)
	var asked atomic.Int32
	var notBefore atomic.Int64
	list := w.Handle(versions, nil)
	w.Handle(versions, func(out http.ResponseWriter, r *http.Request) {
		switch asked.Add(1) {
		case 1:
			notBefore.Store(time.Now().Add(time.Second).UnixNano())
			servers.Status(429, "Retry-After", "1")(out, r)
		case 2:
			if time.Now().UnixNano() < notBefore.Load() {
				t.Error("it did not wait")
			}
			servers.Status(503, "Retry-After", "0")(out, r)
		default:
			list(out, r)
		}
	})
	w.want(w.one(private), fetch.Fetched, module("net"))
}

func TestServerThatHangsIsGivenUp(t *testing.T) {
	stall := func(out http.ResponseWriter, r *http.Request) {
		_, _ = out.Write([]byte("{"))
		out.(http.Flusher).Flush()
		hang(out, r)
	}
	for _, path := range []string{versions, archive} {
		for _, answer := range []http.HandlerFunc{hang, stall} {
			w := newRegistry(t)
			w.Limits.Silence = 200 * time.Millisecond
			w.Handle(path, answer)
			w.wantFailure(w.one(private), "sent nothing within tfwire's limit of 0.2 seconds")
		}
	}
	w := newRegistry(t)
	w.Limits.Time = 200 * time.Millisecond
	w.Handle(archive, stall)
	w.wantFailure(w.one(private), "longer than tfwire's limit of 0.2 seconds")
}

func TestEachFormOfAnswerIsTaken(t *testing.T) {
	for _, answer := range []http.HandlerFunc{
		servers.Locate(archive),
		servers.Status(200, "X-Terraform-Get", archive),
		servers.JSON(map[string]string{"location": archive}),
		servers.Locate("../../../../.." + archive),
	} {
		w := newRegistry(t)
		w.Handle(download, answer)
		w.want(w.one(private), fetch.Fetched, module("net"))
	}
}

func TestLocationsThatDifferOnlyInATokenAreTwoPackages(t *testing.T) {
	w := newWorld(t)
	w.Handle("/get.zip", func(out http.ResponseWriter, r *http.Request) {
		_, _ = out.Write(servers.Zip(t, servers.Entries(module(r.URL.Query().Get("token")))...))
	})
	w.Release("acme/a/aws", "1.0.0", servers.Locate("/get.zip?token=a"))
	w.Release("acme/b/aws", "1.0.0", servers.Locate("/get.zip?token=b"))
	w.calls("acme/a/aws", "acme/b/aws")
	got := w.run()
	w.want(got["m0"], fetch.Fetched, module("a"))
	w.want(got["m1"], fetch.Fetched, module("b"))
}

func TestDiscovery(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("SSL_CERT_FILE counts only on Linux")
	}
	w, registry := newWorld(t), servers.StartTLS(t)
	registry.Publish("acme/net/aws", "1.0.0", module("net"))
	registry.Publish("acme/dns/aws", "1.0.0", module("dns"))
	cases.WriteTree(t, w.home, cases.Tree{".tofurc": fmt.Sprintf("credentials %q {\n  token = \"mine\"\n}\n", registry.Host())})
	w.calls(registry.Host()+"/acme/net/aws", registry.Host()+"/acme/dns/aws")
	w.want(w.run()["m0"], fetch.Fetched, module("net"))
	requests := registry.Requests()
	if count(requests, "terraform.json") != 1 || requests[0].Header.Get("Authorization") != "Bearer mine" {
		t.Errorf("want one discovery, with the token; got %v", requests)
	}

	registry.Handle("/.well-known/terraform.json", servers.JSON(map[string]string{"providers.v1": "/p/"}))
	w.wantFailure(w.one(registry.Host()+"/acme/other/aws"), "does not provide a modules service")
}

// tokensSent returns the header Authorization of the last request for each path.
func tokensSent(server *servers.Server) map[string]string {
	sent := map[string]string{}
	for _, request := range server.Requests() {
		sent[request.Path] = request.Header.Get("Authorization")
	}
	return sent
}

func TestTokensInTheEnginesOrder(t *testing.T) {
	w := newRegistry(t)
	w.Refresh = true
	want := func(token string) {
		t.Helper()
		w.one(private)
		if sent := tokensSent(w.Server); sent[versions] != token || sent[archive] != "" {
			t.Errorf("want %q for the registry and nothing for the package, got %v", token, sent)
		}
	}
	t.Setenv("TF_TOKEN_registry_terraform_io", "of-another-host")
	t.Setenv("TG_TF_REGISTRY_TOKEN", "terragrunt")
	want("")
	t.Setenv("TG_TF_DEFAULT_REGISTRY_HOST", "my-reg.example.test")
	want("Bearer terragrunt")

	const helper = ".terraform.d/plugins/terraform-credentials-mine_v1.0.0"
	cases.WriteTree(t, w.home, cases.Tree{
		".terraform.d/helper.tfrc": "credentials_helper \"mine\" {\n  args = [\"a\"]\n}\n",
		helper:                     "#!/bin/sh\necho \"{\\\"token\\\": \\\"$1-$2-$3\\\"}\"\n",
	})
	if err := os.Chmod(filepath.Join(w.home, helper), 0o755); err != nil {
		t.Fatal(err)
	}
	want("Bearer a-get-my-reg.example.test")
	cases.WriteTree(t, w.home, cases.Tree{".terraform.d/credentials.tfrc.json": `{"credentials": {"My-Reg.example.test": {"token": "login"}}}`})
	want("Bearer login")
	t.Setenv("TF_TOKEN_my__reg_example_test", "variable")
	want("Bearer variable")

	t.Setenv("TF_TOKEN_my__reg_example_test", "")
	t.Setenv("TG_TF_REGISTRY_TOKEN", "")
	t.Setenv("TF_CLI_CONFIG_FILE", filepath.Join(w.home, ".terraformrc"))
	want("")
}

func TestNoTokenFollowsARedirectToAnotherHost(t *testing.T) {
	w, other := newRegistry(t), servers.Start(t)
	t.Setenv("TF_TOKEN_my__reg_example_test", "mine")
	other.Publish("acme/net/aws", "1.0.0", module("net"))
	w.Handle("/moved", w.Handle(versions, servers.Status(307, "Location", "/moved")))
	w.Handle(download, servers.Status(302, "Location", other.URL+download))
	w.want(w.one(private), fetch.Fetched, module("net"))
	if sent := tokensSent(w.Server); sent["/moved"] != "Bearer mine" || sent[download] != "Bearer mine" {
		t.Errorf("the registry itself got %v", sent)
	}
	requests := other.Requests()
	for _, request := range requests {
		if request.Header.Get("Authorization") != "" || request.Header.Get("Referer") != "" {
			t.Errorf("the other host got %v", request)
		}
	}
	if len(requests) != 2 {
		t.Errorf("the other host got %v", requests)
	}
}

func TestNetrcServesPackagesOfItsOwnHost(t *testing.T) {
	w, other := newRegistry(t), servers.Start(t)
	cases.WriteTree(t, w.home, cases.Tree{".netrc": "machine " + w.Host() + " login me password mine\ndefault login any password anywhere\n"})
	w.calls(private, other.File("a.zip", servers.Zip(t, servers.Entries(module("a"))...)))
	w.want(w.run()["m1"], fetch.Fetched, module("a"))
	basic := "Basic " + base64.StdEncoding.EncodeToString([]byte("me:mine"))
	if sent, elsewhere := tokensSent(w.Server), tokensSent(other); sent[archive] != basic || sent[versions] != "" || elsewhere["/files/a.zip"] != "" {
		t.Errorf("got %v and %v", sent, elsewhere)
	}
}

func TestBrokenCLIConfigurationSendsNothing(t *testing.T) {
	for _, content := range []string{"credentials \"a.test\" {\n  token = s3cr3t\n}\n", `{"credentials": {"a.test": s3cr3t`, "host = \"s3cr3t\"\n"} {
		w := newRegistry(t)
		cases.WriteTree(t, w.home, cases.Tree{".tofurc": content})
		got := w.one(private)
		w.wantFailure(got, ".tofurc is not valid")
		if requests := w.Requests(); len(requests) > 0 || strings.Contains(got.Cause, "s3cr3t") {
			t.Errorf("got %q after %v", got.Cause, requests)
		}
	}
}

func TestNoSecretIsShownOrStored(t *testing.T) {
	const secret = "s3cr3t-w0rd"
	w := newRegistry(t)
	t.Setenv("TF_TOKEN_my__reg_example_test", secret)
	withUser := "http://me:" + secret + "@" + w.Host()
	w.Commit("net.git", module("net"))
	w.Handle("/v1/acme/denied/aws/versions", func(out http.ResponseWriter, r *http.Request) {
		http.Error(out, r.Header.Get("Authorization"), http.StatusUnauthorized)
	})
	w.Handle("/git/locked.git/info/refs", servers.Status(401, "WWW-Authenticate", "Basic"))
	w.Handle("/bad.zip", servers.Status(302, "Location", "http://"+w.Host()+"/%zz?sig="+secret))
	w.Release("acme/signed/aws", "1.0.0", servers.Locate("/gone.zip?X-Amz-Signature="+secret))
	w.Handle(download, servers.Locate(archive+"?sig="+secret))
	cases.Git(t, w.home, "config", "--file", ".gitconfig", "url.http://"+secret+"-2@"+w.Host()+"/git/.insteadOf", "https://rewritten.test/")
	w.calls(private, "git::"+withUser+"/git/net.git", withUser+archive+"?token="+secret,
		"my-reg.example.test/acme/denied/aws", "acme/signed/aws", withUser+"/gone.zip?x="+secret, w.URL+"/bad.zip",
		"git::"+withUser+"/git/gone.git", "git::http://"+secret+"@"+w.Host()+"/git/locked.git", "git::https://rewritten.test/locked.git")
	for name, got := range w.run() {
		if (got.Status == fetch.Fetched) != (name < "m3") || strings.Contains(got.Cause, secret) || strings.Contains(got.Cause, "-2@") {
			t.Errorf("%s: %+v", name, got)
		}
	}
	for name, content := range cases.ReadTree(t, w.Cache.Dir()) {
		if strings.Contains(name+content, "s3cr3t") {
			t.Errorf("the cache has %s: %s", name, content)
		}
	}
}
