package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
)

// An Installation is a provider that a root's init installs, and the lock entry whose version the engine enforces.
type Installation struct {
	*Requirement
	Root *Root
	// Locked is nil when no version is locked.
	Locked *configs.LockEntry
	// Complete is that of the root.
	Complete bool
}

// Installations returns what the root's modules require. Where a part of the tree cannot be seen,
// the other entries of the lock file follow, since they tell what that part requires.
func (r *Root) Installations() (all []Installation) {
	covered, complete := map[*configs.LockEntry]bool{}, r.Complete()
	add := func(requirement *Requirement) {
		_, entry := r.lockEntry(requirement.Provider)
		covered[entry] = true
		if entry != nil && (entry.Version == nil || !entry.Version.Constant) {
			entry = nil
		}
		all = append(all, Installation{requirement, r, entry, complete})
	}
	sources := map[string]bool{}
	for _, requirement := range r.Requirements() {
		sources[requirement.Provider.Source(r.Engine())] = true
		add(requirement)
	}
	if r.Lock == nil || complete {
		return all
	}
	for _, entry := range r.Lock.Entries {
		if p := entry.Provider; p.Known() && !p.IsBuiltIn() && !covered[entry] && !sources[p.Source(r.Engine())] {
			sources[p.Source(r.Engine())] = true
			add(&Requirement{Provider: p})
		}
	}
	return all
}

// Blockers returns the constraints that keep init from choosing any of the wanted versions.
func (i Installation) Blockers(wanted addrs.Constraint) (blockers []VersionConstraint) {
	g := i.Root.RootModule.Graph
	target := VersionConstraint{Module: i.Root.RootModule, Argument: &configs.StringArgument{Text: wanted.String()}, Constraint: wanted}
	rest := []VersionConstraint{target}
	for _, c := range i.Constraints {
		if g.Satisfiable([]VersionConstraint{target, c}) {
			rest = append(rest, c)
		} else {
			blockers = append(blockers, c)
		}
	}
	// Each of the rest admits one of the versions, but they may not agree on which.
	disagree := map[string]bool{}
	for _, c := range g.Conflict(&Requirement{Constraints: rest}) {
		disagree[c.Argument.Text] = c.Argument != target.Argument
	}
	return append(blockers, where(rest[1:], func(c VersionConstraint) bool { return disagree[c.Argument.Text] })...)
}

// UnseenBlockers returns the terms that the lock file records, that admit none of the wanted versions, and that no
// module in sight has. A module that cannot be seen had them when the file was written.
func (i Installation) UnseenBlockers(wanted addrs.Constraint) (terms addrs.Constraint) {
	if i.Locked == nil || i.Locked.Constraints == nil || i.Complete {
		return nil
	}
	recorded, err := i.Root.RootModule.Graph.Constraint(i.Locked.Constraints.Text)
	if err != nil {
		return nil
	}
	inSight := map[string]bool{}
	for term := range slices.Chunk(i.Constraint(), 1) {
		inSight[term.String()] = true
	}
	for term := range slices.Chunk(recorded, 1) {
		if !inSight[term.String()] && !slices.Concat(term, wanted).Satisfiable() {
			terms = append(terms, term...)
		}
	}
	return terms
}
