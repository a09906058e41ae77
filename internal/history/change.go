// Package history compares a root with its past: an earlier commit, or a state. It decides which resources
// a change strands or takes to another place, and on which line that happens. Rules only put that into words.
package history

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/place"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A Comparison is what has changed for the resources of some roots. The zero Comparison has compared nothing.
type Comparison struct {
	// Base is nil if only states were read.
	Base *Base
	// BaseError says why there is no Base, if one was wanted.
	BaseError error
	// Roots has those that a changed file reaches, and those with a state.
	Roots []*Root
	// States counts those that were read.
	States int
	// Skipped lists what could not be compared.
	Skipped   []finding.Skipped
	isSkipped map[finding.Skipped]bool
}

// A Root is one root before and after.
type Root struct {
	// Before is nil if the root was compared with its state alone.
	Before, After *wiring.Root
	// Changes has one element for each cause.
	Changes []*Change
}

// An Effect is what a change does to resources.
type Effect int

const (
	// Rebound resources get another configuration with the same place.
	Rebound Effect = iota + 1
	// MayBeRelocated resources get settings that the files do not show to be the same place or another.
	MayBeRelocated
	// Relocated resources get another place.
	Relocated
	// Repaired resources go to the region of the resource that they are a part of, and leave no object behind.
	Repaired
	// Stranded resources must be destroyed, and the configuration to do it with is gone.
	Stranded
)

// A Loss is the way in which stranded resources have lost their configuration.
type Loss int

const (
	// BlockGone means that the module has no such provider block, and is passed none in its place.
	BlockGone Loss = iota + 1
	// CallGone means that the provider block is in a module which is no longer called by that name.
	CallGone
	// SettingsGone means that an empty configuration has taken its place.
	SettingsGone
	// InstanceGone means that the provider block has no instance with the key that the state has.
	InstanceGone
	// LegacyAddress means that the state names the provider as Terraform did before 0.13.
	LegacyAddress
)

// A Change is one cause, and the resources of a root that it affects.
type Change struct {
	Effect Effect
	// Loss is set for Stranded.
	Loss Loss
	Root *wiring.Root
	// Before and After are the configurations. For stranded resources, After is what has the old address now, or nil.
	Before, After *Config
	// From and To are their places, and Places the verdict on the two. They are zero for stranded resources.
	From, To place.Place
	Places   place.Comparison
	// Orphans is set if the resources have lost their blocks, or are instances that count or for_each has dropped.
	Orphans bool
	// State names the state that shows the change, or is "" if the base does.
	State string
	// At is the line that changed, or the one nearest to what was deleted. It lies in Module, which is never remote.
	At     text.Range
	Module *wiring.Module
	// AlsoAt has the other provider arguments in the module that changed in the same way.
	AlsoAt []text.Range
	// Dirs has the directories of the called modules that lead to the resources.
	Dirs []string
	// Removed is a removed block that names one of the resources, or nil.
	Removed *configs.Move
	// Restore says how to bring back the configuration of stranded resources. It is the zero value if there is no way.
	Restore   Restore
	Resources Resources

	// open has the keys, before and after, by which the module at hand knows the configuration, until At is found.
	open [2]addrs.ProviderConfigKey
	// byArgument is set if At is the provider argument of a resource.
	byArgument bool
}

// Successor returns the local name that has the type of the old provider but another source, or nil.
// It is set only if the root no longer requires the old provider.
func (c *Change) Successor() (successor *wiring.LocalName) {
	old := c.Before.Key.Provider
	for _, m := range c.Root.Modules {
		for _, n := range m.LocalNames {
			if n.Provider == old {
				return nil
			}
			if successor == nil && n.Provider.Type == old.Type && n.Installable() {
				successor = n
			}
		}
	}
	return successor
}

// Changes returns the changes with one effect, in a group for each cause. An edit in a module that several
// roots call is one cause.
func (c *Comparison) Changes(effect Effect) (groups [][]*Change) {
	type cause struct {
		path   string
		start  int
		loss   Loss
		before addrs.ProviderConfigKey
	}
	index := map[cause]int{}
	for _, root := range c.Roots {
		for _, change := range root.Changes {
			if change.Effect != effect {
				continue
			}
			at := change.At.Written()
			key := cause{path: at.File.Path, start: at.Start, loss: change.Loss}
			if effect == Stranded {
				key.before = change.Before.Key
			}
			if _, seen := index[key]; !seen {
				index[key], groups = len(groups), append(groups, nil)
			}
			groups[index[key]] = append(groups[index[key]], change)
		}
	}
	return groups
}

// Resources is a set of addresses in a root, as they were before the change. It shares the parts for modules that
// are called on many paths. A call to a module that cannot be seen stands for that module's resources.
type Resources struct {
	// Blocks counts the resources, and Calls the calls to modules that cannot be seen. Both stop at math.MaxInt.
	Blocks, Calls int
	members       []member
}

// A member is an address, or the start of all those in below.
type member struct {
	address addrs.Address
	below   *Resources
}

func only(address ...addrs.Step) Resources {
	r := Resources{Blocks: 1, members: []member{{address: address}}}
	if address[len(address)-1].Type == addrs.ModuleStep {
		r.Blocks, r.Calls = 0, 1
	}
	return r
}

func (r Resources) within(call addrs.Step) Resources {
	return Resources{Blocks: r.Blocks, Calls: r.Calls, members: []member{{addrs.Address{call}, &r}}}
}

// Add adds the resources of another set.
func (r *Resources) Add(other Resources) {
	r.Blocks += min(other.Blocks, math.MaxInt-r.Blocks)
	r.Calls += min(other.Calls, math.MaxInt-r.Calls)
	r.members = append(r.members, other.members...)
}

// All yields the addresses. They can far outnumber the modules, so stop at as many as will be shown.
func (r Resources) All() iter.Seq[addrs.Address] {
	return func(yield func(addrs.Address) bool) { r.yield(nil, yield) }
}

func (r Resources) yield(prefix addrs.Address, yield func(addrs.Address) bool) bool {
	for _, m := range r.members {
		address := slices.Concat(prefix, m.address)
		for i := range address {
			if address[i].Key == everyInstance {
				address[i].Key = ""
			}
		}
		if m.below == nil && !yield(address) || m.below != nil && !m.below.yield(address, yield) {
			return false
		}
	}
	return true
}

// A changeSet joins the changes that have the same cause.
type changeSet struct {
	all   []*Change
	index map[changeKey]*Change
	// listed has what is in the Dirs and AlsoAt of each change, once it is joined with another.
	listed map[listing]bool
}

type listing struct {
	change *Change
	dir    string
	at     text.Range
}

type changeKey struct {
	effect        Effect
	loss          Loss
	orphans       bool
	before, after configKey
	at            text.Range
	module        *wiring.Module
	open          [2]addrs.ProviderConfigKey
	from, to      string
}

func (s *changeSet) add(c Change) {
	key := changeKey{c.Effect, c.Loss, c.Orphans, c.Before.identity(), c.After.identity(), c.At, c.Module, c.open, "", ""}
	key.from, key.to = c.Places.Sides()
	if c.byArgument {
		key.at = text.Range{}
	}
	same := s.index[key]
	if same == nil {
		c.AlsoAt, c.Dirs, c.Resources.members = slices.Clip(c.AlsoAt), slices.Clip(c.Dirs), slices.Clip(c.Resources.members)
		put(&s.index, key, &c)
		s.all = append(s.all, &c)
		return
	}
	s.startListing(same)
	same.Resources.Add(c.Resources)
	same.Removed = cmp.Or(same.Removed, c.Removed)
	for _, dir := range c.Dirs {
		if s.list(listing{change: same, dir: dir}) {
			same.Dirs = append(same.Dirs, dir)
		}
	}
	for _, at := range append([]text.Range{c.At}, c.AlsoAt...) {
		if at != same.At && s.list(listing{change: same, at: at}) {
			same.AlsoAt = append(same.AlsoAt, at)
		}
	}
}

// startListing records what a change had before anything was joined to it. Most changes never need that.
func (s *changeSet) startListing(c *Change) {
	if !s.list(listing{change: c}) { // it was started before
		return
	}
	for _, dir := range c.Dirs {
		s.list(listing{change: c, dir: dir})
	}
	for _, at := range c.AlsoAt {
		s.list(listing{change: c, at: at})
	}
}

// list records a listing, and reports whether it is new.
func (s *changeSet) list(l listing) (isNew bool) {
	known := s.listed[l]
	put(&s.listed, l, true)
	return !known
}
