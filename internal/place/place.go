// Package place works out where the objects of a provider configuration live: the account, region, project or cluster.
// It compares two places, in one tree or across two revisions of it. docs/places.md has the rules.
package place

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A Place is where a configuration, or one resource that it serves, has its objects.
type Place struct {
	// Binding is the configuration. Unless it is Configured or Implicit, nothing is known of the place.
	Binding wiring.Binding
	// Values has one element for each aspect that matters, set or not, in the order of the catalog.
	Values []Value

	tree *tree
	// configured is Values as the configuration has them, whatever the resource.
	configured []Value
}

const region catalog.Aspect = "region"

// A Value is one aspect of a place.
type Value struct {
	Aspect catalog.Aspect
	// Range is the argument that sets it, or zero. Its text may be a credential.
	Range text.Range
	// Own is set when the resource has that argument itself.
	Own bool

	// spelling is empty when the environment decides.
	spelling spelling
	// assumed is the value if the root's variables are as its files have them, or "".
	assumed string
	// hinted is set when the value only follows from what is spelt, as an account does from a profile.
	hinted bool
	// stored is set when a resource keeps the value that it was created with.
	stored bool
	// origin says where a value that is not known comes from, and is safe to show.
	origin string
}

// Provider returns the provider that the place belongs to.
func (p Place) Provider() addrs.Provider { return p.Binding.Key.Provider }

// Seen reports whether the configuration can be seen, be it a provider block or the empty default.
func (p Place) Seen() bool {
	return p.Binding.Kind == wiring.Configured || p.Binding.Kind == wiring.Implicit
}

// Value returns one aspect, and whether it matters to the place.
func (p Place) Value(aspect catalog.Aspect) (Value, bool) {
	if i := slices.IndexFunc(p.Values, func(v Value) bool { return v.Aspect == aspect }); i >= 0 {
		return p.Values[i], true
	}
	return Value{Aspect: aspect}, false
}

// Only returns the place with just some of its aspects.
func (p Place) Only(aspects ...catalog.Aspect) Place {
	return p.filter(func(v Value) bool { return slices.Contains(aspects, v.Aspect) })
}

// FromConfiguration returns a resource's place without what its state has: its own arguments, and what the provider stores.
func (p Place) FromConfiguration() Place {
	return p.filter(func(v Value) bool { return !v.Own && !v.stored })
}

func (p Place) without(aspects ...catalog.Aspect) Place {
	return p.filter(func(v Value) bool { return !slices.Contains(aspects, v.Aspect) })
}

// unfiltered returns the place of the configuration, with all its aspects.
func (p Place) unfiltered() Place {
	p.Values = p.configured
	return p
}

func (p Place) filter(keep func(Value) bool) Place {
	p.Values = slices.DeleteFunc(slices.Clone(p.Values), func(v Value) bool { return !keep(v) })
	return p
}

// String gives the known values, such as "eu-west-1, account 123456789012". It is empty if there are none.
func (p Place) String() string { return describe(p.filter(Value.Known).Values) }

// Describe gives every aspect that is set, known or not, such as "region from var.region, account from profile dev".
func (p Place) Describe() string {
	switch set := p.filter(Value.Set); {
	case !p.Seen():
		return "a place that cannot be seen"
	case len(set.Values) == 0:
		return "the place that the environment gives"
	default:
		return describe(set.Values)
	}
}

func describe(values []Value) string {
	var words []string
	for _, v := range values {
		words = append(words, v.String())
	}
	return strings.Join(words, ", ")
}

// Set reports whether the files say anything of the value. If not, the environment decides.
func (v Value) Set() bool { return v.spelling != "" }

// Known reports whether the files alone give the value.
func (v Value) Known() bool { return v.Set() && !v.hinted && v.spelling.known() }

// String describes the value for people. It never has a credential in it.
func (v Value) String() string {
	aspect := string(v.Aspect)
	switch {
	case !v.Set():
		return aspect + " from the environment"
	case v.Known() && v.Aspect == region:
		return printable(string(v.spelling))
	case v.Known():
		return aspect + " " + printable(string(v.spelling))
	case v.assumed != "":
		return aspect + " from " + v.origin + " (" + printable(v.assumed) + ")"
	}
	return aspect + " from " + v.origin
}

// credentialsInAddress matches the parts of a URL that may hold a password or a token.
var credentialsInAddress = regexp.MustCompile(`(?s)^(\w+://)?.*@|\?.*`)

// printable returns a value as one short line without credentials.
func printable(value string) string {
	const longest = 100
	shown := []rune(strings.Join(strings.Fields(credentialsInAddress.ReplaceAllString(value, "$1")), " "))
	if len(shown) > longest {
		return string(shown[:longest]) + "..."
	}
	return string(shown)
}
