package catalog

import (
	_ "embed"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tfwire/tfwire/internal/addrs"
)

var (
	//go:embed data/places.tsv
	placesTable string
	//go:embed data/types.tsv
	typesTable string

	placeRows = sync.OnceValue(func() map[string][]PlaceArgument {
		arguments := map[string][]PlaceArgument{}
		for _, row := range Rows(placesTable) {
			arguments[row[0]] = append(arguments[row[0]], PlaceArgument{
				Aspect: Aspect(row[1]), Path: strings.Split(row[2], "."), Gives: Gives(row[3]),
				Overridable: row[4] != "", Stored: row[4] == "stored", Since: row[5],
			})
		}
		return arguments
	})
	typeRows = sync.OnceValue(func() map[string]Type {
		types := map[string]Type{}
		for _, row := range Rows(typesTable) {
			types[row[0]+" "+row[1]] = Type{Ignores: aspects(row[2]), OtherMeaning: aspects(row[3]), CopiedBy: row[4]}
		}
		return types
	})
)

// An Aspect is one part of a place, as people call it: "region", "account", "project" and so on.
type Aspect string

func aspects(list string) (found []Aspect) {
	for _, word := range words(list) {
		found = append(found, Aspect(word))
	}
	return found
}

func words(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
}

// Gives says what an argument tells of an aspect.
type Gives string

const (
	// GivesValue is the aspect itself.
	GivesValue Gives = "value"
	// GivesARN has the account inside an ARN.
	GivesARN Gives = "arn"
	// GivesHint is something that the aspect follows from, such as a profile.
	GivesHint Gives = "hint"
	// GivesCredential is a hint that must never be shown.
	GivesCredential Gives = "credential"
	// GivesGuard lists the values that the provider accepts. It selects none.
	GivesGuard Gives = "guard"
	// GivesData is no argument, but a data source and the attribute in which it reports the aspect.
	GivesData Gives = "data"
)

// A PlaceArgument is an argument of a provider block that bears on where its objects live.
type PlaceArgument struct {
	Aspect Aspect
	// Path leads through nested blocks to the argument. Its last name may have a * in it.
	Path  []string
	Gives Gives
	// Overridable is set when a resource may have the argument too, from the provider's version Since, if that is set.
	Overridable bool
	Since       string
	// Stored is set when, from that version, a resource keeps the value that it was created with.
	Stored bool
}

// Family returns the source under which the facts about a provider's places are listed. A beta shares those of its provider.
func Family(p addrs.Provider) string { return strings.TrimSuffix(Current(p), "-beta") }

// PlaceArguments returns the arguments that decide a provider's place; of two for one aspect, the one that wins is first.
// A provider that is not listed gets the usual names.
func PlaceArguments(p addrs.Provider) []PlaceArgument {
	if listed := placeRows()[Family(p)]; listed != nil {
		return listed
	}
	if UsageOf(p).NeedsNoSettings {
		return nil
	}
	return placeRows()["*"]
}

// A Type is what is known of where the objects of a resource type live.
type Type struct {
	// Ignores holds the aspects that make no difference to it, as the region makes none to a global type.
	Ignores []Aspect
	// OtherMeaning holds those for which it has an argument of the same name that is not about its own place.
	OtherMeaning []Aspect
	// CopiedBy is an argument or a block that makes the object exist in other regions too, or "".
	CopiedBy string
}

// TypeOf returns the row of a resource type, or else that of its longest prefix. The type of a data source
// starts with "data.", and without a row of its own it has that of the resource.
func TypeOf(p addrs.Provider, resourceType string) Type {
	family := Family(p)
	for _, pattern := range append([]string{resourceType}, patternsFor(strings.TrimPrefix(resourceType, "data."))...) {
		if t, listed := typeRows()[family+" "+pattern]; listed {
			return t
		}
	}
	return Type{}
}

// patternsFor returns the ways in which a table can name a type, the most exact first: a_b_c, a_b_* and a_*.
func patternsFor(resourceType string) []string {
	patterns := []string{resourceType}
	for i, c := range slices.Backward([]byte(resourceType)) {
		if c == '_' {
			patterns = append(patterns, resourceType[:i+1]+"*")
		}
	}
	return patterns
}

// Matches reports whether a name fits a pattern of the tables, in which * stands for any text.
func Matches(pattern, name string) bool {
	matches, _ := path.Match(pattern, name)
	return matches
}
