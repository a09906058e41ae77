package changegen

import "slices"

// An edit changes a module, and reports whether it found something to change.
type edit struct {
	name   string
	weight int
	apply  func(*generator, *module) bool
}

var edits = []edit{
	{"remove a resource", 8, (*generator).removeResource},
	{"remove a call", 6, (*generator).removeCall},
	{"rename a resource", 3, (*generator).renameResource},
	{"give instances blocks of their own", 3, (*generator).split},
	{"rename a call", 3, (*generator).renameCall},
	{"move a resource into a module", 4, (*generator).moveDown},
	{"move a resource out of a module", 4, (*generator).moveUp},
	{"change a count or for_each", 5, (*generator).changeRepetition},
	{"add a resource", 1, (*generator).addResource},

	{"remove a provider block", 9, (*generator).removeProvider},
	{"rename an alias with its users", 5, (*generator).renameAlias},
	{"rename an alias without its users", 4, (*generator).renameAliasAlone},
	{"swap two aliases", 2, (*generator).swapAliases},
	{"rebind", 6, (*generator).rebind},
	{"add or drop an entry of a map", 4, (*generator).toggleEntry},
	{"hoist a provider block", 8, (*generator).hoist},
	{"add a provider block", 2, (*generator).addDefault},
	{"add an alias", 1, (*generator).addAlias},
	{"remove an instance of a provider", 7, (*generator).removeInstance},
	{"add or drop a provider's for_each", 4, (*generator).toggleForEach},

	{"edit a zone", 6, (*generator).editZone},
	{"empty a provider block", 1, (*generator).emptyProvider},
	{"put a zone into a local value", 2, (*generator).extractLocal},
	{"inline a local value", 2, (*generator).inlineLocal},
	{"label a provider block", 2, (*generator).labelProvider},
	{"move blocks to other files", 3, (*generator).changeLayout},
	{"rename a module's directory", 2, (*generator).renameDirectory},
}

// edit makes one to three edits. Most are in one module, since the harm often needs two that meet.
func (g *generator) edit() (names []string) {
	var weighted []edit
	for _, e := range edits {
		weighted = append(weighted, slices.Repeat([]edit{e}, e.weight)...)
	}
	m := g.root()
	for wanted := 1 + g.IntN(3); len(names) < wanted; {
		if reached := g.root().reached(); !slices.Contains(reached, m) || g.chance(40) {
			m = pick(g, reached)
		}
		if e := pick(g, weighted); e.apply(g, m) {
			names = append(names, e.name)
		}
	}
	if g.chance(50) { // delete the directories that nothing calls any more
		g.modules = g.root().reached()
	}
	return names
}

func (g *generator) editZone(m *module) bool {
	zones := m.zones()
	if !m.isRoot() {
		zones = append(zones, &m.zone)
	}
	if len(zones) > 0 {
		*pick(g, zones) = g.literalZone()
	}
	return len(zones) > 0
}

func (g *generator) extractLocal(m *module) bool {
	zone := pick(g, m.zones())
	if zone != nil {
		*zone = g.addLocal(m, *zone)
	}
	return zone != nil
}

func (g *generator) inlineLocal(m *module) bool {
	l := pick(g, m.locals)
	if l == nil {
		return false
	}
	for _, zone := range m.zones() {
		if *zone == "local."+l.name {
			*zone = l.value
		}
	}
	m.locals = without(m.locals, l)
	return true
}

func (g *generator) changeLayout(m *module) bool {
	m.layout = (m.layout + 1 + g.IntN(len(layouts)-1)) % len(layouts)
	slices.Reverse(m.providers)
	slices.Reverse(m.resources)
	return true
}

func (g *generator) renameDirectory(m *module) bool {
	if !m.isRoot() {
		m.dir = "modules/" + g.newName("m")
	}
	return !m.isRoot()
}
