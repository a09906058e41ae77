package history

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A Config is a provider configuration that serves resources. One that only a state knows of has just its Key.
type Config struct {
	wiring.Binding
	// InstanceKey selects an instance of a block with for_each. It is "" if there is none, or if it is unknown.
	InstanceKey addrs.InstanceKey
	// InModule is the address of the called module that has the configuration, if only a state knows of it.
	InModule string

	// owner is the module whose address the configuration has in a state.
	owner     *instance
	instances map[addrs.InstanceKey]*Config
}

// String returns the name that the configuration has in its module.
func (c *Config) String() string {
	local := addrs.LocalProviderConfig{Name: c.Key.Provider.Type, Alias: c.Key.Alias}
	if c.ProviderConfig != nil {
		local = c.ProviderConfig.LocalProviderConfig
	}
	return local.String() + c.InstanceKey.String()
}

// InChild reports whether the configuration belongs to a called module.
func (c *Config) InChild() bool { return c.owner != nil && c.owner.parent != nil }

func (c *Config) known() bool { return c.Kind == wiring.Configured || c.Kind == wiring.Implicit }

func (c *Config) repeated() bool { return c.ProviderConfig != nil && c.ProviderConfig.ForEach != nil }

func (c *Config) instance(key addrs.InstanceKey) *Config {
	if key == "" || !c.repeated() {
		return c
	}
	if c.instances[key] == nil {
		put(&c.instances, key, &Config{Binding: c.Binding, InstanceKey: key, owner: c.owner})
	}
	return c.instances[key]
}

// lacksInstance reports whether a block with for_each surely has no instance for what another configuration served.
func (c *Config) lacksInstance(other *Config) bool {
	switch {
	case !c.repeated():
		return false
	case other.InstanceKey == "":
		return !other.repeated()
	}
	all := c.owner.instances(c.ProviderConfig.Block)
	_, found := all.byKey[other.InstanceKey]
	return all.known && !found
}

// needless has the settings that a provider can do without when it destroys.
var needless = []string{"alias", "version", "for_each", "default_tags", "ignore_tags", "default_labels", "max_retries"}

// hasSettings reports whether an empty configuration could not stand in for this one.
func (c *Config) hasSettings() bool {
	if c.ProviderConfig == nil || catalog.UsageOf(c.Key.Provider).NeedsNoSettings {
		return false
	}
	block := c.ProviderConfig.Block
	return slices.ContainsFunc(block.Blocks, func(b *syntax.Block) bool { return !slices.Contains(needless, b.Type) }) ||
		slices.ContainsFunc(block.Attributes, func(a *syntax.Attribute) bool { return !slices.Contains(needless, a.Name) })
}

// A configKey is the same for a configuration on every path to its module.
type configKey struct {
	module *wiring.Module
	key    addrs.ProviderConfigKey
	// instance is set for a block with for_each.
	instance addrs.InstanceKey
	inModule string
}

func (c *Config) identity() configKey {
	if c == nil {
		return configKey{}
	}
	return configKey{c.Module, c.Key, c.InstanceKey, c.InModule}
}
