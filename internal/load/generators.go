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

// mayGainFiles reports whether Terragrunt, Terramate or Atmos may add files to a module that cannot be seen.
func (l *loader) mayGainFiles(set *fileSet) bool {
	dir := set.moduleDir
	mayUseDir := func(unit *terragrunt.Unit) bool { return unit.MaySource(dir) }
	switch {
	case set.unit != nil && set.unit.Partial:
		return true
	case set.unit == nil && slices.ContainsFunc(l.partialUnits, mayUseDir): // a unit's copy gains nothing from others
		return true
	case l.called[dir]:
		return l.hasGeneratorInput(dir) // Terramate and Atmos write into what they run, not into its children
	}
	return slices.ContainsFunc(vfs.Upwards(l.Repository, dir), l.hasGeneratorInput)
}

// hasGeneratorInput reports whether a directory has settings of Terramate or Atmos.
func (l *loader) hasGeneratorInput(dir string) bool {
	if _, seen := l.generatorInput[dir]; !seen {
		entries, _ := l.Store.List(dir)
		l.generatorInput[dir] = slices.ContainsFunc(entries, isGeneratorInput) ||
			l.Store.Has(dir, "rootfs") && l.Store.Exists(filepath.Join(dir, atmosInImage))
	}
	return l.generatorInput[dir]
}

func isGeneratorInput(entry vfs.DirEntry) bool {
	switch strings.TrimPrefix(entry.Name, ".") {
	case "atmos.yaml", "atmos.yml", "atmos.d":
		return true
	}
	return filepath.Ext(strings.TrimSuffix(entry.Name, ".hcl")) == ".tm" || filepath.Ext(entry.Name) == ".tmgen"
}
