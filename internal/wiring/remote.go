package wiring

import (
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/load/remote"
	"github.com/tfwire/tfwire/internal/modulesource"
)

// Release returns the remote module that a module is, or is a part of, or that a unit has as its source; or nil.
func (m *Module) Release() *remote.Module {
	for m.Remote == nil && m.Installed && len(m.Callers) > 0 {
		m = m.Callers[0].From
	}
	return m.Remote
}

// RemoteName names a module that is remote, or that a unit has from a remote source, by that source and its version.
// It returns "" for any other.
func (m *Module) RemoteName() string {
	release := m.Release()
	if release == nil {
		return ""
	}
	if below, _ := filepath.Rel(release.Dir, m.Dir); m.Remote == nil {
		return filepath.ToSlash(below) + " of " + release.String()
	}
	return release.String()
}

// RemoteCallers returns the loaded calls that seem to get a release of this module, since their remote source ends in its directory.
func (m *Module) RemoteCallers() []*Call {
	g := m.Graph
	if g.callsBySubdir == nil {
		g.callsBySubdir = map[string][]*Call{}
		for call := range g.Calls() {
			if call.Source == nil || call.IsRemote() || call.To != nil && !call.To.Installed {
				continue
			}
			if source, err := modulesource.Parse(call.Source.Text, call.From.Engine); err == nil && source.Subdir != "" {
				g.callsBySubdir[source.Subdir] = append(g.callsBySubdir[source.Subdir], call)
			}
		}
	}
	return g.callsBySubdir[g.FromTop(m.Dir)]
}

// IsRemote reports whether the module block is written in a remote module.
func (c *Call) IsRemote() bool {
	return c.From.Installed || c.From.Graph.IsRemote(c.Block.Header.Written().File.Path)
}

// OwnCallsIn returns the calls that are written in the repository and that lead to an Installed module in one root.
// There are none if only the remote source of a unit calls it.
func (m *Module) OwnCallsIn(root *Root) []*Call {
	if m.ownCalls != nil {
		return m.ownCalls[root]
	}
	m.ownCalls = map[*Root][]*Call{}
	remoteCallers := func(m *Module) []*Call { return where(m.Callers, func(c *Call) bool { return c.From.Installed }) }
	for _, above := range m.closure(remoteCallers, func(c *Call) *Module { return c.From }) {
		for _, call := range slices.DeleteFunc(slices.Clone(above.Callers), (*Call).IsRemote) {
			for _, r := range call.From.Roots {
				m.ownCalls[r] = append(m.ownCalls[r], call)
			}
		}
	}
	return m.ownCalls[root]
}
