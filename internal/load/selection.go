package load

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A selection is a request's paths with links resolved.
type selection struct {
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
		switch {
		case l.Store.IsDir(path):
			s.trees = append(s.trees, l.Store.ResolveAsFarAsPossible(path))
		case !mayBeDeleted(filepath.Base(path)) && !l.Store.Exists(path):
			return s, fmt.Errorf("%s: no such file or directory", displayPath(l.request.WorkDir, path))
		case filepath.Base(path) == settings.FileName:
			s.trees = append(s.trees, l.Store.ResolveAsFarAsPossible(filepath.Dir(path)))
		default:
			s.files = append(s.files, filepath.Join(l.Store.ResolveAsFarAsPossible(filepath.Dir(path)), filepath.Base(path)))
		}
	}
	return s, nil
}

// mayBeDeleted tells a file that was deleted from a mistyped path, as well as a name can.
func mayBeDeleted(name string) bool {
	return configs.IsConfigFile(name) || configs.IsTest(name) ||
		slices.Contains([]string{".hcl", ".json", ".tfvars", ".tftpl", ".tpl", ".yml", ".yaml", ".sh", ".cfg"}, filepath.Ext(name))
}

func displayPath(workDir, path string) string {
	if relative, err := filepath.Rel(workDir, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

// buildIndex walks the repository, and any selected directory that the walk would leave out.
func (l *loader) buildIndex(s selection, searchable bool) {
	l.index = &index{}
	if searchable && !l.request.Alone {
		l.index = l.request.Cache.walk(l.Store, l.Repository)
	}
	for _, tree := range s.trees {
		if !l.index.has(tree) {
			l.index = l.index.with(l.request.Cache.walk(l.Store, tree))
		}
	}
	unlisted := slices.DeleteFunc(s.bases(), func(dir string) bool { return l.index.has(dir) || isTemplate(l.Repository, dir) })
	if len(unlisted) > 0 {
		l.index = l.index.with(&index{dirs: unlisted})
	}
}

func isTemplate(repository, dir string) bool {
	return strings.Contains(strings.TrimPrefix(dir, repository), "{{")
}

// targets returns the directories that the selection is about. Some may no longer exist.
func (l *loader) targets(s selection) map[string]bool {
	targets := map[string]bool{}
	add := func(dir string) {
		switch {
		case !l.index.has(dir):
		case !l.request.Settings.Excludes(dir):
			targets[dir] = true
		case l.holdsModule(dir):
			l.skip(dir, finding.SkippedExcluded, "the settings exclude it")
		}
	}
	for _, tree := range s.trees {
		for _, dir := range l.index.under(tree) {
			add(dir)
		}
		for _, template := range l.index.templates {
			if vfs.Within(tree, template) {
				l.skip(template, finding.SkippedTemplate, "its name has a placeholder, so its files are not yet a configuration")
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
	if i := slices.IndexFunc(l.upwards(dir), l.holdsModule); i >= 0 && len(dirs) == 1 {
		return append(dirs, l.upwards(dir)[i])
	}
	return dirs
}

// holdsModule reports whether a directory has configuration files or is a Terragrunt unit.
func (l *loader) holdsModule(dir string) bool {
	entries, _ := l.Store.List(dir)
	return l.unitIn[dir] != nil || slices.ContainsFunc(entries, func(e vfs.DirEntry) bool { return !e.Dir && configs.IsConfigFile(e.Name) })
}
