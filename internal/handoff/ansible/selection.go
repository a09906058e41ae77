package ansible

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// Selected returns, each once, the inventories that the selected modules lead to and those that are selected themselves.
func (t *Tree) Selected(g *wiring.Graph) []Found {
	var all []Found
	seen := map[string]bool{}
	add := func(dir string, found []Found) {
		for _, one := range found {
			if !seen[one.At] && !g.Settings.Excludes(dir) {
				if seen[one.At] = true; !g.GitIgnores(one.At, false) {
					all = append(all, Found{one.Inventory, one.At, dir})
				}
			}
		}
	}
	reaches := inventoryReaches(g)
	for _, root := range g.Roots {
		if reach, hasHosts := reaches[root.RootModule]; hasHosts && g.Scope[root.Dir] {
			add(root.Dir, t.in(root.Dir, everything))
			add(root.Dir, t.around(root.Dir, reach))
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(g.Scope)) {
		add(dir, t.in(dir, hinted))
	}
	for _, file := range slices.Sorted(maps.Keys(g.Named)) {
		add(filepath.Dir(file), t.at(file))
	}
	return all
}

// inventoryReaches says how hard to look round each module that has, or leads to, a machine or an Ansible host.
func inventoryReaches(g *wiring.Graph) map[*wiring.Module]breadth {
	reaches := map[*wiring.Module]breadth{}
	for _, m := range g.Modules {
		if Host(m) != nil {
			reaches[m] = everything
			continue
		}
		if slices.ContainsFunc(m.ResourceBlocks, isMachine) {
			reaches[m] = hinted
		}
		for _, call := range m.Calls {
			if below, hasHosts := reaches[call.To]; hasHosts || call.To == nil {
				reaches[m] = max(reaches[m], below)
			}
		}
	}
	return reaches
}

func isMachine(r *configs.Resource) bool {
	return r.Mode == configs.Managed && slices.ContainsFunc([]string{"_instance", "_virtual_machine", "_server", "_droplet", "_vm", "libvirt_domain"},
		func(word string) bool { return strings.Contains(r.Type, word) })
}

// Host returns the first ansible_host of a module, or nil.
func Host(m *wiring.Module) *wiring.Resource {
	for _, c := range m.Resources {
		if r := c.Config; r != nil && r.Type == "ansible_host" && r.Mode == configs.Managed &&
			(catalog.Current(c.ProviderKey.Provider) == "ansible/ansible" || catalog.Missing(c.ProviderKey.Provider)) {
			return c
		}
	}
	return nil
}
