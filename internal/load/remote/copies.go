package remote

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/git"
	"github.com/tfwire/tfwire/internal/load/parallel"
	"github.com/tfwire/tfwire/internal/modulecache"
	"github.com/tfwire/tfwire/internal/modulesource"
)

// copies indexes what has been downloaded anywhere in the repository.
type copies struct {
	installed map[release][]installedCopy
	// working holds the directories of Terragrunt's working copies.
	working map[copyName][]string
}

// A release is a package at a version or a ref.
type release struct{ name, version string }

type installedCopy struct {
	*Install
	record record
	subdir string
}

func releaseOf(source modulesource.Source, version string) release {
	return release{packageName(source), cmp.Or(source.Ref, strings.TrimPrefix(version, "v"))}
}

func (f *Finder) listCopies(dirs []string) *copies {
	found := &copies{map[release][]installedCopy{}, map[copyName][]string{}}
	var installs []*Install
	for _, dir := range dirs {
		for _, workingCopy := range f.workingCopies(dir) {
			name := f.nameOf(workingCopy)
			found.working[name] = append(found.working[name], workingCopy)
			installs = append(installs, f.installsBelow(workingCopy, deepestSubdirectory)...)
		}
	}
	listed := map[string]bool{}
	for _, install := range append(parallel.Map(dirs, f.installIn), installs...) {
		if install == nil || listed[install.dir] {
			continue
		}
		listed[install.dir] = true
		for _, key := range slices.Sorted(maps.Keys(install.records)) {
			r := install.records[key]
			if source, err := modulesource.Parse(r.Source, addrs.Terraform); err == nil {
				at := releaseOf(source, r.Version)
				found.installed[at] = append(found.installed[at], installedCopy{install, r, source.Subdir})
			}
		}
	}
	return found
}

// otherCopy finds what init has installed for any call, if a new download would give the same files.
func (f *Finder) otherCopy(request modulecache.Request) *Module {
	source := request.Source
	version, _ := modulesource.ExactVersion(cmp.Or(source.Version, request.Constraint), request.Engine)
	wanted := releaseOf(source, version)
	if wanted.version == "" {
		return nil
	}
	for _, c := range f.copies().installed[wanted] {
		m := c.recorded(c.record, source, OtherCopy)
		if m == nil || c.replaced(c.record) || !f.isPinned(source, m.PackageDir) {
			continue
		}
		// The other call may use another module of the package. A registry may have named a directory above both.
		if top, found := strings.CutSuffix(slashed(m.Dir), slashed("/"+c.subdir)); found {
			if other := f.inPackage(top, source, m.Version, OtherCopy); other != nil {
				other.PackageDir = m.PackageDir
				return other
			}
		}
	}
	return nil
}

func slashed(path string) string { return strings.TrimSuffix(strings.ReplaceAll(path, `\`, "/"), "/") }

// tagOrCommit matches the refs that are seldom branches: a commit, and a name that ends in a version.
var tagOrCommit = regexp.MustCompile(`^[0-9a-f]{7,64}$|^v?\d+$|(^|[-_/v])\d+\.\d+(\.\d+)?([-+][\w.-]+)?$`)

// isPinned reports whether a source gives the same files whenever it is downloaded. A branch does not.
func (f *Finder) isPinned(source modulesource.Source, download string) bool {
	if source.Kind != modulesource.Git {
		return source.Kind == modulesource.Registry
	}
	if clone := git.ReadClone(f.store, download); clone != nil {
		return clone.Branch == "" && source.Ref != ""
	}
	return tagOrCommit.MatchString(source.Ref)
}
