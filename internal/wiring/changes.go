package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
)

// A Replacement is a provider that a root no longer requires, and the one that now serves its resources.
type Replacement struct{ Old, New addrs.Provider }

// ReplacedSince compares the root with an earlier version of itself. It leaves out a provider
// that could not be installed, since no apply can have put that into a state.
func (r *Root) ReplacedSince(earlier *Root) (replaced []Replacement) {
	gone := func(n *LocalName) bool { return n.Installable() && r.requirement(n.Provider) == nil }
	for _, old := range earlier.Modules {
		if !slices.ContainsFunc(old.LocalNames, gone) {
			continue
		}
		providers := r.providersOfResourcesIn(old.Dir)
		for _, resource := range old.Resources {
			change := Replacement{resource.ProviderKey.Provider, providers[resource.Address()]}
			if gone(resource.LocalName) && change.New.Known() && !slices.Contains(replaced, change) {
				replaced = append(replaced, change)
			}
		}
	}
	return replaced
}

func (r *Root) providersOfResourcesIn(dir string) map[string]addrs.Provider {
	providers := map[string]addrs.Provider{}
	for _, m := range where(r.Modules, func(m *Module) bool { return m.Dir == dir }) {
		for _, resource := range m.Resources {
			providers[resource.Address()] = resource.ProviderKey.Provider
		}
	}
	return providers
}

func (r *Root) requirement(p addrs.Provider) *Requirement {
	return first(r.Requirements(), func(required *Requirement) bool { return required.Provider == p })
}

// A LockGap is a required provider for which a root's lock file has no version that the constraints admit.
type LockGap struct {
	Provider addrs.Provider
	// Locked is set if the file has another version of it.
	Locked bool
}

// LockGaps returns nothing for a root without a lock file.
func (r *Root) LockGaps() (gaps []LockGap) {
	if r.Lock == nil {
		return nil
	}
	for _, required := range r.Requirements() {
		entry := r.Lock.Entry(required.Provider)
		if entry == nil {
			gaps = append(gaps, LockGap{Provider: required.Provider})
		} else if entry.Version != nil {
			version, err := addrs.ParseVersion(entry.Version.Text)
			if err == nil && required.Constraint().Excludes(version) {
				gaps = append(gaps, LockGap{Provider: required.Provider, Locked: true})
			}
		}
	}
	return gaps
}
