package modulecache

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/modulesource"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/vfs"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newCache(t *testing.T) Cache {
	c := At(t.TempDir())
	must(t, c.Prepare())
	return c
}

func request(t *testing.T, address, constraint string) Request {
	source, err := modulesource.Parse(address, addrs.Terraform)
	must(t, err)
	return Request{source, constraint, addrs.Terraform}
}

// add records a package for a request, and returns the package's name.
func add(t *testing.T, c Cache, r Request, record Record, tree cases.Tree) string {
	partial, err := c.NewPartial()
	must(t, err)
	cases.WriteTree(t, filepath.Join(partial, "package"), tree)
	record.Package, err = c.AddPackage(r.Source, filepath.Join(partial, "package"))
	must(t, err)
	must(t, c.SetRecord(r, record))
	return record.Package
}

func TestLookupOfVersionsAndRanges(t *testing.T) {
	c := newCache(t)
	add(t, c, request(t, "acme/net/aws", "1.2.0"), Record{Version: "1.2.0"}, cases.Tree{"main.tf": "# 1.2"})
	add(t, c, request(t, "acme/net/aws", "~> 1.0"), Record{Version: "1.2.0"}, cases.Tree{"main.tf": "# 1.2"})
	must(t, c.SetVersions(request(t, "acme/net/aws", "").Source, []string{"1.0.0", "1.2.0", "1.3.0"}))
	for r, want := range map[Request]string{
		request(t, "Acme/net/aws", "= v1.2"):                                     "1.2.0",
		request(t, "tfr://registry.terraform.io/acme/net/aws?version=1.2.0", ""): "1.2.0",
		request(t, "acme/net/aws", "~> 1.0"):                                     "1.2.0", // as it was fetched
		request(t, "acme/net/aws", "< 1.3"):                                      "1.2.0",
		request(t, "acme/net/aws", ">= 1.0"):                                     "", // the engine would take 1.3.0
		request(t, "acme/net/aws", "1.0.0"):                                      "",
		request(t, "registry.opentofu.org/acme/net/aws", "1.2.0"):                "",
	} {
		if got, found := c.Lookup(vfs.NewStore(), r); got.Version != want || found != (want != "") {
			t.Errorf("%s %s: got %+v", r.Source, r.Constraint, got)
		}
	}
	if _, found := c.Fetched(request(t, "acme/net/aws", "< 1.3")); found {
		t.Error("a new range must be put to the registry")
	}
}

func TestLookupOfDirectories(t *testing.T) {
	c := newCache(t)
	const address = "https://example.com/net.zip"
	add(t, c, request(t, address, ""), Record{Subdir: "*"}, cases.Tree{"net-1/a/main.tf": "", "net-1/b/main.tf": ""})
	for subdir, want := range map[string]string{"": "net-1", "//a": "net-1/a", "//b*": "net-1/b", "//*": "", "//d": "", "//a/main.tf": ""} {
		got, found := c.Lookup(vfs.NewStore(), request(t, address+subdir, ""))
		if want != "" {
			want = filepath.Join(got.PackageDir, want)
		}
		if !found || got.Dir != want {
			t.Errorf("%s: got %+v", subdir, got)
		}
	}
}

func TestPackagesAreNamedByTheirContent(t *testing.T) {
	c, r := newCache(t), request(t, "github.com/acme/net", "")
	first := add(t, c, r, Record{}, cases.Tree{"main.tf": "a"})
	same, other := add(t, c, r, Record{}, cases.Tree{"main.tf": "a"}), add(t, c, r, Record{}, cases.Tree{"main.tf": "b"})
	if same != first || other == first || first[:4] != "net-" {
		t.Errorf("got %s, %s and %s", first, same, other)
	}
}

func TestDamagedRecordIsNoRecord(t *testing.T) {
	c, r := newCache(t), request(t, "github.com/acme/net", "")
	for _, content := range []string{"", `{"package": "ne`, `{"package": ""}`, `{"package": ".."}`, `{"package": "gone"}`} {
		must(t, os.WriteFile(c.recordPath(r), []byte(content), 0o600))
		_, found := c.Lookup(vfs.NewStore(), r)
		if _, fetched := c.Fetched(r); found || fetched {
			t.Errorf("%s: got %t and %t", content, found, fetched)
		}
	}
	if _, found := (Cache{}).Lookup(vfs.NewStore(), r); found {
		t.Error("the zero cache holds something")
	}
}

func TestPrepareRemovesOnlyAbandonedDownloads(t *testing.T) {
	c := newCache(t)
	abandoned, _ := c.NewPartial()
	running, _ := c.NewPartial()
	must(t, os.Chtimes(abandoned, time.Time{}, time.Now().Add(-2*abandonedAfter)))
	must(t, c.Prepare())
	if store := vfs.NewStore(); store.Exists(abandoned) || !store.Exists(running) {
		t.Errorf("abandoned: %t, running: %t", store.Exists(abandoned), store.Exists(running))
	}
}

func TestDamagedPackageIsAbsentUntilItIsAddedAgain(t *testing.T) {
	r, tree := request(t, "github.com/acme/net", ""), cases.Tree{"main.tf": "a", "sub/main.tf": "b"}
	for name, damage := range map[string]func(dir string) error{
		"a lost file":      func(dir string) error { return os.Remove(filepath.Join(dir, "main.tf")) },
		"a lost directory": func(dir string) error { return os.RemoveAll(filepath.Join(dir, "sub")) },
		"an edited file":   func(dir string) error { return os.WriteFile(filepath.Join(dir, "main.tf"), []byte("c"), 0o600) },
	} {
		c := newCache(t)
		must(t, damage(filepath.Join(c.Dir(), "packages", add(t, c, r, Record{}, tree))))
		_, found := c.Lookup(vfs.NewStore(), r)
		if _, fetched := c.Fetched(r); found || fetched {
			t.Errorf("%s: got %t and %t", name, found, fetched)
		}
		add(t, c, r, Record{}, tree)
		if _, found := c.Lookup(vfs.NewStore(), r); !found {
			t.Errorf("%s: it is not mended", name)
		}
	}
}
