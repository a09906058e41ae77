package addrs

import (
	"cmp"
	"math"
	"slices"

	"github.com/apparentlymart/go-versions/versions/constraints"
)

// A Bound is a point between two versions: just below Version, or just above it.
type Bound struct {
	Version Version
	above   bool
}

var noUpperBound = Bound{Version: Version{Major: math.MaxUint64}}

// CompareVersions orders versions from old to new.
func CompareVersions(a, b Version) int {
	switch {
	case a.LessThan(b):
		return -1
	case b.LessThan(a):
		return 1
	}
	return 0
}

// Compare orders bounds from low to high.
func (b Bound) Compare(other Bound) int {
	switch order := CompareVersions(b.Version, other.Version); {
	case order != 0 || b.above == other.above:
		return order
	case b.above:
		return 1
	}
	return -1
}

// Bounds returns the points between which all versions lie that meet the constraint.
func (c Constraint) Bounds() (lower, upper Bound) {
	upper = noUpperBound
	for _, term := range c {
		from, to := boundsOf(term)
		if from.Compare(lower) > 0 {
			lower = from
		}
		if to.Compare(upper) < 0 {
			upper = to
		}
	}
	return lower, upper
}

func boundsOf(term constraints.SelectionSpec) (lower, upper Bound) {
	v := boundary(term)
	below, above := Bound{v, false}, Bound{v, true}
	switch term.Operator {
	case constraints.OpEqual:
		return below, above
	case constraints.OpGreaterThan:
		return above, noUpperBound
	case constraints.OpGreaterThanOrEqual:
		return below, noUpperBound
	case constraints.OpGreaterThanOrEqualMinorOnly:
		return below, Bound{Version: Version{Major: v.Major + 1}}
	case constraints.OpGreaterThanOrEqualPatchOnly:
		return below, Bound{Version: Version{Major: v.Major, Minor: v.Minor + 1}}
	case constraints.OpLessThan:
		return Bound{}, below
	case constraints.OpLessThanOrEqual:
		return Bound{}, above
	}
	return Bound{}, noUpperBound
}

// Simplified leaves out the terms that the others imply: ">= 4.0, ~> 5.1, < 7.0" becomes "~> 5.1".
func (c Constraint) Simplified() Constraint {
	lower, upper := c.Bounds()
	// A term that gives both bounds comes first, so that it is kept in place of two.
	given := func(term constraints.SelectionSpec) (count int) {
		from, to := boundsOf(term)
		if from.Compare(lower) == 0 {
			count++
		}
		if to.Compare(upper) == 0 {
			count++
		}
		return count
	}
	terms := slices.SortedStableFunc(slices.Values(c), func(a, b constraints.SelectionSpec) int {
		return cmp.Or(given(b)-given(a), rank(a)-rank(b))
	})
	var kept Constraint
	needsLower, needsUpper := lower != Bound{}, upper != noUpperBound
	for _, term := range terms {
		from, to := boundsOf(term)
		isLower, isUpper := needsLower && from.Compare(lower) == 0, needsUpper && to.Compare(upper) == 0
		at := Bound{Version: boundary(term)}
		excludesOne := term.Operator == constraints.OpNotEqual && at.Compare(lower) >= 0 && at.Compare(upper) < 0
		if isLower || isUpper || excludesOne {
			kept, needsLower, needsUpper = append(kept, term), needsLower && !isLower, needsUpper && !isUpper
		}
	}
	return kept
}
