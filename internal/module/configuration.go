package module

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/address"
	"github.com/tfwire/tfwire/internal/engine"
	"github.com/tfwire/tfwire/internal/syntax"
)

// A Configuration is a provider block.
type Configuration struct {
	address.Local
	Block *syntax.Block
	// AliasSetting, Version and ForEach are nil when absent.
	AliasSetting, Version *Setting
	ForEach               *syntax.Attribute
	// BadAlias is set when the alias is no constant identifier. Alias is then empty.
	BadAlias bool
	// Configured is set when the block has settings of its own, merged ones included.
	Configured bool
	// Merged is set when an override file changed the block. The engine then counts it as empty.
	Merged bool
	// Override is set for a block in an override file; Orphan if it has an alias and nothing to override.
	Override, Orphan bool
}

// Empty reports whether the engine takes the block for a stand-in that a caller may pass over.
func (c *Configuration) Empty() bool { return !c.Configured || c.Merged }

// HasSettings reports whether the block tells the provider anything. A version does not.
func (c *Configuration) HasSettings() bool {
	return slices.ContainsFunc(c.Block.Blocks, func(b *syntax.Block) bool {
		return b.Type != "_" || len(b.Attributes)+len(b.Blocks) > 0
	}) || slices.ContainsFunc(c.Block.Attributes, func(a *syntax.Attribute) bool {
		return a.Name != "alias" && a.Name != "for_each" && a.Name != "version"
	})
}

func readConfiguration(block *syntax.Block) *Configuration {
	c := &Configuration{
		Local: address.Local{Name: block.Label(0)}, Block: block,
		AliasSetting: attributeSetting(block, "alias"), Version: attributeSetting(block, "version"), ForEach: block.Attribute("for_each"),
	}
	if c.AliasSetting != nil {
		if c.BadAlias = !hclsyntax.ValidIdentifier(c.AliasSetting.Text); !c.BadAlias {
			c.Alias = c.AliasSetting.Text
		}
	}
	c.Configured = c.HasSettings() || c.Version != nil
	return c
}

func (m *Module) addConfiguration(block *syntax.Block, override bool) {
	if len(block.Labels) == 0 {
		return
	}
	c := readConfiguration(block)
	c.BadAlias = c.BadAlias || len(block.Labels) > 1
	c.Override = override
	m.WrittenConfigurations = append(m.WrittenConfigurations, c)
	i := -1
	if override {
		i = slices.IndexFunc(m.Configurations, func(base *Configuration) bool { return base.Local == c.Local })
	}
	if i < 0 {
		c.Orphan = override && c.Alias != ""
		m.Configurations = append(m.Configurations, c)
		return
	}
	base := m.Configurations[i]
	merged := readConfiguration(m.merge(base.Block, block))
	merged.Merged = true
	if m.Engine == engine.OpenTofu {
		merged.ForEach = base.ForEach
	}
	m.Configurations[i] = merged
}
