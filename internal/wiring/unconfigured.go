package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/load"
)

// needsProviderBlock reports whether the root is surely run as it stands, with a provider that does not work
// from an empty configuration.
func (r *Root) needsProviderBlock(provider addrs.Provider) bool {
	usage := catalog.UsageOf(provider)
	return (usage.NeedsProviderBlock || usage.RequiredBlock != "") && r.surelyRun() && r.Selects(provider, usage.Since)
}

// surelyRun is false for a directory that may be a module whose callers are elsewhere.
func (r *Root) surelyRun() bool {
	m := r.RootModule
	switch {
	case r.Kind != load.Deployable || r.Purpose.Role != load.RootRole:
		return false
	case r.Purpose.IsGuess() || r.Purpose.MayBeLeftover():
		return len(m.Graph.callers[m.Module.Module]) == 0 && r.Lock != nil && len(m.Variables) == 0
	}
	return true
}

// MissingBlock returns the nested block that the provider cannot run without, if the configuration is used and lacks it.
func (c *ProviderConfig) MissingBlock() string {
	usage := catalog.UsageOf(c.Key.Provider)
	name := usage.RequiredBlock
	if name == "" || c.Block.Attribute(name) != nil || !c.Module.Complete() || c.mayBeDropped() {
		return ""
	}
	for _, inner := range c.Block.Blocks {
		if inner.Type == name || inner.Type == "_" || inner.Label(0) == name {
			return ""
		}
	}
	// An empty block may only stand in for what a caller passes.
	fails := func(r *Root) bool { return r.Selects(c.Key.Provider, usage.Since) && (!c.Empty() || r.surelyRun()) }
	if c.Usage() == Unused || !slices.ContainsFunc(c.Module.Roots, fails) {
		return ""
	}
	return name
}

// CanTakeBlock reports whether adding the MissingBlock changes nothing else, for any root or caller.
func (c *ProviderConfig) CanTakeBlock() bool {
	tooOld := func(r *Root) bool { return !r.Selects(c.Key.Provider, catalog.UsageOf(c.Key.Provider).Since) }
	return (!c.Empty() || len(c.Module.Callers) == 0) && !slices.ContainsFunc(c.Module.Roots, tooOld)
}

// Selects reports whether the root gets that version of a provider or a later one: by its lock file, or else as
// init would choose. It is true for the version "".
func (r *Root) Selects(provider addrs.Provider, since string) bool {
	if since == "" {
		return true
	}
	constraint, _ := r.RootModule.Graph.Constraint(">= " + since)
	if required := r.requirement(provider); required != nil {
		constraint = slices.Concat(constraint, required.Constraint())
	}
	if entry := r.Lock.Entry(provider); entry != nil && entry.Version != nil {
		locked, _ := r.RootModule.Graph.Constraint(entry.Version.Text)
		constraint = slices.Concat(constraint, locked)
	}
	return constraint.Satisfiable()
}
