package engines

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/tools"
)

var (
	wordPattern    = regexp.MustCompile(`[a-z][a-z0-9-]*`)
	sourcePattern  = regexp.MustCompile(`"(?:([a-z0-9.-]+\.[a-z]+)(?::443)?/)?([a-z0-9][a-z0-9-]*)/([a-z0-9][a-z0-9-]*)"`)
	versionPattern = regexp.MustCompile(`["=<>, ]v?(\d+)(?:\.(\d+))?(?:\.(\d+))?(-[a-z0-9.]+)?\s*[",]`)
)

// stubPackages returns the files of a mirror that stands in for the registries. It reads the tree
// as plain text and serves more than is needed, so that it shares no reasoning with the product.
func stubPackages(t testing.TB, engine cases.Engine, tree cases.Tree, versions []string) cases.Tree {
	t.Helper()
	packages := cases.Tree{}
	for address := range servedAddresses(lowerText(tree), defaultHosts[engine], hashicorpProviders(t)) {
		program := "terraform-provider-" + path.Base(address)
		archive := zipOfEmptyFile(t, program)
		for _, version := range versions {
			packages[fmt.Sprintf("%s/%s_%s_%s.zip", address, program, version, platform)] = archive
		}
	}
	return packages
}

func lowerText(tree cases.Tree) string {
	return strings.ToLower(strings.Join(slices.Collect(maps.Values(tree)), "\n"))
}

// zipOfEmptyFile is enough of a package for init. validate attaches to a stub and never runs the file.
func zipOfEmptyFile(t testing.TB, name string) string {
	t.Helper()
	var data strings.Builder
	archive := zip.NewWriter(&data)
	if _, err := archive.CreateHeader(&zip.FileHeader{Name: name}); err != nil {
		t.Fatal(err)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func servedAddresses(text, defaultHost string, hashicorp map[string]bool) map[string]bool {
	served := map[string]bool{}
	for _, word := range wordPattern.FindAllString(text, -1) {
		if address := defaultHost + "/hashicorp/" + word; hashicorp[address] {
			served[address] = true
		}
	}
	for _, match := range sourcePattern.FindAllStringSubmatch(text, -1) {
		host, namespace := match[1], match[2]
		if host == "" {
			host = defaultHost
		}
		address := path.Join(host, namespace, match[3])
		catalogued := namespace == "hashicorp" && (host == terraformHost || host == openTofuHost)
		if !catalogued || hashicorp[address] {
			served[address] = true
		}
	}
	return served
}

// VersionsFor returns each version that the tree names and the patch release after it. The lowest
// version that meets a set of constraints is always one of those, if any version does.
// It adds one far above them, which a root selects unless it has an upper bound.
func VersionsFor(tree cases.Tree) []string {
	served := map[string]bool{"0.0.1": true, "999.0.0": true}
	for _, match := range versionPattern.FindAllStringSubmatch(lowerText(tree), -1) {
		// A missing number is a zero.
		major, _ := strconv.Atoi(match[1])
		minor, _ := strconv.Atoi(match[2])
		patch, _ := strconv.Atoi(match[3])
		release := fmt.Sprintf("%d.%d.%d", major, minor, patch)
		served[release], served[release+match[4]] = true, true
		served[fmt.Sprintf("%d.%d.%d", major, minor, patch+1)] = true
	}
	delete(served, "0.0.0") // to the engines, this means "no version"
	return slices.Sorted(maps.Keys(served))
}

var catalog struct {
	once      sync.Once
	hashicorp map[string]bool
	err       error
}

// hashicorpProviders returns the full addresses that exist in the two public hashicorp namespaces.
func hashicorpProviders(t testing.TB) map[string]bool {
	t.Helper()
	dir := filepath.Join(tools.Root(t), "internal", "catalog", "data")
	catalog.once.Do(func() { catalog.hashicorp, catalog.err = readCatalog(dir) })
	if catalog.err != nil {
		t.Fatal(catalog.err)
	}
	return catalog.hashicorp
}

func readCatalog(dir string) (map[string]bool, error) {
	exists := map[string]bool{}
	for _, table := range []string{"providers.tsv", "registries.tsv"} {
		data, err := os.ReadFile(filepath.Join(dir, table))
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(data)) {
			source, rest, _ := strings.Cut(line, "\t")
			if !strings.HasPrefix(source, "hashicorp/") {
				continue
			}
			onlyIn, _, _ := strings.Cut(rest, "\t")
			for engine, host := range defaultHosts {
				exists[host+"/"+source] = table == "providers.tsv" || onlyIn == string(engine)
			}
		}
	}
	return exists, nil
}

// installedProviders returns the addresses that init has installed for a root.
func installedProviders(t testing.TB, root string) []string {
	t.Helper()
	addresses, err := fs.Glob(os.DirFS(filepath.Join(root, ".terraform", "providers")), "*/*/*")
	if err != nil {
		t.Fatal(err)
	}
	return addresses
}
