package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A VersionConflict is a constraint that cannot be met together with others, in one root or in many.
type VersionConflict struct {
	Provider addrs.Provider
	// At is where the conflict is shown.
	At VersionConstraint
	// Against holds the constraints on the other side, and Alike those on the side of At that have no conflict of their own.
	Against, Alike []VersionConstraint
	Roots          []*Root
	// InEveryRoot holds those of Against and Alike that each of Roots has.
	InEveryRoot []VersionConstraint
}

// A constraintID tells constraints apart by where they are written, whichever module reads or generates them.
type constraintID struct {
	path    string
	start   int
	written string
}

func (c VersionConstraint) id() constraintID {
	at := c.Range()
	return constraintID{at.File.Path, at.Start, c.Argument.Text}
}

// VersionConflicts returns the conflicts of all roots. Roots whose conflict is shown at the same constraint share one.
func (g *Graph) VersionConflicts() (conflicts []*VersionConflict) {
	type key struct {
		at       constraintID
		provider string
	}
	type side struct {
		of *VersionConflict
		id constraintID
	}
	byKey, rootsWith := map[key]*VersionConflict{}, map[side]int{}
	for _, root := range g.Roots {
		for _, requirement := range root.Requirements() {
			for _, own := range root.conflictsOf(requirement) {
				k := key{own.At.id(), requirement.Provider.Short()}
				if byKey[k] == nil {
					byKey[k] = &VersionConflict{Provider: requirement.Provider, At: own.At}
					conflicts = append(conflicts, byKey[k])
				}
				joined := byKey[k]
				isNew := func(c VersionConstraint) bool {
					rootsWith[side{joined, c.id()}]++
					return rootsWith[side{joined, c.id()}] == 1
				}
				joined.Against = append(joined.Against, where(own.Against, isNew)...)
				joined.Alike = append(joined.Alike, where(own.Alike, isNew)...)
				joined.Roots = append(joined.Roots, root)
			}
		}
	}
	for _, c := range conflicts {
		c.InEveryRoot = where(slices.Concat(c.Against, c.Alike), func(other VersionConstraint) bool {
			return rootsWith[side{c, other.id()}] >= len(c.Roots)
		})
	}
	return conflicts
}

// conflictsOf divides what conflicts in one root. It looks at no other root, so that a check of one finds the same.
//
// Each upper limit that other roots may share is a conflict of its own, since one edit there mends them all.
// The other upper limits make one conflict together. It is shown in the root, unless one shared constraint is all that they oppose.
func (r *Root) conflictsOf(requirement *Requirement) (conflicts []VersionConflict) {
	g := r.RootModule.Graph
	if g.Satisfiable(requirement.Constraints) {
		return nil
	}
	var possible []VersionConstraint
	for _, c := range requirement.Constraints {
		if g.Satisfiable([]VersionConstraint{c}) {
			possible = append(possible, c)
		} else {
			conflicts = append(conflicts, VersionConflict{At: c})
		}
	}
	if g.Satisfiable(possible) {
		return conflicts
	}
	tooLow := g.excludedBy(slices.MaxFunc(possible, byLowerBound), possible)
	if len(tooLow) == 0 { // it takes more than two, as with != or a prerelease
		sides := g.Conflict(&Requirement{Constraints: possible})
		at := max(0, slices.IndexFunc(sides, r.mayShare))
		return append(conflicts, VersionConflict{At: sides[at], Against: slices.Concat(sides[:at], sides[at+1:])})
	}
	tooHigh := g.above(slices.MinFunc(tooLow, byUpperBound), possible)
	for _, c := range where(tooLow, r.mayShare) {
		conflicts = append(conflicts, VersionConflict{At: c, Against: g.above(c, tooHigh)})
	}
	if rest := where(tooLow, func(c VersionConstraint) bool { return !r.mayShare(c) }); len(rest) > 0 {
		conflicts = append(conflicts, r.conflictBetween(rest, g.above(slices.MinFunc(rest, byUpperBound), tooHigh)))
	}
	return conflicts
}

// conflictBetween chooses where to show a conflict of two sides.
func (r *Root) conflictBetween(low, high []VersionConstraint) VersionConflict {
	rank := func(c VersionConstraint) int {
		switch {
		case len(high) == 1 && r.mayShare(c):
			return 0
		case c.IsRemote():
			return 3
		case c.Module == r.RootModule:
			return 1
		}
		return 2
	}
	at := slices.MinFunc(slices.Concat(low, high), func(a, b VersionConstraint) int { return rank(a) - rank(b) })
	conflict, seen := VersionConflict{At: at}, map[constraintID]bool{at.id(): true}
	isNew := func(c VersionConstraint) bool {
		known := seen[c.id()]
		seen[c.id()] = true
		return !known
	}
	if !slices.ContainsFunc(low, func(c VersionConstraint) bool { return c.Argument == at.Argument }) {
		low, high = high, low
	}
	conflict.Against, conflict.Alike = where(high, isNew), where(low, isNew)
	return conflict
}

// mayShare reports whether a constraint can be edited, and lies outside the root's directory, where other roots may read it too.
func (r *Root) mayShare(c VersionConstraint) bool {
	path := c.Range().File.Path
	return !c.IsRemote() && !vfs.Within(r.Dir, path) && !c.Module.Graph.Settings.Excludes(path)
}

func byLowerBound(a, b VersionConstraint) int {
	first, _ := a.Constraint.Bounds()
	second, _ := b.Constraint.Bounds()
	return first.Compare(second)
}

func byUpperBound(a, b VersionConstraint) int {
	_, first := a.Constraint.Bounds()
	_, second := b.Constraint.Bounds()
	return first.Compare(second)
}

// excludedBy returns the constraints that have no version in common with one.
func (g *Graph) excludedBy(one VersionConstraint, all []VersionConstraint) []VersionConstraint {
	return where(all, func(c VersionConstraint) bool { return !g.Satisfiable([]VersionConstraint{one, c}) })
}

// above is excludedBy without the constraints that start lower than the one.
func (g *Graph) above(one VersionConstraint, all []VersionConstraint) []VersionConstraint {
	return where(g.excludedBy(one, all), func(c VersionConstraint) bool { return byLowerBound(c, one) >= 0 })
}

// Conflict returns constraints of a requirement that no version meets together, and of which none can be left out; or nil.
// Those that the user can edit come before those of remote modules.
func (g *Graph) Conflict(r *Requirement) []VersionConstraint {
	if g.Satisfiable(r.Constraints) {
		return nil
	}
	needed := distinct(r.Constraints)
	for i := len(needed) - 1; i >= 0; i-- {
		if rest := slices.Delete(slices.Clone(needed), i, i+1); !g.Satisfiable(rest) {
			needed = rest
		}
	}
	editable := where(needed, func(c VersionConstraint) bool { return !c.IsRemote() })
	return append(editable, where(needed, VersionConstraint.IsRemote)...)
}
