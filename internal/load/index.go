package load

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/load/parallel"
	"github.com/tfwire/tfwire/internal/load/remote"
	"github.com/tfwire/tfwire/internal/vfs"
)

// An index lists the directories of a repository that may have modules.
type index struct {
	// dirs is sorted.
	dirs []string
	// templates holds the directories that a scaffolding tool fills in. They are not entered.
	templates []string
	// linkedTo holds the configuration files that a link in another directory leads to. It is sorted.
	linkedTo []string
}

func (x *index) has(dir string) bool {
	_, found := slices.BinarySearch(x.dirs, dir)
	return found
}

// withPrefix returns the directories whose paths start with a text. The caller must not change the result.
func (x *index) withPrefix(prefix string) []string {
	start, _ := slices.BinarySearch(x.dirs, prefix)
	end := start
	for end < len(x.dirs) && strings.HasPrefix(x.dirs[end], prefix) {
		end++
	}
	return x.dirs[start:end]
}

func (x *index) with(other *index) *index {
	dirs := slices.Sorted(slices.Values(slices.Concat(x.dirs, other.dirs)))
	linkedTo := slices.Sorted(slices.Values(slices.Concat(x.linkedTo, other.linkedTo)))
	return &index{dirs: slices.Compact(dirs), templates: slices.Concat(x.templates, other.templates), linkedTo: linkedTo}
}

// SkipsDir reports whether a walk leaves out every directory of this name.
func SkipsDir(name string) bool {
	return strings.HasPrefix(name, ".") || name == "fixtures" || name == "testdata"
}

// walk lists the directories from top down, a level at a time. It follows no links and leaves out what Git ignores.
func walk(store *vfs.Store, top string) *index {
	return walkSkipping(store, top, func(_, name string) bool { return SkipsDir(name) })
}

func walkSkipping(store *vfs.Store, top string, skips func(dir, name string) bool) *index {
	type subdirectory struct {
		parent vfs.GitIgnore
		name   string
	}
	found := &index{}
	for level := []vfs.GitIgnore{store.GitIgnoreAt(top)}; len(level) > 0; {
		var next []subdirectory
		for _, ignore := range level {
			found.dirs = append(found.dirs, ignore.Dir)
			entries, _ := store.List(ignore.Dir)
			for _, entry := range entries {
				switch {
				case entry.Link && configs.IsConfigFile(entry.Name):
					found.addLink(store, filepath.Join(ignore.Dir, entry.Name))
				case !entry.Dir || ignore.Ignores(entry.Name, true) || skips(ignore.Dir, entry.Name):
				case entry.Name == "modules" && remote.HoldsDownloads(store, filepath.Join(ignore.Dir, entry.Name)):
				case strings.Contains(entry.Name, "{{"):
					found.templates = append(found.templates, filepath.Join(ignore.Dir, entry.Name))
				default:
					next = append(next, subdirectory{ignore, entry.Name})
				}
			}
		}
		level = parallel.Map(next, func(s subdirectory) vfs.GitIgnore { return s.parent.Enter(s.name) })
	}
	slices.Sort(found.dirs)
	slices.Sort(found.linkedTo)
	return found
}

func (x *index) addLink(store *vfs.Store, link string) {
	if target, err := store.Resolve(link); err == nil && filepath.Dir(target) != filepath.Dir(link) {
		x.linkedTo = append(x.linkedTo, target)
	}
}

// linksToMostOf reports whether other directories link to at least half of the files.
func (x *index) linksToMostOf(files []configs.File) bool {
	linked := 0
	for _, file := range files {
		if _, found := slices.BinarySearch(x.linkedTo, file.Path); found {
			linked++
		}
	}
	return linked > 0 && 2*linked >= len(files)
}
