package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/text"
)

// A Call is a module block, or a run block of a test file, with the modules at both of its ends.
type Call struct {
	*configs.ModuleCall
	Link load.Link
	From *Module
	// To is nil when the module cannot be seen.
	To *Module
	// Test is nil unless the call is a run.
	Test            *Test
	PassedProviders []*PassedProvider
	// ProvidersUnknown is set when the call may pass more than can be read, so that nothing is known to be left out.
	ProvidersUnknown bool
	MissingAliases   []MissingAlias

	byChildKey   map[addrs.ProviderConfigKey]*PassedProvider
	byWrittenKey map[addrs.LocalProviderConfig]*PassedProvider
}

// PassedFor returns the item that gives the child a configuration, or nil.
func (c *Call) PassedFor(key addrs.ProviderConfigKey) *PassedProvider { return c.byChildKey[key] }

// PassedAs returns the item with that key, or nil.
func (c *Call) PassedAs(key addrs.LocalProviderConfig) *PassedProvider { return c.byWrittenKey[key] }

// indexPassedProviders lets the first of two items with one key win.
func (c *Call) indexPassedProviders() {
	c.byChildKey, c.byWrittenKey = map[addrs.ProviderConfigKey]*PassedProvider{}, map[addrs.LocalProviderConfig]*PassedProvider{}
	for _, p := range slices.Backward(c.PassedProviders) {
		if p.Child != nil {
			c.byChildKey[p.ChildKey()] = p
		}
		if p.InChild.Readable() {
			c.byWrittenKey[p.InChild.LocalProviderConfig] = p
		}
	}
}

// CallersNotPassing returns the calls of the module that have no item with that key.
func (m *Module) CallersNotPassing(key addrs.LocalProviderConfig) []*Call {
	return where(m.Callers, func(call *Call) bool { return call.PassedAs(key) == nil })
}

func (c *Call) resolvePassedProviders() {
	c.ProvidersUnknown = c.HasMalformedProviders() || c.From.Has(otherProvidersOverride) != No
	if c.Providers == nil {
		return
	}
	for _, item := range c.Providers.Items {
		passed := &PassedProvider{PassedProviderConfig: item, Call: c}
		c.PassedProviders = append(c.PassedProviders, passed)
		if c.Test != nil {
			continue // a run passes the blocks of its own file, and the engines do not compare local names there
		}
		if c.From.NamesProviderConfig(item.InParent) {
			passed.Parent = c.From.use(item.InParent.Name, Use{Kind: ByProvidersMap, Range: item.InParent.Range()})
		}
		if !item.InChild.Readable() || !addrs.ValidLocalName(item.InChild.Name) {
			c.ProvidersUnknown = true
		} else if c.To != nil {
			passed.resolveChild()
		}
	}
	c.indexPassedProviders()
}

func (c *Call) decide() {
	c.findMissingAliases()
	for _, passed := range c.PassedProviders {
		passed.Status = passed.decide()
	}
}

// A MissingAlias is an item of the child's configuration_aliases that a call does not pass.
type MissingAlias struct {
	addrs.LocalProviderConfig
	// Listed is the item.
	Listed text.Range
	// Misspelt is the item of the call's providers map that seems meant for the alias, or nil.
	Misspelt *PassedProvider
	// Reversed is set when Misspelt has the caller's name on the left and the child's on the right.
	Reversed bool
}

func (c *Call) findMissingAliases() {
	if c.To == nil || c.ProvidersUnknown {
		return
	}
	listed := map[addrs.LocalProviderConfig]bool{}
	for _, entry := range c.To.RequiredProviders {
		for _, item := range entry.Aliases {
			key := addrs.LocalProviderConfig{Name: entry.Name, Alias: entry.AliasOf(item)}
			ownBlock := providerBlockWhere(func(own *ProviderConfig) bool {
				return own.Name == key.Name && (own.BadAlias || own.Alias == key.Alias && !own.Empty())
			})
			omitted := c.PassedAs(key) == nil && (c.Test == nil || c.runLacks(key))
			if omitted && !listed[key] && c.To.NamesProviderConfig(item) && c.To.Has(ownBlock) == No {
				listed[key] = true
				c.MissingAliases = append(c.MissingAliases, MissingAlias{LocalProviderConfig: key, Listed: item.Range()})
			}
		}
	}
	if len(c.MissingAliases) == 0 {
		return
	}
	useless := where(c.PassedProviders, func(p *PassedProvider) bool {
		return p.Child != nil && !p.Declared && p.Overrides == nil && len(c.To.RefsTo(p.InChild.LocalProviderConfig)) == 0
	})
	for i := range c.MissingAliases {
		missing := &c.MissingAliases[i]
		missing.Misspelt = c.itemMeantFor(missing.LocalProviderConfig, useless)
		missing.Reversed = missing.Misspelt != nil && missing.Misspelt.isReversed(missing.LocalProviderConfig)
	}
}

// itemMeantFor looks among the items whose key the child neither declares nor uses. It returns one whose key is
// a misspelling of the missing alias or whose value is that alias, or else the only one if only that alias is missing.
func (c *Call) itemMeantFor(missing addrs.LocalProviderConfig, useless []*PassedProvider) *PassedProvider {
	useless = where(useless, func(p *PassedProvider) bool { return p.InChild.Name == missing.Name })
	for _, passed := range useless {
		_, misspelt := text.MeantWord(passed.InChild.Alias, []string{missing.Alias})
		if misspelt || passed.InParent.Names(missing) {
			return passed
		}
	}
	if len(useless) == 1 && len(c.MissingAliases) == 1 {
		return useless[0]
	}
	return nil
}

func (p *PassedProvider) isReversed(missing addrs.LocalProviderConfig) bool {
	inScope := p.Call.From.configsInScope().has
	return p.Parent != nil && p.InParent.Names(missing) && p.InParent.InstanceKey == nil &&
		inScope[p.InChild.LocalProviderConfig] && !inScope[missing]
}
