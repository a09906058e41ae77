package treegen

import (
	"cmp"
	"path"
	"slices"
)

// addImport imports one resource of the root or of a child, and reports whether there was one.
func (g *generator) addImport() bool {
	var choices []*importBlock
	for _, c := range importable(g.root) {
		choices = append(choices, &importBlock{to: c.address()})
		if c.provider != nil {
			choices = append(choices, &importBlock{c.address(), new(*c.provider)})
		}
	}
	for _, call := range g.root.calls {
		for _, c := range importable(call.child) {
			if !call.repeated {
				choices = append(choices, &importBlock{to: "module." + call.name + "." + c.address()})
			}
		}
	}
	if len(choices) > 0 {
		g.root.imports = []*importBlock{pick(g, choices...)}
	}
	return len(choices) > 0
}

// importable returns the module's resources that have one instance.
func importable(m *module) []*consumer {
	return slices.DeleteFunc(slices.Clone(m.consumers), func(c *consumer) bool {
		return c.kind != "resource" || slices.ContainsFunc(c.arguments, func(a attribute) bool { return a.name != "name" })
	})
}

func (g *generator) addLockFile() {
	for _, p := range g.providers {
		e := &lockEntry{address: g.fullAddress(p.source), version: p.release()}
		if g.chance(50) {
			e.constraints = pick(g, ">= 1.0.0", "~> 1.0", ">= 1.0.0, < 9.0.0")
		}
		if len(g.root.lock) == 0 || g.chance(85) {
			g.root.lock = append(g.root.lock, e)
		}
	}
}

func (g *generator) addTestFile() {
	g.root.test = &testFile{}
	for _, e := range g.root.entries {
		c := &config{name: e.name, alias: pick(g, "", "", "fake")}
		if g.chance(50) {
			g.root.test.mocks = append(g.root.test.mocks, c)
		} else {
			g.root.test.configs = append(g.root.test.configs, c)
		}
		if g.chance(50) {
			g.root.test.passes = append(g.root.test.passes, &pass{reference{name: e.name}, reference{name: e.name, alias: c.alias}})
		}
	}
	if g.chance(50) {
		setup, p := newModule(path.Join(g.root.dir, "tests/setup")), pick(g, g.providers...)
		setup.names[p] = cmp.Or(g.root.names[p], p.typeName())
		name := g.declare(setup, p).name
		setup.consumers = []*consumer{{kind: "resource", typeName: name + typeSuffix, name: g.uniqueName("item")}}
		g.root.test.modules, g.modules = []*module{setup}, append(g.modules, setup)
	}
}
