package remote

import (
	"bytes"
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/git"
	"github.com/tfwire/tfwire/internal/modulesource"
	"github.com/tfwire/tfwire/internal/vfs"
)

// unrecorded returns a download that the manifest does not describe: Terraform writes none when init stops on wiring.
// Only its name ties it to the call, so something else must show that it was not made for another source or version.
func (i *Install) unrecorded(call Call) *Module {
	if !i.store.Has(i.dir, call.Key) {
		return nil
	}
	dir, source := filepath.Join(i.dir, call.Key), call.Source
	exact, _ := modulesource.ExactVersion(call.Constraint, call.Engine)
	version, clone := cmp.Or(source.Ref, exact), git.ReadClone(i.store, dir)
	switch {
	case clone == nil:
	case source.Kind == modulesource.Git && modulesource.Repository(clone.Origin) != source.Repository():
		return nil
	case source.Kind == modulesource.Git && source.Ref != "":
		if !clone.IsAt(source.Ref) {
			return nil
		}
		return i.download(dir, source, version)
	case source.Kind == modulesource.Registry && len(clone.Tags) > 0:
		at := slices.IndexFunc(clone.Tags, func(tag string) bool { return meetsConstraint(tag, call.Constraint) })
		if at < 0 {
			return nil
		}
		version = cmp.Or(exact, clone.Tags[at])
	}
	// A data directory outside the root may serve other roots too, whose calls may have the same names.
	isShared := !vfs.Within(i.workDir, i.dir)
	if isShared || !i.isSaved(call) || isLater(i.modified(call.Written.File.Path), i.modified(dir)) {
		return nil
	}
	return i.download(dir, source, version)
}

func (i *Install) download(dir string, source modulesource.Source, version string) *Module {
	if m := i.inPackage(dir, source, version, Installed); m != nil && m.PackageDir == dir {
		return m
	}
	return nil
}

// isSaved reports whether the file on disk has the call's source and version. Unsaved text and a base may have others.
func (f *Finder) isSaved(call Call) bool {
	if call.Written.IsZero() {
		return false
	}
	saved, err := fs.ReadFile(f.store.FileSystem(), call.Written.File.Path)
	return err == nil && bytes.Contains(saved, []byte(call.Written.Text()))
}
