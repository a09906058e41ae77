package history

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A Required is a provider as one revision of a root requires it.
type Required struct {
	Provider addrs.Provider
	// Constraint joins those of all modules, in the normal form. It and Locked may be "".
	Constraint, Locked string
}

// A ProviderChange is a provider with another source or version. Before is nil for a new one, and After for one that has gone.
type ProviderChange struct{ Before, After *Required }

// ProviderChanges returns how the root's providers differ from the base. A file that does not parse would look like
// a change, so with one there are none.
func (r *Root) ProviderChanges() (changes []ProviderChange) {
	if r.Before == nil || slices.ContainsFunc(slices.Concat(r.Before.Modules, r.After.Modules), hasUnparsedFile) {
		return nil
	}
	withLocks := !hasUnparsedLock(r.Before) && !hasUnparsedLock(r.After)
	before, after := requiredBy(r.Before, withLocks), requiredBy(r.After, withLocks)
	if unknown := r.seenInOne(); len(unknown) > 0 || hasHalfSeenSource(r.Before, r.After) {
		before, after = r.comparable(before, after, unknown)
	}
	gone := slices.DeleteFunc(slices.Clone(before), func(was *Required) bool { return indexOfSource(after, was) >= 0 })
	for _, is := range after {
		change := ProviderChange{After: is}
		hasSameType := func(was *Required) bool { return was.Provider.Type == is.Provider.Type }
		if i := indexOfSource(before, is); i >= 0 {
			change.Before = before[i]
		} else if i := slices.IndexFunc(gone, hasSameType); i >= 0 {
			change.Before = gone[i]
			gone = slices.Delete(gone, i, i+1)
		}
		if change.Before == nil || *change.Before != *is {
			changes = append(changes, change)
		}
	}
	for _, was := range gone {
		changes = append(changes, ProviderChange{Before: was})
	}
	return changes
}

// comparable leaves out what is known of only one revision, because a remote module is not seen in the other:
// the constraints of the providers that it requires, and whether those are required at all.
func (r *Root) comparable(before, after []*Required, unknown map[*wiring.Module]bool) (was, is []*Required) {
	whole := hasHalfSeenSource(r.Before, r.After)
	doubtful := map[addrs.Provider]bool{}
	for side, root := range []*wiring.Root{r.Before, r.After} {
		for i, requirement := range root.Requirements() {
			if !whole && !slices.ContainsFunc(requirement.LocalNames, func(n *wiring.LocalName) bool { return unknown[n.Module] }) {
				continue
			}
			doubtful[requirement.Provider] = true
			known := wiring.Requirement{Constraints: slices.DeleteFunc(slices.Clone(requirement.Constraints),
				func(c wiring.VersionConstraint) bool { return whole || unknown[c.Module] })}
			[][]*Required{before, after}[side][i].Constraint = known.Constraint().String()
		}
	}
	without := func(own, others []*Required) []*Required {
		return slices.DeleteFunc(slices.Clone(own), func(one *Required) bool {
			return doubtful[one.Provider] && indexOfSource(others, one) < 0
		})
	}
	return without(before, after), without(after, before)
}

func indexOfSource(all []*Required, wanted *Required) int {
	return slices.IndexFunc(all, func(other *Required) bool { return other.Provider == wanted.Provider })
}

func requiredBy(root *wiring.Root, withLock bool) (all []*Required) {
	for _, requirement := range root.Requirements() {
		required := &Required{Provider: requirement.Provider, Constraint: requirement.Constraint().String()}
		if entry := root.Lock.Entry(requirement.Provider); withLock && entry != nil && entry.Version != nil {
			required.Locked = entry.Version.Text
		}
		all = append(all, required)
	}
	return all
}

func hasUnparsedFile(m *wiring.Module) bool {
	for _, file := range m.Files {
		if file.Doc.Fault != nil {
			return true
		}
	}
	return false
}

func hasUnparsedLock(root *wiring.Root) bool { return root.Lock != nil && root.Lock.Doc.Fault != nil }
