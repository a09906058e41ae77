package changegen

import (
	"slices"
	"strconv"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

// There are few of each, so that two blocks often have one zone, and two modules one alias.
var (
	zoneNames  = []string{"east", "west", "north"}
	aliasNames = []string{"one", "two", "three", "four", "five", "six"}
)

func (g *generator) build() {
	for g.modules == nil || !g.plausible() {
		g.modules = []*module{{dir: "."}}
		for range g.IntN(4) {
			g.modules = append(g.modules, &module{dir: "modules/" + g.newName("m"), zone: g.literalZone()})
		}
		for i, m := range slices.Backward(g.modules) {
			m.layout = g.IntN(len(layouts))
			g.addProviders(m)
			for range 1 + g.IntN(2) {
				g.addResource(m)
			}
			for _, child := range g.modules[i+1:] {
				called := slices.ContainsFunc(g.modules, func(other *module) bool { return slices.Contains(other.reached()[1:], child) })
				if m.isRoot() && !called || g.chance(35) {
					g.addCall(m, child)
				}
			}
		}
		g.addResource(g.root())
	}
}

func (g *generator) addProviders(m *module) {
	if m.isRoot() && g.chance(85) || g.chance(25) {
		m.providers = append(m.providers, &provider{zone: g.zone(m)})
	} else if g.chance(15) {
		m.providers = append(m.providers, &provider{})
	}
	if m.isRoot() {
		for range 1 + g.IntN(3) {
			g.addAlias(m)
		}
		return
	}
	if g.chance(20) {
		g.addAlias(m)
	}
	if g.chance(10) {
		m.providers = append(m.providers, &provider{alias: g.freeAlias(m)})
	}
	for len(m.aliases) < 2 && g.chance(35) {
		m.aliases = append(m.aliases, g.freeAlias(m))
	}
}

func (g *generator) addAlias(m *module) bool {
	p := &provider{alias: g.freeAlias(m)}
	if g.engine == cases.OpenTofu && g.chance(30) {
		g.repeatProvider(p)
	} else {
		p.zone = g.zone(m)
	}
	m.providers = append(m.providers, p)
	return true
}

func (g *generator) repeatProvider(p *provider) {
	p.zone, p.instances = pick(g, []string{"each.key", "each.value"}), nil
	for _, key := range g.someOf(zoneNames) {
		p.instances = append(p.instances, local{key, strconv.Quote(key)})
	}
}

func (g *generator) freeAlias(m *module) string {
	free := slices.DeleteFunc(slices.Clone(aliasNames), func(alias string) bool {
		return m.provider(alias) != nil || slices.Contains(m.aliases, alias)
	})
	if len(free) == 0 {
		return g.newName("alias")
	}
	return pick(g, free)
}

func (g *generator) literalZone() string { return strconv.Quote(pick(g, zoneNames)) }

// zone returns an expression for a zone, and declares the local value that it needs.
func (g *generator) zone(m *module) string {
	switch {
	case !m.isRoot() && g.chance(50):
		return "var.zone"
	case len(m.locals) > 0 && g.chance(20):
		return "local." + pick(g, m.locals).name
	case g.chance(30):
		return g.addLocal(m, g.zone(m))
	}
	return g.literalZone()
}

func (g *generator) addLocal(m *module, value string) string {
	name := g.newName("zone")
	m.locals = append(m.locals, &local{name, value})
	return "local." + name
}

// someOf returns all of the words or all but one, and never none.
func (g *generator) someOf(words []string) []string {
	if len(words) > 1 && g.chance(60) {
		return without(words, pick(g, words))
	}
	return slices.Clone(words)
}

func (g *generator) repetition() repetition {
	if g.chance(15) {
		return repetition{counted: true, count: pick(g, []int{0, 1, 2, 2})}
	}
	if g.chance(15) {
		return repetition{keys: g.someOf(zoneNames)}
	}
	return repetition{}
}

// reference returns one of a module's configurations, for a block that has the given repetition.
func (g *generator) reference(m *module, r repetition) reference {
	aliases := append([]string{""}, m.aliases...)
	for _, p := range m.providers {
		aliases = append(aliases, p.alias)
	}
	return g.referenceTo(m, pick(g, aliases), r)
}

func (g *generator) referenceTo(m *module, alias string, r repetition) reference {
	p := m.provider(alias)
	if p == nil || p.instances == nil {
		return reference{alias: alias}
	}
	byKey := reference{alias, "each.key"}
	if !m.dangles(use{reference: &byKey, repetition: &r}) {
		return byKey
	}
	return reference{alias, strconv.Quote(pick(g, p.keys()))}
}

// repeatWith often gives a block one instance for each of some instances of its configuration.
func (g *generator) repeatWith(m *module, to *reference, r *repetition) {
	if to.key != "" && g.chance(70) {
		*r, to.key = repetition{keys: g.someOf(m.provider(to.alias).keys())}, "each.key"
	}
}

func (g *generator) addResource(m *module) bool {
	id := g.newName("r")
	r := &resource{id: id, name: id, repetition: g.repetition(), data: g.chance(8), explicit: g.chance(10)}
	r.provider = g.reference(m, r.repetition)
	g.repeatWith(m, &r.provider, &r.repetition)
	m.resources = append(m.resources, r)
	return true
}

func (g *generator) addCall(m, child *module) {
	c := &call{name: g.newName("c"), module: child}
	if child.repeatable() {
		c.repetition = g.repetition()
	} else if g.chance(75) {
		c.zone = g.zone(m)
	}
	passed := slices.Clone(child.aliases)
	if child.needsDefault() || !child.configures("") && g.chance(55) {
		passed = append(passed, "")
	}
	for _, p := range child.providers {
		if p.alias != "" && p.zone == "" && g.chance(80) {
			passed = append(passed, p.alias)
		}
	}
	for _, alias := range passed {
		c.providers = append(c.providers, &entry{alias, g.reference(m, c.repetition)})
	}
	if len(c.providers) == 1 && child.repeatable() {
		g.repeatWith(m, &c.providers[0].value, &c.repetition)
	}
	m.calls = append(m.calls, c)
}
