package wiring

import (
	"github.com/tfwire/tfwire/internal/addrs"
)

// EngineAdmits reports whether every tree that holds the module may be run by an engine release from first on.
func (m *Module) EngineAdmits(first string) bool {
	for _, root := range m.Roots {
		var required []string
		for _, member := range root.Modules {
			for _, setting := range member.RequiredVersions {
				required = append(required, setting.Text)
			}
		}
		if !addrs.EngineAdmits(required, first) {
			return false
		}
	}
	return true
}
