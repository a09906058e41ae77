package changegen

import (
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

// abandon deals with the uses of a configuration that has gone: it deletes or rebinds each.
// Those of the default configuration may also stay as they are.
func (g *generator) abandon(m *module, uses []use) {
	for _, u := range uses {
		switch {
		case u.alias == "" && g.chance(50):
		case g.chance(60):
			g.remove(m, u)
		default:
			*u.reference = g.reference(m, *u.repetition)
		}
	}
}

func (g *generator) removeProvider(m *module) bool {
	p := pick(g, m.providers)
	if p == nil {
		return false
	}
	m.providers = without(m.providers, p)
	g.leaveComment(m, p.String())
	g.abandon(m, m.usesOf(p.alias))
	return true
}

// renameInCalls gives an alias of a module another name in the maps that pass it.
func (g *generator) renameInCalls(m *module, from, to string) {
	_, calls := g.callsOf(m)
	for _, c := range calls {
		if e := c.entry(from); e != nil {
			e.alias = to
		}
	}
}

// renameAlias renames that of a provider block, or one of configuration_aliases. A default block gains an alias.
func (g *generator) renameAlias(m *module) bool {
	aliases := []*string{}
	for i := range m.aliases {
		aliases = append(aliases, &m.aliases[i])
	}
	for _, p := range m.providers {
		aliases = append(aliases, &p.alias)
	}
	alias, to := pick(g, aliases), g.freeAlias(m)
	if alias == nil {
		return false
	}
	for _, u := range m.usesOf(*alias) {
		u.alias = to
	}
	g.renameInCalls(m, *alias, to)
	*alias = to
	return true
}

func (g *generator) renameAliasAlone(m *module) bool {
	p := pick(g, m.providers)
	if p == nil {
		return false
	}
	uses := m.usesOf(p.alias)
	p.alias = g.freeAlias(m)
	g.abandon(m, uses)
	return true
}

func (g *generator) swapAliases(m *module) bool {
	a, b := pick(g, m.providers), pick(g, m.providers)
	if a == b || a.instances != nil || b.instances != nil {
		return false
	}
	a.alias, b.alias = b.alias, a.alias
	return true
}

func (g *generator) rebind(m *module) bool {
	u := pick(g, m.uses())
	if u.reference == nil {
		return false
	}
	old := *u.reference
	*u.reference = g.reference(m, *u.repetition)
	return *u.reference != old
}

// toggleEntry makes a call pass a default configuration, or stop passing it.
func (g *generator) toggleEntry(m *module) bool {
	c := pick(g, m.calls)
	switch {
	case c == nil || c.module.configures(""):
		return false
	case c.entry("") != nil:
		c.providers = without(c.providers, c.entry(""))
	default:
		c.providers = append(c.providers, &entry{"", g.reference(m, c.repetition)})
	}
	return true
}

// hoist moves a module's provider block to each caller, which passes it or lets the module inherit.
// Often a resource that it served goes in the same edit.
func (g *generator) hoist(m *module) bool {
	p := pick(g, m.providers)
	if m.isRoot() || p == nil || p.zone == "" || p.instances != nil {
		return false
	}
	m.providers = without(m.providers, p)
	if p.alias != "" {
		m.aliases = append(m.aliases, p.alias)
	}
	callers, calls := g.callsOf(m)
	for i, c := range calls {
		caller, hoisted := callers[i], &provider{zone: zoneInCaller(c, p.zone)}
		if p.alias == "" && g.chance(40) {
			if caller.provider("") == nil {
				caller.providers = append(caller.providers, hoisted)
			}
			continue
		}
		hoisted.alias = g.freeAlias(caller)
		caller.providers = append(caller.providers, hoisted)
		c.providers = append(c.providers, &entry{p.alias, reference{alias: hoisted.alias}})
	}
	if g.chance(40) {
		g.remove(m, pick(g, m.usesOf(p.alias)))
	}
	return true
}

// zoneInCaller returns an expression that means to the caller what a zone means to the module that it calls.
func zoneInCaller(c *call, zone string) string {
	switch {
	case strings.HasPrefix(zone, "local."):
		return zoneInCaller(c, find(c.module.locals, func(l *local) bool { return "local."+l.name == zone }).value)
	case zone != "var.zone":
		return zone
	case c.zone != "":
		return c.zone
	}
	return c.module.zone
}

func (g *generator) addDefault(m *module) bool {
	if m.provider("") != nil {
		return false
	}
	m.providers = append(m.providers, &provider{zone: pick(g, []string{"", g.literalZone()})})
	return true
}

func (g *generator) emptyProvider(m *module) bool {
	p := pick(g, m.providers)
	if p == nil || p.zone == "" || p.instances != nil {
		return false
	}
	p.zone, p.label = "", ""
	return true
}

// labelProvider changes a setting that has nothing to do with the place.
func (g *generator) labelProvider(m *module) bool {
	p := pick(g, m.providers)
	if p == nil || p.zone == "" {
		return false
	}
	p.label = g.newName("team")
	return true
}

// removeInstance takes a key out of a provider's for_each, and out of those of its users.
func (g *generator) removeInstance(m *module) bool {
	p := find(m.providers, func(p *provider) bool { return len(p.instances) > 1 })
	if p == nil {
		return false
	}
	gone := pick(g, p.instances)
	p.instances = without(p.instances, gone)
	for _, u := range m.usesOf(p.alias) {
		if u.key == "each.key" && u.keys != nil {
			u.keys = without(u.keys, gone.name)
		}
	}
	g.abandon(m, slices.DeleteFunc(m.usesOf(p.alias), func(u use) bool { return !m.dangles(u) }))
	return true
}

func (g *generator) toggleForEach(m *module) bool {
	p := pick(g, m.providers)
	switch {
	case g.engine != cases.OpenTofu || p == nil || p.alias == "":
		return false
	case p.instances == nil:
		g.repeatProvider(p)
	default:
		p.zone, p.instances = pick(g, p.instances).value, nil
	}
	for _, u := range m.usesOf(p.alias) {
		*u.reference = g.referenceTo(m, p.alias, *u.repetition)
	}
	return true
}
