package wiring

import (
	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
)

// A ProviderConfig is a provider configuration of a module: a provider block with its overrides merged in.
type ProviderConfig struct {
	*configs.ProviderConfig
	Module *Module
	Key    addrs.ProviderConfigKey
}

// ProviderConfig returns the module's own configuration with that provider and alias, or nil.
func (m *Module) ProviderConfig(key addrs.ProviderConfigKey) *ProviderConfig { return m.byKey[key] }

// RepeatedProviderConfig returns the configuration of that name if for_each makes instances of it, or nil.
func (m *Module) RepeatedProviderConfig(local addrs.LocalProviderConfig) *ProviderConfig {
	return first(m.repeatedBlocks, func(c *ProviderConfig) bool { return c.LocalProviderConfig == local })
}

func (c *ProviderConfig) hasInstances() bool {
	return c.ForEach != nil && c.Alias != "" && c.Module.Engine.Has(addrs.ProviderForEach)
}

// aliasUnclear reports whether the block is faulty in a way that suggests it is meant to have another alias.
func (c *ProviderConfig) aliasUnclear() bool {
	first := c.Module.byKey[c.Key]
	isDuplicate := first != nil && first != c && first.Name == c.Name
	return c.BadAlias || isDuplicate || c.ForEach != nil && c.Alias == ""
}

// A ProviderBlock is a provider or mock_provider block as it is written, before any override.
type ProviderBlock struct {
	*configs.ProviderConfig
	Module *Module
	// Test is nil unless the block is in a test file.
	Test *Test
}

// AllProviderBlocks returns the provider blocks of the module and of its test files.
func (m *Module) AllProviderBlocks() []ProviderBlock {
	var blocks []ProviderBlock
	for _, c := range m.ProviderBlocks {
		blocks = append(blocks, ProviderBlock{c, m, nil})
	}
	for _, test := range m.Tests {
		for _, c := range test.ProviderConfigs {
			blocks = append(blocks, ProviderBlock{c, m, test})
		}
	}
	return blocks
}
