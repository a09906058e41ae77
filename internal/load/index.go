package load

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tfwire/tfwire/internal/vfs"
)

// An index is the result of a walk.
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

// under returns the directory, if it is listed, and all listed below it.
func (x *index) under(dir string) []string {
	var dirs []string
	start, _ := slices.BinarySearch(x.dirs, dir)
	for _, candidate := range x.dirs[start:] {
		if !strings.HasPrefix(candidate, dir) {
			break
		}
		if vfs.Within(dir, candidate) {
			dirs = append(dirs, candidate)
		}
	}
	return dirs
}

func (x *index) with(other *index) *index {
	join := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	return &index{dirs: join(x.dirs, other.dirs), templates: join(x.templates, other.templates)}
}

type walker struct {
	store *vfs.Store
	group errgroup.Group
	mutex sync.Mutex
	found index
}

// walk lists the directories from top down. It follows no links.
func walk(store *vfs.Store, top string) *index {
	w := &walker{store: store}
	w.group.SetLimit(runtime.GOMAXPROCS(0))
	w.enter(top, store.GitIgnoreAt(top))
	_ = w.group.Wait()
	slices.Sort(w.found.dirs)
	slices.Sort(w.found.templates)
	return &w.found
}

// SkipsDir reports whether a walk leaves out every directory of this name.
func SkipsDir(name string) bool {
	return strings.HasPrefix(name, ".") || name == "fixtures" || name == "testdata"
}

func (w *walker) enter(dir string, ignore vfs.GitIgnore) {
	w.record(&w.found.dirs, dir)
	entries, _ := w.store.List(dir)
	for _, entry := range entries {
		if !entry.Dir || SkipsDir(entry.Name) {
			continue
		}
		inner := filepath.Join(dir, entry.Name)
		descend := func() error {
			w.enter(inner, ignore.Enter(entry.Name))
			return nil
		}
		switch {
		case ignore.Ignores(entry.Name, true):
		case strings.Contains(entry.Name, "{{"):
			w.record(&w.found.templates, inner)
		case !w.group.TryGo(descend):
			_ = descend()
		}
	}
}

func (w *walker) record(list *[]string, dir string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	*list = append(*list, dir)
}
