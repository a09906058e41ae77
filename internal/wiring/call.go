package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/load"
)

// A Call is a module block with both of its ends.
type Call struct {
	*configs.ModuleCall
	Link load.Link
	From *Module
	// To is nil when the module cannot be seen.
	To              *Module
	PassedProviders []*PassedProvider
	// ProvidersUnknown is set when the call means to pass something that cannot be read, so that nothing is known to be left out.
	ProvidersUnknown bool
}

// A PassedProvider is one item of a providers map, with the engine's verdict on it.
type PassedProvider struct {
	configs.PassedProviderConfig
	Call *Call
	// Child is the key's name in the callee, Parent the value's in the caller. Either is nil if it cannot be known.
	Child, Parent *LocalName
	// Declared is set when the callee has an entry, a listed alias or an empty block for the key.
	Declared bool
	// Overrides is the callee's own configuration that the key collides with, or nil.
	Overrides *ProviderConfig
	// ChildCheck and ParentCheck are the addresses that the engine wants to be equal, or unknown.
	// They need not be those of Child and Parent.
	ChildCheck, ParentCheck addrs.Provider
	// Shadow is the caller's entry that has the key's name and is checked in place of the value's, or nil.
	Shadow *LocalName
}

// ChildKey returns the callee's slot that the item fills.
func (p *PassedProvider) ChildKey() addrs.ProviderConfigKey {
	if p.Child == nil {
		return addrs.ProviderConfigKey{}
	}
	return addrs.ProviderConfigKey{Provider: p.Child.Provider, Alias: p.InChild.Alias}
}

// ParentKey returns the caller's slot that the engine hands over: the callee's address with the value's alias.
// For a callee that cannot be seen, it is the slot that the value names.
func (p *PassedProvider) ParentKey() addrs.ProviderConfigKey {
	switch {
	case p.Parent == nil:
		return addrs.ProviderConfigKey{}
	case p.Call.To == nil:
		return addrs.ProviderConfigKey{Provider: p.Parent.Provider, Alias: p.InParent.Alias}
	}
	return addrs.ProviderConfigKey{Provider: p.ChildKey().Provider, Alias: p.InParent.Alias}
}

// Mismatched reports whether the engine refuses the item for its addresses.
func (p *PassedProvider) Mismatched() bool {
	return p.ChildCheck.Known() && p.ParentCheck.Known() && p.ChildCheck != p.ParentCheck
}

// Disagrees reports whether the two names mean different providers.
func (p *PassedProvider) Disagrees() bool {
	return p.Child != nil && p.Parent != nil && p.Child.Provider.Known() && p.Parent.Provider.Known() && p.Child.Provider != p.Parent.Provider
}

// RefusedUndeclared reports whether the engine refuses the item because the callee does not declare its key.
func (p *PassedProvider) RefusedUndeclared() bool {
	return !p.Declared && p.ChildCheck.Known() && !p.ChildCheck.IsDefault(p.Call.From.Engine)
}

// Refused reports whether the engine refuses the item for what its names mean. Names that disagree
// and pass the check still fail unless the caller holds what the engine then looks for.
func (p *PassedProvider) Refused() bool {
	return p.Mismatched() || p.RefusedUndeclared() || p.Disagrees() && len(p.Call.From.MissingAt(p.ParentKey())) > 0
}

// PassedFor returns the item that fills a slot of the callee, or nil.
func (c *Call) PassedFor(key addrs.ProviderConfigKey) *PassedProvider {
	for _, passed := range c.PassedProviders {
		if passed.Child != nil && passed.ChildKey() == key {
			return passed
		}
	}
	return nil
}

// PassedAs returns the item with that key, or nil.
func (c *Call) PassedAs(key addrs.LocalProviderConfig) *PassedProvider {
	for _, passed := range c.PassedProviders {
		if passed.InChild.Readable() && passed.InChild.LocalProviderConfig == key {
			return passed
		}
	}
	return nil
}

func (c *Call) resolvePassedProviders() {
	c.ProvidersUnknown = c.Block.Attribute("provider") != nil || c.Block.Block("providers") != nil || c.Block.Block("provider") != nil ||
		c.From.MayHide("providers") && slices.ContainsFunc(c.From.Files, func(f configs.ParsedFile) bool { return f.Doc.Fault != nil && configs.IsOverride(f.Name) })
	if c.Providers == nil {
		return
	}
	c.ProvidersUnknown = c.ProvidersUnknown || c.Providers.Malformed
	for _, item := range c.Providers.Items {
		passed := &PassedProvider{PassedProviderConfig: item, Call: c}
		c.PassedProviders = append(c.PassedProviders, passed)
		if c.From.NamesProviderConfig(item.InParent) {
			passed.Parent = c.From.use(item.InParent.Name, Use{Kind: ByProvidersMap, Range: item.InParent.Range()})
		}
		if !item.InChild.Readable() || !addrs.ValidLocalName(item.InChild.Name) {
			c.ProvidersUnknown = true
		} else if c.To != nil {
			passed.Child = c.To.ResolveLocalName(item.InChild.Name)
			passed.judge()
		}
	}
}

func (p *PassedProvider) judge() {
	callee, key := p.Call.To, p.InChild.LocalProviderConfig
	listed := p.Child.Entry != nil && (key.Alias == "" || p.Child.Entry.ListsAlias(key.Alias))
	p.Declared = listed || callee.MayLack("provider") || p.Child.hasUnknownKeys() ||
		p.Child.Entry != nil && p.Child.Entry.ConfigurationAliases != nil && !p.Child.Entry.ConfigurationAliases.Constant
	for _, c := range callee.ProviderConfigs {
		if c.LocalProviderConfig == key && c.Empty() {
			p.Declared = true
		} else if c.LocalProviderConfig == key && !c.BadAlias {
			p.Overrides = c
		}
	}
	p.ChildCheck = p.Child.Provider
	if !listed {
		p.ChildCheck = p.Call.From.meaningAmongCallees(p.Child)
	}
	if p.Parent == nil {
		return
	}
	p.ParentCheck = p.Parent.checkedAddress()
	if shadow := p.Call.From.LocalName(key.Name); key.Alias == "" && shadow != nil && shadow.Entry != nil && shadow != p.Parent {
		p.Shadow, p.ParentCheck = shadow, shadow.Provider
	}
}

// checkedAddress differs from Address in that an undeclared "terraform" is not the built-in provider here.
func (n *LocalName) checkedAddress() addrs.Provider {
	if n.Entry == nil && n.Provider == addrs.BuiltIn {
		return addrs.DefaultProvider(n.Name, n.Module.Engine)
	}
	return n.Provider
}

// meaningAmongCallees finds the address for a key that its callee does not list. The engine takes it
// from any module that the caller calls; where those disagree it picks at random, and nothing is known.
func (m *Module) meaningAmongCallees(key *LocalName) addrs.Provider {
	var found addrs.Provider
	for _, call := range m.Calls {
		if call.To == nil {
			continue
		}
		n := call.To.LocalName(key.Name)
		if n == nil || n.Entry == nil && !slices.ContainsFunc(n.Uses, func(u Use) bool { return u.Kind == ByProviderBlock }) {
			continue
		}
		if !n.Provider.Known() || found.Known() && found != n.checkedAddress() {
			return addrs.Provider{}
		}
		found = n.checkedAddress()
	}
	if found.Known() && key.Provider.Known() {
		return found
	}
	return key.checkedAddress()
}

// PassedProviders returns the items of providers maps that have the name on either side.
func (n *LocalName) PassedProviders() []*PassedProvider {
	var items []*PassedProvider
	for _, call := range slices.Concat(n.Module.Callers, n.Module.Calls) {
		for _, passed := range call.PassedProviders {
			if passed.Child == n || passed.Parent == n {
				items = append(items, passed)
			}
		}
	}
	return items
}
