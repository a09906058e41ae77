package treegen

import "slices"

// undecided reports whether the verdict on a root may rest on a choice that the engine makes at random.
func (g *generator) undecided(root *module) bool {
	tree := root.tree()
	return g.defaultMayStartTwice(root) || slices.ContainsFunc(tree, g.siblingsDisagree) || slices.ContainsFunc(tree, g.namesCompete)
}

// defaultMayStartTwice reports whether the root lists a default in configuration_aliases and has no block for it.
// OpenTofu then says in some runs that the provider "is already initialized".
func (g *generator) defaultMayStartTwice(root *module) bool {
	return g.tofu && slices.ContainsFunc(root.entries, func(e *entry) bool {
		return e.lists("") && !slices.ContainsFunc(root.configs, func(c *config) bool { return c.name == e.name && c.alias == "" })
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
		if rivalBlock || g.mayBeDropped(m, c) && (c.refers || c.forEach != "") {
			return true
		}
	}
	return false
}

// mayBeDropped reports whether the provider of a block has two entries. The engine reads the blocks of one, at random.
func (g *generator) mayBeDropped(m *module, c *config) bool {
	entries := 0
	for _, e := range m.entries {
		if g.addressOf(m, e.name) == g.addressOf(m, c.name) {
			entries++
		}
	}
	return entries > 1
}

// settingsUndecided reports whether a provider may get its settings in one run and not in the next.
func (g *generator) settingsUndecided(root *module) bool {
	return slices.ContainsFunc(root.tree(), func(m *module) bool {
		return slices.ContainsFunc(m.configs, func(c *config) bool { return g.mayBeDropped(m, c) })
	})
}
