package treegen

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// stale is what an override file or a .tofu twin has to replace for the tree to work.
var stale = reference{name: "stale", alias: "gone"}

var backend = newBlock("backend", "local")

func (g *generator) render() {
	for _, m := range g.modules {
		g.renderModule(m)
	}
	for _, m := range g.roots {
		g.renderRootFiles(m)
	}
}

func (g *generator) renderModule(m *module) {
	settings, settingOverrides := g.settingsBlocks(m)
	configs, configOverrides := configBlocks("provider", m.configs)
	resources, consumerOverrides := consumerBlocks(m)
	calls, callOverrides := g.callBlocks(m)
	main := slices.Concat(resources, calls, g.otherBlocks(m))

	switch {
	case m.shared != nil:
		g.write(m, "versions", settings)
		g.write(m, "providers", configs)
		g.write(m, "main", main)
	case g.chance(40):
		g.write(m, "main", slices.Concat(settings, configs, main))
	default:
		g.write(m, pick(g, "versions", "versions", "terraform"), settings)
		g.write(m, "providers", configs)
		g.write(m, "main", main)
	}
	overrides := slices.Concat(settingOverrides, configOverrides, consumerOverrides, callOverrides)
	g.write(m, pick(g, "override", "local_override"), overrides)
}

// write gives a module a file with the blocks, if there are any.
func (g *generator) write(m *module, stem string, blocks []block) {
	// The stub providers do not look into check blocks in JSON.
	hasCheck := slices.ContainsFunc(blocks, func(b block) bool { return b.header[0] == "check" })
	switch name := path.Join(m.dir, stem); {
	case len(blocks) == 0:
	case m.shared != nil && m.shared.stem == stem:
		target := path.Join(m.shared.dir, stem+".tf")
		g.files[target] = g.nativeFile(blocks)
		if m.dir != m.shared.dir {
			g.links[name+".tf"] = relative(m.dir, target)
		}
	case g.chance(5) && !hasCheck:
		g.files[name+".tf.json"] = jsonFile(blocks)
	case g.chance(3):
		read, unread := name+".tf", name+".tofu"
		if g.tofu {
			read, unread = unread, read
		}
		g.files[read] = g.nativeFile(blocks)
		g.files[unread] = g.nativeFile([]block{newBlock("resource", stale.name+typeSuffix, "unread")})
	default:
		g.files[name+".tf"] = g.nativeFile(blocks)
	}
}

func (g *generator) renderRootFiles(m *module) {
	if m.lock != nil {
		g.files[path.Join(m.dir, ".terraform.lock.hcl")] = g.nativeFile(lockBlocks(m))
	}
	if m.test != nil {
		name := path.Join(m.dir, pick(g, "tests", "."), cmp.Or(m.test.name, "main.tftest.hcl"))
		if path.Ext(name) == ".json" {
			g.files[name] = jsonFile(g.testBlocks(m))
		} else {
			g.files[name] = g.nativeFile(g.testBlocks(m))
		}
	}
	if m.moduleLink != "" {
		g.links[path.Join(m.dir, m.moduleLink)] = relative(m.dir, modulesDir)
	}
	switch m.evidence {
	case backendFile:
		g.files[path.Join(m.dir, "backend.tf")] = g.nativeFile([]block{newBlock("terraform").holding(backend)})
	case variablesFile:
		g.files[path.Join(m.dir, "terraform.tfvars")] = "input = \"b\"\n"
	}
}

// relative returns the way from a directory to a path.
func relative(dir, target string) string {
	way, err := filepath.Rel(dir, target)
	if err != nil {
		panic(err) // both start at the top of the tree
	}
	return filepath.ToSlash(way)
}

// pathTo returns the path by which the module reaches one below it, from the top of the tree.
func (m *module) pathTo(below *module) string {
	if m.moduleLink != "" && path.Dir(below.dir) == modulesDir {
		return path.Join(m.dir, m.moduleLink, path.Base(below.dir))
	}
	return below.dir
}

func sourceArgument(caller, child *module) attribute {
	source := relative(caller.dir, caller.pathTo(child))
	if !strings.HasPrefix(source, "../") {
		source = "./" + source
	}
	return attribute{"source", text(source)}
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
	if m.evidence == backendInSettings || m.isRoot && m.evidence == uncalled && (listsAliases || g.chance(10)) {
		settings = settings.holding(backend)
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
		if len(c.overrides) > 0 {
			overrides = append(overrides, b.with(c.overrides...))
		}
		if c.forEach != "" {
			b = b.with(attribute{"for_each", expression(c.forEach)})
		}
		if c.noBase {
			overrides = append(overrides, b.with(c.settings...))
		} else {
			base = append(base, b.with(c.settings...))
		}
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
		b := newBlock("module", c.name).with(sourceArgument(m, c.child)).with(c.arguments...)
		if len(c.overrides) > 0 {
			overrides = append(overrides, newBlock("module", c.name).with(c.overrides...))
		}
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
	if m.isRoot {
		for _, i := range m.imports {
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
func lockBlocks(m *module) []block {
	var blocks []block
	for _, e := range m.lock {
		b := newBlock("provider", e.address).with(attribute{"version", text(e.version)})
		if e.constraints != "" {
			b = b.with(attribute{"constraints", text(e.constraints)})
		}
		blocks = append(blocks, b)
	}
	return blocks
}

func (g *generator) testBlocks(m *module) []block {
	configs, _ := configBlocks("provider", m.test.configs)
	mocks, _ := configBlocks("mock_provider", m.test.mocks)
	blocks := slices.Concat(configs, mocks)
	for _, tested := range m.test.modules {
		blocks = append(blocks, newBlock("run", path.Base(tested.dir)).holding(newBlock("module").with(sourceArgument(m, tested))))
	}
	run := newBlock("run", "main").with(attribute{"command", bare("plan")})
	if len(m.test.passes) > 0 {
		run = run.with(g.providersArgument(m.test.passes))
	}
	return append(blocks, run)
}
