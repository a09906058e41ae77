package rules

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/wiring"
)

// validName reports whether the engine takes a local name. Only the old string entry may have capitals.
func validName(n *wiring.LocalName) bool {
	return addrs.ValidLocalName(n.Name) || n.Entry != nil && n.Entry.Form == configs.StringEntry && addrs.ValidProviderPart(n.Name)
}

// installable reports whether a name leads to a provider that can be installed, as far as is known.
// What follows from an unsound one is not reported again.
func installable(n *wiring.LocalName) bool {
	return n != nil && n.Provider.Known() && n.Provider.Namespace != addrs.LegacyNamespace && !n.Module.NotInRegistry(n.Provider)
}

// isHashiCorps reports whether both registries serve the provider as HashiCorp's own, now or once.
func isHashiCorps(p addrs.Provider) bool {
	listing := catalog.Lookup(p)
	return p.Namespace == addrs.HashiCorp && listing.Source != "" && listing.OnlyIn == ""
}

// spells reports whether a source is the one that a name means.
func spells(source string, n *wiring.LocalName) bool {
	p, err := addrs.ParseProvider(source, n.Module.Engine)
	return err == nil && p == n.Provider
}

// references returns a module's references and those of its test files.
func references(m *wiring.Module) []*configs.ProviderConfigRef {
	all := m.ProviderConfigRefs
	for _, root := range m.RootOf {
		for _, test := range root.Tests {
			all = append(all[:len(all):len(all)], test.ProviderConfigRefs...)
		}
	}
	return all
}

// failsToInstall reports whether init stops at a name, which some rule then reports as an error.
func failsToInstall(n *wiring.LocalName) bool {
	return n != nil && n.Provider.Known() && n.Required() && !installable(n)
}

// seesAll reports whether every module that a root calls can be seen in full.
func seesAll(modules []*wiring.Module) bool {
	return !slices.ContainsFunc(modules, func(m *wiring.Module) bool {
		return m.MayLack("") || slices.ContainsFunc(m.Calls, func(c *wiring.Call) bool { return c.To == nil })
	})
}

// lockedTwins shows the lock entry of a name's provider where the lock has another provider of that type too.
func lockedTwins(n *wiring.LocalName) []finding.Related {
	for _, root := range n.Module.Roots {
		own := root.Lock.Entry(n.Provider)
		if own != nil && slices.ContainsFunc(root.Lock.Entries, func(e *configs.LockEntry) bool { return e != own && e.Provider.Type == n.Provider.Type }) {
			return []finding.Related{related(own.Block.Header, "the lock file has both providers")}
		}
	}
	return nil
}
