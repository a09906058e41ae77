package treegen

import (
	"slices"
	"strings"
)

func callsThatPass(m *module) []*call {
	return slices.DeleteFunc(slices.Clone(m.calls), func(c *call) bool { return len(c.passes) == 0 })
}

// stubConsumers leaves out the resources of the built-in provider.
func stubConsumers(m *module) []*consumer {
	return slices.DeleteFunc(slices.Clone(m.consumers), func(c *consumer) bool { return !strings.HasSuffix(c.typeName, typeSuffix) })
}

// anyName returns a local name that the module has, or might be thought to have.
func (g *generator) anyName(m *module) string {
	if len(m.entries) > 0 && g.chance(65) {
		return pick(g, m.entries...).name
	}
	return pick(g, g.providers...).typeName()
}

// anyReference returns a reference that the module uses already, or a guess.
func (g *generator) anyReference(m *module) reference {
	if uses := usesOf(m); len(uses) > 0 && g.chance(45) {
		ref := *pick(g, uses...)
		if ref.key != "" {
			ref.key = `"a"` // each.key is not in scope everywhere
		}
		return ref
	}
	return reference{name: g.anyName(m), alias: pick(g, "", g.anyAlias())}
}

func dropPass(g *generator, _ *module, c *call) {
	if c.passes = without(c.passes, pick(g, c.passes...)); g.chance(30) {
		c.passes = nil
	}
}

func addPass(g *generator, m *module, c *call) {
	key := reference{name: g.anyName(c.child), alias: pick(g, "", g.anyAlias())}
	c.passes = append(c.passes, &pass{key, pick(g, g.anyReference(m), reference{name: key.name})})
}

func changeKey(g *generator, m *module, p *pass) {
	switch g.IntN(4) {
	case 0:
		p.key.name = g.anyName(m)
	case 1:
		p.key.spelling = quotedSpelling
	default:
		p.key.alias = g.anyAlias()
	}
}

func malformMap(g *generator, _ *module, c *call) {
	p := pick(g, c.passes...)
	switch g.IntN(4) {
	case 0:
		c.passes = append(c.passes, new(*p))
	case 1:
		p.key.key = `"a"`
	case 2:
		c.passes, c.emptyMap = nil, false
		c.set("providers", list(p.value.value()))
	default:
		c.set("provider", p.value.value())
	}
}

func (c *call) set(name string, v value) {
	c.arguments = append(slices.DeleteFunc(c.arguments, func(a attribute) bool { return a.name == name }), attribute{name, v})
}

// repeatCall gives a call an argument that a configured provider block below does not allow.
// It is a new call, so that no reference to the old one's outputs changes shape.
func repeatCall(g *generator, m *module, c *call) {
	if !c.child.configures && len(c.child.entries) > 0 && g.chance(50) {
		addBlock(g, c.child, pick(g, c.child.entries...))
	}
	again := &call{name: g.uniqueName("use"), child: c.child}
	for _, p := range c.passes {
		again.passes = append(again.passes, new(*p))
	}
	again.arguments = []attribute{pick(g,
		attribute{"count", literal(pick(g, "0", "2"))},
		attribute{"for_each", expression(twoKeys)},
		attribute{"depends_on", list(bare("module." + c.name))},
		attribute{"depends_on", pick(g, list(), list(bare("module."+c.name)))},
	)}
	m.calls = append(m.calls, again)
}

func changeReference(g *generator, m *module, ref *reference) {
	switch g.IntN(3) {
	case 0:
		ref.alias = g.anyAlias()
	case 1:
		ref.name = g.anyName(m)
	default:
		*ref = g.anyReference(m)
	}
}

func respellReference(g *generator, _ *module, ref *reference) {
	ref.key = "" // its quotes would not survive inside others
	ref.spelling = pick(g, quotedSpelling, quotedSpelling, quotedSpelling, `"%s${var.input}"`, `(%s)`, `true ? %[1]s : %[1]s`, `%s.x.y`)
}

func toggleInstanceKey(g *generator) bool {
	_, ref := anyOf(g, func(m *module) []*reference {
		return slices.DeleteFunc(usesOf(m), func(r *reference) bool { return r.key == "" })
	})
	if ref != nil && g.chance(70) {
		ref.key = pick(g, "", "", `"absent"`)
		return true
	}
	if _, ref = anyOf(g, usesOf); ref != nil {
		ref.key, ref.spelling = `"a"`, ""
	}
	return ref != nil
}

func changeConsumer(g *generator, m *module, c *consumer) {
	switch {
	case g.chance(35):
		prefix := pick(g, pick(g, g.providers...).typeName(), pick(g, "random", "cloudflare", "widget", "awss"))
		g.addPlainConsumer(m, prefix, nil)
	case c.provider != nil:
		c.provider, c.overridden = nil, false
	default:
		c.provider = new(g.anyReference(m))
	}
}

// useAlias uses an alias in one module, often one that another module holds.
func useAlias(g *generator, m *module, e *entry) {
	ref := &reference{name: e.name, alias: pick(g, aliases...)}
	if _, c := anyOf(g, configsOf); c != nil && g.chance(60) {
		ref.alias = c.alias
	}
	g.addPlainConsumer(m, e.name, ref)
}

func (g *generator) addPlainConsumer(m *module, prefix string, ref *reference) {
	kind := pick(g, "resource", "resource", "data", "ephemeral")
	m.consumers = append(m.consumers, &consumer{kind: kind, typeName: prefix + typeSuffix, name: g.uniqueName("item"), provider: ref})
}

func callFunction(g *generator) bool {
	m := pick(g, g.modules...)
	use := functionCall(pick(g, g.anyName(m), pick(g, g.providers...).typeName()))
	if g.chance(20) {
		use = "try(" + use + `, "")`
	}
	g.addLocal(m, use)
	return true
}

func changeImport(g *generator) bool {
	if !g.addImport() {
		return false
	}
	if g.chance(60) {
		g.root.imports[0].provider = new(g.anyReference(g.root))
	}
	return true
}

func changeLock(g *generator) bool {
	if g.root.lock == nil {
		g.addLockFile()
	}
	e, p := pick(g, g.root.lock...), pick(g, g.providers...)
	ownHost, otherHost := g.hosts()
	if g.chance(20) {
		e.address = strings.Replace(e.address, ownHost, otherHost, 1)
	}
	switch g.IntN(10) {
	case 0:
		g.root.lock = append(g.root.lock, new(*e))
	case 1:
		e.constraints = pick(g, ">= 1.0", ">=1.0.0", "< 9.0.0, >= 1.0.0", "= 2.0.0")
	case 2:
		e.address = p.source
	default:
		e.version = pick(g, "1.0.0", "2.0.0", "2.1.1", "3.2.0", "4.0.0", "3.1.0-beta1", "3.1")
	}
	return true
}

func changeTest(g *generator) bool {
	if g.root.test == nil {
		g.addTestFile()
	}
	c := &config{name: g.anyName(g.root), alias: g.anyAlias()}
	switch g.IntN(5) {
	case 0:
		g.root.test.mocks = append(g.root.test.mocks, c)
	case 1:
		g.root.test.passes = []*pass{{reference{name: c.name}, reference{name: c.name, alias: c.alias}}}
	case 2:
		c.set("version", text(">= 1.0"))
		g.root.test.configs = append(g.root.test.configs, c)
	case 3:
		c.name = pick(g, "widget", "cloudflare", "random")
		g.root.test.configs = append(g.root.test.configs, c)
	default:
		g.root.test.configs = append(g.root.test.configs, c)
	}
	return true
}
