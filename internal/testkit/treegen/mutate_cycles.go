package treegen

import "slices"

// cycleMutations close a cycle through a provider block by a longer way than one reference, or just miss one.
var cycleMutations = []mutation{
	{"wait-for-target", 8, onAny(configsBesideTargets, waitForTarget)},
	{"configure-each-other", 6, configureEachOther},
}

func configsBesideTargets(m *module) []*config {
	if len(m.targets) == 0 {
		return nil
	}
	return m.configs
}

// waitForTarget configures a provider from a built-in resource that has to wait, by depends_on or by its count.
func waitForTarget(g *generator, m *module, c *config) {
	wait := &consumer{kind: "resource", typeName: "terraform_data", name: g.uniqueName("item")}
	wait.arguments = []attribute{pick(g,
		attribute{"depends_on", list(bare(pick(g, m.targets...)))},
		attribute{"count", expression(pick(g, m.values...) + " == null ? 0 : 1")},
	)}
	m.consumers = append(m.consumers, wait)
	c.set("endpoint", expression(wait.address()+"[*].id"))
	c.refers = true
}

// configureEachOther configures one block of a root from a data source of another, and often the reverse too.
func configureEachOther(g *generator) bool {
	m := g.root
	blocks := slices.DeleteFunc(slices.Clone(m.configs), func(c *config) bool { return c.forEach != "" })
	if len(blocks) < 2 {
		return false
	}
	order := g.Perm(len(blocks))
	for i := range pick(g, 1, 2, 2) {
		from, to := blocks[order[i]], blocks[order[1-i]]
		data := &consumer{kind: "data", typeName: "any" + typeSuffix, name: g.uniqueName("item")}
		data.provider = &reference{name: from.name, alias: from.alias}
		m.consumers = append(m.consumers, data)
		to.set("endpoint", expression(data.address()+".id"))
		to.refers = true
	}
	return true
}
