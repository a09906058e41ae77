package rules

import (
	"slices"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load/terragrunt"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// overrideFixes holds, by the header of a generate block, the fix that makes it write an override file; or nil.
type overrideFixes map[text.Range]*finding.Fix

// advise adapts the finding on a second required_providers block if Terragrunt generates that block.
func (fixes overrideFixes) advise(f *finding.Finding, m *wiring.Module) {
	for _, root := range m.Roots {
		if root.Unit == nil {
			continue
		}
		for _, generated := range root.Unit.Generated {
			if generated.File == nil || generated.File.File != f.Range.File {
				continue
			}
			if _, seen := fixes[generated.Header]; !seen {
				fixes[generated.Header] = overrideForAllUnits(m, generated.Header)
			}
			f.Fix, f.Label = fixes[generated.Header], "a second block, generated into "+generated.Name
			f.Help = "Generate it alone into a file whose name ends in _override.tf. Each entry there replaces the module's whole entry."
			return
		}
	}
}

// overrideForAllUnits returns a fix only if it suits every unit that inherits the block, selected or not.
func overrideForAllUnits(m *wiring.Module, header text.Range) *finding.Fix {
	var fix *finding.Fix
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
		if fix = refactor.GenerateAsOverride(unit, merged, file.File); fix == nil {
			return nil
		}
		safe = safe && fix.Safe && !unit.Partial
	}
	if fix != nil {
		fix.Safe = safe
	}
	return fix
}
