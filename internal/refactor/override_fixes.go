package refactor

import (
	"slices"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load/terragrunt"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// OverrideFixes remembers, by the header of a generate block, the fix that makes it write an override file. Many units share one block.
type OverrideFixes map[text.Range]*finding.Fix

// For returns the fix for a generate block, or nil unless it suits every unit that inherits the block, selected or not.
func (fixes OverrideFixes) For(m *wiring.Module, generated *terragrunt.Generated) *finding.Fix {
	if _, seen := fixes[generated.Header]; !seen {
		fixes[generated.Header] = overrideForAllUnits(m, generated.Header)
	}
	return fixes[generated.Header]
}

func overrideForAllUnits(m *wiring.Module, header text.Range) (fix *finding.Fix) {
	safe := true
	for _, unit := range m.Graph.AllUnits {
		i := slices.IndexFunc(unit.Generated, func(generated terragrunt.Generated) bool { return generated.Header == header })
		if i < 0 {
			continue
		}
		file := unit.Generated[i].File
		if file == nil {
			return nil
		}
		merged := configs.NewModule(unit.Dir, configs.SelectFiles(unit.Files(m.Graph.Store), m.Engine), m.Engine)
		fix = GenerateAsOverride(unit, merged, file.File)
		if fix == nil {
			return nil
		}
		safe = safe && fix.Safe && !unit.Partial
		fix.Safe = safe
	}
	return fix
}
