package wiring

import (
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/text"
)

// Allows reports whether the setting allow admits a provider in the module. The module's own settings decide.
// If they do not set it, or the module is a remote one, those of each root that calls it must admit the provider.
func (m *Module) Allows(p addrs.Provider) bool {
	if !m.Graph.setsAllow {
		return true
	}
	if own := m.Settings(); own.Allow != nil && !m.Installed {
		return own.Allows(p)
	}
	return !slices.ContainsFunc(m.Roots, func(r *Root) bool { return !r.Settings().Allows(p) })
}

// Settings returns the settings nearest to where the engine is started.
func (r *Root) Settings() settings.Settings { return r.RootModule.Graph.Settings.For(r.Dir) }

// Distrusts reports whether a source is no evidence of what a name should mean, and must not be copied into the module.
func (m *Module) Distrusts(p addrs.Provider) bool { return m.LooksMisspelt(p) || !m.Allows(p) }

// AllowedInstead returns the allowed provider that the name's is a misspelling of, or its successor with the same resource types.
func (n *LocalName) AllowedInstead() (addrs.Provider, bool) {
	if meant, misspelt := catalog.MisspellingOf(n.Provider); misspelt {
		return meant, n.Module.Allows(meant)
	}
	next, moved := n.Provider, false
	next.Namespace, next.Type, moved = strings.Cut(catalog.Lookup(n.Provider).Successor, "/")
	return next, moved && catalog.Prefix(next) == catalog.Prefix(n.Provider) && n.Module.Allows(next)
}

// DisallowedSince returns a name whose provider is not allowed, and that its module did not require in an earlier version of the root.
func (r *Root) DisallowedSince(earlier *Root) *LocalName {
	if !r.RootModule.Graph.setsAllow {
		return nil
	}
	for _, requirement := range r.Requirements() {
		had := map[string]bool{}
		if old := earlier.requirement(requirement.Provider); old != nil {
			for _, n := range old.LocalNames {
				had[n.Module.Dir] = true
			}
		}
		isNew := func(n *LocalName) bool { return !had[n.Module.Dir] && !n.Module.Allows(n.Provider) }
		if n := first(requirement.LocalNames, isNew); n != nil {
			return n
		}
	}
	return nil
}

// An OldVersionCause says why a root can select a version below its minimum.
type OldVersionCause int

const (
	// ConstraintTooLow is a constraint that admits no version from the minimum on.
	ConstraintTooLow OldVersionCause = iota + 1
	// LockedTooLow is an older version in the lock file, which init -upgrade may replace.
	LockedTooLow
	// NoLowerBound means that nothing is locked, and the constraints admit both older and newer versions.
	NoLowerBound
)

// An OldVersion is one thing to edit so that a root meets the setting minimum.
type OldVersion struct {
	Cause    OldVersionCause
	Provider addrs.Provider
	Minimum  addrs.Version
	// Module and Range say where the edit belongs. Written is the constraint or the locked version there, or "".
	Module  *Module
	Range   text.Range
	Written string
}

// OldVersions returns what lets the root select a version below its minimum. Only a root that is run selects versions.
func (r *Root) OldVersions() (found []OldVersion) {
	s := r.Settings()
	if len(s.Minimum) == 0 || r.Kind != load.Deployable || r.MainlyCalled() {
		return nil
	}
	for _, requirement := range r.Requirements() {
		minimum, isSet := s.MinimumOf(requirement.Provider)
		if isSet && r.RootModule.Graph.Satisfiable(requirement.Constraints) {
			found = append(found, r.oldVersionsOf(requirement, minimum)...)
		}
	}
	return found
}

func (r *Root) oldVersionsOf(requirement *Requirement, minimum addrs.Version) (found []OldVersion) {
	add := func(cause OldVersionCause, m *Module, at text.Range, written string) {
		found = append(found, OldVersion{cause, requirement.Provider, minimum, m, at, written})
	}
	g := r.RootModule.Graph
	atLeast, _ := g.Constraint(">= " + minimum.String())
	for _, c := range requirement.Constraints {
		if !slices.Concat(c.Constraint, atLeast).Satisfiable() {
			add(ConstraintTooLow, c.Module, c.Argument.Value.Range, c.Argument.Text)
		}
	}
	if len(found) > 0 || r.Lock != nil && r.Lock.Doc.Fault != nil {
		return found
	}
	locked, version := r.lockedVersion(requirement)
	switch {
	case locked != nil && version.LessThan(minimum):
		add(LockedTooLow, r.RootModule, locked.Value.Range, locked.Text)
	case locked == nil && r.Complete() && !requirement.Constraint().Implies(atLeast):
		if at, written := r.whereToBound(requirement); !at.IsZero() {
			add(NoLowerBound, r.RootModule, at, written)
		}
	}
	return found
}

// lockedVersion returns the version in the lock file, or nil unless init selects it.
func (r *Root) lockedVersion(requirement *Requirement) (*configs.StringArgument, addrs.Version) {
	_, entry := r.LockStatus(requirement)
	if entry == nil || entry.Version == nil {
		return nil, addrs.Version{}
	}
	version, err := addrs.ParseVersion(entry.Version.Text)
	if err != nil || requirement.Constraint().Excludes(version) {
		return nil, version
	}
	return entry.Version, version
}

// whereToBound returns the root module's constraint, or else where it names the provider, or else the call that needs it.
// It returns the zero range if a name or a constraint has a fault of its own, whose repair may bring a bound.
func (r *Root) whereToBound(requirement *Requirement) (at text.Range, written string) {
	isFaulty := func(n *LocalName) bool {
		hasBadVersion := len(n.constraints()) == 0 && n.Entry != nil && !n.LacksVersion()
		return !n.HasRightProvider() || hasBadVersion
	}
	n := requirement.LocalNames[0]
	switch own := n.constraints(); {
	case slices.ContainsFunc(requirement.LocalNames, isFaulty):
		return at, ""
	case n.Module == r.RootModule && len(own) > 0:
		return own[0].Argument.Value.Range, own[0].Argument.Text
	case n.Module == r.RootModule:
		return n.Range(), ""
	}
	leadsThere := func(c *Call) bool { return c.To == n.Module || slices.Contains(c.To.Descendants(), n.Module) }
	if call := first(r.RootModule.Calls, leadsThere); call != nil {
		at = call.Block.Header
	}
	return at, ""
}
