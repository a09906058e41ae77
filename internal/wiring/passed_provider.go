package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/text"
)

// A PassedProvider is one item of a providers map.
type PassedProvider struct {
	configs.PassedProviderConfig
	Call   *Call
	Status PassedStatus
	// Child is the key's local name in the child, Parent the value's in the caller. Either is nil if it cannot be known.
	Child, Parent *LocalName
	// Declared is set when the child has, or may have, an entry, a listed alias or an empty block for the key.
	Declared bool
	// Overrides is the child's own configuration that the key collides with, or nil.
	Overrides *ProviderConfig
	// ChildCheck and ParentCheck are the providers that the engine wants to be equal, or unknown.
	// They need not be those of Child and Parent.
	ChildCheck, ParentCheck addrs.Provider
	// Shadow is the caller's entry that has the key's name, which the engine checks in place of the value's; or nil.
	Shadow *LocalName
}

// A PassedStatus is the verdict on an item of a providers map.
type PassedStatus int

const (
	// PassedUnknown means that one side cannot be seen or read.
	PassedUnknown PassedStatus = iota
	// PassedOK means that the child gets the configuration that the item names.
	PassedOK
	// PassedInvalidName has a key that cannot be a local name.
	PassedInvalidName
	// PassedOverridesChild has a key that the child configures itself.
	PassedOverridesChild
	// PassedSourceMismatch has sides that mean different providers.
	PassedSourceMismatch
	// PassedMisspeltAlias seems meant for one of the call's MissingAliases.
	PassedMisspeltAlias
	// PassedUndeclared has a key that the child does not declare.
	PassedUndeclared
	// PassedWrongSource is at fault only through one of its local names, whose own status says why.
	PassedWrongSource
)

func (p *PassedProvider) decide() PassedStatus {
	switch {
	case p.hasInvalidName():
		return PassedInvalidName
	case p.Child == nil:
		return PassedUnknown
	case p.Overrides != nil:
		return PassedOverridesChild
	case p.hasSourceMismatch():
		return PassedSourceMismatch
	case p.Declared && (p.Mismatched() || p.Disagrees()):
		return PassedWrongSource
	case !p.Child.Provider.Known() || p.Declared && p.Parent == nil:
		return PassedUnknown
	case p.Declared:
		return PassedOK
	case p.Child.FailsWithoutSource() || p.Child.NeedsSource() && p.InChild.Alias == "" && !p.Refused():
		return PassedWrongSource // giving the child an entry with the source also declares the key
	case slices.ContainsFunc(p.Call.MissingAliases, func(m MissingAlias) bool { return m.Misspelt == p }):
		return PassedMisspeltAlias
	}
	return PassedUndeclared
}

// hasInvalidName is false where the same invalid name is declared, since the edit belongs at the declaration.
func (p *PassedProvider) hasInvalidName() bool {
	name, call := p.InChild.Name, p.Call
	switch {
	case !p.InChild.Readable() || addrs.ValidLocalName(name):
		return false
	case call.Test != nil:
		inTestFile := slices.ContainsFunc(call.Test.ProviderConfigs, func(c *configs.ProviderConfig) bool { return c.Name == name })
		return !inTestFile && call.From.LocalName(name) == nil
	}
	return call.To == nil || call.To.LocalName(name) == nil || call.To.LocalName(name).valid()
}

// hasSourceMismatch is false where one of the two local names is wrong whatever the other means.
func (p *PassedProvider) hasSourceMismatch() bool {
	if p.Parent == nil || p.Call.To.LocalName(p.Child.Name) == nil || !p.Disagrees() && (!p.Declared || !p.Mismatched()) {
		return false
	}
	implied := p.impliedSide()
	return !p.Child.failsToInstall() && !p.Parent.failsToInstall() && (implied == nil || !implied.FailsWithoutSource())
}

// impliedSide returns the side that disagrees with the other only because it has no source, or nil.
func (p *PassedProvider) impliedSide() *LocalName {
	if !p.Disagrees() {
		return nil
	}
	for _, sides := range [][2]*LocalName{{p.Child, p.Parent}, {p.Parent, p.Child}} {
		n, other := sides[0], sides[1]
		couldMeanOther := n.Provider.Type == other.Provider.Type || !catalog.IsOfficial(n.Provider)
		otherIsReal := other.Explicit() && !other.Module.NotInRegistry(other.Provider) && !other.Module.Distrusts(other.Provider)
		if n.Implied() && n.Module.LocalName(n.Name) == n && couldMeanOther && otherIsReal {
			return n
		}
	}
	return nil
}

// ChildKey returns the child's configuration that the item supplies.
func (p *PassedProvider) ChildKey() addrs.ProviderConfigKey {
	if p.Child == nil {
		return addrs.ProviderConfigKey{}
	}
	return p.Child.Key(p.InChild.Alias)
}

// ParentKey returns the caller's configuration that the engine hands over: the child's provider with the value's alias.
// For a child that cannot be seen, it is the one that the value names.
func (p *PassedProvider) ParentKey() addrs.ProviderConfigKey {
	switch {
	case p.Parent == nil:
		return addrs.ProviderConfigKey{}
	case p.Call.To == nil:
		return p.Parent.Key(p.InParent.Alias)
	}
	return addrs.ProviderConfigKey{Provider: p.ChildKey().Provider, Alias: p.InParent.Alias}
}

// BetterKey returns the key under which the child knows the provider that is passed, if that is not the item's key.
func (p *PassedProvider) BetterKey() (addrs.LocalProviderConfig, bool) {
	n := first(p.Call.To.LocalNames, func(n *LocalName) bool { return n != p.Child && n.Entry != nil && n.Provider == p.Parent.Provider })
	if n == nil || !p.Disagrees() {
		return addrs.LocalProviderConfig{}, false
	}
	return addrs.LocalProviderConfig{Name: n.Name, Alias: p.InChild.Alias}, true
}

// NeededAt returns the spot in the child that needs an undeclared key to be declared, or the zero range if nothing there uses it.
func (p *PassedProvider) NeededAt() text.Range {
	switch refs := p.Call.To.RefsTo(p.InChild.LocalProviderConfig); {
	case p.InChild.Alias == "":
		return p.Child.Range()
	case len(refs) == 0:
		return text.Range{}
	case p.Child.Entry != nil && p.Child.Entry.Replaces != nil:
		return p.Child.Entry.NameRange // an override replaces the whole entry, with its list
	default:
		return refs[0].Range()
	}
}

// Mismatched reports whether the two providers that the engine compares differ.
func (p *PassedProvider) Mismatched() bool { return differ(p.ChildCheck, p.ParentCheck) }

// Disagrees reports whether the two local names mean different providers.
func (p *PassedProvider) Disagrees() bool {
	return p.Child != nil && p.Parent != nil && differ(p.Child.Provider, p.Parent.Provider)
}

func differ(a, b addrs.Provider) bool { return a.Known() && b.Known() && a != b }

// Refused reports whether the engine refuses the item for what its names mean. It lets an undeclared key pass only for
// hashicorp/NAME. Names that disagree but pass its check still fail, unless the caller has what the engine then looks for.
func (p *PassedProvider) Refused() bool {
	undeclared := !p.Declared && p.ChildCheck.Known() && !p.ChildCheck.IsDefault(p.Call.From.Engine)
	return p.Mismatched() || undeclared || p.Disagrees() && len(p.Call.From.MissingAt(p.ParentKey())) > 0
}

// resolveChild works out what the key means in the child, and which two providers the engine will compare.
func (p *PassedProvider) resolveChild() {
	child, key := p.Call.To, p.InChild.LocalProviderConfig
	p.Child = child.ResolveLocalName(key.Name)
	entry := p.Child.Entry
	listed := entry != nil && (key.Alias == "" || entry.ListsAlias(key.Alias))
	mayBeListed := p.Child.hasUnknownKeys() || entry != nil && entry.HasMalformedAliases()
	emptyBlock := providerBlockWhere(func(c *ProviderConfig) bool { return c.LocalProviderConfig == key && c.Empty() })
	p.Declared = listed || mayBeListed || child.Has(emptyBlock) != No
	p.Overrides = first(child.ProviderConfigs, func(c *ProviderConfig) bool {
		return c.LocalProviderConfig == key && !c.Empty() && !c.BadAlias
	})
	p.ChildCheck = p.Child.Provider
	if !listed {
		p.ChildCheck = p.Call.From.providerAmongChildren(p.Child)
	}
	if p.Parent == nil {
		return
	}
	p.ParentCheck = p.Parent.checkedProvider()
	if shadow := p.Call.From.LocalName(key.Name); key.Alias == "" && shadow != nil && shadow.Entry != nil && shadow != p.Parent {
		p.Shadow, p.ParentCheck = shadow, shadow.Provider
	}
}

// checkedProvider differs from Provider in that an undeclared "terraform" is not the built-in provider here.
func (n *LocalName) checkedProvider() addrs.Provider {
	if n.Entry == nil && n.Provider == addrs.BuiltIn {
		return addrs.DefaultProvider(n.Name, n.Module.Engine)
	}
	return n.Provider
}

// providerAmongChildren returns the provider for a key that its child does not list. The engine takes it
// from any child of the same caller. Where those disagree it picks at random, so the result is unknown.
func (m *Module) providerAmongChildren(key *LocalName) addrs.Provider {
	var found addrs.Provider
	for _, call := range m.Calls {
		if call.To == nil {
			continue
		}
		n := call.To.LocalName(key.Name)
		if n == nil || n.Entry == nil && !n.UsedBy(ByProviderBlock) {
			continue
		}
		if !n.Provider.Known() || differ(found, n.checkedProvider()) {
			return addrs.Provider{}
		}
		found = n.checkedProvider()
	}
	if found.Known() && key.Provider.Known() {
		return found
	}
	return key.checkedProvider()
}
