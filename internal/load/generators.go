package load

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/load/terragrunt"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

// mayGainFiles reports whether a tool or a user may add files to a module that cannot be seen.
func (l *loader) mayGainFiles(set *fileSet) bool {
	if set.unit == nil && l.IsRemote(set.dir) {
		return false
	}
	return l.mayGainOverrides(set) || set.unit == nil && l.providerTemplate(set) != ""
}

// mayGainOverrides is mayGainFiles for files of any name. A template gives only the file that it is named for.
func (l *loader) mayGainOverrides(set *fileSet) bool {
	dir := set.moduleDir
	mayUseDir := func(unit *terragrunt.Unit) bool { return unit.MaySource(dir) }
	switch {
	case set.unit != nil && set.unit.Partial, len(set.awaitedLinks) > 0, set.purpose == linkedElsewhere:
		return true
	case l.IsRemote(dir):
		return false
	case set.unit == nil && slices.ContainsFunc(l.partialUnits, mayUseDir): // a unit's copy gains nothing from others
		return true
	case l.called[dir] && !l.atmosRuns(dir):
		return l.hasGeneratorInput(dir) // Terramate and Atmos write into what they run, not into its children
	}
	return slices.ContainsFunc(vfs.Upwards(l.Repository, dir), l.hasGeneratorInput)
}

// whyIncomplete says who may add files to a directory.
func (l *loader) whyIncomplete(dir string) string {
	if name := l.providerTemplate(l.fileSet(dir)); name != "" {
		return "the template " + name + " may add provider blocks to it"
	}
	if l.fileSet(dir).purpose == linkedElsewhere {
		return "its files are judged in the directories that link to them"
	}
	return "Terragrunt, Terramate or Atmos may add files to it"
}

var (
	templateExtensions = []string{".erb", ".gotmpl", ".in", ".j2", ".jinja", ".jinja2", ".template", ".tftpl", ".tmpl", ".tpl"}
	providerBlock      = regexp.MustCompile(`(?m)^[ \t]*provider[ \t]+"[^\n]*"[ \t]*\{`)
	stackBlock         = regexp.MustCompile(`(?m)^stack[ \t]*\{`)
)

// providerTemplate returns the name of a template with provider blocks that is yet to be rendered into a directory,
// or "". One that the module's own files name does not count: the engine renders it, and too late.
func (l *loader) providerTemplate(set *fileSet) string {
	entries, _ := l.Store.List(set.dir)
	for _, entry := range entries {
		extension := filepath.Ext(entry.Name)
		if !slices.Contains(templateExtensions, extension) {
			continue
		}
		stem := strings.TrimSuffix(entry.Name, extension)
		rendersOrNames := func(file configs.File) bool {
			return file.Name == stem || file.Name == stem+".tf" || file.Source != nil && file.Source.Contains(entry.Name)
		}
		if !slices.ContainsFunc(set.files, rendersOrNames) && l.fileMatches(set.dir, entry.Name, providerBlock) {
			return entry.Name
		}
	}
	return ""
}

func (l *loader) isTerramateStack(dir string) bool {
	entries, _ := l.Store.List(dir)
	return l.hasGeneratorInput(dir) && slices.ContainsFunc(entries, func(entry vfs.DirEntry) bool {
		return isGeneratorInput(entry) && l.fileMatches(dir, entry.Name, stackBlock)
	})
}

func (l *loader) fileMatches(dir, name string, pattern *regexp.Regexp) bool {
	file, err := l.Store.Read(filepath.Join(dir, name))
	return err == nil && pattern.Match(bytes.TrimPrefix(file.Bytes, []byte(text.BOM)))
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
