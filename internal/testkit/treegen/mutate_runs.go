package treegen

import "slices"

// testMutations change the test file of a root.
var testMutations = []mutation{
	{"test-a-child", 7, onTest(testChild)},
	{"test-passes", 6, onTest(changeTestPasses)},
	{"test-file-name", 5, onTest(renameTestFile)},
}

func onTest(edit func(*generator, *testFile)) func(*generator) bool {
	return func(g *generator) bool {
		if g.root.test == nil {
			g.addTestFile()
		}
		edit(g, g.root.test)
		return true
	}
}

// testChild adds a run of a module that some root calls. Its constraints then join those of this root.
func testChild(g *generator, test *testFile) {
	children := slices.DeleteFunc(g.children(), func(m *module) bool { return slices.Contains(test.modules, m) })
	if len(children) > 0 && g.reads(test) {
		test.modules = append(test.modules, pick(g, children...))
	}
}

// reads reports whether the engine reads a test file.
func (g *generator) reads(test *testFile) bool { return g.tofu || test.name != "main.tofutest.hcl" }

func changeTestPasses(g *generator, test *testFile) {
	p := &pass{reference{name: g.anyName(g.root), alias: pick(g, "", g.anyAlias())}, reference{name: g.anyName(g.root)}}
	if blocks := slices.Concat(test.configs, test.mocks); len(blocks) > 0 && g.chance(70) {
		c := pick(g, blocks...)
		p.value = reference{name: c.name, alias: c.alias}
	}
	if g.chance(30) {
		p.value.spelling = quotedSpelling
	}
	test.passes = append(test.passes, p)
}

// renameTestFile writes the file as JSON, or under a name that only OpenTofu reads, and often with a fault.
func renameTestFile(g *generator, test *testFile) {
	test.name = pick(g, "main.tftest.json", "main.tofutest.hcl")
	if !g.reads(test) && len(test.modules) > 0 {
		test.name = "main.tftest.json" // else a module that only the test names would pass for a root
	}
	if g.chance(60) {
		changeTest(g)
	}
}
