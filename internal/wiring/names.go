package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/text"
)

// A LocalName is a provider's local name in one module.
type LocalName struct {
	Name   string
	Module *Module
	// Entry is nil when the module has none of this name.
	Entry *configs.RequiredProvider
	// Provider is unknown when the source is malformed or an entry could be hidden.
	Provider addrs.Provider
	Uses     []Use
}

// A UseKind is a way to use a local name.
type UseKind int

// The kinds up to ByTestBlock make init install the provider.
const (
	ByResource UseKind = iota
	ByProviderBlock
	ByImport
	ByTestBlock
	ByProvidersMap
	ByFunction
	ByMeta
)

// A Use is one place that needs a local name.
type Use struct {
	Kind  UseKind
	Range text.Range
	// Resource is set for ByConsumer.
	Resource *Resource
}

// A Resource is a block that a configuration serves: a resource, or an import whose target has no block.
type Resource struct {
	Module *Module
	// Config is nil for an import.
	Config *configs.Resource
	Import *configs.Import
	// ProviderRef is nil when the type's prefix decides.
	ProviderRef *configs.ProviderConfigRef
	// LocalName is nil, and Slot unknown, when the reference cannot be read.
	LocalName   *LocalName
	ProviderKey addrs.ProviderConfigKey
	// Range is the reference, or else the type.
	Range text.Range
}

// Address returns the name by which the module refers to the consumer.
func (c *Resource) Address() string {
	if c.Config == nil {
		return c.Import.Type + "." + c.Import.Name
	}
	return c.Config.Address()
}

// Explicit reports whether the module gives the name a source.
func (n *LocalName) Explicit() bool { return n.Entry != nil && n.Entry.Source != nil }

// Implied reports whether the name surely falls to hashicorp/NAME for want of a source.
func (n *LocalName) Implied() bool {
	return !n.Explicit() && n.Provider.Known() && n.Provider != addrs.BuiltIn
}

// Required reports whether init installs the name's provider.
func (n *LocalName) Required() bool {
	return n.Entry != nil || slices.ContainsFunc(n.Uses, func(u Use) bool { return u.Kind <= ByTestBlock })
}

// Range returns where the name gets its meaning: its source, its entry or its first use.
func (n *LocalName) Range() text.Range {
	switch {
	case n.Explicit():
		return n.Entry.Source.Value.Range
	case n.Entry != nil:
		return n.Entry.NameRange
	case len(n.Uses) == 0:
		return text.Range{}
	}
	rank := func(u Use) int {
		if u.Kind == ByProviderBlock {
			return -1
		}
		return int(u.Kind)
	}
	return slices.MinFunc(n.Uses, func(a, b Use) int { return rank(a) - rank(b) }).Range
}

// Source returns the address as a person writes it for the module's engine.
func (n *LocalName) Source() string { return n.Provider.Source(n.Module.Engine) }

// LocalName returns a local name of the module, or nil.
func (m *Module) LocalName(local string) *LocalName {
	for _, n := range m.LocalNames {
		if n.Name == local {
			return n
		}
	}
	return nil
}

// ResolveLocalName returns what a local name means in the module, whether or not the module knows it.
func (m *Module) ResolveLocalName(local string) *LocalName {
	if n := m.LocalName(local); n != nil {
		return n
	}
	n := &LocalName{Name: local, Module: m, Entry: m.Entry(local)}
	switch {
	case n.Explicit():
		if n.Entry.Source.Constant {
			n.Provider, _ = addrs.ParseProvider(n.Entry.Source.Text, m.Engine)
		}
	case n.Entry != nil && (n.Entry.Form == configs.MalformedEntry || len(n.Entry.UnknownKeys) > 0 || n.Entry.HasSourceForVersion()):
	case slices.ContainsFunc(m.Module.MergedProviderBlocks, func(c *configs.ProviderConfig) bool { return c.Name == local && c.Block.Attribute("source") != nil }):
		// The source is there, in the wrong place.
	case addrs.ValidProviderPart(local) && !m.MayLack("required_providers"):
		n.Provider = addrs.ImpliedProvider(local, m.Engine)
	}
	return n
}

func (m *Module) declare(local string) *LocalName {
	n := m.LocalName(local)
	if n == nil {
		n = m.ResolveLocalName(local)
		m.LocalNames = append(m.LocalNames, n)
	}
	return n
}

func (m *Module) use(local string, use Use) *LocalName {
	n := m.declare(local)
	n.Uses = append(n.Uses, use)
	return n
}

func (m *Module) resolveNames() {
	for _, entry := range m.RequiredProviders {
		m.declare(entry.Name)
	}
	for _, c := range m.Module.MergedProviderBlocks {
		n := m.use(c.Name, Use{Kind: ByProviderBlock, Range: c.Block.Labels[0].Range})
		m.ProviderConfigs = append(m.ProviderConfigs, &ProviderConfig{ProviderConfig: c, Module: m, Key: addrs.ProviderConfigKey{Provider: n.Provider, Alias: c.Alias}})
	}
	m.byKey = make(map[addrs.ProviderConfigKey]*ProviderConfig, len(m.ProviderConfigs))
	for _, c := range slices.Backward(m.ProviderConfigs) {
		if !c.BadAlias {
			m.byKey[c.Key] = c
		}
	}
	for _, r := range m.ResourceBlocks {
		m.addResource(&Resource{Config: r, ProviderRef: r.Provider, Range: r.Block.Labels[0].Range}, r.Type)
	}
	for _, i := range m.Imports {
		m.addImport(i)
	}
	for _, f := range m.ProviderFunctionCalls {
		m.use(f.Name, Use{Kind: ByFunction, Range: f.Range})
	}
	for _, meta := range m.ProviderMetas {
		m.use(meta.Label(0), Use{Kind: ByMeta, Range: meta.Header})
	}
}

func (m *Module) addResource(c *Resource, resourceType string) {
	c.Module = m
	m.Resources = append(m.Resources, c)
	local := addrs.LocalProviderConfig{Name: configs.ImpliedLocalName(resourceType)}
	if c.ProviderRef != nil {
		local, c.Range = c.ProviderRef.LocalProviderConfig, c.ProviderRef.Range()
	}
	if c.ProviderRef == nil || m.NamesProviderConfig(c.ProviderRef) {
		c.LocalName = m.use(local.Name, Use{Kind: ByResource, Range: c.Range, Resource: c})
		c.ProviderKey = addrs.ProviderConfigKey{Provider: c.LocalName.Provider, Alias: local.Alias}
	}
}

func (m *Module) addImport(i *configs.Import) {
	switch {
	case len(i.Modules) == 0 && m.ResourceBlock(configs.Managed, i.Type, i.Name) == nil && !m.MayLack(i.Name):
		m.addResource(&Resource{Import: i, ProviderRef: i.Provider, Range: i.To.Value.Range}, i.Type)
	case m.Engine != addrs.OpenTofu:
	case i.Provider == nil:
		m.use(configs.ImpliedLocalName(i.Type), Use{Kind: ByImport, Range: i.To.Value.Range})
	case m.NamesProviderConfig(i.Provider):
		m.use(i.Provider.Name, Use{Kind: ByImport, Range: i.Provider.Range()})
	}
}

// NamesProviderConfig reports whether a reference is meant as the name of a configuration. One such as var.x is
// meant as a value, although the engines read it as an alias of hashicorp/var.
func (m *Module) NamesProviderConfig(r *configs.ProviderConfigRef) bool {
	if !r.Readable() {
		return false
	}
	if entry := m.Entry(r.Name); entry != nil && (r.Name != "local" || entry.ListsAlias(r.Alias)) {
		return true
	}
	switch r.Name {
	case "var", "each", "count", "data", "module":
		return false
	case "local":
		return m.Locals[r.Alias] == nil ||
			slices.ContainsFunc(m.Module.MergedProviderBlocks, func(c *configs.ProviderConfig) bool { return c.LocalProviderConfig == r.LocalProviderConfig }) ||
			slices.ContainsFunc(m.ResourceBlocks, func(resource *configs.Resource) bool {
				return resource.Provider == r && configs.ImpliedLocalName(resource.Type) == r.Name
			})
	}
	return true
}
