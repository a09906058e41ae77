package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/load"
)

// oldestRelease is the first release that tfwire judges.
const oldestRelease = "0.13.0"

// Supports reports whether every root that calls the module may be run by an engine release that has a feature.
func (m *Module) Supports(feature addrs.Feature) bool { return m.RuledOutBy(feature) == "" }

// RuledOutBy names what keeps a feature from the module: the engine, required_version or a version file; or "".
func (m *Module) RuledOutBy(feature addrs.Feature) string {
	first := m.Engine.FirstWith(feature)
	if first == "" {
		return m.Engine.Title()
	}
	for _, root := range m.Roots {
		required := root.requiredVersions()
		if !addrs.EngineAdmits(required, first) {
			return "required_version"
		}
		for _, pin := range root.Pins {
			// The engine enforces required_version, so a version file that contradicts it is out of date.
			both := append(slices.Clip(required), pin.Constraint)
			if !addrs.EngineAdmits(both, first) && addrs.EngineAdmits(both, oldestRelease) {
				return pin.File
			}
		}
	}
	return ""
}

func (r *Root) requiredVersions() (required []string) {
	for _, m := range r.Modules {
		required = append(required, m.RequiredVersionTexts()...)
	}
	slices.Sort(required)
	return slices.Compact(required)
}

// requires reports whether every release without a feature is ruled out: by the required_version of the module
// or of one above it, or by the version files of all its roots.
func (m *Module) requires(feature addrs.Feature) bool {
	demands := func(constraints ...string) bool {
		return !addrs.EngineAdmits(append(constraints, "< "+m.Engine.FirstWith(feature)), oldestRelease)
	}
	inCode := func(other *Module) bool { return demands(other.RequiredVersionTexts()...) }
	mayLack := func(root *Root) bool {
		pinned := slices.ContainsFunc(root.Pins, func(pin load.VersionPin) bool { return demands(pin.Constraint) })
		return !pinned
	}
	return m.Engine.Has(feature) && (slices.ContainsFunc(m.withAncestors(), inCode) || !slices.ContainsFunc(m.Roots, mayLack))
}
