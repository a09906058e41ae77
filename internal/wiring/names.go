package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/address"
	"github.com/tfwire/tfwire/internal/engine"
	"github.com/tfwire/tfwire/internal/module"
	"github.com/tfwire/tfwire/internal/text"
)

// A Name is a provider's local name in one module.
type Name struct {
	Local  string
	Module *Module
	// Entry is nil when the module has none of this name.
	Entry *module.Entry
	// Address is unknown when the source is malformed or an entry could be hidden.
	Address address.Provider
	Uses    []Use
}

// A UseKind is a way to use a local name.
type UseKind int

// The kinds up to ByTestBlock make init install the provider.
const (
	ByConsumer UseKind = iota
	ByConfiguration
	ByImport
	ByTestBlock
	ByPassing
	ByFunction
	ByMeta
)

// A Use is one place that needs a local name.
type Use struct {
	Kind  UseKind
	Range text.Range
	// Consumer is set for ByConsumer.
	Consumer *Consumer
}

// A Consumer is a block that a configuration serves: a resource, or an import whose target has no block.
type Consumer struct {
	Module *Module
	// Resource is nil for an import.
	Resource *module.Resource
	Import   *module.Import
	// Reference is nil when the type's prefix decides.
	Reference *module.Reference
	// Name is nil, and Slot unknown, when the reference cannot be read.
	Name *Name
	Slot address.Slot
	// Range is the reference, or else the type.
	Range text.Range
}

// Address returns the name by which the module refers to the consumer.
func (c *Consumer) Address() string {
	if c.Resource == nil {
		return c.Import.Type + "." + c.Import.Name
	}
	return c.Resource.Address()
}

// Explicit reports whether the module gives the name a source.
func (n *Name) Explicit() bool { return n.Entry != nil && n.Entry.Source != nil }

// Implied reports whether the name surely falls to hashicorp/NAME for want of a source.
func (n *Name) Implied() bool {
	return !n.Explicit() && n.Address.Known() && n.Address != address.BuiltIn
}

// Required reports whether init installs the name's provider.
func (n *Name) Required() bool {
	return n.Entry != nil || slices.ContainsFunc(n.Uses, func(u Use) bool { return u.Kind <= ByTestBlock })
}

// Range returns where the name gets its meaning: its source, its entry or its first use.
func (n *Name) Range() text.Range {
	switch {
	case n.Explicit():
		return n.Entry.Source.Value.Range
	case n.Entry != nil:
		return n.Entry.NameRange
	case len(n.Uses) == 0:
		return text.Range{}
	}
	rank := func(u Use) int {
		if u.Kind == ByConfiguration {
			return -1
		}
		return int(u.Kind)
	}
	return slices.MinFunc(n.Uses, func(a, b Use) int { return rank(a) - rank(b) }).Range
}

// Source returns the address as a person writes it for the module's engine.
func (n *Name) Source() string { return n.Address.Source(n.Module.Engine) }

// Name returns a local name of the module, or nil.
func (m *Module) Name(local string) *Name {
	for _, n := range m.Names {
		if n.Local == local {
			return n
		}
	}
	return nil
}

// Meaning returns what a local name means in the module, whether or not the module knows it.
func (m *Module) Meaning(local string) *Name {
	if n := m.Name(local); n != nil {
		return n
	}
	n := &Name{Local: local, Module: m, Entry: m.Entry(local)}
	switch {
	case n.Explicit():
		if n.Entry.Source.Constant {
			n.Address, _ = address.Parse(n.Entry.Source.Text, m.Engine)
		}
	case n.Entry != nil && (n.Entry.Form == module.MalformedEntry || len(n.Entry.Strays) > 0 || n.Entry.HasSourceForVersion()):
	case slices.ContainsFunc(m.Module.Configurations, func(c *module.Configuration) bool { return c.Name == local && c.Block.Attribute("source") != nil }):
		// The source is there, in the wrong place.
	case address.ValidPart(local) && !m.MayLack("required_providers"):
		n.Address = address.Implied(local, m.Engine)
	}
	return n
}

func (m *Module) declare(local string) *Name {
	n := m.Name(local)
	if n == nil {
		n = m.Meaning(local)
		m.Names = append(m.Names, n)
	}
	return n
}

func (m *Module) use(local string, use Use) *Name {
	n := m.declare(local)
	n.Uses = append(n.Uses, use)
	return n
}

func (m *Module) resolveNames() {
	for _, entry := range m.Entries {
		m.declare(entry.Name)
	}
	for _, c := range m.Module.Configurations {
		n := m.use(c.Name, Use{Kind: ByConfiguration, Range: c.Block.Labels[0].Range})
		m.Configurations = append(m.Configurations, &Configuration{Configuration: c, Module: m, Slot: address.Slot{Provider: n.Address, Alias: c.Alias}})
	}
	m.bySlot = make(map[address.Slot]*Configuration, len(m.Configurations))
	for _, c := range slices.Backward(m.Configurations) {
		if !c.BadAlias {
			m.bySlot[c.Slot] = c
		}
	}
	for _, r := range m.Resources {
		m.addConsumer(&Consumer{Resource: r, Reference: r.Provider, Range: r.Block.Labels[0].Range}, r.Type)
	}
	for _, i := range m.Imports {
		m.addImport(i)
	}
	for _, f := range m.Functions {
		m.use(f.Name, Use{Kind: ByFunction, Range: f.Range})
	}
	for _, meta := range m.Metas {
		m.use(meta.Label(0), Use{Kind: ByMeta, Range: meta.Header})
	}
}

func (m *Module) addConsumer(c *Consumer, resourceType string) {
	c.Module = m
	m.Consumers = append(m.Consumers, c)
	local := address.Local{Name: module.Prefix(resourceType)}
	if c.Reference != nil {
		local, c.Range = c.Reference.Local, c.Reference.Range()
	}
	if c.Reference == nil || m.NamesConfiguration(c.Reference) {
		c.Name = m.use(local.Name, Use{Kind: ByConsumer, Range: c.Range, Consumer: c})
		c.Slot = address.Slot{Provider: c.Name.Address, Alias: local.Alias}
	}
}

func (m *Module) addImport(i *module.Import) {
	switch {
	case len(i.Modules) == 0 && m.Resource(module.Managed, i.Type, i.Name) == nil && !m.MayLack(i.Name):
		m.addConsumer(&Consumer{Import: i, Reference: i.Provider, Range: i.To.Value.Range}, i.Type)
	case m.Engine != engine.OpenTofu:
	case i.Provider == nil:
		m.use(module.Prefix(i.Type), Use{Kind: ByImport, Range: i.To.Value.Range})
	case m.NamesConfiguration(i.Provider):
		m.use(i.Provider.Name, Use{Kind: ByImport, Range: i.Provider.Range()})
	}
}

// NamesConfiguration reports whether a reference is meant as the name of a configuration. One such as var.x is
// meant as a value, although the engines read it as an alias of hashicorp/var.
func (m *Module) NamesConfiguration(r *module.Reference) bool {
	if !r.Readable() {
		return false
	}
	if entry := m.Entry(r.Name); entry != nil && (r.Name != "local" || entry.Lists(r.Alias)) {
		return true
	}
	switch r.Name {
	case "var", "each", "count", "data", "module":
		return false
	case "local":
		return m.Locals[r.Alias] == nil ||
			slices.ContainsFunc(m.Module.Configurations, func(c *module.Configuration) bool { return c.Local == r.Local }) ||
			slices.ContainsFunc(m.Resources, func(resource *module.Resource) bool {
				return resource.Provider == r && module.Prefix(resource.Type) == r.Name
			})
	}
	return true
}
