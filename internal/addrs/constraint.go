package addrs

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/apparentlymart/go-versions/versions"
	"github.com/apparentlymart/go-versions/versions/constraints"
	goversion "github.com/hashicorp/go-version"
)

// A Constraint is a version constraint: terms that must all be met. The empty one admits every release.
type Constraint constraints.IntersectionSpec

// A Version is one version of a provider.
type Version = versions.Version

// ErrConstraintSyntax is for a constraint that the engines refuse when they load a file, before any override applies.
var ErrConstraintSyntax = errors.New(`write terms such as ">= 5.0" or "~> 5.1", joined by commas`)

// ParseConstraint reads a provider's constraint. The engines put it through two parsers, and both must take it.
func ParseConstraint(written string) (c Constraint, err error) {
	defer func() {
		if recover() != nil { // the library panics on a number that overflows
			c, err = nil, ErrConstraintSyntax
		}
	}()
	if _, err := goversion.NewConstraint(written); err != nil {
		return nil, ErrConstraintSyntax
	}
	spec, err := constraints.ParseRubyStyleMulti(written)
	return Constraint(spec), err
}

// ParseVersion reads one version.
func ParseVersion(written string) (v Version, err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("a number is too large")
		}
	}()
	return versions.ParseVersion(written)
}

// Admits reports whether the engine may choose the version.
func (c Constraint) Admits(v Version) bool { return c.set().Has(v) }

// Excludes reports whether a term rules the version out, leaving aside that a prerelease must be named.
func (c Constraint) Excludes(v Version) bool {
	return !versions.MeetingConstraintsExact(constraints.IntersectionSpec(c)).Has(v)
}

func (c Constraint) set() versions.Set {
	return versions.MeetingConstraints(constraints.IntersectionSpec(c))
}

// Satisfiable reports whether any version meets the constraint.
func (c Constraint) Satisfiable() bool {
	// The lowest such version, if any, is a bound or lies just above one.
	set := c.set()
	return set.Has(Version{Patch: 1}) || slices.ContainsFunc(c, func(term constraints.SelectionSpec) bool {
		bound := boundary(term)
		return bound != versions.Unspecified && set.Has(bound) ||
			set.Has(Version{Major: bound.Major, Minor: bound.Minor, Patch: max(bound.Patch, 1)}) ||
			set.Has(Version{Major: bound.Major, Minor: bound.Minor, Patch: bound.Patch + 1}) ||
			bound.Prerelease != "" && set.Has(Version{Major: bound.Major, Minor: bound.Minor, Patch: bound.Patch})
	})
}

// Bounded reports whether the constraint has an upper limit.
func (c Constraint) Bounded() bool { return !c.Admits(Version{Major: 1 << 32}) }

// Implies reports whether every release that meets c meets other too.
func (c Constraint) Implies(other Constraint) bool {
	// If a release meets c but not other, the lowest such one is where a term of either starts or ends.
	edges := []Version{{Patch: 1}}
	for _, term := range slices.Concat(c, other) {
		b := boundary(term)
		edges = append(edges, b, Version{Major: b.Major, Minor: b.Minor, Patch: b.Patch + 1},
			Version{Major: b.Major, Minor: b.Minor + 1}, Version{Major: b.Major + 1})
	}
	meetsOnlyFirst := func(v Version) bool { return v != Version{} && c.Admits(v) && !other.Admits(v) }
	return !slices.ContainsFunc(edges, meetsOnlyFirst)
}

func boundary(term constraints.SelectionSpec) Version {
	b := term.Boundary.ConstrainToZero()
	return Version{
		Major: b.Major.Num, Minor: b.Minor.Num, Patch: b.Patch.Num,
		Prerelease: versions.VersionExtra(b.Prerelease), Metadata: versions.VersionExtra(b.Metadata),
	}
}

type operator struct {
	op     constraints.SelectionOp
	prefix string
}

// operators is in the order that a lock file lists the terms of one version.
var operators = []operator{
	{constraints.OpGreaterThan, "> "},
	{constraints.OpGreaterThanOrEqual, ">= "},
	{constraints.OpEqual, ""},
	{constraints.OpGreaterThanOrEqualPatchOnly, "~> "},
	{constraints.OpGreaterThanOrEqualMinorOnly, "~> "},
	{constraints.OpLessThanOrEqual, "<= "},
	{constraints.OpLessThan, "< "},
	{constraints.OpNotEqual, "!= "},
}

func rank(term constraints.SelectionSpec) int {
	return max(slices.IndexFunc(operators, func(o operator) bool { return o.op == term.Operator }), 0)
}

// String returns the normal form, which a lock file must have.
func (c Constraint) String() string {
	sorted := slices.Clone(c)
	slices.SortStableFunc(sorted, func(a, b constraints.SelectionSpec) int {
		return cmp.Or(CompareVersions(boundary(a), boundary(b)), cmp.Compare(rank(a), rank(b)))
	})
	terms := make([]string, len(sorted))
	for i, term := range sorted {
		bound := boundary(term)
		number := bound.String()
		if term.Operator == constraints.OpGreaterThanOrEqualMinorOnly {
			number = fmt.Sprintf("%d.%d%s", bound.Major, bound.Minor, strings.TrimLeft(number, "0123456789."))
		}
		terms[i] = operators[rank(term)].prefix + number
	}
	return strings.Join(slices.Compact(terms), ", ")
}

var versionNumber = regexp.MustCompile(`\d+(\.\d+){0,2}`)

// EngineAdmits reports whether required_version arguments allow some engine release from first on.
// One that does not parse rules nothing out.
func EngineAdmits(required []string, first string) bool {
	joined := strings.Join(required, ",")
	all, err := goversion.NewConstraint(joined)
	if err != nil {
		return true
	}
	floor := goversion.Must(goversion.NewVersion(first))
	for _, number := range append(versionNumber.FindAllString(joined, -1), first) {
		bound, err := goversion.NewVersion(number)
		if err != nil {
			return true
		}
		for step := range 2 {
			s := bound.Segments()
			release, err := goversion.NewVersion(fmt.Sprintf("%d.%d.%d", s[0], s[1], s[2]+step))
			if err != nil || release.GreaterThanOrEqual(floor) && (all.Check(release) || strings.Contains(joined, "-")) {
				return true
			}
		}
	}
	return false
}
