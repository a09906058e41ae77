package remote

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	goversion "github.com/hashicorp/go-version"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/git"
	"github.com/tfwire/tfwire/internal/load/localsource"
	"github.com/tfwire/tfwire/internal/modulecache"
	"github.com/tfwire/tfwire/internal/modulesource"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

const (
	defaultDataDir = ".terraform"
	manifestName   = "modules.json"
)

// A Call is a remote module call in the tree of one root.
type Call struct {
	modulecache.Request
	// Key is the names of the calls that lead from the root to the module, joined by dots.
	Key string
	// Written reaches from the block's header over its source and its version. It is zero if other text decides them.
	Written text.Range
}

// An Install is what init has downloaded for one root.
type Install struct {
	*Finder
	// workDir is where the engine ran, and dir is the directory "modules" in its data directory.
	workDir, dir string
	records      map[string]record
}

// A record is an entry of the manifest.
type record struct {
	Key, Source, Version, Dir string
}

// InstallOf returns what init has downloaded for the root in a directory, or nil.
// For a Terragrunt unit, moduleDir is the directory of its source; otherwise it is "".
func (f *Finder) InstallOf(dir, moduleDir string) *Install {
	if moduleDir == "" {
		return f.installIn(dir)
	}
	var installs []*Install
	for _, packageDir := range f.workingCopies(dir) {
		// The engine runs in the source's subdirectory, which is some end of moduleDir.
		steps := strings.Split(moduleDir, string(filepath.Separator))
		for i := range len(steps) + 1 {
			if workDir, err := f.store.Resolve(filepath.Join(packageDir, filepath.Join(steps[i:]...))); err == nil {
				installs = append(installs, f.installIn(workDir))
			}
		}
	}
	installs = slices.DeleteFunc(append(installs, f.installIn(dir)), func(i *Install) bool { return i == nil })
	if len(installs) == 0 {
		return nil
	}
	// A unit keeps a working copy for each source that it has had.
	return slices.MaxFunc(installs, func(a, b *Install) int { return f.modified(a.dir).Compare(f.modified(b.dir)) })
}

func (f *Finder) installIn(workDir string) *Install {
	var dataDirs []string
	if dir := os.Getenv("TF_DATA_DIR"); dir != "" {
		dataDirs = append(dataDirs, vfs.Absolute(workDir, dir))
	}
	if f.store.Has(workDir, defaultDataDir) {
		dataDirs = append(dataDirs, filepath.Join(workDir, defaultDataDir))
	}
	for _, dataDir := range dataDirs {
		if dir, err := f.store.Resolve(filepath.Join(dataDir, "modules")); err == nil {
			return &Install{f, workDir, dir, readManifest(f.store, dir)}
		}
	}
	return nil
}

// readManifest returns the records of the manifest in a directory by key, or none if it cannot be read.
func readManifest(store *vfs.Store, dir string) map[string]record {
	var manifest struct{ Modules []record }
	if file, err := store.Read(filepath.Join(dir, manifestName)); err != nil || json.Unmarshal(file.Bytes, &manifest) != nil {
		return nil
	}
	records := map[string]record{}
	for _, r := range manifest.Modules {
		records[r.Key] = r
	}
	return records
}

// HoldsDownloads reports whether an engine or tfwire fetch downloads into a resolved directory of any name.
// Nothing in it is the repository's own code.
func HoldsDownloads(store *vfs.Store, dir string) bool {
	if filepath.Base(dir) != "modules" {
		return false
	}
	if cache, err := modulecache.Default(); err == nil && store.ResolveAsFarAsPossible(filepath.Dir(cache.Dir())) == dir {
		return true
	}
	dataDir, parent := filepath.Clean(os.Getenv("TF_DATA_DIR")), filepath.Dir(dir)
	// A data directory has no code of its own, whatever else is called like it.
	isNamed := parent == dataDir || strings.HasSuffix(parent, string(filepath.Separator)+dataDir)
	if isNamed && !localsource.HasConfigFiles(store, parent) {
		return true
	}
	return store.Has(dir, manifestName) && readManifest(store, dir)[""].Dir == "."
}

// IsDownload reports whether a resolved path lies in a copy of a remote module that a tool has made.
func IsDownload(store *vfs.Store, path string) bool {
	for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if name := filepath.Base(dir); name == defaultDataDir || name == terragruntCache || HoldsDownloads(store, dir) {
			return true
		}
	}
	return git.IsMounted(path)
}

// find returns the download for a call, if it is what the call asks for now.
func (i *Install) find(call Call) *Module {
	if i == nil {
		return nil
	}
	r, recorded := i.records[call.Key]
	switch replaced := recorded && i.replaced(r); {
	case recorded && r.meets(call.Request) && (!replaced || i.isSaved(call)):
		return i.recorded(r, call.Source, Installed)
	case recorded && !replaced:
		return nil
	}
	return i.unrecorded(call)
}

// replaced reports whether a download is newer than its record. An init that stops on wiring leaves it so.
func (i *Install) replaced(r record) bool {
	return isLater(i.modified(filepath.Join(i.dir, r.Key)), i.modified(filepath.Join(i.dir, manifestName)))
}

// meets reports whether the record has the source and a version that a request asks for.
func (r record) meets(request modulecache.Request) bool {
	have, err := modulesource.Parse(r.Source, addrs.Terraform)
	want := request.Source
	if err != nil || !samePackage(have, want) || have.Ref != want.Ref || have.Subdir != want.Subdir {
		return false
	}
	return meetsConstraint(r.Version, cmp.Or(want.Version, request.Constraint))
}

func meetsConstraint(version, constraint string) bool {
	wanted, wantedErr := goversion.NewConstraint(constraint)
	have, haveErr := goversion.NewVersion(version)
	return constraint == "" || wantedErr == nil && haveErr == nil && wanted.Check(have)
}

// recorded returns the module of a record, if it lies among the downloads.
func (i *Install) recorded(r record, source modulesource.Source, place Place) *Module {
	dir := vfs.Absolute(i.workDir, filepath.FromSlash(strings.ReplaceAll(r.Dir, `\`, "/")))
	packageDir := filepath.Join(i.dir, r.Key)
	// The path to the downloads may have links, or be that of another machine.
	_, subdir, found := strings.Cut(filepath.ToSlash(dir)+"/", "/modules/"+r.Key+"/")
	if rest, below := strings.CutPrefix(dir, i.dir+string(filepath.Separator)); below {
		name, rest, _ := strings.Cut(rest, string(filepath.Separator))
		packageDir, subdir, found = filepath.Join(i.dir, name), rest, true
	}
	if !found || filepath.Dir(packageDir) != i.dir {
		return nil
	}
	m := i.inPackage(packageDir, modulesource.Source{Subdir: subdir}, cmp.Or(r.Version, source.Ref), place)
	if m == nil || m.PackageDir != packageDir && vfs.Within(m.PackageDir, i.repository) {
		return nil
	}
	// The engines install an absolute path as a link.
	m.Source, m.Own = source, m.PackageDir != packageDir && source.Scheme != "" && vfs.Within(i.repository, m.Dir)
	return m
}

// modified returns when a path was last changed, or the zero time.
func (f *Finder) modified(path string) time.Time {
	info, err := f.store.FileSystem().Lstat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// isLater allows for coarse clocks, and for a tree whose files were copied in any order.
func isLater(a, b time.Time) bool { return a.Sub(b) > 2*time.Second }
