package wiring

import (
	"cmp"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// An EmptyDefault is a provider whose default configuration is empty in a root, although resources use it and
// the root has settings for that provider elsewhere, or the provider needs some. One provider block in the root module settles it.
type EmptyDefault struct {
	Root *Root
	// Configured holds the configurations with settings: aliases, the provider's beta, or blocks in child modules.
	// It may be empty.
	Configured []*ProviderConfig
	// Users holds, for each module where it matters, a resource that gets the empty configuration. The most telling is first.
	Users []DefaultUser
	// Ranges holds those of all resources that get it, whether or not it matters to them.
	Ranges []text.Range
}

// A DefaultUser is a resource that gets an empty default configuration.
type DefaultUser struct {
	*Resource
	// Call is the root module's call that leads to it, or nil if it is in the root module.
	Call *Call
}

// EmptyDefaults returns one EmptyDefault for each root and provider that has one.
func (g *Graph) EmptyDefaults() []*EmptyDefault {
	type rootProvider struct {
		root     *Root
		provider addrs.Provider
	}
	var found []*EmptyDefault
	index := map[rootProvider]*EmptyDefault{}
	suspect := resolver{keep: func(b Binding) bool {
		if b.Kind != Implicit {
			return false
		}
		key := rootProvider{b.Root, b.Key.Provider}
		if index[key] == nil {
			index[key] = &EmptyDefault{Root: b.Root, Configured: b.Root.configsWithSettings(key.provider)}
			found = append(found, index[key])
		}
		return len(index[key].Configured) > 0 || b.Root.needsProviderBlock(key.provider)
	}}
	for n := range g.LocalNames() {
		if n.firstOnDefault() == nil || !n.Installable() || catalog.UsageOf(n.Provider).NeedsNoSettings {
			continue
		}
		for _, b := range suspect.resolve(n.Module, n.Key("")) {
			index[rootProvider{b.Root, b.Key.Provider}].addUser(n, b)
		}
	}
	for _, empty := range found {
		slices.SortFunc(empty.Users, compareUsers)
	}
	return where(found, func(empty *EmptyDefault) bool { return len(empty.Users) > 0 })
}

// configsWithSettings returns those of the root module or, if it has none, the default ones of its children.
func (r *Root) configsWithSettings(provider addrs.Provider) []*ProviderConfig {
	beta := provider
	beta.Type += "-beta"
	found := where(r.RootModule.ProviderConfigs, func(c *ProviderConfig) bool {
		return c.HasArguments() && (c.Key.Provider == provider || c.Key.Provider == beta)
	})
	if len(found) > 0 || !r.RootModule.configuresAtOrBelow {
		return found
	}
	for _, child := range r.RootModule.Descendants() {
		if c := child.ProviderConfig(addrs.ProviderConfigKey{Provider: provider}); c != nil && c.HasArguments() && !child.Installed {
			found = append(found, c)
		}
	}
	return found
}

func (e *EmptyDefault) addUser(n *LocalName, b Binding) {
	var call *Call
	for hop := b.Path; hop != nil; hop = hop.Next {
		if hop.Passed != nil && hop.Passed.InParent.InstanceKey != nil {
			return // a reference such as aws[each.key] leads to the default only by a fault of its own
		}
		call = hop.Call
	}
	var users []DefaultUser
	for _, use := range n.Uses {
		r := use.Resource
		if r == nil || r.ProviderKey.Alias != "" {
			continue
		}
		e.Ranges = append(e.Ranges, r.Range.Written())
		if len(e.Configured) == 0 || r.missesSettingsOf(e.Configured) {
			users = append(users, DefaultUser{r, call})
		}
	}
	if len(users) > 0 {
		e.Users = append(e.Users, slices.MinFunc(users, compareUsers))
	}
}

// missesSettingsOf reports whether it makes a difference to the resource that it gets none of these configurations.
// It makes none if the resource only renders text, or itself has every argument that they have.
func (r *Resource) missesSettingsOf(others []*ProviderConfig) bool {
	switch {
	case r.ProviderRef != nil && r.ProviderRef.InstanceKey != nil:
		return false
	case r.Config == nil:
		return true
	case r.Config.Mode == configs.Data && catalog.OnlyRendersText(r.ProviderKey.Provider, r.Config.Type):
		return false
	}
	notRepeated := func(a *syntax.Attribute) bool {
		return a.Name != "alias" && a.Name != "version" && r.Config.Block.Attribute(a.Name) == nil
	}
	return slices.ContainsFunc(others, func(c *ProviderConfig) bool {
		return len(c.Block.Blocks) > 0 || slices.ContainsFunc(c.Block.Attributes, notRepeated)
	})
}

// compareUsers puts managed resources before data sources, and those of the root module before those of children.
func compareUsers(a, b DefaultUser) int {
	rank := func(u DefaultUser) (rank int) {
		if u.Config != nil && u.Config.Mode != configs.Managed {
			rank += 2
		}
		if u.Call != nil {
			rank++
		}
		return rank
	}
	return cmp.Or(rank(a)-rank(b), a.Range.Compare(b.Range))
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
