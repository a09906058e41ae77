package treegen

import "slices"

// overrideMutations make an override file bring a fault in, or take one out.
var overrideMutations = []mutation{
	{"override-entry", 6, onAny(entriesOf, overrideEntry)},
	{"override-pin", 5, onAny(entriesOf, overridePin)},
	{"override-setting", 6, onAny(configsOf, overrideSetting)},
	{"override-without-base", 4, onAny(entriesOf, overrideWithoutBase)},
	{"override-repetition", 4, onAny(callsOf, overrideRepetition)},
	{"override-with-empty-map", 2, onAny(callsThatPass, func(_ *generator, _ *module, c *call) {
		c.overrides = []attribute{{"providers", literal("{}")}}
	})},
}

// overrideEntry replaces an entry with one that has another constraint, and may forget its aliases.
func overrideEntry(g *generator, _ *module, e *entry) {
	e.replaces = &entry{name: e.name, source: e.source, version: g.nearbyConstraint(e.provider), aliases: slices.Clone(e.aliases)}
	e.version = pick(g, g.fittingConstraint(e.provider), g.nearbyConstraint(e.provider))
	if g.chance(50) {
		e.aliases = nil
	}
}

func overridePin(g *generator, m *module, e *entry) {
	c := g.configure(m, e.name, "")
	if g.chance(70) {
		c.set("version", text(g.nearbyConstraint(e.provider)))
	}
	c.overrides = []attribute{{"version", text(pick(g, g.fittingConstraint(e.provider), g.nearbyConstraint(e.provider)))}}
}

// overrideSetting lets a setting refer to something in the base file or in the override file, and not in the other.
func overrideSetting(g *generator, m *module, c *config) {
	base, override := text("constant"), expression(pick(g, m.values...))
	if g.chance(50) {
		base, override = override, base
	}
	c.set("endpoint", base)
	c.overrides, c.refers = []attribute{{"endpoint", override}}, true
}

func overrideWithoutBase(g *generator, m *module, e *entry) {
	c := &config{name: e.name, alias: pick(g, "", g.anyAlias()), noBase: true}
	c.set("region", text("override"))
	if m.config(c.name, c.alias) == nil {
		m.configs = append(m.configs, c)
	}
}

func overrideRepetition(g *generator, m *module, c *call) {
	repeatCall(g, m, c)
	again := m.calls[len(m.calls)-1]
	again.arguments, again.overrides = nil, []attribute{pick(g, attribute{"count", literal("2")}, attribute{"for_each", expression(twoKeys)})}
}
