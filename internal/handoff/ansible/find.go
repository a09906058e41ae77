package ansible

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/vfs"
)

// Found is an inventory and the path that leads to it, which may be a link.
type Found struct {
	*Inventory
	At string
	// LedBy is the selected directory through which it was found.
	LedBy string
}

// A breadth says which files a search opens. Opening all YAML would cost some repositories more than their Terraform does.
type breadth int

const (
	// hinted opens the files whose name or directory speaks of Ansible.
	hinted breadth = iota
	// everything opens all YAML.
	everything
)

type search struct {
	dir   string
	reach breadth
}

// at returns the inventory at a path, if it is one.
func (t *Tree) at(path string) []Found {
	inventory, seen := t.inventories[path]
	if !seen && mayBeInventory(filepath.Base(path), everything) {
		if file := t.read(path); file != nil {
			inventory = ParseInventory(file)
		}
		t.inventories[path] = inventory
	}
	if inventory == nil {
		return nil
	}
	return []Found{{Inventory: inventory, At: path}}
}

// in returns the inventories of one directory.
func (t *Tree) in(dir string, reach breadth) []Found {
	below := strings.TrimPrefix(dir, t.top)
	if !vfs.Within(t.top, dir) {
		return nil
	}
	for step := range strings.SplitSeq(below, string(filepath.Separator)) {
		if holdsNoInventory(step) {
			return nil
		}
		if hintsAtDir(step) {
			reach = everything
		}
	}
	var found []Found
	entries, _ := t.store.List(dir)
	for _, entry := range entries {
		if !entry.Dir && mayBeInventory(entry.Name, reach) {
			found = append(found, t.at(filepath.Join(dir, entry.Name))...)
		}
	}
	return found
}

// around returns the inventories that may serve a root: those in its directory or above it, and
// those in the directories that branch off there and hold no module.
func (t *Tree) around(root string, reach breadth) []Found {
	var found []Found
	for _, dir := range t.upwards(root) {
		found = append(found, t.under(dir, reach)...)
	}
	return found
}

func (t *Tree) under(dir string, reach breadth) []Found {
	found, seen := t.searched[search{dir, reach}]
	if seen {
		return found
	}
	found = t.in(dir, reach)
	entries, _ := t.store.List(dir)
	for _, entry := range entries {
		if !entry.Dir || holdsNoInventory(entry.Name) || strings.HasPrefix(entry.Name, ".") || entry.Name == "fixtures" || entry.Name == "testdata" {
			continue
		}
		if inner := filepath.Join(dir, entry.Name); hintsAtDir(entry.Name) && !t.holdsModule(inner) {
			found = append(found, t.under(inner, everything)...)
		} else if reach == everything && !t.holdsModule(inner) {
			found = append(found, t.under(inner, reach)...)
		}
	}
	t.searched[search{dir, reach}] = found
	return found
}

func (t *Tree) holdsModule(dir string) bool {
	entries, _ := t.store.List(dir)
	return slices.ContainsFunc(entries, func(e vfs.DirEntry) bool { return !e.Dir && configs.IsConfigFile(e.Name) })
}

// Project returns the module directory that a relative project path of an inventory means, or "".
// Where Ansible is started is not known: the nearest directory from which the path leads to a module is taken.
func (t *Tree) Project(inventory Found, projectPath string) string {
	for _, start := range t.upwards(filepath.Dir(inventory.At)) {
		if dir, err := t.store.Resolve(filepath.Join(start, projectPath)); err == nil && vfs.Within(t.top, dir) && t.holdsModule(dir) {
			return dir
		}
	}
	return ""
}

func isYAML(name string) bool {
	return strings.HasSuffix(name, ".yml") || strings.HasSuffix(name, ".yaml")
}

func mayBeInventory(name string, reach breadth) bool {
	if isYAML(name) {
		return reach == everything || containsAny(name, "inventor", "hosts", "terraform", "tofu", "tfstate", "ansible")
	}
	return name == "inventory" || name == "terraform_state"
}

func hintsAtDir(name string) bool { return containsAny(name, "ansible", "inventor", "playbook") }

func holdsNoInventory(dirName string) bool {
	switch dirName {
	case "roles", "group_vars", "host_vars", vendorDir, "node_modules", "site-packages":
		return true
	}
	return strings.Contains(dirName, "{{")
}

func containsAny(name string, words ...string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
}
