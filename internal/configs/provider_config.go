package configs

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// A ProviderConfig is a provider block.
type ProviderConfig struct {
	addrs.LocalProviderConfig
	Block *syntax.Block
	// AliasArgument, Version and ForEach are nil when absent.
	AliasArgument, Version *StringArgument
	ForEach                *syntax.Attribute
	// BadAlias is set when the alias is no constant identifier. Alias is then empty.
	BadAlias bool
	// Configured is set when the block has settings of its own, merged ones included.
	Configured bool
	// Merged is set when an override file changed the block. The engine then sees none of its settings but a version.
	Merged bool
	// Override is set for a block in an override file; Orphan if it has an alias and nothing to override.
	Override, Orphan bool
}

// Empty reports whether the engine takes the block for a placeholder, which a caller may pass a configuration for.
func (c *ProviderConfig) Empty() bool { return !c.Configured || c.Merged && c.Version == nil }

// HasArguments reports whether the block tells the provider anything. A version does not.
func (c *ProviderConfig) HasArguments() bool {
	return slices.ContainsFunc(c.Block.Blocks, func(b *syntax.Block) bool {
		return b.Type != "_" || len(b.Attributes)+len(b.Blocks) > 0
	}) || slices.ContainsFunc(c.Block.Attributes, func(a *syntax.Attribute) bool {
		return a.Name != "alias" && a.Name != "for_each" && a.Name != "version"
	})
}

func readProviderConfig(block *syntax.Block) *ProviderConfig {
	c := &ProviderConfig{
		LocalProviderConfig: addrs.LocalProviderConfig{Name: block.Label(0)}, Block: block, ForEach: block.Attribute("for_each"),
		AliasArgument: readStringArgument(block, "alias"), Version: readStringArgument(block, "version"),
	}
	if c.AliasArgument != nil {
		c.BadAlias = !hclsyntax.ValidIdentifier(c.AliasArgument.Text)
		if !c.BadAlias {
			c.Alias = c.AliasArgument.Text
		}
	}
	c.Configured = c.HasArguments() || c.Version != nil
	return c
}

func (m *Module) addProviderConfig(block *syntax.Block, override bool) {
	if len(block.Labels) == 0 {
		return
	}
	c := readProviderConfig(block)
	c.BadAlias = c.BadAlias || len(block.Labels) > 1
	c.Override = override
	m.ProviderBlocks = append(m.ProviderBlocks, c)
	i := -1
	if override {
		i = slices.IndexFunc(m.MergedProviderBlocks, func(base *ProviderConfig) bool { return base.LocalProviderConfig == c.LocalProviderConfig })
	}
	if i < 0 {
		c.Orphan = override && c.Alias != ""
		m.MergedProviderBlocks = append(m.MergedProviderBlocks, c)
		return
	}
	base := m.MergedProviderBlocks[i]
	merged := readProviderConfig(m.merge(base.Block, block))
	merged.Merged = true
	if m.Engine == addrs.OpenTofu {
		merged.ForEach = base.ForEach
	}
	m.MergedProviderBlocks[i] = merged
}
