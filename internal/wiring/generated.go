package wiring

import (
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/load/terragrunt"
	"github.com/tfwire/tfwire/internal/text"
)

// GeneratedFile returns the Terragrunt generate block that wrote one of the module's files, or nil.
func (m *Module) GeneratedFile(file *text.File) *terragrunt.Generated {
	return m.generatedWhere(func(g terragrunt.Generated) bool { return g.File != nil && g.File.File == file })
}

// GeneratedInPlaceOf returns the generate block that overwrites a file in the module's directory, or nil. The file may be nil.
func (m *Module) GeneratedInPlaceOf(file *text.File) *terragrunt.Generated {
	return m.generatedWhere(func(g terragrunt.Generated) bool {
		return file != nil && g.Replaces && filepath.Join(m.Dir, g.Name) == file.Path
	})
}

func (m *Module) generatedWhere(meets func(terragrunt.Generated) bool) *terragrunt.Generated {
	for _, root := range m.RootOf {
		if root.Unit == nil {
			continue
		}
		if i := slices.IndexFunc(root.Unit.Generated, meets); i >= 0 {
			return &root.Unit.Generated[i]
		}
	}
	return nil
}
