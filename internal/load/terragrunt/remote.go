package terragrunt

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load/remote"
	"github.com/tfwire/tfwire/internal/text"
)

// A RemoteSource is a remote source that a unit has or may have, or that a stack copies to UnitDir.
type RemoteSource struct {
	UnitDir string
	// Address has eval.Hole for what is unknown. If only a credential is, the module can still be found.
	Address string
	Range   text.Range
	// Engine is the unit's, or "".
	Engine addrs.Engine
}

// FindSource returns a copy of a unit's remote source, or nil. It is called for several units at once, and may be asked twice.
// Each source that it is asked for is one that tfwire fetch gets for the unit.
type FindSource func(RemoteSource) *remote.Module

// find returns the copy of a remote source that Terragrunt downloads for a directory. If there is none, it notes why.
func (e *evaluation) find(dir string, source branch) (found *remote.Module) {
	u := e.unit
	if _, known := remote.ParseSource(source.address, addrs.Terraform); !known && len(source.unknown) > 0 {
		e.obstructBy("the remote source", source.unknown[len(source.unknown)-1]) // the first may be a credential
		return nil
	}
	asked := RemoteSource{UnitDir: dir, Address: source.address, Range: cmp.Or(e.site.remoteAt, u.SourceRange), Engine: u.Engine}
	found = e.findSource(asked)
	e.inputs.sources = append(e.inputs.sources, foundSource{asked, found})
	u.Remote, u.Partial = true, u.Partial || found == nil
	return found
}

func (e *evaluation) locateRemote(source branch) {
	u := e.unit
	if u.Source = e.find(u.Dir, source); u.Source == nil {
		return
	}
	if u.Source.Own {
		u.sourcePattern = nil // the source is this directory of the repository, and no other
	}
	if u.Source.MayLackFiles {
		e.obstruct(u.SourceRange, "in Terragrunt's working copy, other files may have replaced those of the source")
	}
	u.ModuleDir, u.leftOut = u.Source.Dir, append(u.leftOut, u.Source.Added...)
	u.subdirectory, _ = filepath.Rel(u.Source.PackageDir, u.Source.Dir)
}

// isRemote reports whether one of the directories that are copied for the unit lies outside the working tree.
func (e *evaluation) isRemote(dir string) bool {
	source := e.unit.Source
	return e.packageOf(dir) != nil || source != nil && !source.Own && dir == source.Dir
}

// checkWorkingCopy notes a file that an earlier run put into the working copy, and that the unit no longer gives.
// The source may have one of that name, which is then lost.
func (e *evaluation) checkWorkingCopy() {
	u := e.unit
	if u.Source == nil || len(u.Source.Added) == 0 || u.Partial {
		return
	}
	files := u.Files(e.store)
	for _, path := range u.Source.Added {
		if name := filepath.Base(path); !slices.ContainsFunc(files, func(f configs.File) bool { return f.Name == name }) {
			e.obstruct(u.SourceRange, "in Terragrunt's working copy, an earlier %s may have replaced that of the source", name)
		}
	}
}

// packageOf returns the remote source of the stack whose package holds a path, or nil.
func (e *evaluation) packageOf(path string) *remote.Module {
	if x := e.site.expansion; x != nil {
		for ; len(x.packages) > 0 && path != filepath.Dir(path); path = filepath.Dir(path) {
			if found := x.packages[path]; found != nil {
				return found
			}
		}
	}
	return nil
}

// leaveCatalog moves what is said of a unit from a remote catalog to the stack's block that asks for it,
// since that is all that its user can edit.
func (e *evaluation) leaveCatalog(u *Unit) {
	at := e.site.remoteAt
	if at.IsZero() {
		return
	}
	u.Config, u.SourceRange = at.File, at
	if catalog := e.packageOf(u.ModuleDir); catalog != nil && u.Source == nil {
		inCatalog := *catalog
		inCatalog.Dir, u.Source = u.ModuleDir, &inCatalog
	}
	u.Faults = slices.Clone(u.Faults)
	for i, fault := range u.Faults {
		if e.packageOf(fault.Range.File.Path) != nil {
			u.Faults[i].Range, u.Faults[i].Message = at, "in the remote "+filepath.Base(fault.Range.File.Path)+", "+fault.Message
			u.Faults[i].Related = append([]finding.Related{{Message: "the fault is here", Range: fault.Range}}, fault.Related...)
		}
	}
}
