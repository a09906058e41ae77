package ansible

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// Sources returns, each once, the inventories that serve the modules being checked or are named themselves.
func Sources(g *wiring.Graph) []Source {
	r := &repository{store: g.Store, dir: g.Repository, searched: map[search][]Source{}}
	r.declared = sync.OnceValue(func() bool { return r.declaredInDir(r.dir) })
	var all []Source
	seen := map[string]bool{}
	add := func(dir string, found []Source) {
		for _, s := range found {
			if !seen[s.Path] && !g.Settings.Excludes(dir) && !g.GitIgnores(s.Path, false) {
				seen[s.Path], s.SelectedDir = true, dir
				all = append(all, s)
			}
		}
	}
	levels := searchEfforts(g)
	for _, root := range g.Roots {
		if level, hasHosts := levels[root.RootModule]; hasHosts && g.Scope[root.Dir] {
			add(root.Dir, r.in(root.Dir, allYAML))
			for _, dir := range r.upwards(root.Dir) {
				add(root.Dir, r.under(dir, level))
			}
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(g.Scope)) {
		add(dir, r.in(dir, likelyFiles))
	}
	for _, file := range slices.Sorted(maps.Keys(g.Named)) {
		if mayBeInventory(filepath.Base(file), allYAML) {
			add(filepath.Dir(file), r.at(file))
		}
	}
	return all
}

// searchEfforts says how hard to look for the inventories of each module that creates a machine or an
// ansible_host, itself or through its calls. Other modules are not in the map.
func searchEfforts(g *wiring.Graph) map[*wiring.Module]effort {
	levels := map[*wiring.Module]effort{}
	for _, m := range g.Modules {
		if firstHost(m) != nil {
			levels[m] = allYAML
			continue
		}
		if slices.ContainsFunc(m.ResourceBlocks, isMachine) {
			levels[m] = likelyFiles
		}
		for _, call := range m.Calls {
			if below, hasHosts := levels[call.To]; hasHosts || call.To == nil {
				levels[m] = max(levels[m], below)
			}
		}
	}
	return levels
}

func isMachine(r *configs.Resource) bool {
	return r.Mode == configs.Managed &&
		containsAny(r.Type, "_instance", "_virtual_machine", "_server", "_droplet", "_vm", "libvirt_domain")
}

// A Source is an inventory file as Ansible is given it. Its Path may be a link.
type Source struct {
	*Inventory
	Path string
	// SelectedDir is the directory, among those being checked, from which it was found.
	SelectedDir string

	repository *repository
}

// An effort says which files a search opens. In some repositories all YAML costs more than all Terraform files.
type effort int

const (
	likelyFiles effort = iota // those whose name or directory suggests Ansible
	allYAML
)

type search struct {
	dir   string
	level effort
}

// at returns the inventory at a path, if it is one.
func (r *repository) at(path string) []Source {
	if file := r.read(path); file != nil {
		if inventory := parseInventory(file); inventory != nil {
			return []Source{{Inventory: inventory, Path: path, repository: r}}
		}
	}
	return nil
}

// in returns the inventories of one directory.
func (r *repository) in(dir string, level effort) []Source {
	if !vfs.Within(r.dir, dir) {
		return nil
	}
	for step := range strings.SplitSeq(strings.TrimPrefix(dir, r.dir), string(filepath.Separator)) {
		if isNeverInventoryDir(step) {
			return nil
		}
		if isAnsibleDir(step) {
			level = allYAML
		}
	}
	var found []Source
	entries, _ := r.store.List(dir)
	for _, entry := range entries {
		if !entry.Dir && mayBeInventory(entry.Name, level) {
			found = append(found, r.at(filepath.Join(dir, entry.Name))...)
		}
	}
	return found
}

// under returns the inventories in a directory, and in those below it that have no module.
func (r *repository) under(dir string, level effort) []Source {
	found, seen := r.searched[search{dir, level}]
	if seen {
		return found
	}
	found = r.in(dir, level)
	entries, _ := r.store.List(dir)
	for _, entry := range entries {
		isTestData := entry.Name == "fixtures" || entry.Name == "testdata"
		if !entry.Dir || isTestData || isNeverInventoryDir(entry.Name) || strings.HasPrefix(entry.Name, ".") {
			continue
		}
		inner := filepath.Join(dir, entry.Name)
		if (level == allYAML || isAnsibleDir(entry.Name)) && !r.hasModule(inner) {
			found = append(found, r.under(inner, allYAML)...)
		}
	}
	r.searched[search{dir, level}] = found
	return found
}

func (r *repository) hasModule(dir string) bool {
	entries, _ := r.store.List(dir)
	return slices.ContainsFunc(entries, func(e vfs.DirEntry) bool { return !e.Dir && configs.IsConfigFile(e.Name) })
}

func isYAML(name string) bool {
	return strings.HasSuffix(name, ".yml") || strings.HasSuffix(name, ".yaml")
}

func mayBeInventory(name string, level effort) bool {
	if isYAML(name) {
		return level == allYAML || containsAny(name, "inventor", "hosts", "terraform", "tofu", "tfstate", "ansible")
	}
	return name == "inventory" || name == "terraform_state"
}

func isAnsibleDir(name string) bool { return containsAny(name, "ansible", "inventor", "playbook") }

func isNeverInventoryDir(name string) bool {
	others := []string{"roles", "group_vars", "host_vars", vendorDir, "node_modules", "site-packages"}
	return slices.Contains(others, name) || strings.Contains(name, "{{")
}

func containsAny(name string, words ...string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
}
