package history

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/state"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A NamedState is a state, and how a message refers to it.
type NamedState struct {
	*state.State
	Name string
}

// localStates returns the paths of the states that the local backend keeps for a root, one for each workspace.
// A file of that name beside another backend is a leftover.
func localStates(root *wiring.Root) (paths []string) {
	store, name, workspaces := root.RootModule.Graph.Store, "terraform.tfstate", "terraform.tfstate.d"
	backend := backendOf(root)
	if root.Unit != nil || backend != nil && backend.Label(0) != "local" {
		return nil
	}
	if backend != nil && backend.Attribute("path") != nil {
		name, _ = backend.Attribute("path").Value.String()
	}
	if name != "" && (backend != nil || store.Has(root.Dir, name)) {
		paths = append(paths, vfs.Absolute(root.Dir, name))
	}
	if store.Has(root.Dir, workspaces) {
		entries, _ := store.List(filepath.Join(root.Dir, workspaces))
		for _, entry := range entries {
			paths = append(paths, filepath.Join(root.Dir, workspaces, entry.Name, "terraform.tfstate"))
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		resolved, err := store.Resolve(path)
		return err != nil || !vfs.Within(root.RootModule.Graph.Repository, resolved)
	})
}

// A stateFile is a state as it was read when the file had that size and time.
type stateFile struct {
	size, modified int64
	state          *state.State
	err            error
}

// readState returns nil for an empty file, which the engines take for no state.
func (c *Cache) readState(store *vfs.Store, path string) (*state.State, error) {
	file, err := store.FileSystem().Open(path)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, pathError.Err
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil, vfs.ErrNotRegular
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	read := c.states[path]
	if read.size != info.Size() || read.modified != info.ModTime().UnixNano() {
		read = stateFile{size: info.Size(), modified: info.ModTime().UnixNano()}
		if read.size > 0 {
			read.state, read.err = state.Read(file)
		}
		put(&c.states, path, read)
	}
	return read.state, read.err
}

// Refresh forgets the states that have changed on disk, and reports whether any has. It may run beside a comparison.
func (c *Cache) Refresh(store *vfs.Store) (changed bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for path, read := range c.states {
		info, err := store.FileSystem().Lstat(store.ResolveAsFarAsPossible(path))
		if err != nil || read.size != info.Size() || read.modified != info.ModTime().UnixNano() {
			delete(c.states, path)
			changed = true
		}
	}
	return changed
}

// rootOfState returns the directory of the one root that a state can be meant for.
func rootOfState(g *wiring.Graph, selected []string) (string, error) {
	var dirs, inScope []string
	for _, root := range g.Roots {
		if isDeployed(root) && !slices.Contains(dirs, root.Dir) {
			dirs = append(dirs, root.Dir)
			if g.Scope[root.Dir] {
				inScope = append(inScope, root.Dir)
			}
		}
	}
	if len(selected) == 1 && slices.Contains(dirs, g.Store.ResolveAsFarAsPossible(selected[0])) {
		return g.Store.ResolveAsFarAsPossible(selected[0]), nil
	}
	if len(inScope) == 0 {
		inScope = dirs
	}
	if len(inScope) != 1 {
		return "", fmt.Errorf("a state belongs to one root, and %d are selected; name the directory of its root", len(inScope))
	}
	return inScope[0], nil
}

// state returns the changes that a state shows.
func (c *comparer) state(s NamedState) []*Change {
	var changes changeSet
	configs := map[*state.ProviderConfig]*Config{}
	for _, r := range s.Resources {
		if configs[r.Config] == nil {
			configs[r.Config] = c.configIn(r.Config)
		}
		before := configs[r.Config]
		for _, key := range r.Keys {
			address := r.Address
			if key != "" {
				address = slices.Clone(address)
				address[len(address)-1].Key = key
			}
			if change := c.inState(r, address, before); change.Effect != 0 {
				if change.At.IsZero() {
					change.At, change.Module = c.homeOfAddress(r.Config)
				}
				change.State, change.Resources, change.Removed = s.Name, only(address...), removedBlock(c.now, address)
				changes.add(change)
			}
		}
	}
	return changes.all
}

func (c *comparer) inState(r state.Resource, address addrs.Address, before *Config) Change {
	if before.Key.Provider.Namespace == addrs.LegacyNamespace {
		legacy := &Config{Binding: wiring.Binding{Key: addrs.ProviderConfigKey{Provider: before.Key.Provider}}}
		at, m := homeOf(c.now, before.Key.Provider), c.now.module
		return Change{Effect: Stranded, Loss: LegacyAddress, Root: c.now.root, Before: legacy, At: at, Module: m}
	}
	if !r.Managed {
		return Change{}
	}
	to := follow(c.now, address).address
	stays, in, sure := c.now.resource(to)
	if stays != nil {
		_, dropped := in.instanceOf(stays.Config.Block, to[len(to)-1].Key)
		if after := in.config(stays.ProviderKey); dropped && after.lacksInstance(before) {
			return c.stranded(InstanceGone, before, after)
		}
	} else if after, loss := c.atAddress(r.Config.Module, before); sure && loss != 0 {
		return c.stranded(loss, before, after)
	}
	return Change{}
}

// configIn returns the configuration that an address in a state stands for: that of the base, if the base has it.
func (c *comparer) configIn(written *state.ProviderConfig) *Config {
	key, root := written.ProviderConfigKey, c.now.root
	// OpenTofu takes over the providers of Terraform's registry, unless the configuration spells out that host.
	// If the engine is a guess, the state may as well be the other engine's own.
	mayChangeHost := key.Provider.IsPublic() && (root.Engine() == addrs.OpenTofu || root.EngineGuessed)
	isRequired := func(r *wiring.Requirement) bool { return r.Provider == key.Provider }
	if mayChangeHost && !slices.ContainsFunc(root.Requirements(), isRequired) {
		key.Provider.Host = root.Engine().Host()
	}
	if c.old != nil {
		if owner, _ := c.old.find(written.Module); owner != nil && owner.module != nil {
			old := owner.config(key)
			if old.owner == owner && old.Kind == wiring.Configured && old.repeated() == (written.Key != "") {
				return old.instance(written.Key)
			}
		}
	}
	return &Config{Binding: wiring.Binding{Key: key}, InstanceKey: written.Key, InModule: written.Module.String()}
}

// homeOfAddress returns where the provider block that a state names would be looked for.
func (c *comparer) homeOfAddress(config *state.ProviderConfig) (text.Range, *wiring.Module) {
	in := c.now
	for _, step := range config.Module {
		child := in.enter(step)
		if child == nil || child.module == nil {
			break
		}
		in = child
	}
	if in.call != nil {
		return visible(in.parent, in.call.Block.Header)
	}
	return homeOf(in, config.Provider), in.module
}
