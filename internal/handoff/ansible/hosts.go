package ansible

import (
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// resourcesOfType returns a module's resources of one type of the Ansible provider.
func resourcesOfType(m *wiring.Module, resourceType string) []*wiring.Resource {
	var found []*wiring.Resource
	for _, c := range m.Resources {
		if r := c.Config; r != nil && r.Type == resourceType && r.Mode == configs.Managed &&
			(catalog.Current(c.ProviderKey.Provider) == "ansible/ansible" || catalog.Missing(c.ProviderKey.Provider)) {
			found = append(found, c)
		}
	}
	return found
}

// firstHost returns the first ansible_host of a module, or nil.
func firstHost(m *wiring.Module) *wiring.Resource {
	if hosts := resourcesOfType(m, "ansible_host"); len(hosts) > 0 {
		return hosts[0]
	}
	return nil
}

// SkippedHosts returns the value that switches SearchOption off, if that leaves the inventory empty,
// and the first ansible_host of each child module that is skipped.
func (s Source) SkippedHosts(g *wiring.Graph) (option text.Range, hosts []*wiring.Resource) {
	option, skips := s.skipsChildModules()
	if !skips {
		return option, nil
	}
	for _, path := range s.projectPaths() {
		dir := s.projectDir(path)
		at := slices.IndexFunc(g.Roots, func(root *wiring.Root) bool { return root.Dir == dir })
		if at < 0 {
			return option, nil
		}
		m := g.Roots[at].RootModule
		if firstHost(m) != nil || m.Has(wiring.ResourceOfType("ansible_host")) == wiring.Unknown {
			return option, nil
		}
		for _, child := range m.Descendants() {
			if host := firstHost(child); host != nil {
				hosts = append(hosts, host)
			}
		}
	}
	return option, hosts
}

// projectDir returns the module directory that a relative project_path means, or "". It is not known where
// Ansible is started, so this takes the nearest directory above the inventory from which the path leads to a module.
func (s Source) projectDir(projectPath string) string {
	r := s.repository
	for _, start := range r.upwards(filepath.Dir(s.Path)) {
		dir, err := r.store.Resolve(filepath.Join(start, projectPath))
		if err == nil && vfs.Within(r.dir, dir) && r.hasModule(dir) {
			return dir
		}
	}
	return ""
}
