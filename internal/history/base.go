package history

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/git"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A Base is the commit that the working tree is compared with. It keeps what it has read for later runs.
type Base struct {
	*git.Revision
	// Store has the files of the commit at the paths of the working tree, with those that Git does not track.
	// Cache is for loading from it.
	Store *vfs.Store
	Cache *load.Cache

	work *vfs.Store
	// graphs has the last roots that were resolved for each engine.
	graphs map[addrs.Engine]resolved
}

type resolved struct {
	dirs  []string
	graph *wiring.Graph
}

// NewBase returns the base for a revision. It is valid for as long as the files in work stay as they are.
func NewBase(revision *git.Revision, work *vfs.Store) *Base {
	b := &Base{Revision: revision, Cache: &load.Cache{}, work: work}
	b.Store = revision.Store(work, b.takesOver)
	return b
}

// takesOver reports whether an untracked file has something that the commit has in another file of the directory.
// The file is then a part of the change that is not yet added to Git, and not a local addition.
func (b *Base) takesOver(path string) bool {
	dir, name := filepath.Dir(path), filepath.Base(path)
	if !configs.IsConfigFile(name) || configs.IsOverride(name) || !b.Had(dir) {
		return false
	}
	own := namesIn(configs.ReadFile(b.work, dir, name))
	return slices.ContainsFunc(b.Names(dir), func(other string) bool {
		changed := configs.IsConfigFile(other) && b.Differs(b.work, filepath.Join(dir, other))
		isOwn := func(declared string) bool { return slices.Contains(own, declared) }
		return changed && slices.ContainsFunc(namesIn(configs.ReadFile(b.Store, dir, other)), isOwn)
	})
}

// namesIn returns what a file declares, and a module can have only once.
func namesIn(file configs.File) (names []string) {
	m := configs.NewModule("", []configs.File{file}, addrs.OpenTofu)
	for _, r := range m.ResourceBlocks {
		names = append(names, r.Address())
	}
	for _, call := range m.ModuleCalls {
		names = append(names, "module."+call.Name)
	}
	for _, block := range m.ProviderBlocks {
		names = append(names, "provider."+block.String())
	}
	for _, entry := range m.RequiredProviders {
		names = append(names, "required_providers."+entry.Name)
	}
	for name := range m.Locals {
		names = append(names, "local."+name)
	}
	for name := range m.Variables {
		names = append(names, "var."+name)
	}
	return names
}

// reached returns the roots that were in the commit, and that read a file which differs from it. If none of the
// modules that a root has now differs, it had the same modules then.
func (b *Base) reached(roots []*wiring.Root) []*wiring.Root {
	differs := map[string]bool{}
	moduleDiffers := func(m *wiring.Module) bool {
		if _, seen := differs[m.Dir]; !seen {
			differs[m.Dir] = b.dirDiffers(m.Graph.Store, m.Dir)
		}
		return differs[m.Dir]
	}
	return slices.DeleteFunc(slices.Clone(roots), func(root *wiring.Root) bool {
		store := root.RootModule.Graph.Store
		fileDiffers := func(path string) bool { return b.Differs(store, path) }
		unitDiffers := root.Unit != nil && (b.dirDiffers(store, cmp.Or(root.Unit.OwnDir, root.Dir)) || slices.ContainsFunc(root.Unit.Reads, fileDiffers))
		wasInput := func(name string) bool { return isInput(name) && b.Had(filepath.Join(root.WrittenIn(), name)) }
		lockDiffers := fileDiffers(filepath.Join(root.Dir, configs.LockFileName))
		changed := unitDiffers || lockDiffers || slices.ContainsFunc(root.Modules, moduleDiffers)
		return !changed || !slices.ContainsFunc(b.Names(root.WrittenIn()), wasInput)
	})
}

func isInput(name string) bool {
	stem := strings.TrimSuffix(name, ".json")
	return configs.IsConfigFile(name) || strings.HasSuffix(stem, ".tfvars") || stem == "terragrunt.hcl" || name == "terragrunt.stack.hcl"
}

func (b *Base) dirDiffers(store *vfs.Store, dir string) bool {
	return slices.ContainsFunc(b.Names(dir), func(name string) bool {
		if !isInput(name) {
			return false
		}
		path := filepath.Join(dir, name)
		target := store.ResolveAsFarAsPossible(path)
		return b.Differs(store, path) || target != path && b.Differs(store, target)
	})
}

// resolve returns the graph that some roots of one engine had in the commit. Their callers are not looked for.
func (b *Base) resolve(now *wiring.Graph, dirs []string, e addrs.Engine) (*wiring.Graph, error) {
	if last := b.graphs[e]; slices.Equal(last.dirs, dirs) {
		return last.graph, nil
	}
	// What the commit shows of the engine and of the directories' roles would look like a change if it differed.
	asNow := settings.Settings{Engine: e, Mirrored: now.Settings.For(dirs[0]).Mirrored}
	for _, dir := range dirs {
		put(&asNow.RootDirs, dir, true)
	}
	s := settings.NewTree(b.Store, nil, asNow)
	loaded, err := load.Load(load.Request{
		Store: b.Store, Cache: b.Cache, Settings: s, WorkDir: now.Repository, Dirs: dirs, Alone: true,
		Present: now.Workspace,
	})
	if err != nil {
		return nil, err
	}
	put(&b.graphs, e, resolved{dirs, wiring.Build(loaded)})
	return b.graphs[e].graph, nil
}
