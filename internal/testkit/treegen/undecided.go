package treegen

import "slices"

// undecided reports whether the verdict may rest on a choice that the engine makes at random.
func (g *generator) undecided() bool {
	return g.defaultMayStartTwice() || slices.ContainsFunc(g.modules, func(m *module) bool { return g.siblingsDisagree(m) || g.namesCompete(m) })
}

// defaultMayStartTwice reports whether the root lists a default in configuration_aliases and has no block for it.
// OpenTofu then says in some runs that the provider "is already initialized".
func (g *generator) defaultMayStartTwice() bool {
	return g.tofu && slices.ContainsFunc(g.root.entries, func(e *entry) bool {
		return e.lists("") && !slices.ContainsFunc(g.root.configs, func(c *config) bool { return c.name == e.name && c.alias == "" })
	})
}

func (g *generator) addressOf(m *module, name string) string {
	if e := m.entry(name); e != nil && e.source != "" {
		return g.fullAddress(e.source)
	}
	return g.fullAddress(name)
}

// siblingsDisagree reports whether m passes a key that the child does not declare, while its children
// mean several providers by that name. The engine then takes the meaning from any one of them.
func (g *generator) siblingsDisagree(m *module) bool {
	for _, c := range m.calls {
		for _, p := range c.passes {
			name := p.key.name
			if e := c.child.entry(name); e != nil && (p.key.alias == "" || e.lists(p.key.alias)) {
				continue
			}
			meanings := map[string]bool{}
			for _, sibling := range m.calls {
				hasBlock := slices.ContainsFunc(sibling.child.configs, func(c *config) bool { return c.name == name })
				if hasBlock || sibling.child.entry(name) != nil {
					meanings[g.addressOf(sibling.child, name)] = true
				}
			}
			if len(meanings) > 1 {
				return true
			}
		}
	}
	return false
}

// namesCompete reports whether m has two names for one provider, and it matters which the engine
// prefers: they both have a block for one slot, or a block that may be dropped is not a constant.
func (g *generator) namesCompete(m *module) bool {
	for _, c := range m.configs {
		address := g.addressOf(m, c.name)
		rivalBlock := slices.ContainsFunc(m.configs, func(other *config) bool {
			return other.name != c.name && other.alias == c.alias && g.addressOf(m, other.name) == address
		})
		entries := 0
		for _, e := range m.entries {
			if g.addressOf(m, e.name) == address {
				entries++
			}
		}
		if rivalBlock || entries > 1 && (c.refers || c.forEach != "") {
			return true
		}
	}
	return false
}
