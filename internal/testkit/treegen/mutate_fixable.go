package treegen

import (
	"path"
	"slices"
)

// fixableMutations leave faults that tfwire has a fix for, and that mostly leave a root working.
var fixableMutations = []mutation{
	{"pin-in-block", 20, pinInBlock},
	{"quote-reference", 8, onAny(usesWithoutKey, func(_ *generator, _ *module, ref *reference) { ref.spelling = quotedSpelling })},
	{"empty-block", 16, onAny(entriesOfChild, addEmptyBlock)},
	{"entry-as-string", 6, onAny(impliedEntries, writeAsString)},
	{"forget-source", 5, forgetSource},
	{"share-moved-provider", 5, shareMovedProvider},
	{"unlist-alias", 6, onAny(entriesWithAliases, dropListedAlias)},
	{"split-entries", 1, onAny(entriesOf, func(_ *generator, m *module, _ *entry) { m.splitBlock = true })},
}

func usesWithoutKey(m *module) []*reference {
	return slices.DeleteFunc(usesOf(m), func(r *reference) bool { return r.key != "" })
}

func entriesOfChild(m *module) []*entry {
	if m.isRoot {
		return nil
	}
	return m.entries
}

// impliedEntries returns the entries that say no more than their name does, but for a version.
func impliedEntries(m *module) []*entry {
	return slices.DeleteFunc(slices.Clone(m.entries), func(e *entry) bool {
		return e.name != e.provider.typeName() || !e.provider.implied() || len(e.aliases) > 0
	})
}

// pinInBlock puts a constraint in a provider block of a root, which may then have no entry to take it.
func pinInBlock(g *generator) bool {
	p := pick(g, g.providers...)
	name := g.localName(g.root, p)
	g.configure(g.root, name, "").set("version", text(g.fittingConstraint(p)))
	if g.chance(50) {
		for _, e := range impliedEntries(g.root) {
			g.root.entries = without(g.root.entries, e)
		}
	}
	return true
}

// addEmptyBlock gives a child the empty provider block that stood for a passed configuration before Terraform 0.15.
// Some callers pass a default for it, and some do not.
func addEmptyBlock(g *generator, m *module, e *entry) {
	c := &config{name: e.name}
	if len(e.aliases) > 0 && g.chance(50) {
		ref := pick(g, e.aliases...)
		c.alias, e.aliases = ref.alias, without(e.aliases, ref)
	}
	if m.config(c.name, c.alias) == nil {
		m.configs = append(m.configs, c)
	}
	key := reference{name: c.name}
	for _, caller := range g.modules {
		if c.alias != "" || len(m.config(c.name, "").settings) > 0 || g.chance(35) {
			continue
		}
		for _, use := range caller.calls {
			if use.child == m && !slices.ContainsFunc(use.passes, func(p *pass) bool { return p.key == key }) {
				use.passes = append(use.passes, &pass{key, reference{name: g.declare(caller, e.provider).name}})
			}
		}
	}
}

func writeAsString(g *generator, _ *module, e *entry) {
	e.source, e.version, e.asString = "", g.fittingConstraint(e.provider), true
}

// shareMovedProvider adds a module that all roots call, and that implies a provider which has left the hashicorp namespace.
// One root declares the new source and passes it, which is an error. The others work, with the old releases.
func shareMovedProvider(g *generator) bool {
	p := &provider{source: "integrations/github", major: 3, minor: 1}
	ref := reference{name: p.typeName()}
	taken := slices.ContainsFunc(g.providers, func(other *provider) bool { return other.typeName() == ref.name })
	if taken || len(g.roots) < 2 || g.root.config(ref.name, "") != nil {
		return false
	}
	child := newModule(path.Join(modulesDir, g.uniqueName("part")))
	g.addPlainConsumer(child, ref.name, nil)
	g.modules = append(g.modules, child)
	for _, root := range g.roots {
		c := &call{name: g.uniqueName("use"), child: child}
		if root == g.root {
			root.entries, c.passes = append(root.entries, &entry{name: ref.name, provider: p, source: p.source}), []*pass{{ref, ref}}
		} else {
			root.hasDraft = g.chance(60)
		}
		g.configure(root, ref.name, "")
		root.calls = append(root.calls, c)
	}
	return true
}

// forgetSource leaves one root as the only module that knows a provider's source.
func forgetSource(g *generator) bool {
	p := pick(g, g.providers...)
	if p.implied() {
		return false
	}
	g.declare(g.root, p)
	for _, m := range g.modules {
		switch e := m.entry(p.typeName()); {
		case m == g.root || e == nil || e.provider != p:
		case len(e.aliases) > 0:
			e.source = ""
		default:
			m.entries = without(m.entries, e)
		}
	}
	return true
}
