package treegen

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

const (
	maxDepth   = 3
	maxModules = 5
	modulesDir = "modules"
	// typeSuffix makes a resource type that every stub provider has.
	typeSuffix = "_thing"
	twoKeys    = `toset(["a", "b"])`
)

// addRoot writes a root with up to depth levels of calls below it.
func (g *generator) addRoot(dir string, depth int) {
	g.root = newModule(dir)
	g.root.isRoot = true
	g.roots = append(g.roots, g.root)
	g.fill(g.root, depth)
	if g.chance(10) {
		g.addImport()
	}
	if g.chance(10) {
		g.addTestFile()
	}
	if g.chance(12) {
		g.addLockFile()
	}
}

func newModule(dir string) *module {
	return &module{dir: dir, names: map[*provider]string{}, values: []string{"var.input"}}
}

func (g *generator) uniqueName(stem string) string {
	g.serial++
	return fmt.Sprintf("%s%d", stem, g.serial)
}

// fill writes a module and up to depth levels below it. A child is finished before its caller
// wires it, so the caller knows all that it has to pass.
func (g *generator) fill(m *module, depth int) {
	steps := []func(){}
	for range pick(g, 1, 1, 2, 3) {
		steps = append(steps, func() { g.addConsumer(m) })
	}
	for range min(depth, 1) * pick(g, 1, 1, 2) {
		steps = append(steps, func() { g.addCall(m, g.childFor(depth-1)) })
	}
	if g.chance(30) {
		steps = append(steps, func() { g.addLocal(m, pick(g, m.values...)) })
	}
	if g.chance(6) {
		steps = append(steps, func() { g.addLocal(m, functionCall(g.declare(m, pick(g, g.providers...)).name)) })
	}
	g.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
	for _, step := range steps {
		step()
	}
	for _, p := range g.providers {
		if m.isRoot && g.chance(55) {
			g.configure(m, g.localName(m, p), "")
		}
	}
	m.outputs = []attribute{{"out", expression(pick(g, m.values...))}, {"label", text("constant")}}
	g.modules = append(g.modules, m)
}

func functionCall(name string) string { return "provider::" + name + `::echo("x")` }

// children returns the finished modules that any root may call.
func (g *generator) children() []*module {
	return slices.DeleteFunc(slices.Clone(g.modules), func(m *module) bool { return path.Dir(m.dir) != modulesDir })
}

// childFor returns a finished module no higher than depth: a new one, or one that is called already.
func (g *generator) childFor(depth int) *module {
	shared := slices.DeleteFunc(g.children(), func(m *module) bool { return m.height > depth })
	reuse := 30
	if len(g.roots) > 1 {
		reuse = 85
	}
	if len(shared) > 0 && (g.chance(reuse) || len(g.modules) >= maxModules) {
		return pick(g, shared...)
	}
	child := newModule(path.Join(modulesDir, g.uniqueName("part")))
	g.fill(child, max(depth-pick(g, 0, 0, 0, 1), 0))
	return child
}

// localName returns the module's name for a provider, with an entry unless the name implies the source.
func (g *generator) localName(m *module, p *provider) string {
	if name, ok := m.names[p]; ok {
		return name
	}
	taken := func(name string) bool {
		return slices.ContainsFunc(g.providers, func(other *provider) bool { return m.names[other] == name })
	}
	name := p.typeName()
	if g.chance(18) {
		name = pick(g, otherNames...)
	}
	if taken(name) {
		name = g.uniqueName(name)
	}
	m.names[p] = name
	if name != p.typeName() || !p.implied() || p.prerelease != "" || g.chance(70) {
		g.declare(m, p)
	}
	return name
}

// declare returns the module's entry for a provider, and writes one if need be.
func (g *generator) declare(m *module, p *provider) *entry {
	name := g.localName(m, p)
	if e := m.entry(name); e != nil {
		return e
	}
	e := &entry{name: name, provider: p, source: g.spell(p)}
	if p.prerelease != "" && (m.isRoot || g.chance(50)) {
		e.version = p.release()
	} else if g.chance(40) {
		e.version = g.fittingConstraint(p)
	}
	if name == p.typeName() && p.implied() && g.chance(20) {
		e.source, e.asString = "", e.version != "" && g.chance(60)
	}
	if g.chance(3) {
		e.replaces = &entry{name: name, source: "hashicorp/stale", version: "0.1.0"}
	}
	m.entries = append(m.entries, e)
	return e
}

// configure returns the module's block for a slot, and writes one with settings if need be.
func (g *generator) configure(m *module, name, alias string) *config {
	if c := m.config(name, alias); c != nil {
		return c
	}
	c := &config{name: name, alias: alias, merged: g.chance(3)}
	if !m.isRoot || g.chance(90) {
		c.settings = []attribute{{"region", text(pick(g, "north", "south"))}}
	}
	if g.tofu && alias != "" && g.chance(15) {
		c.forEach = pick(g, twoKeys, `{ a = 1, b = 2 }`)
		if g.chance(50) {
			c.forEach = g.addLocal(m, c.forEach)
		}
	}
	m.configs, m.configures = append(m.configs, c), true
	return c
}

// hold makes the module hold a slot of a provider, by a block or from its callers, and refers to it.
func (g *generator) hold(m *module, p *provider, alias string) reference {
	e := g.declare(m, p)
	ref := reference{name: e.name, alias: alias}
	switch {
	case slices.Contains(m.wants, want{p, ref}):
	case m.isRoot && alias == "":
	case m.isRoot || m.config(e.name, alias) != nil || g.chance(8):
		if g.configure(m, e.name, alias).forEach != "" {
			ref.key = `"a"`
		}
	default:
		m.wants = append(m.wants, want{p, ref})
		if g.chance(12) {
			m.configs = append(m.configs, &config{name: e.name, alias: alias})
		} else if alias != "" || g.chance(20) {
			e.aliases, e.asString = append(e.aliases, ref), false
		}
	}
	return ref
}

func (g *generator) addLocal(m *module, value string) string {
	name := g.uniqueName("value")
	m.locals = append(m.locals, attribute{name, expression(value)})
	m.values = append(m.values, "local."+name)
	return "local." + name
}

func (g *generator) addConsumer(m *module) {
	if g.chance(4) {
		c := &consumer{kind: "resource", typeName: "terraform_data", name: g.uniqueName("item")}
		m.consumers, m.values = append(m.consumers, c), append(m.values, c.address()+".id")
		return
	}
	p := pick(g, g.providers...)
	prefix, _, _ := strings.Cut(p.typeName(), "-")
	c := &consumer{kind: "resource", typeName: prefix + typeSuffix, name: g.uniqueName("item")}
	if g.chance(35) {
		c.kind = pick(g, "data", "data", "data", "data", "ephemeral", "check")
	}
	if name := g.localName(m, p); g.chance(40) {
		c.provider = new(g.hold(m, p, pick(g, aliases...)))
	} else if name != prefix || g.chance(10) {
		c.provider = &reference{name: name}
	}
	referable := c.kind == "resource" || c.kind == "data"
	c.overridden = referable && c.provider != nil && g.chance(3)

	instance := ""
	if referable && c.provider != nil && c.provider.key != "" && g.chance(50) {
		c.arguments, c.provider.key, instance = []attribute{{"for_each", expression(twoKeys)}}, "each.key", `["a"]`
	} else if referable && g.chance(10) {
		c.arguments, instance = []attribute{{"count", literal(pick(g, "0", "1"))}}, "[*]"
	}
	if g.chance(50) {
		c.arguments = append(c.arguments, attribute{"name", expression(pick(g, m.values...))})
	}
	if referable {
		m.values, m.targets = append(m.values, c.address()+instance+".id"), append(m.targets, c.address())
	}
	m.consumers = append(m.consumers, c)
}

// meansAnother reports whether the key's name may stand for another provider in the caller.
// The engines refuse such a pass, and left alone that would hide too many other faults.
func (g *generator) meansAnother(caller *module, w want) bool {
	return slices.ContainsFunc(g.providers, func(p *provider) bool {
		return p != w.provider && cmp.Or(caller.names[p], p.typeName()) == w.key.name
	})
}

func (g *generator) addCall(m, child *module) {
	c := &call{name: g.uniqueName("use"), child: child, emptyMap: g.chance(8), overridden: g.chance(4)}
	wants := slices.Clone(child.wants)
	for _, e := range child.entries {
		optional := want{e.provider, reference{name: e.name}}
		if g.chance(30) && child.config(e.name, "") == nil && !slices.Contains(wants, optional) {
			wants = append(wants, optional)
		}
	}
	for _, w := range wants {
		if !slices.Contains(child.wants, w) && g.meansAnother(m, w) && g.chance(80) {
			continue
		}
		alias := pick(g, "", w.key.alias, w.key.alias, pick(g, aliases...))
		c.passes = append(c.passes, &pass{w.key, g.hold(m, w.provider, alias)})
	}

	address := "module." + c.name
	instance := address
	if !child.configures && g.chance(30) {
		c.repeated = true
		if g.chance(50) {
			c.arguments, instance = []attribute{{"count", literal("1")}}, address+pick(g, "[0]", "[*]")
		} else {
			c.arguments, instance = []attribute{{"for_each", expression(twoKeys)}}, address+pick(g, `["a"]`, "[var.input]")
		}
	}
	if !child.configures && len(m.targets) > 0 && g.chance(20) {
		c.arguments = append(c.arguments, attribute{"depends_on", list(bare(pick(g, m.targets...)))})
	}
	if g.chance(50) {
		c.arguments = append(c.arguments, attribute{"input", expression(pick(g, m.values...))})
	}
	m.values = append(m.values, instance+".out", pick(g, instance+".label", instance+".label", address))
	m.targets = append(m.targets, address)
	m.calls, m.height, m.configures = append(m.calls, c), max(m.height, child.height+1), m.configures || child.configures
}
