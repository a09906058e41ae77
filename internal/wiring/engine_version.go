package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
)

// Supports reports whether every root that calls the module may be run by an engine release that has a feature.
func (m *Module) Supports(feature addrs.Feature) bool {
	return m.Engine.Has(feature) && !slices.ContainsFunc(m.Roots, func(root *Root) bool {
		var required []string
		for _, other := range root.Modules {
			required = append(required, other.RequiredVersionTexts()...)
		}
		return !addrs.EngineAdmits(required, m.Engine.FirstWith(feature))
	})
}

// requires reports whether the required_version of the module, or of one above it, rules out every release without a feature.
func (m *Module) requires(feature addrs.Feature) bool {
	without := "< " + m.Engine.FirstWith(feature)
	return m.Engine.Has(feature) && slices.ContainsFunc(m.withAncestors(), func(other *Module) bool {
		return !addrs.EngineAdmits(append(other.RequiredVersionTexts(), without), "0.13.0")
	})
}
