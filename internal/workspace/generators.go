package workspace

import (
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/source"
)

// unitIsOpen reports whether the place is a Terragrunt unit with files that cannot be seen.
func (l *loader) unitIsOpen(p *place) bool {
	return p.unit != nil && (p.unit.Partial || p.unit.ModuleDir == "")
}

// mayGainFiles reports whether another tool may write into a directory's module before the engine reads it.
func (l *loader) mayGainFiles(dir string) bool {
	for _, unit := range l.vagueUnits {
		if unit.MaySource(dir) {
			return true
		}
	}
	if l.called[dir] {
		return l.hasGeneratorInput(dir) // Terramate and Atmos write into what they run, not into its children
	}
	return slices.ContainsFunc(l.upwards(dir), l.hasGeneratorInput)
}

func (l *loader) hasGeneratorInput(dir string) bool {
	has, seen := l.generatorInput[dir]
	if !seen {
		entries, _ := l.Store.List(dir)
		has = slices.ContainsFunc(entries, isGeneratorInput)
		l.generatorInput[dir] = has
	}
	return has
}

func isGeneratorInput(entry source.Entry) bool {
	switch strings.TrimPrefix(entry.Name, ".") {
	case "atmos.yaml", "atmos.yml", "atmos.d":
		return true
	}
	return strings.HasSuffix(entry.Name, ".tm") || strings.HasSuffix(entry.Name, ".tm.hcl") || strings.HasSuffix(entry.Name, ".tmgen")
}
