package load

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load/localsource"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A selection is a request's paths with links resolved.
type selection struct {
	// trees holds the directories that are selected with all below them, and dirs those selected alone.
	trees, dirs, files []string
}

// bases returns the directory of each path.
func (s selection) bases() []string {
	bases := slices.Concat(s.trees, s.dirs)
	for _, file := range s.files {
		bases = append(bases, filepath.Dir(file))
	}
	return bases
}

func (l *loader) resolveSelection() (selection, error) {
	var s selection
	for _, dir := range l.request.Dirs {
		s.dirs = append(s.dirs, l.Store.ResolveAsFarAsPossible(dir))
	}
	for _, path := range l.request.Paths {
		dir, name := l.Store.ResolveAsFarAsPossible(filepath.Dir(path)), filepath.Base(path)
		switch {
		case l.Store.IsDir(path):
			s.trees = append(s.trees, l.Store.ResolveAsFarAsPossible(path))
		case !mayBeDeleted(name) && !l.Store.Exists(path):
			shown := strings.TrimPrefix(path, l.request.WorkDir+string(filepath.Separator))
			return s, fmt.Errorf("%s: no such file or directory", shown)
		case name == settings.FileName:
			s.trees = append(s.trees, dir)
		default:
			s.files = append(s.files, filepath.Join(dir, name))
		}
	}
	return s, nil
}

// mayBeDeleted guesses from its name whether a missing path is a deleted file, and not a typing mistake.
func mayBeDeleted(name string) bool {
	extensions := []string{".hcl", ".json", ".tfvars", ".tftpl", ".tpl", ".yml", ".yaml", ".sh", ".cfg"}
	return configs.IsConfigFile(name) || slices.Contains(extensions, filepath.Ext(name))
}

// findRepository returns the directory that bounds a run, and whether all of it should be searched for callers.
// Without Git that is the working directory, if everything selected lies in it.
func (l *loader) findRepository(selected []string) (top string, searchable bool) {
	workDir := l.Store.ResolveAsFarAsPossible(l.request.WorkDir)
	common := workDir
	if len(selected) > 0 {
		common = vfs.CommonDir(selected)
	}
	if top, ok := l.Store.GitTop(common); ok {
		return top, true
	}
	home, _ := os.UserHomeDir()
	if vfs.Within(workDir, common) && workDir != home && workDir != filepath.Dir(workDir) {
		return workDir, true
	}
	return common, len(selected) == 0 || slices.Contains(selected, common)
}

// buildIndex finds and walks the repository, and any selected directory that this walk leaves out.
func (l *loader) buildIndex(s selection) {
	top, searchable := l.findRepository(s.bases())
	l.Repository, l.SelectedDir, l.index = top, top, &index{}
	if bases := s.bases(); len(bases) > 0 {
		l.SelectedDir = vfs.CommonDir(bases)
	}
	if searchable && !l.request.Alone {
		l.index = l.request.Cache.walk(l.Store, top)
	}
	for _, tree := range s.trees {
		if !l.index.has(tree) {
			l.index = l.index.with(l.request.Cache.walk(l.Store, tree))
		}
	}
	unlisted := slices.DeleteFunc(s.bases(), func(dir string) bool {
		isTemplate := strings.Contains(strings.TrimPrefix(dir, top), "{{")
		return isTemplate || l.index.has(dir)
	})
	if len(unlisted) > 0 {
		l.index = l.index.with(&index{dirs: unlisted})
	}
}

// targets returns the selected directories that the settings do not exclude. Some may no longer exist.
func (l *loader) targets(s selection) map[string]bool {
	targets := map[string]bool{}
	add := func(dir string) {
		switch {
		case !l.index.has(dir):
		case !l.request.Settings.Excludes(dir):
			targets[dir] = true
		case l.hasModule(dir):
			l.skip(dir, finding.SkippedExcluded, "the settings exclude it")
		}
	}
	for _, tree := range s.trees {
		for _, dir := range l.index.withPrefix(tree) {
			if vfs.Within(tree, dir) {
				add(dir)
			}
		}
		for _, template := range l.index.templates {
			if vfs.Within(tree, template) {
				l.skip(template, finding.SkippedTemplate,
					"its name has a placeholder, so its files are not yet a configuration")
			}
		}
	}
	for _, dir := range s.dirs {
		add(dir)
	}
	for _, file := range s.files {
		l.Named[l.Store.ResolveAsFarAsPossible(file)] = true
		if !l.request.Settings.Excludes(file) {
			for _, dir := range l.modulesOf(file) {
				add(dir)
			}
		}
	}
	for _, unit := range l.AllUnits {
		if unit.Stack != "" && !targets[unit.Dir] && (targets[unit.Stack] || targets[unit.OwnDir]) {
			add(unit.Dir)
		}
	}
	return targets
}

// modulesOf returns the directories that a change to a file concerns.
func (l *loader) modulesOf(file string) []string {
	dir, name := filepath.Dir(file), filepath.Base(file)
	dirs := []string{dir}
	for _, unit := range l.AllUnits {
		if slices.Contains(unit.Reads, file) {
			dirs = append(dirs, unit.Dir)
		}
	}
	if configs.IsConfigFile(name) {
		return dirs
	}
	if configs.IsTest(name) && filepath.Base(dir) == "tests" {
		return append(dirs, filepath.Dir(dir))
	}
	// Any other file, such as a template, belongs to the nearest module, unless a unit reads it.
	above := vfs.Upwards(l.Repository, dir)
	if i := slices.IndexFunc(above, l.hasModule); i >= 0 && len(dirs) == 1 {
		return append(dirs, above[i])
	}
	return dirs
}

// hasModule reports whether a directory has configuration files or is a Terragrunt unit.
func (l *loader) hasModule(dir string) bool {
	return l.unitsIn[dir] != nil || localsource.HasConfigFiles(l.Store, dir)
}
