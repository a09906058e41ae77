package load

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/load/terragrunt"
	"github.com/tfwire/tfwire/internal/vfs"
)

// atmosInImage is where a repository keeps Atmos's settings when it runs Atmos in a container that it builds.
const atmosInImage = "rootfs/usr/local/etc/atmos/atmos.yaml"

// unitIsIncomplete reports whether the place is a Terragrunt unit with files that cannot be seen.
func (l *loader) unitIsIncomplete(p *fileSet) bool {
	return p.unit != nil && p.unit.Partial
}

// mayGainFiles reports whether another tool may write into a place's module before the engine reads it.
func (l *loader) mayGainFiles(p *fileSet) bool {
	dir := p.moduleDir
	// A unit has its own copy of the module, which gains nothing from another unit.
	if p.unit == nil && slices.ContainsFunc(l.vagueUnits, func(unit *terragrunt.Unit) bool { return unit.MaySource(dir) }) {
		return true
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
		has = slices.ContainsFunc(entries, isGeneratorInput) ||
			l.Store.Has(dir, "rootfs") && l.Store.Exists(filepath.Join(dir, atmosInImage))
		l.generatorInput[dir] = has
	}
	return has
}

func isGeneratorInput(entry vfs.DirEntry) bool {
	switch strings.TrimPrefix(entry.Name, ".") {
	case "atmos.yaml", "atmos.yml", "atmos.d":
		return true
	}
	return strings.HasSuffix(entry.Name, ".tm") || strings.HasSuffix(entry.Name, ".tm.hcl") || strings.HasSuffix(entry.Name, ".tmgen")
}
