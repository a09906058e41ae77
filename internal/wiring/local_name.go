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
	// Provider is unknown when the source is malformed, or could be in a file that cannot be seen.
	Provider addrs.Provider
	Uses     []Use
	Status   NameStatus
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

// A Use is one block or expression that needs a local name.
type Use struct {
	Kind  UseKind
	Range text.Range
	// Resource is set for ByResource.
	Resource *Resource
}

// Explicit reports whether the module gives the name a source.
func (n *LocalName) Explicit() bool { return n.Entry != nil && n.Entry.Source != nil }

// Implied reports whether the name surely has no source, and so means hashicorp/NAME.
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

// Key returns the configuration that the name stands for with an alias, or with none if that is "".
func (n *LocalName) Key(alias string) addrs.ProviderConfigKey {
	return addrs.ProviderConfigKey{Provider: n.Provider, Alias: alias}
}

// HasSource reports whether a source, as a person writes it, is the name's provider.
func (n *LocalName) HasSource(source string) bool {
	provider, err := addrs.ParseProvider(source, n.Module.Engine)
	return err == nil && provider == n.Provider
}

// hasUnknownKeys reports whether the name's entry has a key of no meaning, which may be meant to declare aliases.
func (n *LocalName) hasUnknownKeys() bool { return n.Entry != nil && len(n.Entry.UnknownKeys) > 0 }

// UsedBy reports whether the module uses the name in that way.
func (n *LocalName) UsedBy(kind UseKind) bool {
	return slices.ContainsFunc(n.Uses, func(u Use) bool { return u.Kind == kind })
}

// ProviderConfigs returns the module's provider blocks that have the name.
func (n *LocalName) ProviderConfigs() []*ProviderConfig {
	return where(n.Module.ProviderConfigs, func(c *ProviderConfig) bool { return c.Name == n.Name })
}

// PassedProviders returns the items of providers maps that have the name on either side.
func (n *LocalName) PassedProviders() (items []*PassedProvider) {
	for _, call := range slices.Concat(n.Module.Callers, n.Module.Calls) {
		items = append(items, where(call.PassedProviders, func(p *PassedProvider) bool { return p.Child == n || p.Parent == n })...)
	}
	return items
}

// LocalName returns a local name of the module, or nil.
func (m *Module) LocalName(local string) *LocalName {
	return first(m.LocalNames, func(n *LocalName) bool { return n.Name == local })
}

// ResolveLocalName returns what a local name means in the module, whether or not the module knows it.
func (m *Module) ResolveLocalName(local string) *LocalName {
	if n := m.LocalName(local); n != nil {
		return n
	}
	n := &LocalName{Name: local, Module: m, Entry: m.Entry(local)}
	switch source := m.Has(sourceFor(local)); {
	case source == Yes && n.Entry.Source.Constant:
		n.Provider, _ = addrs.ParseProvider(n.Entry.Source.Text, m.Engine)
	case source == No && addrs.ValidProviderPart(local):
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
	for _, c := range m.MergedProviderBlocks {
		n := m.use(c.Name, Use{Kind: ByProviderBlock, Range: c.Block.Labels[0].Range})
		m.ProviderConfigs = append(m.ProviderConfigs, &ProviderConfig{ProviderConfig: c, Module: m, Key: n.Key(c.Alias)})
	}
	m.byKey = make(map[addrs.ProviderConfigKey]*ProviderConfig, len(m.ProviderConfigs))
	for _, c := range slices.Backward(m.ProviderConfigs) {
		if !c.BadAlias {
			m.byKey[c.Key] = c
		}
	}
	m.repeatedBlocks = where(m.ProviderConfigs, (*ProviderConfig).hasInstances)
	m.unclearBlocks = where(m.ProviderConfigs, func(c *ProviderConfig) bool { return !c.Key.Provider.Known() || c.aliasUnclear() })
	for _, r := range m.ResourceBlocks {
		m.addResource(&Resource{Config: r, ProviderRef: r.Provider, Range: r.Block.Labels[0].Range}, r.Type)
	}
	for _, i := range m.Imports {
		m.addImport(i)
	}
	for _, f := range m.ProviderFunctionCalls {
		if !f.Malformed {
			m.use(f.Name, Use{Kind: ByFunction, Range: f.Range})
		}
	}
	for _, meta := range m.ProviderMetas {
		m.use(meta.Label(0), Use{Kind: ByMeta, Range: meta.Header})
	}
}
