// Package rules holds tfwire's checks. A rule selects verdicts of the wiring package and puts them into words.
// To add one, write a file here that registers it, a page under docs/rules and its cases.
package rules

import (
	"cmp"
	"slices"

	"github.com/tfwire/tfwire/internal/finding"
)

// A Rule finds one kind of fault.
type Rule struct {
	Name finding.RuleName
	// Summary is one line for the list of rules.
	Summary string
	// Gravest is the highest severity that the rule gives.
	Gravest finding.Severity
	// Fixable is set when some of its findings have a fix.
	Fixable bool
	Check   func(*Pass)

	// last is set for unused_ignore, which needs the findings of all other rules.
	last bool
	// compares is set for a rule that needs a base or a state, and finds something only while a change is made.
	compares bool
}

var registered []*Rule

func register(rule *Rule) *Rule { //nolint:unparam // the result lets a file register its rule in a declaration
	registered = append(registered, rule)
	slices.SortFunc(registered, func(a, b *Rule) int { return cmp.Compare(a.Name, b.Name) })
	return rule
}

// All returns every rule, by name.
func All() []*Rule { return slices.Clone(registered) }

// Names returns the name of every rule, in order.
func Names() []finding.RuleName {
	names := make([]finding.RuleName, len(registered))
	for i, rule := range registered {
		names[i] = rule.Name
	}
	return names
}

// comparesWithPast reports whether a rule may find with another base or state what it does not find now.
func comparesWithPast(name finding.RuleName) bool {
	return slices.ContainsFunc(registered, func(rule *Rule) bool { return rule.Name == name && rule.compares })
}
