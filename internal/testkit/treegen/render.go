package treegen

import (
	"path"
	"slices"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

// stale is what an override file or a .tofu twin has to replace for the tree to work.
var stale = reference{name: "stale", alias: "gone"}

func (g *generator) render() cases.Tree {
	tree := cases.Tree{}
	for _, m := range g.modules {
		g.renderModule(tree, m)
	}
	if g.lock != nil {
		tree[".terraform.lock.hcl"] = g.nativeFile(g.lockBlocks())
	}
	if g.test != nil {
		tree[pick(g, "tests/main.tftest.hcl", "main.tftest.hcl")] = g.nativeFile(g.testBlocks())
	}
	return tree
}

func (g *generator) renderModule(tree cases.Tree, m *module) {
	settings, settingOverrides := g.settingsBlocks(m)
	configs, configOverrides := configBlocks("provider", m.configs)
	resources, consumerOverrides := consumerBlocks(m)
	calls, callOverrides := g.callBlocks(m)
	main := slices.Concat(resources, calls, g.otherBlocks(m))

	write := func(stem string, blocks []block) {
		// The stub providers do not look into check blocks in JSON.
		hasCheck := slices.ContainsFunc(blocks, func(b block) bool { return b.header[0] == "check" })
		switch name := path.Join(m.dir, stem); {
		case len(blocks) == 0:
		case g.chance(5) && !hasCheck:
			tree[name+".tf.json"] = jsonFile(blocks)
		case g.chance(3):
			read, unread := name+".tf", name+".tofu"
			if g.tofu {
				read, unread = unread, read
			}
			tree[read] = g.nativeFile(blocks)
			tree[unread] = g.nativeFile([]block{newBlock("resource", stale.name+typeSuffix, "unread")})
		default:
			tree[name+".tf"] = g.nativeFile(blocks)
		}
	}
	if g.chance(40) {
		write("main", slices.Concat(settings, configs, main))
	} else {
		write(pick(g, "versions", "versions", "terraform"), settings)
		write("providers", configs)
		write("main", main)
	}
	write(pick(g, "override", "local_override"), slices.Concat(settingOverrides, configOverrides, consumerOverrides, callOverrides))
}

func (g *generator) settingsBlocks(m *module) (base, overrides []block) {
	var entries, replacements []attribute
	for _, e := range m.entries {
		if e.replaces != nil {
			replacements = append(replacements, g.entryAttribute(e))
			e = e.replaces
		}
		entries = append(entries, g.entryAttribute(e))
	}
	required, settings := newBlock("required_providers"), newBlock("terraform")
	if len(entries) > 0 {
		settings = settings.holding(required.with(entries...))
	}
	// Without a backend, a directory with configuration_aliases passes for a reusable module.
	listsAliases := slices.ContainsFunc(m.entries, func(e *entry) bool { return len(e.aliases) > 0 })
	if m == g.root && (listsAliases || g.chance(10)) {
		settings = settings.holding(newBlock("backend", "local"))
	}
	if g.chance(20) {
		settings = settings.with(attribute{"required_version", text(">= 1.5")})
	}
	if len(settings.attributes)+len(settings.blocks) > 0 {
		base = append(base, settings)
	}
	if m.splitBlock {
		extra := g.entryAttribute(&entry{name: "time", source: "hashicorp/time"})
		base = append(base, newBlock("terraform").holding(required.with(extra)))
	}
	if len(replacements) > 0 {
		overrides = append(overrides, newBlock("terraform").holding(required.with(replacements...)))
	}
	return base, overrides
}

func (g *generator) entryAttribute(e *entry) attribute {
	if e.asString {
		return attribute{e.name, text(e.version)}
	}
	var items []item
	if e.source != "" {
		items = append(items, item{bare("source"), text(e.source)})
	}
	if e.version != "" {
		items = append(items, item{bare("version"), text(e.version)})
	}
	if len(e.aliases) > 0 {
		var refs []value
		for _, ref := range e.aliases {
			refs = append(refs, ref.value())
		}
		items = append(items, item{bare("configuration_aliases"), list(refs...)})
	}
	return attribute{e.name, g.object(items)}
}

func configBlocks(blockType string, configs []*config) (base, overrides []block) {
	for _, c := range configs {
		b := newBlock(blockType, c.name)
		if c.alias != "" {
			b = b.with(attribute{"alias", text(c.alias)})
		}
		if c.merged {
			overrides = append(overrides, b.with(attribute{"profile", text("merged")}))
		}
		if c.forEach != "" {
			b = b.with(attribute{"for_each", expression(c.forEach)})
		}
		base = append(base, b.with(c.settings...))
	}
	return base, overrides
}

func providerArgument(ref *reference) []attribute {
	if ref == nil {
		return nil
	}
	return []attribute{{"provider", ref.value()}}
}

func consumerBlocks(m *module) (base, overrides []block) {
	for _, c := range m.consumers {
		b, ref := newBlock(c.kind, c.typeName, c.name), c.provider
		if c.overridden {
			overrides, ref = append(overrides, b.with(providerArgument(ref)...)), &stale
		}
		if b = b.with(providerArgument(ref)...).with(c.arguments...); c.kind == "check" {
			b.header[0] = "data"
			b = newBlock("check", c.name).holding(b, newBlock("assert").with(
				attribute{"condition", expression(c.address() + `.id != ""`)},
				attribute{"error_message", text("It has no id.")},
			))
		}
		base = append(base, b)
	}
	return base, overrides
}

func (g *generator) providersArgument(passes []*pass) attribute {
	var items []item
	for _, p := range passes {
		items = append(items, item{p.key.value(), p.value.value()})
	}
	return attribute{"providers", g.object(items)}
}

func (g *generator) callBlocks(m *module) (base, overrides []block) {
	for _, c := range m.calls {
		source := "./" + c.child.dir
		if m != g.root {
			source = "../" + path.Base(c.child.dir)
		}
		b := newBlock("module", c.name).with(attribute{"source", text(source)}).with(c.arguments...)
		passes := c.passes
		if c.overridden && len(passes) > 0 {
			overrides = append(overrides, newBlock("module", c.name).with(g.providersArgument(passes)))
			passes = []*pass{{stale, stale}}
		}
		hasMap := slices.ContainsFunc(c.arguments, func(a attribute) bool { return a.name == "providers" })
		if !hasMap && (len(passes) > 0 || c.emptyMap) {
			b = b.with(g.providersArgument(passes))
		}
		base = append(base, b)
	}
	return base, overrides
}

func (g *generator) otherBlocks(m *module) []block {
	blocks := []block{newBlock("variable", "input").with(attribute{"default", text("a")})}
	if len(m.locals) > 0 {
		blocks = append(blocks, newBlock("locals").with(m.locals...))
	}
	if m == g.root {
		for _, i := range g.imports {
			blocks = append(blocks, newBlock("import").with(attribute{"to", bare(i.to)}, attribute{"id", text("1")}).with(providerArgument(i.provider)...))
		}
		return blocks
	}
	for _, output := range m.outputs {
		blocks = append(blocks, newBlock("output", output.name).with(attribute{"value", output.value}))
	}
	return blocks
}

// lockBlocks have no hashes, since none would match a stub.
func (g *generator) lockBlocks() []block {
	var blocks []block
	for _, e := range g.lock {
		b := newBlock("provider", e.address).with(attribute{"version", text(e.version)})
		if e.constraints != "" {
			b = b.with(attribute{"constraints", text(e.constraints)})
		}
		blocks = append(blocks, b)
	}
	return blocks
}

func (g *generator) testBlocks() []block {
	configs, _ := configBlocks("provider", g.test.configs)
	mocks, _ := configBlocks("mock_provider", g.test.mocks)
	blocks := slices.Concat(configs, mocks)
	if setup := g.test.setup; setup != nil {
		blocks = append(blocks, newBlock("run", "setup").holding(newBlock("module").with(attribute{"source", text("./" + setup.dir)})))
	}
	run := newBlock("run", "main").with(attribute{"command", bare("plan")})
	if len(g.test.passes) > 0 {
		run = run.with(g.providersArgument(g.test.passes))
	}
	return append(blocks, run)
}
