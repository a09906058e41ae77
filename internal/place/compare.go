package place

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A Relation says how two places, or two values, stand to each other. A finding may rest only on Different.
type Relation int

// The relations.
const (
	Unknown Relation = iota
	Same
	Different
)

func (r Relation) String() string { return [...]string{"unknown", "same", "different"}[r] }

// A Difference is an aspect in which two places are not surely the same. Across revisions, A is the earlier.
type Difference struct {
	Relation Relation
	A, B     Value
}

// A Comparison is the verdict on two places.
type Comparison struct {
	Relation Relation
	// Differences holds the aspects that have that relation. It is empty for Same, and where a place cannot be seen.
	Differences []Difference
}

// Compare compares two places of one root, in the aspects that matter to both.
func Compare(a, b Place) Comparison {
	twoBlocks := a.Provider() == b.Provider() && a.Binding.ProviderConfig != b.Binding.ProviderConfig
	return compare(a, b, func(x, y Value) Relation {
		if twoBlocks && keptApart(x, y) {
			return Different
		}
		return Unknown
	})
}

// CompareRevisions compares a place in an earlier revision of a root with one in a later revision.
// Expressions whose values are unknown differ only if the later revision has a provider block for each: a block may
// have been deleted because it said the same as another. A value that was left to the environment may be in either.
func CompareRevisions(before, after Place) Comparison {
	return compare(before, after, func(x, y Value) Relation {
		keepsBoth := func() bool { return after.tree.hasBoth(after, x, y) || !x.Set() && before.tree.hasBoth(before, x, y) }
		switch {
		case x.spelling == y.spelling || !x.Set() && !y.Set():
			return Unknown // the default of a variable has changed
		case sameBlock(before, after) || !keepsBoth():
			if !x.Known() && !y.Known() && x.assumed != "" && x.assumed == y.assumed {
				return Same // a variable was renamed
			}
		case keptApart(x, y):
			return Different
		}
		return Unknown
	})
}

// compare leaves to undecided the values that are neither both known nor the same expression.
func compare(a, b Place, undecided func(x, y Value) Relation) Comparison {
	if !a.Seen() || !b.Seen() {
		if a.Binding.Kind == b.Binding.Kind && a.Binding.Key == b.Binding.Key {
			return Comparison{Relation: Same}
		}
		return Comparison{}
	}
	found := map[Relation][]Difference{}
	for _, x := range a.Values {
		y, matters := b.Value(x.Aspect)
		if !matters {
			continue
		}
		relation := Different
		if x.equals(y) {
			relation = Same
		} else if !x.Known() || !y.Known() {
			relation = undecided(x, y)
		}
		found[relation] = append(found[relation], Difference{relation, x, y})
	}
	for _, relation := range []Relation{Different, Unknown} {
		if found[relation] != nil {
			return Comparison{relation, found[relation]}
		}
	}
	return Comparison{Relation: Same}
}

func (v Value) equals(other Value) bool {
	if v.Known() && other.Known() {
		return equalText(string(v.spelling), string(other.spelling))
	}
	return v.spelling == other.spelling && (v.assumed == other.assumed || v.assumed == "" || other.assumed == "")
}

// equalText allows for the ways to write one value: "West Europe" is "westeurope", and a URL may end in a slash.
func equalText(a, b string) bool {
	plain := func(s string) string { return strings.TrimSuffix(strings.ReplaceAll(s, " ", ""), "/") }
	return strings.EqualFold(plain(a), plain(b))
}

// keptApart reports whether two expressions in two provider blocks must be meant to differ. They need not be
// if they are equal as the root's variables stand, or if one depends on an instance key or is a resource's own.
func keptApart(x, y Value) bool {
	equalAsItStands := x.assumed != "" && equalText(x.assumed, y.assumed)
	return !equalAsItStands && !x.Own && !y.Own && !x.spelling.varies() && !y.spelling.varies()
}

func sameBlock(a, b Place) bool {
	dir := func(p Place) string {
		relative, _ := filepath.Rel(p.tree.root.RootModule.Dir, p.Binding.Module.Dir)
		return relative
	}
	bothBlocks := a.Binding.Kind == wiring.Configured && b.Binding.Kind == wiring.Configured
	return bothBlocks && a.Binding.Key.Alias == b.Binding.Key.Alias && dir(a) == dir(b)
}

// hasBoth reports whether the tree has, for the provider of a place, a configuration with each of two values.
func (t *tree) hasBoth(p Place, x, y Value) bool {
	has := func(wanted Value) bool {
		gives := func(other Place) bool {
			v, _ := other.Value(wanted.Aspect)
			return v.equals(wanted)
		}
		return slices.ContainsFunc(t.placesOf(p.Provider()), gives) || slices.ContainsFunc(t.keyedPlacesOf(p.Provider()), gives)
	}
	return has(x) && has(y)
}

// An Effect is what the next plan does about a resource whose place differs from the earlier revision's.
type Effect int

const (
	// LeftBehind means that the plan creates or adopts an object in the new place, and the old one lives on outside the state.
	LeftBehind Effect = iota
	// Replaced means that the resource's own argument has changed, so that the plan shows the replacement.
	Replaced
	// Stays means that the provider goes on using the value in the state, as aws 6 does the region.
	// A later edit may replace the object in the new place.
	Stays
)

// Effect is for the result of CompareRevisions on the places of one resource.
func (c Comparison) Effect() Effect {
	effect := Stays
	for _, d := range c.Differences {
		switch {
		case d.B.Own || d.A.Own && !d.B.stored:
			effect = Replaced
		case !d.B.stored:
			return LeftBehind
		}
	}
	if len(c.Differences) == 0 {
		return LeftBehind
	}
	return effect
}

// Aspects returns the aspects of the differences.
func (c Comparison) Aspects() (aspects []catalog.Aspect) {
	for _, d := range c.Differences {
		aspects = append(aspects, d.A.Aspect)
	}
	return aspects
}

// Sides describes what each place has in those aspects, such as "eu-west-1" and "us-east-1".
func (c Comparison) Sides() (a, b string) {
	var first, second []Value
	for _, d := range c.Differences {
		first, second = append(first, d.A), append(second, d.B)
	}
	a, b = describe(first), describe(second)
	if a == b && a != "" {
		b = "another " + b
	}
	return a, b
}
