//go:build unix

package fetch_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/fetch"
	"github.com/tfwire/tfwire/internal/modulecache"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/servers"
)

// TestMain trusts the test servers' certificate, since Go reads SSL_CERT_FILE only once.
func TestMain(m *testing.M) {
	file, err := os.CreateTemp("", "certificate")
	if err != nil {
		panic(err)
	}
	defer os.Remove(file.Name())
	if _, err := file.Write(servers.Certificate()); err != nil {
		panic(err)
	}
	if err := os.Setenv("SSL_CERT_FILE", file.Name()); err != nil {
		panic(err)
	}
	m.Run()
}

// A world is a user with an empty cache, a repository, and a server to which every source leads.
type world struct {
	*servers.Server
	fetch.Options
	t         *testing.T
	home, dir string
}

func newWorld(t *testing.T) *world {
	w := &world{Server: servers.Start(t), t: t, dir: cases.Unpack(t, nil)}
	w.home = w.Use()
	w.Cache, w.Limits = modulecache.At(os.Getenv("TFWIRE_CACHE_DIR")), fetch.DefaultLimits
	return w
}

// call returns a module block. The address is a source, and may have a constraint after a space.
func call(name, address string) string {
	source, constraint, hasConstraint := strings.Cut(address, " ")
	if hasConstraint {
		return fmt.Sprintf("module %q {\n  source  = %q\n  version = %q\n}\n", name, source, constraint)
	}
	return fmt.Sprintf("module %q {\n  source = %q\n}\n", name, source)
}

// module returns a module that can be told from others by its mark.
func module(mark string) cases.Tree { return cases.Tree{"main.tf": "# " + mark + "\n"} }

// calls makes the root call each address, by the names m0, m1 and so on.
func (w *world) calls(addresses ...string) {
	var root strings.Builder
	for i, address := range addresses {
		root.WriteString(call(fmt.Sprint("m", i), address))
	}
	cases.WriteTree(w.t, w.dir, cases.Tree{"main.tf": root.String()})
}

func (w *world) request() check.Request { return check.Request{WorkDir: w.dir, Paths: []string{w.dir}} }

// A seen is what became of one call, and the files that a check would then read.
type seen struct {
	fetch.Outcome
	files cases.Tree
}

// run fetches, and returns what became of each call, by its name.
func (w *world) run() map[string]seen {
	w.t.Helper()
	result, err := fetch.Run(w.t.Context(), w.request(), w.Options)
	if err != nil {
		w.t.Fatal(err)
	}
	return byCall(w.t, result)
}

func byCall(t *testing.T, result *fetch.Result) map[string]seen {
	calls := map[string]seen{}
	for _, m := range result.Modules {
		for _, use := range m.Uses {
			got := seen{Outcome: m.Outcome}
			if use.Found != nil {
				got.files = cases.ReadTree(t, use.Found.Dir)
			}
			calls[use.Call] = got
		}
	}
	return calls
}

// one fetches a root with one call.
func (w *world) one(address string) seen {
	w.t.Helper()
	w.calls(address)
	return w.run()["m0"]
}

func (w *world) want(got seen, status fetch.Status, files cases.Tree) {
	w.t.Helper()
	if diff := cmp.Diff(files, got.files); got.Status != status || diff != "" {
		w.t.Errorf("got %+v, want status %d; files (-want +got):\n%s", got.Outcome, status, diff)
	}
}

func (w *world) wantFailure(got seen, cause string) {
	w.t.Helper()
	if got.Status != fetch.Failed || !strings.Contains(got.Cause, cause) || got.files != nil {
		w.t.Errorf("got %+v, want a failure with %q", got, cause)
	}
	w.wantNoPartial()
}

func (w *world) wantNoPartial() {
	w.t.Helper()
	if left, _ := os.ReadDir(filepath.Join(w.Cache.Dir(), "partial")); len(left) > 0 {
		w.t.Errorf("left in the cache: %v", left)
	}
}

// count returns how many of the requests have a path with that ending.
func count(requests []servers.Request, ending string) (n int) {
	for _, request := range requests {
		if strings.HasSuffix(request.Path, ending) {
			n++
		}
	}
	return n
}
