package treegen

import (
	"fmt"
	"slices"
	"strings"
)

// A mutation is one edit that a person might make. It need not break anything.
type mutation struct {
	name   string
	weight int
	apply  func(*generator) bool // false if the tree has no place for it
}

var mutations = []mutation{
	{"drop-entry", 9, onAny(entriesOf, func(_ *generator, m *module, e *entry) { m.entries = without(m.entries, e) })},
	{"drop-source", 5, onAny(entriesOf, dropSource)},
	{"change-source", 8, onAny(entriesOf, changeSource)},
	{"rename-entry", 3, onAny(entriesOf, renameEntry)},
	{"second-name", 2, onAny(entriesOf, addSecondName)},
	{"malformed-entry", 3, onAny(entriesOf, malformEntry)},
	{"change-constraint", 12, changeConstraints},
	{"drop-listed-alias", 5, onAny(entriesWithAliases, dropListedAlias)},
	{"list-alias", 5, onAny(entriesOf, listAlias)},

	{"drop-block", 6, onAny(configsOf, func(_ *generator, m *module, c *config) { m.configs = without(m.configs, c) })},
	{"add-block", 7, onAny(entriesOf, addBlock)},
	{"malformed-block", 3, onAny(configsOf, malformBlock)},
	{"setting-refers", 16, onAny(configsOf, referInSetting)},
	{"provider-for-each", 3, onAny(configsOf, changeForEach)},

	{"drop-pass", 8, onAny(callsThatPass, dropPass)},
	{"add-pass", 8, onAny(callsOf, addPass)},
	{"change-key", 5, onAny(passesOf, changeKey)},
	{"malformed-map", 2, onAny(callsThatPass, malformMap)},
	{"repeat-call", 5, onAny(callsOf, repeatCall)},

	{"change-reference", 10, onAny(usesOf, changeReference)},
	{"respell-reference", 4, onAny(usesOf, respellReference)},
	{"toggle-instance-key", 3, toggleInstanceKey},
	{"change-consumer", 5, onAny(stubConsumers, changeConsumer)},
	{"use-alias", 7, onAny(entriesOf, useAlias)},
	{"call-function", 4, callFunction},

	{"change-import", 4, changeImport},
	{"change-lock", 5, changeLock},
	{"change-test", 4, changeTest},
}

// mutate applies count of the choices, each drawn by its weight.
func (g *generator) mutate(count int, choices []mutation) {
	var urn []mutation
	for _, m := range choices {
		urn = append(urn, slices.Repeat([]mutation{m}, m.weight)...)
	}
	for want := len(g.applied) + count; len(g.applied) < want; {
		if len(g.roots) > 1 {
			g.root = pick(g, g.roots...)
		}
		if m := pick(g, urn...); m.apply(g) {
			g.applied = append(g.applied, m.name)
		}
	}
}

// onAny makes a mutation that edits one of the things that list finds.
func onAny[T any](list func(*module) []*T, edit func(*generator, *module, *T)) func(*generator) bool {
	return func(g *generator) bool {
		m, item := anyOf(g, list)
		if item != nil {
			edit(g, m, item)
		}
		return item != nil
	}
}

func entriesWithAliases(m *module) []*entry {
	return slices.DeleteFunc(slices.Clone(m.entries), func(e *entry) bool { return len(e.aliases) == 0 })
}

func dropSource(g *generator, _ *module, e *entry) {
	if g.chance(25) {
		e.replaces = &entry{name: e.name, source: e.source, version: e.version, aliases: e.aliases}
		e.aliases = nil
	}
	e.source, e.asString = "", e.version != "" && len(e.aliases) == 0 && g.chance(50)
}

func changeSource(g *generator, _ *module, e *entry) {
	_, otherHost := g.hosts()
	_, withoutHost, _ := strings.Cut(g.fullAddress(e.provider.source), "/")
	typeName := e.provider.typeName()
	e.asString = false
	e.source = pick(g, "hashicorp/"+typeName, "other/"+typeName, otherHost+"/"+withoutHost,
		pick(g, g.providers...).source, pick(g, openTofuOnly...), "hashicorp/nonesuch")
}

func renameEntry(g *generator, m *module, e *entry) {
	if name := pick(g, otherNames...); m.entry(name) == nil {
		rename(e, name)
	}
}

func rename(e *entry, name string) {
	e.name, e.replaces = name, nil
	for i := range e.aliases {
		e.aliases[i].name = name
	}
}

func addSecondName(g *generator, m *module, e *entry) {
	second := &entry{name: g.uniqueName("twin"), provider: e.provider, source: e.provider.source}
	if g.chance(50) {
		second.version = g.nearbyConstraint(e.provider)
	}
	m.entries = append(m.entries, second)
}

func malformEntry(g *generator, m *module, e *entry) {
	typeName := e.provider.typeName()
	e.asString = false
	switch g.IntN(6) {
	case 0:
		e.source = pick(g, "-/"+typeName, "example/terraform-provider-"+typeName, "a/b/c/d", "my_org/"+typeName, "/"+typeName)
	case 1:
		e.version = pick(g, "^2.0", "v2.1.0", "2.x", "latest", ">= 2.0,", ">= 2.0 < 4.0", "=> 2.0", ">=  2.0", "2.1.0.0")
	case 2:
		rename(e, pick(g, strings.ToUpper(e.name), e.name+"_2"))
	case 3:
		e.aliases = append(e.aliases, reference{name: "other", alias: "east"})
	case 4:
		e.aliases = append(e.aliases, reference{name: e.name, alias: "quoted", spelling: quotedSpelling})
	default:
		m.splitBlock = true
	}
}

// changeConstraints moves the constraint of one entry, and often that of another for the same provider.
func changeConstraints(g *generator) bool {
	_, first := anyOf(g, entriesOf)
	if first == nil {
		return false
	}
	first.version = g.nearbyConstraint(first.provider)
	if _, second := anyOf(g, entriesOf); second.provider == first.provider {
		second.version = g.nearbyConstraint(first.provider)
	}
	if _, c := anyOf(g, configsOf); c != nil && c.name == first.name && g.chance(25) {
		c.set("version", text(g.nearbyConstraint(first.provider)))
	}
	return true
}

func dropListedAlias(g *generator, _ *module, e *entry) {
	e.aliases = without(e.aliases, pick(g, e.aliases...))
}

func listAlias(g *generator, m *module, e *entry) {
	ref := reference{name: e.name, alias: g.anyAlias()}
	e.aliases, e.asString = append(e.aliases, ref), false
	if g.chance(50) {
		g.addPlainConsumer(m, e.name, &ref)
	}
}

func (g *generator) anyAlias() string { return pick(g, "", pick(g, aliases...), pick(g, aliases...)) }

// addBlock adds an empty or a configured provider block, often for a slot that is passed in.
func addBlock(g *generator, m *module, e *entry) {
	c := &config{name: pick(g, e.name, e.name, e.name, e.provider.typeName()), alias: pick(g, "", g.anyAlias())}
	if len(e.aliases) > 0 && g.chance(50) {
		c.alias = pick(g, e.aliases...).alias
	}
	if g.chance(55) {
		c.set("region", text("added"))
	}
	c.merged = g.chance(12)
	m.configs = append(m.configs, c)
}

func (c *config) set(name string, v value) {
	c.settings = append(slices.DeleteFunc(c.settings, func(a attribute) bool { return a.name == name }), attribute{name, v})
}

func malformBlock(g *generator, m *module, c *config) {
	switch g.IntN(3) {
	case 0:
		m.configs = append(m.configs, &config{name: c.name, alias: c.alias})
	case 1:
		m.configs = append(m.configs, &config{name: c.name, alias: pick(g, "1st", "a.b", "two words")})
	default:
		c.set(pick(g, "source", "count", "depends_on"), literal("1"))
	}
}

// referInSetting may close a cycle, or just miss one.
func referInSetting(g *generator, m *module, c *config) {
	choices := m.values
	if len(choices) > 1 && (m.isRoot || g.chance(70)) {
		choices = choices[1:] // not the input variable
	}
	target := pick(g, choices...)
	if g.chance(6) {
		target = functionCall(c.name)
	}
	if g.chance(25) {
		target = g.addLocal(m, target)
	}
	c.set("endpoint", expression(target))
	c.refers = true
}

func changeForEach(g *generator, m *module, c *config) {
	choices := []string{"", twoKeys, `["a", "b"]`}
	if i := slices.IndexFunc(m.consumers, func(c *consumer) bool { return c.kind == "data" && len(c.arguments) == 0 }); i >= 0 {
		choices = append(choices, fmt.Sprintf("toset([%s.id])", m.consumers[i].address()))
	}
	c.forEach = pick(g, without(choices, c.forEach)...)
}
