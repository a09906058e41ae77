package treegen

import "slices"

// A module is what the engine sees in one directory, after override files and .tofu twins.
type module struct {
	dir       string
	names     map[*provider]string // local names, declared or implied
	entries   []*entry
	configs   []*config
	consumers []*consumer
	calls     []*call
	locals    []attribute
	outputs   []attribute

	wants      []want   // what every caller has to pass
	values     []string // expressions that later blocks may use without closing a loop
	targets    []string // what a later depends_on may name
	height     int      // levels of calls below
	configures bool     // it or a module below has a configured provider block
	splitBlock bool     // its entries stand in two required_providers blocks

	// The rest is for roots.
	isRoot     bool
	evidence   evidence
	hasDraft   bool // it has one of the drafts
	imports    []*importBlock
	lock       []*lockEntry
	test       *testFile
	shared     *sharedFile
	moduleLink string // if set, its calls go through a link of this name to the directory of the modules
}

// An evidence is what shows that a directory is a root.
type evidence int

const (
	uncalled evidence = iota // and a backend, if it would else pass for a module
	backendInSettings
	backendFile
	variablesFile
)

// A sharedFile is a file that two roots read, one or both of them through a link.
type sharedFile struct {
	stem string // "versions" for the terraform block, or "providers" for the provider blocks
	dir  string // where the file itself lies
}

type want struct {
	provider *provider
	key      reference
}

// An entry is one attribute of required_providers.
type entry struct {
	name     string
	provider *provider // what it was first written for
	source   string
	version  string
	aliases  []reference
	asString bool
	replaces *entry // if set, this entry stands in an override file, and that one in the base file
}

// A config is a provider block.
type config struct {
	name, alias string
	forEach     string
	settings    []attribute
	overrides   []attribute // what an override file sets
	refers      bool        // a setting is not a constant
	merged      bool        // an override file adds to it
	noBase      bool        // it stands in an override file only
}

// A consumer is a resource, data or ephemeral block, or a data block in a check.
type consumer struct {
	kind, typeName, name string
	provider             *reference
	arguments            []attribute
	overridden           bool // its provider argument stands in an override file
}

type call struct {
	name       string
	child      *module
	passes     []*pass
	arguments  []attribute
	overrides  []attribute // what an override file sets
	repeated   bool        // it has count or for_each
	emptyMap   bool        // with nothing to pass, it says providers = {}
	overridden bool        // its providers map stands in an override file
}

// A pass is one item of a providers map.
type pass struct{ key, value reference }

// A reference names a provider configuration.
type reference struct {
	name, alias string
	key         string // an OpenTofu instance key
	spelling    string // a format that wraps the plain form, if any
}

const quotedSpelling = `"%s"`

type importBlock struct {
	to       string
	provider *reference
}

type lockEntry struct{ address, version, constraints string }

type testFile struct {
	configs []*config
	mocks   []*config
	passes  []*pass
	modules []*module // each has a run of its own
	name    string    // if it is not a plain main.tftest.hcl
}

func (m *module) entry(name string) *entry {
	for _, e := range m.entries {
		if e.name == name {
			return e
		}
	}
	return nil
}

func (m *module) config(name, alias string) *config {
	for _, c := range m.configs {
		if c.name == name && c.alias == alias {
			return c
		}
	}
	return nil
}

// tree returns the module and all that its calls and test runs lead to.
func (m *module) tree() []*module {
	var children []*module
	for _, c := range m.calls {
		children = append(children, c.child)
	}
	if m.test != nil {
		children = append(children, m.test.modules...)
	}
	reached := []*module{m}
	for _, child := range children {
		for _, below := range child.tree() {
			if !slices.Contains(reached, below) {
				reached = append(reached, below)
			}
		}
	}
	return reached
}

func (e *entry) lists(alias string) bool {
	return slices.ContainsFunc(e.aliases, func(r reference) bool { return r.alias == alias })
}

func (c *consumer) address() string {
	if c.kind == "resource" {
		return c.typeName + "." + c.name
	}
	return "data." + c.typeName + "." + c.name
}

func entriesOf(m *module) []*entry  { return m.entries }
func configsOf(m *module) []*config { return m.configs }
func callsOf(m *module) []*call     { return m.calls }

func passesOf(m *module) []*pass {
	var passes []*pass
	for _, c := range m.calls {
		passes = append(passes, c.passes...)
	}
	return passes
}

// usesOf returns the references that select a configuration: provider arguments and passed values.
func usesOf(m *module) []*reference {
	var uses []*reference
	for _, c := range m.consumers {
		if c.provider != nil {
			uses = append(uses, c.provider)
		}
	}
	for _, p := range passesOf(m) {
		uses = append(uses, &p.value)
	}
	return uses
}

func without[T comparable](items []T, item T) []T {
	return slices.DeleteFunc(items, func(other T) bool { return other == item })
}
