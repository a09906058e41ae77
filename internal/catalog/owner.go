package catalog

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/tfwire/tfwire/internal/addrs"
)

var (
	//go:embed data/owners.tsv
	ownersTable string
	//go:embed data/regions.tsv
	regionsTable string

	ownerRows = sync.OnceValue(func() map[string][]Ownership {
		rows := map[string][]Ownership{}
		for _, row := range Rows(ownersTable) {
			key := row[0] + " " + row[1]
			rows[key] = append(rows[key], Ownership{Reference{words(row[2]), words(row[3]), words(row[4])}, aspects(row[5])})
		}
		return rows
	})
	regionRows = sync.OnceValue(func() map[string][]RegionNeed {
		rows := map[string][]RegionNeed{}
		for _, row := range Rows(regionsTable) {
			when, values, _ := strings.Cut(row[2], "=")
			key := row[0] + " " + row[1]
			rows[key] = append(rows[key], RegionNeed{
				When: when, Values: words(values), Reference: Reference{Arguments: words(row[3]), Types: words(row[4])},
				Region: row[5], Except: words(row[6]),
			})
		}
		return rows
	})
)

// A Reference is the way in which one resource names another. Each of its lists holds patterns.
type Reference struct {
	// Arguments holds paths through nested blocks, such as "viewer_certificate.acm_certificate_arn".
	Arguments []string
	// Types holds those of the resource or data source that is named.
	Types []string
	// Attributes, unless it is empty, holds those that count. The others are full IDs, which work from anywhere.
	Attributes []string
}

// Names reports whether an attribute of a type is one that the reference is about.
func (r Reference) Names(resourceType, attribute string) bool {
	return MatchesAny(r.Types, resourceType) && (len(r.Attributes) == 0 || MatchesAny(r.Attributes, attribute))
}

// An Ownership says that a resource is a part of the one that it names, and must share some aspects of its place.
type Ownership struct {
	Reference
	Shares []Aspect
}

// Ownerships returns the rows for a type, which for a data source starts with "data.".
// The row of a more exact pattern takes its arguments out of the others.
func Ownerships(p addrs.Provider, resourceType string) (found []Ownership) {
	var taken []string
	for _, pattern := range patternsFor(resourceType) {
		first := len(found)
		for _, row := range ownerRows()[Family(p)+" "+pattern] {
			row.Arguments = slices.DeleteFunc(slices.Clone(row.Arguments), func(a string) bool { return slices.Contains(taken, a) })
			found = append(found, row)
		}
		for _, row := range found[first:] {
			taken = append(taken, row.Arguments...)
		}
	}
	return found
}

// A RegionNeed says that a resource works in only one region: the one of the row's type or, if the row has
// a Reference, the one that it names.
type RegionNeed struct {
	// When, unless it is "", is an argument that must have one of Values for the row to apply.
	When   string
	Values []string
	Reference
	Region string
	// Except holds patterns for the regions of other partitions, where the row does not hold.
	Except []string
}

// RegionNeeds returns the rows for a type, which for a data source starts with "data.".
func RegionNeeds(p addrs.Provider, resourceType string) (found []RegionNeed) {
	for _, pattern := range patternsFor(resourceType) {
		found = append(found, regionRows()[Family(p)+" "+pattern]...)
	}
	return found
}

// MatchesAny reports whether a name fits one of the patterns.
func MatchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return Matches(pattern, name) })
}
