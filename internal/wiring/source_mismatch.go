package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/text"
)

// A SourcePair is two local names, in a caller and a child, that mean different providers of the same type.
type SourcePair struct {
	// Wrong should take the source of Right.
	Wrong, Right *LocalName
}

// pairOf takes the child's source for the wrong one, unless only the caller's is distrusted or outdated.
func pairOf(child, parent *LocalName) SourcePair {
	outdated := func(n *LocalName) bool {
		listing := catalog.Lookup(n.Provider)
		return listing.Successor != "" || listing.AliasOf != "" || n.Provider.Host == n.Module.Engine.Other().Host()
	}
	distrusted := func(n *LocalName) bool { return n.Module.Distrusts(n.Provider) }
	if !distrusted(child) && (distrusted(parent) || outdated(parent) && !outdated(child)) {
		return SourcePair{Wrong: parent, Right: child}
	}
	return SourcePair{Wrong: child, Right: parent}
}

// SourcePair returns the two sides of an item with PassedSourceMismatch, if changing one source in the repository repairs it.
func (p *PassedProvider) SourcePair() (SourcePair, bool) {
	pair := pairOf(p.Child, p.Parent)
	_, wrongKey := p.BetterKey()
	return pair, p.Disagrees() && !wrongKey && p.Child.Provider.Type == p.Parent.Provider.Type && !pair.Wrong.Module.Installed
}

// An UninheritedConfig is a provider block whose settings do not reach a descendant's resources, because the descendant
// gives the provider another source. Those resources get an empty configuration.
type UninheritedConfig struct {
	SourcePair
	Config *ProviderConfig
	Root   *Root
}

// UninheritedConfigs returns the provider blocks that seem meant for the name's default configuration, but do not reach it.
func (n *LocalName) UninheritedConfigs() (found []UninheritedConfig) {
	m := n.Module
	if !n.Explicit() || len(m.Callers) == 0 || !m.Graph.HasOtherOfType(n.Provider) || !n.Installable() || n.firstOnDefault() == nil {
		return nil
	}
	for _, b := range m.Resolve(n.Key("")) {
		c := n.configOfSameTypeOnPath(b)
		if c == nil {
			continue
		}
		if parent := c.Module.LocalName(c.Name); parent.Installable() && !parent.NeedsSource() {
			found = append(found, UninheritedConfig{pairOf(n, parent), c, b.Root})
		}
	}
	return found
}

// configOfSameTypeOnPath returns a block for another provider of the name's type, on the path to an empty configuration.
// It returns nil if the block's module knows both providers, and so means to keep them apart.
func (n *LocalName) configOfSameTypeOnPath(b Binding) *ProviderConfig {
	for hop := b.Path; b.Kind == Implicit && hop != nil && hop.Passed == nil; hop = hop.Next {
		caller := hop.Call.From
		c := first(caller.ProviderConfigs, func(c *ProviderConfig) bool {
			return c.Key.Provider.Type == n.Provider.Type && c.Key.Provider != n.Provider
		})
		if c == nil {
			continue
		}
		if slices.ContainsFunc(caller.LocalNames, func(other *LocalName) bool { return other.Provider == n.Provider }) {
			return nil
		}
		return c
	}
	return nil
}

// markDifferingSources gives the wrong side of each SourcePair its status, so that it does not count as moved or misspelt too.
func (g *Graph) markDifferingSources() {
	mark := func(n *LocalName) {
		if n.Explicit() && (n.Status == NameOK || n.Status == SourceMoved || n.Status == SourceMisspelt) {
			n.Status = SourceDiffers
		}
	}
	for passed := range g.PassedProviders(PassedSourceMismatch) {
		if pair, ok := passed.SourcePair(); ok {
			mark(pair.Wrong)
		}
	}
	for n := range g.LocalNames() {
		for _, uninherited := range n.UninheritedConfigs() {
			mark(uninherited.Wrong)
		}
	}
}

// HasOtherOfType reports whether any loaded module means another provider of the same type.
func (g *Graph) HasOtherOfType(p addrs.Provider) bool {
	if g.byType == nil {
		g.byType = map[string][]addrs.Provider{}
		for n := range g.LocalNames() {
			if same := g.byType[n.Provider.Type]; !slices.Contains(same, n.Provider) {
				g.byType[n.Provider.Type] = append(same, n.Provider)
			}
		}
	}
	return slices.ContainsFunc(g.byType[p.Type], func(other addrs.Provider) bool { return other != p })
}

// LockedWithOtherOfType returns the name's entry in a lock file that also has another provider of that type, or the zero range.
func (n *LocalName) LockedWithOtherOfType() text.Range {
	for _, root := range n.Module.Roots {
		own := root.Lock.Entry(n.Provider)
		isOther := func(e *configs.LockEntry) bool { return e != own && e.Provider.Type == n.Provider.Type }
		if own != nil && slices.ContainsFunc(root.Lock.Entries, isOther) {
			return own.Block.Header
		}
	}
	return text.Range{}
}
