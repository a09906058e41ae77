package load

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/load/parallel"
	"github.com/tfwire/tfwire/internal/vfs"
)

// An index lists the directories of a repository that may have modules.
type index struct {
	// dirs is sorted.
	dirs []string
	// templates holds the directories that a scaffolding tool fills in. They are not entered.
	templates []string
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
	return &index{dirs: slices.Compact(dirs), templates: slices.Concat(x.templates, other.templates)}
}

// SkipsDir reports whether a walk leaves out every directory of this name.
func SkipsDir(name string) bool {
	return strings.HasPrefix(name, ".") || name == "fixtures" || name == "testdata"
}

// walk lists the directories from top down, a level at a time. It follows no links and leaves out what Git ignores.
func walk(store *vfs.Store, top string) *index {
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
				case !entry.Dir || SkipsDir(entry.Name) || ignore.Ignores(entry.Name, true):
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
	return found
}
