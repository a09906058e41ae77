package terragrunt

import (
	"path/filepath"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/load/remote"
	"github.com/tfwire/tfwire/internal/text"
)

// A RemoteSource is a remote source that a unit has, or may have.
type RemoteSource struct {
	UnitDir string
	// Address has eval.Hole for what is unknown. If only a credential is, the module can still be found.
	Address string
	Range   text.Range
	// Engine is the unit's, or "".
	Engine addrs.Engine
}

// FindSource returns a copy of a unit's remote source, or nil. It is called for several units at once.
// Each source that it is asked for is one that tfwire fetch gets for the unit.
type FindSource func(RemoteSource) *remote.Module

func (e *evaluation) locateRemote(address string) {
	u := e.unit
	if e.findSource == nil {
		return
	}
	u.Source = e.findSource(RemoteSource{UnitDir: u.Dir, Address: address, Range: u.SourceRange, Engine: u.Engine})
	if u.Source == nil {
		return
	}
	u.ModuleDir, u.Partial = u.Source.Dir, u.Partial || u.Source.MayLackFiles
	u.leftOut = append(u.leftOut, u.Source.Added...)
	e.subdirectory, _ = filepath.Rel(u.Source.PackageDir, u.Source.Dir)
}
