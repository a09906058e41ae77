package engines

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
)

// Wiring is what an engine chose for a configuration that it accepts. Each list is sorted.
type Wiring struct {
	// Providers has the address, the selected version and the joined constraints of each provider.
	Providers []string `json:"providers"`
	// Resources has the address of each resource, and that of the provider configuration that serves it.
	Resources []string `json:"resources"`
	// Settings has the arguments of each configuration that is in use and has some.
	Settings []string `json:"settings"`
}

var (
	lockPattern = regexp.MustCompile(`provider "(.+)" \{\s+version += "(.+)"(?:\s+constraints += "(.+)")?`)
	// The graph command would not do: it drops the edge to a provider wherever a longer path leads there too.
	needsPattern = regexp.MustCompile(`ProviderTransformer: "(.+)" \(\S+\) needs (.+)`)
)

// lockedProviders reads the lock file that init has written.
func lockedProviders(t testing.TB, root string) []string {
	t.Helper()
	lock, err := os.ReadFile(filepath.Join(root, ".terraform.lock.hcl"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	var providers []string
	for _, match := range lockPattern.FindAllStringSubmatch(string(lock), -1) {
		providers = append(providers, match[1]+" "+match[2]+" ("+match[3]+")")
	}
	slices.Sort(providers)
	return providers
}

// loggedResources reads the debug log of validate, where the engine names each resource's configuration.
func loggedResources(t testing.TB, path string) []string {
	t.Helper()
	log, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var resources []string
	for _, match := range needsPattern.FindAllStringSubmatch(string(log), -1) {
		resources = append(resources, match[1]+" "+match[2])
	}
	slices.Sort(resources)
	return slices.Compact(resources)
}
