package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
)

// A Ref is a reference to a provider configuration, with the verdict on how it is written.
// Whether the configuration exists is the concern of UndefinedConfigs.
type Ref struct {
	*configs.ProviderConfigRef
	Module *Module
	Status RefStatus
}

// A RefStatus says whether the engine takes the form of a reference.
type RefStatus int

const (
	// RefUnknown has an instance key for a provider block that is itself refused.
	RefUnknown RefStatus = iota
	// RefOK is accepted, perhaps in quotes.
	RefOK
	// RefComputed is an expression, such as a template or a conditional.
	RefComputed
	// RefKeyUnsupported has an instance key, which the engine does not support.
	RefKeyUnsupported
	// RefKeyWithoutAlias has an instance key on a default configuration.
	RefKeyWithoutAlias
	// RefKeyInChildName has an instance key where a child's own name for a configuration belongs.
	RefKeyInChildName
	// RefSurplusKey has an instance key for a configuration without for_each.
	RefSurplusKey
	// RefMissingKey has no instance key for a configuration with for_each.
	RefMissingKey
	// RefQuotedKey has its instance key inside a string, or after a dot.
	RefQuotedKey
	// RefWrapped is in parentheses or in "${...}".
	RefWrapped
)

// Refs returns the references of the module and of its test files.
func (m *Module) Refs() []Ref {
	var refs []Ref
	add := func(written []*configs.ProviderConfigRef) {
		for _, r := range written {
			refs = append(refs, Ref{r, m, m.decideRef(r)})
		}
	}
	add(m.ProviderConfigRefs)
	for _, test := range m.Tests {
		add(test.ProviderConfigRefs)
	}
	return refs
}

func (m *Module) decideRef(r *configs.ProviderConfigRef) RefStatus {
	keyed, supportsKeys := r.InstanceKey != nil, m.Engine.Has(addrs.ProviderForEach)
	// The engine only parses a reference that an override replaces, and the key of a run's item.
	onlyParsed := r.Replaced || keyed && r.Site == configs.PassedKey && r.Block.Type == "run"
	switch {
	case r.Site == configs.AliasItem && configs.StartsWithAlias(r):
		return RefOK // the engines read no further than the alias
	case onlyParsed && r.Form == configs.Bare && r.Alias != "" && (!keyed || supportsKeys):
		return RefOK
	case !m.NamesProviderConfig(r):
		if local, _, ok := configs.MeantInstance(r); ok && !r.IsChildName() && m.RepeatedProviderConfig(local) != nil {
			return RefQuotedKey
		}
		return RefComputed
	case keyed && r.IsChildName():
		return RefKeyInChildName
	case keyed && m.hasRefusedLoop(r):
		return RefUnknown
	case keyed && !supportsKeys:
		return RefKeyUnsupported
	case keyed && r.Alias == "":
		return RefKeyWithoutAlias
	case keyed && m.hasSingle(r.LocalProviderConfig) && m.checksKeyOf(r):
		return RefSurplusKey
	case r.Form == configs.Wrapped:
		return RefWrapped
	case !keyed && m.RepeatedProviderConfig(r.LocalProviderConfig) != nil && m.checksKeyOf(r):
		return RefMissingKey
	}
	return RefOK
}

// hasRefusedLoop reports whether a reference is to a provider block whose alias, count or for_each the engine refuses.
func (m *Module) hasRefusedLoop(r *configs.ProviderConfigRef) bool {
	return slices.ContainsFunc(m.ProviderConfigs, func(c *ProviderConfig) bool {
		refused := c.BadAlias || c.Block.Attribute("count") != nil || c.ForEach != nil && !c.hasInstances()
		return refused && c.Name == r.Name && (c.Alias == r.Alias || c.Alias == "" || r.Alias == "")
	})
}

// hasSingle reports whether a configuration is in scope and surely has no instances.
func (m *Module) hasSingle(local addrs.LocalProviderConfig) bool {
	return m.Has(forEachIn(local)) == No && m.configsInScope().has[local]
}

// checksKeyOf reports whether OpenTofu compares a reference's instance key with the provider block.
// It does not in an import, in a test file, or where an override file replaces the reference.
func (m *Module) checksKeyOf(r *configs.ProviderConfigRef) bool {
	passes := func(call *Call) bool {
		return slices.ContainsFunc(call.PassedProviders, func(p *PassedProvider) bool { return p.InParent == r })
	}
	return slices.ContainsFunc(m.ResourceBlocks, func(resource *configs.Resource) bool { return resource.Provider == r }) ||
		slices.ContainsFunc(m.Calls, passes)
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
	case "local": // a local value, or an alias of hashicorp/local
		isBlock := func(c *configs.ProviderConfig) bool { return r.Names(c.LocalProviderConfig) }
		isInLocalFile := func(resource *configs.Resource) bool {
			return resource.Provider == r && configs.ImpliedLocalName(resource.Type) == r.Name
		}
		return m.Locals[r.Alias] == nil ||
			slices.ContainsFunc(m.MergedProviderBlocks, isBlock) || slices.ContainsFunc(m.ResourceBlocks, isInLocalFile)
	}
	return true
}

// RefusedRefs returns the references whose form the engine refuses, in one group for each fault: a block
// that computes its references, a configuration that is wrongly keyed, or a single reference that is miswritten.
func (m *Module) RefusedRefs() (groups [][]Ref) {
	type fault struct {
		status RefStatus
		about  any
	}
	index := map[fault]int{}
	for _, r := range m.Refs() {
		key := fault{r.Status, r.ProviderConfigRef}
		switch r.Status {
		case RefUnknown, RefOK:
			continue
		case RefComputed, RefKeyUnsupported, RefKeyWithoutAlias:
			key = fault{RefComputed, r.Block}
		case RefKeyInChildName, RefSurplusKey:
			key = fault{RefSurplusKey, r.LocalProviderConfig}
		case RefMissingKey:
			key.about = r.LocalProviderConfig
		}
		if _, seen := index[key]; !seen {
			index[key], groups = len(groups), append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], r)
	}
	return groups
}
