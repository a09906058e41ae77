package check

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/text"
)

// nextBatch picks fixes that one trial can judge. Their edits do not meet, no split keeps them apart,
// and in each root either all their findings break it or none does, since only the former may change it.
func (x *fixer) nextBatch(open []finding.Finding) (batch []finding.Finding) {
	// Errors go first, since mending them lets more be known. A fix that has failed once waits for all others.
	rank := func(f finding.Finding) int {
		if x.blamed[f.ID()] {
			return 0
		}
		return int(f.Severity)
	}
	slices.SortStableFunc(open, func(a, b finding.Finding) int { return cmp.Compare(rank(b), rank(a)) })

	var edits text.EditSet
	broken, second := map[rootKey]bool{}, map[int]bool{}
	seen := map[*finding.Fix]bool{}
	for _, f := range open {
		if seen[f.Fix] {
			continue // several findings may share one fix
		}
		seen[f.Fix] = true
		readers, sides := x.current.roots().readers(f), x.sides[f.ID()]
		if agree(readers, broken) && agree(sides, second) && edits.Add(f.Fix.Edits) {
			batch = append(batch, f)
			maps.Copy(broken, readers)
			maps.Copy(second, sides)
		}
	}
	return batch
}

// agree reports whether two maps have the same value wherever they share a key.
func agree[K comparable](few, many map[K]bool) bool {
	for key, value := range few {
		if other, shared := many[key]; shared && other != value {
			return false
		}
	}
	return true
}

// split keeps the first half of some fixes apart from the second.
func (x *fixer) split(ids []finding.ID) {
	x.splits++
	for i, id := range ids {
		if x.sides[id] == nil {
			x.sides[id] = map[int]bool{}
		}
		x.sides[id][x.splits] = i >= len(ids)/2
	}
}

// idsOf returns each ID once, in order.
func idsOf(findings []finding.Finding) (ids []finding.ID) {
	seen := map[finding.ID]bool{}
	for _, f := range findings {
		if !seen[f.ID()] {
			seen[f.ID()] = true
			ids = append(ids, f.ID())
		}
	}
	return ids
}

func countByID(findings []finding.Finding) map[finding.ID]int {
	counts := map[finding.ID]int{}
	for _, f := range findings {
		counts[f.ID()]++
	}
	return counts
}
