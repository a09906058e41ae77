package settings

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfwire/tfwire/internal/finding"
)

// Merge returns s under a front end's own options. What over sets wins; lists and maps are joined.
// Neither value is changed.
func (s Settings) Merge(over Settings) Settings {
	s.Preset = cmp.Or(over.Preset, s.Preset)
	s.Engine = cmp.Or(over.Engine, s.Engine)
	s.Exclude = slices.Concat(s.Exclude, over.Exclude)
	s.Mirrored = slices.Concat(s.Mirrored, over.Mirrored)
	if len(over.Only) > 0 {
		s.Only = over.Only
	}
	if len(over.Sources) > 0 {
		sources := make(map[string]string)
		maps.Copy(sources, s.Sources)
		maps.Copy(sources, over.Sources)
		s.Sources = sources
	}
	for name, rule := range over.Rules {
		s = s.WithRule(name, rule)
	}
	return s
}

// WithRule returns s with what over sets for one rule.
func (s Settings) WithRule(name finding.RuleName, over Rule) Settings {
	rules := make(map[finding.RuleName]Rule)
	maps.Copy(rules, s.Rules)
	rules[name] = Rule{Enabled: cmp.Or(over.Enabled, rules[name].Enabled), Severity: cmp.Or(over.Severity, rules[name].Severity)}
	s.Rules = rules
	return s
}
