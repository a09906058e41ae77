package tflint

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/tflint/host"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/project"
)

// A walk predicts from the files what tflint --recursive does in each directory below its base.
// Every worker makes one, so it reads as few directories as it can.
type walk struct {
	run   host.Run
	store *vfs.Store
	base  string

	cache   load.Cache
	workers map[string]worker
	// usual is the text of tflint's settings in the first directory that has a worker.
	usual string
}

// A worker is the prediction for one directory.
type worker struct {
	// finishes is set when tflint runs this plugin there and prints its issues.
	finishes bool
	// skipped is set when tfwire's own search for modules skips the directory. It is then checked only if called.
	skipped bool
}

func newWalk(run host.Run, store *vfs.Store, base string) *walk {
	w := &walk{run: run, store: store, base: base, workers: map[string]worker{}}
	w.anyIn(base, func(dir string) bool {
		config, starts := w.startsPlugin(dir)
		if starts {
			w.usual = config.Content
		}
		return starts
	})
	return w
}

// prints reports whether a directory's own worker is sure to print findings.
func (w *walk) prints(dir string) bool { return w.worker(dir).finishes && !w.worker(dir).skipped }

// canLead reports whether a directory's worker would finish, and has the usual settings.
func (w *walk) canLead(dir string) bool { return w.worker(dir).finishes && w.hasUsualSettings(dir) }

func (w *walk) hasLeader() bool { return w.anyIn(w.base, w.canLead) }

// isLeader reports whether a directory is the first, in tflint's order, that can lead. It searches backwards, since
// any earlier one that can lead settles it. A forward search would make every worker load the first, often the largest.
func (w *walk) isLeader(dir string) bool {
	if !w.canLead(dir) {
		return false
	}
	for ; dir != w.base; dir = filepath.Dir(dir) {
		siblings := w.subdirectories(filepath.Dir(dir))
		for _, earlier := range slices.Backward(siblings[:max(slices.Index(siblings, dir), 0)]) {
			if w.anyIn(earlier, w.canLead) {
				return false
			}
		}
		if w.canLead(filepath.Dir(dir)) {
			return false
		}
	}
	return true
}

// anyIn tries a directory and all below it, in tflint's order.
func (w *walk) anyIn(dir string, matches func(dir string) bool) bool {
	anyBelow := func(inner string) bool { return w.anyIn(inner, matches) }
	return matches(dir) || slices.ContainsFunc(w.subdirectories(dir), anyBelow)
}

func (w *walk) subdirectories(dir string) []string {
	var dirs []string
	entries, _ := w.store.List(dir)
	for _, entry := range entries {
		if entry.Dir && !isHidden(entry.Name) {
			dirs = append(dirs, filepath.Join(dir, entry.Name))
		}
	}
	return dirs
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") }

// steps returns the names that lead from the base to a directory below it.
func (w *walk) steps(dir string) []string {
	return strings.Split(strings.TrimPrefix(dir, w.base), string(filepath.Separator))
}

func (w *walk) hasUsualSettings(dir string) bool {
	config, _ := w.run.ConfigIn(w.store, dir)
	return config.Content == w.usual
}

func (w *walk) startsPlugin(dir string) (host.Config, bool) {
	entries, _ := w.store.List(dir)
	hasTerraformFile := slices.ContainsFunc(entries, func(e vfs.DirEntry) bool {
		return !e.Dir && configs.IsConfigFile(e.Name) && configs.SharedName(e.Name) == ""
	})
	if !hasTerraformFile || !vfs.Within(w.base, dir) || slices.ContainsFunc(w.steps(dir), isHidden) {
		return host.Config{}, false
	}
	config, err := w.run.ConfigIn(w.store, dir)
	return config, err == nil && config.Enables(project.Name)
}

func (w *walk) worker(dir string) worker {
	if _, known := w.workers[dir]; !known {
		w.workers[dir] = w.predict(dir)
	}
	return w.workers[dir]
}

func (w *walk) predict(dir string) worker {
	config, starts := w.startsPlugin(dir)
	if !starts || len(config.ActiveProviderRules()) > 0 && host.MayAbort(readModule(w.store, dir)) {
		return worker{}
	}
	tree, err := load.Load(load.Request{
		Store: w.store, Cache: &w.cache, Settings: settings.NewTree(w.store, nil, settings.Settings{Engine: addrs.Terraform}),
		WorkDir: w.base, Dirs: []string{dir}, Alone: true,
	})
	if err != nil {
		return worker{}
	}
	ignored := tree.GitIgnores(dir, true) && !tree.GitIgnores(w.base, true)
	found := worker{skipped: ignored || slices.ContainsFunc(w.steps(dir), load.SkipsDir)}
	at := slices.IndexFunc(tree.RootModules, func(root *load.Root) bool { return root.Module.Dir == dir })
	if at >= 0 {
		found.finishes = w.loads(tree.RootModules[at].Module, map[*load.Module]bool{})
	} else {
		found.finishes = parses(readModule(w.store, dir)) // a tree that tfwire does not check
	}
	return found
}

// loads reports whether tflint's loader accepts a module and all that it calls.
func (w *walk) loads(m *load.Module, seen map[*load.Module]bool) bool {
	if seen[m] {
		return true
	}
	seen[m] = true
	return parses(m.Module) && !slices.ContainsFunc(m.Links, func(link load.Link) bool {
		if link.Target != nil {
			return !link.Target.Installed && !w.loads(link.Target, seen) // by default it follows only local calls
		}
		return link.Fault == load.Loop || link.Dir != "" && !w.store.Exists(link.Dir)
	})
}

func parses(m *configs.Module) bool {
	repeatsKey := func(e *configs.RequiredProvider) bool { return e.Repeats != nil && e.Repeats.In == e.In }
	hasRepeat := func(r *configs.RequiredProviders) bool { return slices.ContainsFunc(r.Entries, repeatsKey) }
	hasFault := func(f configs.ParsedFile) bool { return f.Doc.Fault != nil }
	return !slices.ContainsFunc(m.Files, hasFault) && !slices.ContainsFunc(m.RequiredProvidersBlocks, hasRepeat)
}
