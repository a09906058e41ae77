//go:build unix

package fetch_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfwire/tfwire/internal/fetch"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/servers"
	"github.com/tfwire/tfwire/internal/vfs"
)

func TestFollowsCallsAndDownloadsEachPackageOnce(t *testing.T) {
	w := newWorld(t)
	w.Publish("acme/leaf/aws", "1.0.0", module("leaf"))
	w.Publish("acme/top/aws", "1.0.0", cases.Tree{
		"main.tf":          call("local", "./sub"),
		"sub/main.tf":      call("leaf", "acme/leaf/aws ~> 1.0"),
		"examples/main.tf": call("never", "acme/never/aws"),
	})
	w.calls("acme/top/aws", "ACME/top/aws 1.0.0", "registry.terraform.io/acme/top/aws//sub >= 1")
	w.Handle("/v1/ACME/top/aws/versions", servers.JSON(map[string]any{"modules": []any{map[string]any{"versions": []any{map[string]string{"version": "1.0.0"}}}}}))
	w.Handle("/v1/ACME/top/aws/1.0.0/download", servers.Locate("/files/acme/top/aws/1.0.0.tar.gz"))
	before := cases.ReadTree(t, w.dir)

	w.want(w.run()["leaf"], fetch.Fetched, module("leaf"))
	if requests := w.Requests(); len(requests) != 6 {
		t.Errorf("want a list, a location and an archive for each of two modules, got %v", requests)
	}
	w.want(w.run()["leaf"], fetch.Present, module("leaf"))
	if requests := w.Requests(); len(requests) > 0 {
		t.Errorf("the second run asked for %v", requests)
	}
	if diff := cmp.Diff(before, cases.ReadTree(t, w.dir)); diff != "" {
		t.Errorf("the repository has changed:\n%s", diff)
	}
}

func TestDownloadsAtTheSameTimeAndReportsProgress(t *testing.T) {
	w := newWorld(t)
	var arrived sync.WaitGroup
	arrived.Add(2)
	for _, name := range []string{"a", "b"} {
		archive := servers.Zip(t, servers.Entries(module(name))...)
		w.Handle("/"+name+".zip", func(out http.ResponseWriter, _ *http.Request) {
			arrived.Done()
			arrived.Wait() // neither is answered until both are asked for
			_, _ = out.Write(archive)
		})
	}
	var steps []string
	w.Progress = func(p fetch.Progress) { steps = append(steps, fmt.Sprint(p.Done, "/", p.Total, " ", len(p.Active))) }
	w.calls(w.URL+"/a.zip", w.URL+"/b.zip")
	w.want(w.run()["m1"], fetch.Fetched, module("b"))
	if diff := cmp.Diff([]string{"0/2 1", "0/2 2", "1/2 1", "2/2 0"}, steps); diff != "" {
		t.Error(diff)
	}
}

func TestRefreshLooksAgainAtWhatCanMove(t *testing.T) {
	w := newWorld(t)
	const repository = "example.test/net.git"
	w.Publish("acme/net/aws", "1.0.0", module("old"))
	commit := w.Commit(repository, module("old"))
	cases.Git(t, w.Repository(repository), "tag", "-a", "-m", "first", "v1")
	archive := w.File("net.zip", servers.Zip(t, servers.Entries(module("old"))...))
	moving := []string{"acme/net/aws ~> 1.0", "git::https://" + repository, "git::https://" + repository + "?ref=main", archive}
	fixed := []string{"acme/net/aws 1.0.0", "git::https://" + repository + "?ref=" + commit}
	w.calls(append(append(moving, fixed...), "git::https://"+repository+"?ref=v1")...)
	w.run()

	w.Publish("acme/net/aws", "1.1.0", module("new"))
	w.Commit(repository, module("new"))
	w.File("net.zip", servers.Zip(t, servers.Entries(module("new"))...))
	for _, got := range w.run() {
		w.want(got, fetch.Present, module("old"))
	}
	w.Refresh = true
	for name, got := range w.run() {
		if name < fmt.Sprint("m", len(moving)) {
			w.want(got, fetch.Fetched, module("new"))
		} else {
			w.want(got, fetch.Present, module("old"))
		}
	}

	w.calls(fixed...)
	w.Requests()
	w.run()
	if requests := w.Requests(); len(requests) > 0 {
		t.Errorf("a version and a commit cannot move, yet it asked for %v", requests)
	}
}

func TestFailedRefreshKeepsTheOldCopy(t *testing.T) {
	w := newWorld(t)
	w.Publish("acme/net/aws", "1.0.0", module("old"))
	w.one("acme/net/aws")
	w.Handle("/v1/acme/net/aws/versions", servers.Status(http.StatusGone))
	w.Refresh = true
	w.want(w.one("acme/net/aws"), fetch.Failed, module("old"))
}

func TestBrokenTreeAndFailingSourcesDoNotStopTheRest(t *testing.T) {
	w := newWorld(t)
	w.Publish("acme/net/aws", "1.0.0", module("net"))
	local := t.TempDir()
	cases.WriteTree(t, local, module("private"))
	w.calls("acme/gone/aws", "acme/net/aws", "acme/net/aws//absent", "file://"+local, "git::file://"+local, local,
		"s3::"+w.URL+"/bucket/net.zip", "hg::"+w.URL+"/net", "oci://"+w.Host()+"/net")
	cases.WriteTree(t, w.dir, cases.Tree{"broken.tf": "resource {{"})
	got := w.run()
	w.wantFailure(got["m0"], "no such module")
	w.want(got["m1"], fetch.Fetched, module("net"))
	w.wantFailure(got["m2"], "not in the package")
	w.wantFailure(got["m3"], "file: addresses")
	w.wantFailure(got["m4"], "file: addresses")
	w.wantFailure(got["m5"], "absolute path")
	for _, name := range []string{"m6", "m7", "m8"} {
		w.want(got[name], fetch.Skipped, nil)
	}
	if requests := w.Requests(); len(requests) != 4 {
		t.Errorf("only the registry's two modules need requests, got %v", requests)
	}
}

func TestTerragruntSourceAndWhatItCalls(t *testing.T) {
	w := newWorld(t)
	source := cases.Tree{"main.tf": call("leaf", "acme/leaf/aws")}
	w.Publish("acme/net/aws", "1.0.0", source)
	w.Publish("acme/leaf/aws", "1.0.0", module("leaf"))
	cases.WriteTree(t, w.dir, cases.Tree{"unit/terragrunt.hcl": "terraform {\n  source = \"tfr:///acme/net/aws?version=1.0.0\"\n}\n"})
	got := w.run()
	w.want(got[""], fetch.Fetched, source)
	w.want(got["leaf"], fetch.Fetched, module("leaf"))
	if n := count(w.Requests(), "/net/aws/versions"); n > 0 {
		t.Error("Terragrunt asks for no list")
	}
}

func TestInterruptedRunLeavesAWholeCache(t *testing.T) {
	w := newWorld(t)
	ctx, interrupt := context.WithCancel(t.Context())
	w.Publish("acme/top/aws", "1.0.0", cases.Tree{"main.tf": call("leaf", "acme/leaf/aws")})
	w.Publish("acme/leaf/aws", "1.0.0", module("leaf"))
	const archive = "/files/acme/leaf/aws/1.0.0.tar.gz"
	whole := w.Handle(archive, func(out http.ResponseWriter, r *http.Request) {
		_, _ = out.Write([]byte{0x1f, 0x8b})
		out.(http.Flusher).Flush()
		interrupt()
		<-r.Context().Done()
	})
	w.calls("acme/top/aws")
	if _, err := fetch.Run(ctx, w.request(), w.Options); !errors.Is(err, vfs.ErrInterrupted) {
		t.Fatalf("got %v", err)
	}
	w.wantNoPartial()
	w.Handle(archive, whole)
	got := w.run()
	w.want(got["leaf"], fetch.Fetched, module("leaf"))
	if got["m0"].Status != fetch.Present {
		t.Errorf("what was finished is lost: %+v", got["m0"])
	}
}

func TestRunsAtOnceLeaveAWholeCache(t *testing.T) {
	w := newWorld(t)
	var addresses []string
	for i := range 10 {
		addresses = append(addresses, fmt.Sprintf("acme/net%d/aws", i))
		w.Publish(addresses[i], "1.0.0", module(fmt.Sprint("m", i)))
	}
	w.calls(addresses...)
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			result, err := fetch.Run(t.Context(), w.request(), w.Options)
			if err != nil || len(result.With(fetch.Failed)) > 0 {
				t.Errorf("got %+v, %v", result, err)
			}
		})
	}
	runs.Wait()
	w.wantNoPartial()
	got := w.run()
	for i := range addresses {
		name := fmt.Sprint("m", i)
		w.want(got[name], fetch.Present, module(name))
	}
}

func TestDeletedPackageIsFetchedAgain(t *testing.T) {
	w := newWorld(t)
	w.Publish("acme/net/aws", "1.0.0", module("net"))
	w.one("acme/net/aws")
	if err := os.RemoveAll(filepath.Join(w.Cache.Dir(), "packages")); err != nil {
		t.Fatal(err)
	}
	w.want(w.one("acme/net/aws"), fetch.Fetched, module("net"))
}

func TestLimitsOfARunEndAnEndlessChain(t *testing.T) {
	for cause, set := range map[string]func(*fetch.Limits){
		"deeper than tfwire's limit of 3":   func(l *fetch.Limits) { l.Depth = 3 },
		"than tfwire's limit of 2 for one ": func(l *fetch.Limits) { l.Packages = 2 },
	} {
		w := newWorld(t)
		for i := range 5 {
			w.Publish(fmt.Sprintf("acme/n%d/aws", i), "1.0.0", cases.Tree{"main.tf": call("next", fmt.Sprintf("acme/n%d/aws", i+1))})
		}
		set(&w.Limits)
		w.calls("acme/n0/aws")
		if _, err := fetch.Run(t.Context(), w.request(), w.Options); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestModuleThatCallsItselfEnds(t *testing.T) {
	w := newWorld(t)
	loop := cases.Tree{"main.tf": call("again", "acme/loop/aws")}
	w.Publish("acme/loop/aws", "1.0.0", loop)
	w.want(w.one("acme/loop/aws"), fetch.Fetched, loop)
}

func TestManualStatesTheLimits(t *testing.T) {
	page, err := os.ReadFile("../../docs/remote-modules.md")
	if err != nil {
		t.Fatal(err)
	}
	l := fetch.DefaultLimits
	for _, value := range []string{
		fmt.Sprint(l.Silence.Seconds(), " seconds"), fmt.Sprint(l.Wait.Seconds(), " seconds"), fmt.Sprint(l.Time.Minutes(), " minutes"),
		fmt.Sprint(l.Download>>20, " MiB"), fmt.Sprint(l.Unpacked>>30, " GiB"), fmt.Sprint(l.Kept>>20, " MiB"),
		fmt.Sprint(l.Entries/1000, ",000"), fmt.Sprint(l.Packages/1000, ",000"), fmt.Sprint(l.Depth),
	} {
		if !strings.Contains(string(page), "| "+value+" |") {
			t.Errorf("the manual lacks the limit %s", value)
		}
	}
}
