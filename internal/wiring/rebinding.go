package wiring

import (
	"cmp"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
)

// A Rebinding is a resource that gets another provider configuration once the files are changed.
type Rebinding struct {
	// Address names the resource, or a call whose module cannot be seen. It stands for all that fare the same.
	Address       string
	Before, After Binding
}

// Worked reports whether the engine could serve the resource before the change.
func (r Rebinding) Worked() bool {
	b := r.Before
	return (b.Kind == Configured || b.Kind == Implicit) && b.Module.canInstall(b.Key.Provider)
}

// OnlyCorrectsSource reports whether the resource goes to a provider of the same type, and loses no settings by that.
func (r Rebinding) OnlyCorrectsSource() bool {
	was, is := r.Before.Key.Provider, r.After.Key.Provider
	if was == is || was.Type != is.Type {
		return false
	}
	old, now := r.Before.ProviderConfig, r.After.ProviderConfig
	return old == nil || !old.HasArguments() ||
		now != nil && now.Module.Dir == old.Module.Dir && now.LocalProviderConfig == old.LocalProviderConfig
}

func (m *Module) canInstall(p addrs.Provider) bool {
	return p.Known() && p.Namespace != addrs.LegacyNamespace && !m.NotInRegistry(p)
}

// A Comparison follows the resources of two graphs of the same repository up through their calls, side by side.
// It visits each module once, however many paths lead to it. The zero Comparison is ready for use.
type Comparison struct {
	done map[[2]*Module]*searches
}

// A search for a provider configuration is a Binding. Its Module is nil for as long as it goes on to the callers.
type search = Binding

// searches holds each distinct pair of searches that comes out of a module, and a resource that leads to it.
type searches struct {
	pairs []Rebinding
	seen  map[[2]search]bool
	// unseenBelow is set if a module below cannot be seen. It may use any default configuration.
	unseenBelow string
}

func (s *searches) add(address func() string, before, after search) {
	if pair := [2]search{before, after}; !s.seen[pair] {
		s.seen[pair] = true
		s.pairs = append(s.pairs, Rebinding{address(), before, after})
	}
}

// Rebindings returns the resources of a root that get another configuration.
func (c *Comparison) Rebindings(before, after *Root) []Rebinding {
	return differing(c.searchesOf(before.RootModule, after.RootModule), before.Binding, after.Binding)
}

// RebindingsForAnyCaller returns the resources of a module that get another configuration under some possible caller.
func (c *Comparison) RebindingsForAnyCaller(before, after *Module) []Rebinding {
	return differing(c.searchesOf(before, after), before.ownOrCallers, after.ownOrCallers)
}

// ownOrCallers takes a caller to have whatever the module does not configure.
func (m *Module) ownOrCallers(key addrs.ProviderConfigKey) Binding {
	if own := m.ProviderConfig(key); own != nil {
		return Binding{Kind: Configured, Module: m, Key: key, ProviderConfig: own}
	}
	return Binding{Kind: Configured, Module: m, Key: key}
}

// StopsValidatingAlone reports whether a module comes to use an alias for which it has no provider block, and used
// none before. The engine then refuses to validate the module's own directory.
func (c *Comparison) StopsValidatingAlone(before, after *Module) bool {
	lacks := func(m *Module, s search) bool {
		return s.Kind == Absent || s.Module == nil && s.Key.Alias != "" && m.ProviderConfig(s.Key) == nil
	}
	pairs := c.searchesOf(before, after).pairs
	return slices.ContainsFunc(pairs, func(p Rebinding) bool { return lacks(after, p.After) }) &&
		!slices.ContainsFunc(pairs, func(p Rebinding) bool { return lacks(before, p.Before) })
}

// differing ends the searches that still go on, and returns the pairs that end differently.
func differing(s *searches, endBefore, endAfter func(addrs.ProviderConfigKey) Binding) (found []Rebinding) {
	for _, pair := range s.pairs {
		if pair.Before.Module == nil {
			pair.Before = endBefore(pair.Before.Key)
		}
		if pair.After.Module == nil {
			pair.After = endAfter(pair.After.Key)
		}
		if !sameBinding(pair.Before, pair.After) {
			found = append(found, pair)
		}
	}
	return found
}

// sameBinding takes a provider block without settings to be the same as none.
func sameBinding(a, b Binding) bool {
	kind := func(b Binding) BindingKind {
		if b.ProviderConfig != nil && !b.ProviderConfig.HasArguments() {
			return Implicit
		}
		return b.Kind
	}
	return kind(a) == kind(b) && a.Module.Dir == b.Module.Dir && a.Key == b.Key
}

func (c *Comparison) searchesOf(before, after *Module) *searches {
	if s := c.done[[2]*Module{before, after}]; s != nil {
		return s
	}
	s := &searches{seen: map[[2]search]bool{}}
	unchanged := before.Module.Module == after.Module.Module
	for i, old := range before.Resources {
		now := search{Module: after}
		if unchanged {
			now = search{Key: after.Resources[i].ProviderKey}
		} else if same := counterpart(old, i, after.Resources, (*Resource).Address); same != nil {
			now = search{Key: same.ProviderKey}
		}
		s.add(old.Address, search{Key: old.ProviderKey}, now)
	}
	for i, old := range before.Calls {
		if now := counterpart(old, i, after.Calls, func(call *Call) string { return call.Name }); now != nil {
			c.followCall(s, old, now)
		}
	}
	for _, own := range slices.Concat(before.ProviderConfigs, after.ProviderConfigs) {
		if s.unseenBelow != "" && own.Alias == "" {
			// A local name that only one side has stands for the same provider on the other.
			was, is := cmp.Or(before.LocalName(own.Name), after.LocalName(own.Name)), cmp.Or(after.LocalName(own.Name), before.LocalName(own.Name))
			s.add(func() string { return s.unseenBelow }, search{Key: was.Key("")}, search{Key: is.Key("")})
		}
	}
	if c.done == nil {
		c.done = map[[2]*Module]*searches{}
	}
	c.done[[2]*Module{before, after}] = s
	return s
}

// counterpart returns the item of a changed module that has the name of an old one, or nil. Names may repeat.
func counterpart[T any](old *T, index int, items []*T, name func(*T) string) *T {
	wanted := name(old)
	if index < len(items) && name(items[index]) == wanted {
		return items[index]
	}
	return first(items, func(item *T) bool { return name(item) == wanted })
}

func (c *Comparison) followCall(s *searches, before, after *Call) {
	address := "module." + before.Name
	if before.To == nil || after.To == nil {
		s.unseenBelow = address
		for _, old := range before.PassedProviders {
			now := search{Module: after.From}
			if same := after.PassedAs(old.InChild.LocalProviderConfig); same != nil {
				now = search{Key: same.ParentKey()}
			}
			if old.InChild.Readable() {
				s.add(func() string { return address }, search{Key: old.ParentKey()}, now)
			}
		}
		return
	}
	below := c.searchesOf(before.To, after.To)
	if below.unseenBelow != "" {
		s.unseenBelow = address + "." + below.unseenBelow
	}
	for _, pair := range below.pairs {
		s.add(func() string { return address + "." + pair.Address }, before.continued(pair.Before), after.continued(pair.After))
	}
}

// continued takes a search one step up, unless it has ended.
func (c *Call) continued(s search) search {
	if s.Module != nil {
		return s
	}
	step := c.Step(s.Key)
	if step.Continues {
		return search{Key: step.Key}
	}
	return step.End
}
