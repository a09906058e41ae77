package hook

import (
	"bytes"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/vfs"
)

var (
	// moduleInput matches the files, other than configuration and tests, that belong to a module by their name alone.
	moduleInput = regexp.MustCompile(`\.(hcl|hcl\.json|tftpl)$|(^terraform|\.auto)\.tfvars(\.json)?$`)
	// configTemplate matches a template from which a tool renders a configuration file.
	configTemplate = regexp.MustCompile(`\.(tf|tofu)\.\w+$`)
	// ansibleSettings matches the files that decide whether Ansible can read an inventory.
	ansibleSettings = regexp.MustCompile(`^(ansible\.cfg|(requirements|galaxy|execution-environment)\.ya?ml)$`)
)

// A selection gathers the files whose modules a change concerns. A file that governs a directory selects the tracked
// files there, and not the directory itself, so that what the user excludes or has not yet added stays out.
type selection struct {
	Call
	// tracked is sorted.
	tracked []string
	deleted map[string]bool
	// named has the selected files that the user's patterns are known to admit. found has those that are yet to be tested.
	named, found map[string]bool
	searched     map[search]bool
}

// selectPaths returns the paths to check for the passed files and the deleted ones, sorted.
func (c Call) selectPaths(passed []string) ([]string, error) {
	deleted, err := c.Change.Deleted()
	if err != nil {
		return nil, err
	}
	deleted = c.wouldPass(deleted)
	changed := slices.Concat(passed, deleted)
	if len(changed) == 0 {
		return nil, nil
	}
	s := selection{Call: c, deleted: setOf(deleted), named: map[string]bool{}, found: map[string]bool{}, searched: map[search]bool{}}
	if s.tracked, err = c.Change.Tracked(); err != nil {
		return nil, err
	}
	var others []string
	for _, name := range changed {
		if s.addByName(name) {
			others = append(others, name)
		}
	}
	s.addMentioners(others)
	for name := range s.found {
		if c.admits(name) {
			s.named[name] = true
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.named)), isSkipped), nil
}

// addByName selects what a changed file concerns by its name, and reports whether others may mention it too.
func (s selection) addByName(name string) (mayBeMentioned bool) {
	dir, base := path.Dir(name), path.Base(name)
	switch {
	case load.ChoosesEngines(name): // some of these lie in hidden directories
		for _, governed := range s.dirsWithOtherEngine(name) {
			s.addBelow(governed, moduleFiles)
		}
		return false
	case base == settings.FileName:
		if !s.addBelow(dir, moduleFiles) {
			s.named[name] = true // it may still have a fault
		}
		return false
	case s.standsForItsModule(name):
		s.named[name] = true
		if s.deleted[name] && isTerragruntFile(base) {
			s.addBelow(dir, units) // they may have included it
			return true
		}
		return isYAML(base) || path.Ext(base) == ".tftpl"
	case configTemplate.MatchString(base):
		s.addBelow(dir, ownFiles)
	case ansibleSettings.MatchString(base) && !isSkipped(name):
		s.addBelow(".", inventories)
	}
	return true
}

// standsForItsModule reports whether it is enough to hand a changed path to a check, which then finds the modules itself.
func (c Call) standsForItsModule(name string) bool {
	base := path.Base(name)
	return configs.IsConfigFile(base) || configs.IsTest(base) || moduleInput.MatchString(base) && base != settings.FileName ||
		c.isYAMLWith(name, "cloud.terraform") || c.isYAMLWith(name, "#cloud-config") || c.store.IsDir(vfs.Absolute(c.dir, name))
}

// dirsWithOtherEngine returns the directories for which a file now makes another choice, so that a new release of some
// other tool in .tool-versions selects nothing. A file that is passed unchanged counts in full.
func (s selection) dirsWithOtherEngine(name string) (dirs []string) {
	var was, is map[string]string
	file := s.read(name)
	if file != nil {
		is = load.EngineChoices(name, file.Bytes)
	}
	if content, found := s.Change.Before(name); found && (file == nil || !bytes.Equal(content, file.Bytes)) {
		was = load.EngineChoices(name, content)
	}
	for _, choices := range []map[string]string{was, is} {
		dirs = append(dirs, filter(slices.Collect(maps.Keys(choices)), func(dir string) bool { return was[dir] != is[dir] })...)
	}
	return dirs
}

// A search is for the files of one kind in and below a directory.
type search struct {
	dir  string
	kind fileKind
}

type fileKind int

const (
	moduleFiles fileKind = iota
	// ownFiles are the moduleFiles of the directory itself.
	ownFiles
	units
	inventories
)

func (s selection) finds(wanted search, name string) bool {
	base := path.Base(name)
	isUnit := strings.HasPrefix(base, "terragrunt.") && isTerragruntFile(base)
	switch wanted.kind {
	case moduleFiles:
		return configs.IsConfigFile(base) || isUnit
	case ownFiles:
		return configs.IsConfigFile(base) && path.Dir(name) == wanted.dir
	case units:
		return isUnit
	default:
		return s.isYAMLWith(name, "cloud.terraform")
	}
}

// addBelow selects the tracked files of a kind in and below a directory, and reports whether there are any.
func (s selection) addBelow(dir string, kind fileKind) bool {
	key := search{dir, kind}
	if found, done := s.searched[key]; done {
		return found
	}
	s.searched[key] = false
	prefix := strings.TrimPrefix(dir+"/", "./")
	first, _ := slices.BinarySearch(s.tracked, prefix)
	for _, name := range s.tracked[first:] {
		if !strings.HasPrefix(name, prefix) {
			break
		}
		if s.finds(key, name) {
			s.found[name], s.searched[key] = true, true
		}
	}
	return s.searched[key]
}

// isSkipped reports whether a file lies in a directory that the search for modules leaves out.
func isSkipped(name string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(dir string) bool {
		return strings.Trim(dir, ".") != "" && load.SkipsDir(dir)
	})
}

// isTerragruntFile reports whether a name may be that of a unit, a stack or a file that they include.
func isTerragruntFile(base string) bool {
	return path.Ext(strings.TrimSuffix(base, ".json")) == ".hcl" && !strings.HasPrefix(base, ".") && !configs.IsTest(base)
}

func isYAML(name string) bool { return path.Ext(name) == ".yml" || path.Ext(name) == ".yaml" }

func (c Call) isYAMLWith(name, words string) bool {
	if !isYAML(name) {
		return false
	}
	file := c.read(name)
	return file != nil && file.Contains(words)
}
