// Package modulecache is the user's cache of remote modules, which tfwire fetch fills. It uses no network.
//
// The cache's directory holds:
//
//	modules/v1/packages/NAME-DIGEST/  the files of a package; the digest is of their content, so they never change
//	modules/v1/records/HASH.json      the package that a version, a constraint, a ref or a URL led to
//	modules/v1/versions/HASH.json     a registry's list of a module's versions
//	modules/v1/partial/               downloads that are not finished
//
// Each of these appears by a rename, and a package before its record, so a reader needs no lock.
// A package that no longer has its digest, say after a program has cleaned up old files, counts as absent.
package modulecache

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/modulesource"
	"github.com/tfwire/tfwire/internal/vfs"
)

// layout changes whenever the cache's files get another meaning, or more of a package is kept.
const layout = "v1"

// A Cache is the place of the user's cache. The zero Cache holds nothing.
type Cache struct {
	dir string
	// verified has, as keys, the names of the packages that Lookup has found whole.
	verified *sync.Map
}

// Default returns the cache in TFWIRE_CACHE_DIR, or else in the system's cache directory. It need not exist.
// With an error it returns the zero Cache.
func Default() (Cache, error) {
	if dir := os.Getenv("TFWIRE_CACHE_DIR"); dir != "" {
		absolute, err := filepath.Abs(dir)
		if err != nil {
			return Cache{}, err
		}
		return At(absolute), nil
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return Cache{}, fmt.Errorf("there is no directory for the cache (%w); set TFWIRE_CACHE_DIR", err)
	}
	return At(filepath.Join(dir, "tfwire")), nil
}

// At returns the cache in a directory, which is given by its absolute path.
func At(dir string) Cache { return Cache{filepath.Join(dir, "modules", layout), new(sync.Map)} }

// Dir returns the directory that holds all packages and records, or "".
func (c Cache) Dir() string { return c.dir }

// A Request is a remote module as a call or a unit asks for it.
type Request struct {
	Source modulesource.Source
	// Constraint is the call's version argument, or "".
	Constraint string
	Engine     addrs.Engine
}

// A Module is a module in the cache. Its paths have no symbolic links.
type Module struct {
	// PackageDir holds the whole package.
	PackageDir string
	// Dir is the module's directory. It is "" if the package has no such directory.
	Dir string
	// Version is the version of a registry's module, or the ref of a Git source, or "".
	Version string
	// Commit is the commit that a Git repository was at, or "".
	Commit string
}

// A Record says which package a request led to.
type Record struct {
	// Package is the name of the package's directory.
	Package string `json:"package"`
	// Subdir is the directory that a registry or a server named, to which a source's own is added.
	Subdir  string `json:"subdir,omitempty"`
	Version string `json:"version,omitempty"`
	Commit  string `json:"commit,omitempty"`
}

// Lookup returns what tfwire fetch got for a request. A range gives the version that was chosen for it. One that was
// never fetched gives the best version in the registry's list, if that very version is in the cache.
//
// All is read through the store, so a repeated lookup is cheap, and Store.Refresh notices a fetch.
func (c Cache) Lookup(store *vfs.Store, request Request) (Module, bool) {
	record, found := c.record(store, request)
	if !found {
		return Module{}, false
	}
	packageDir, err := store.Resolve(filepath.Join(c.dir, "packages", record.Package))
	if err != nil {
		return Module{}, false
	}
	if _, verified := c.verified.Load(record.Package); !verified && !c.isWhole(record.Package) {
		return Module{}, false
	}
	c.verified.Store(record.Package, true)
	dir := findSubdir(store, packageDir, path.Join(record.Subdir, request.Source.Subdir))
	return Module{packageDir, dir, record.Version, record.Commit}, true
}

func (c Cache) record(store *vfs.Store, request Request) (Record, bool) {
	if c.dir == "" || request.Source.Kind == modulesource.Unsupported {
		return Record{}, false
	}
	if _, err := store.Resolve(c.dir); err != nil {
		return Record{}, false
	}
	var record Record
	if readJSON(store, c.recordPath(request), &record) {
		return record, filepath.IsLocal(record.Package)
	}
	var versions []string
	if !request.IsRange() || !readJSON(store, c.versionsPath(request.Source), &versions) {
		return Record{}, false
	}
	version, err := modulesource.ChooseVersion(versions, request.Constraint, request.Engine)
	found := err == nil && readJSON(store, c.recordPath(request.At(version)), &record)
	return record, found && filepath.IsLocal(record.Package)
}

// IsRange reports whether the request is to a registry, and leaves a choice among versions.
func (r Request) IsRange() bool {
	return r.Source.Kind == modulesource.Registry && r.exactVersion() == ""
}

// At returns the request for one version of a registry's module.
func (r Request) At(version string) Request {
	r.Source.Version, r.Constraint = version, ""
	return r
}

func (r Request) exactVersion() string {
	if r.Source.Version != "" {
		return strings.TrimPrefix(r.Source.Version, "v")
	}
	version, _ := modulesource.ExactVersion(r.Constraint, r.Engine)
	return version
}

// Key is equal for requests that get the same package. It holds no credential.
func (r Request) Key() string {
	if r.Source.Kind != modulesource.Registry {
		return r.Source.Package + "\n" + r.Source.Ref
	}
	return r.Source.Package + "\n" + cmp.Or(r.exactVersion(), "\n"+r.Constraint)
}

func (c Cache) recordPath(request Request) string { return c.hashedPath("records", request.Key()) }

func (c Cache) versionsPath(source modulesource.Source) string {
	return c.hashedPath("versions", source.Package)
}

func (c Cache) hashedPath(dir, key string) string {
	sum := sha256.Sum256([]byte(key))
	return filepath.Join(c.dir, dir, fmt.Sprintf("%x.json", sum[:16]))
}

func readJSON(store *vfs.Store, path string, value any) bool {
	file, err := store.Read(path)
	return err == nil && json.Unmarshal(file.Bytes, value) == nil
}

// findSubdir returns the only directory of a package that matches a pattern, or "".
func findSubdir(store *vfs.Store, packageDir, pattern string) string {
	matches := []string{packageDir}
	for step := range strings.SplitSeq(pattern, "/") {
		if step == "" || step == "." {
			continue
		}
		var next []string
		for _, dir := range matches {
			entries, _ := store.List(dir)
			for _, entry := range entries {
				if matched, _ := path.Match(step, entry.Name); matched {
					next = append(next, store.ResolveAsFarAsPossible(filepath.Join(dir, entry.Name)))
				}
			}
		}
		slices.Sort(next)
		matches = slices.Compact(next)
	}
	if len(matches) != 1 || !vfs.Within(packageDir, matches[0]) || !store.IsDir(matches[0]) {
		return ""
	}
	return matches[0]
}
