package addrs

import "slices"

// Implies reports whether every release that meets c meets other too.
func (c Constraint) Implies(other Constraint) bool {
	// The lowest release that does not, if any, lies where a term of either starts or ends.
	edges := []Version{{Patch: 1}}
	for _, term := range slices.Concat(c, other) {
		b := boundary(term)
		edges = append(edges, b, Version{Major: b.Major, Minor: b.Minor, Patch: b.Patch + 1},
			Version{Major: b.Major, Minor: b.Minor + 1}, Version{Major: b.Major + 1})
	}
	return !slices.ContainsFunc(edges, func(v Version) bool { return v != Version{} && c.Admits(v) && !other.Admits(v) })
}
