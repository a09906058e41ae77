package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
)

// needNoSettings holds the official providers whose empty configuration works as it should.
var needNoSettings = []string{"archive", "cloudinit", "external", "http", "local", "null", "random", "template", "time", "tls"}

// An EmptyDefault is a resource that gets an empty default configuration, in a root that has settings for its provider
// under an alias, or for the provider's beta.
type EmptyDefault struct {
	Resource *Resource
	Root     *Root
	// Configured holds the root's configurations that have settings.
	Configured []*ProviderConfig
	// Call is the root module's call that leads to the resource, or nil if the resource is in the root module.
	Call *Call
}

// EmptyDefaults returns, for each root where there is one, the name's first resource that gets an EmptyDefault.
func (n *LocalName) EmptyDefaults() (found []EmptyDefault) {
	resource, beta := n.firstOnDefault(), n.Provider
	beta.Type += "-beta"
	if resource == nil || !n.Installable() || catalog.IsOfficial(n.Provider) && slices.Contains(needNoSettings, n.Provider.Type) {
		return nil
	}
	for _, b := range n.Module.Resolve(resource.ProviderKey) {
		if b.Kind != Implicit {
			continue
		}
		empty := EmptyDefault{Resource: resource, Root: b.Root}
		empty.Configured = where(b.Root.RootModule.ProviderConfigs, func(c *ProviderConfig) bool {
			return c.HasArguments() && (c.Key.Provider == n.Provider || c.Key.Provider == beta)
		})
		// A reference such as aws[each.key] leads to the default only by a fault of its own.
		keyed := resource.ProviderRef != nil && resource.ProviderRef.InstanceKey != nil
		for hop := b.Path; hop != nil; hop = hop.Next {
			empty.Call, keyed = hop.Call, keyed || hop.Passed != nil && hop.Passed.InParent.InstanceKey != nil
		}
		if len(empty.Configured) > 0 && !keyed {
			found = append(found, empty)
		}
	}
	return found
}

// firstOnDefault returns the first resource that uses the name's default configuration, or nil.
func (n *LocalName) firstOnDefault() *Resource {
	for _, use := range n.Uses {
		if use.Resource != nil && use.Resource.ProviderKey.Alias == "" {
			return use.Resource
		}
	}
	return nil
}

// An OmittedDefault is a default configuration of a test file that a run leaves out, although a resource needs it.
type OmittedDefault struct {
	Config   *configs.ProviderConfig
	Resource *Resource
}

// OmittedDefaults is for a run with a providers map, which gets nothing of its file that the map does not name.
func (c *Call) OmittedDefaults() (omitted []OmittedDefault) {
	unreadable := func(p *PassedProvider) bool { return !addrs.ValidLocalName(p.InChild.Name) }
	if c.Test == nil || c.To == nil || len(c.PassedProviders) == 0 || slices.ContainsFunc(c.PassedProviders, unreadable) {
		return nil
	}
	for _, config := range c.Test.ProviderConfigs {
		n := c.To.LocalName(config.Name)
		leftOut := config.Alias == "" && (config.HasArguments() || config.Mock()) && c.PassedAs(config.LocalProviderConfig) == nil
		if leftOut && n.Installable() && n.firstOnDefault() != nil && c.To.ProviderConfig(n.Key("")) == nil {
			omitted = append(omitted, OmittedDefault{config, n.firstOnDefault()})
		}
	}
	return omitted
}
