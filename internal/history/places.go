package history

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/place"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A served is a resource with the configuration that it gets. Its resource is nil for a call to a module that
// cannot be seen, and where the block is gone.
type served struct {
	config   *Config
	resource *wiring.Resource
	in       *instance
	each     eval.Instance
	// passed is the item that gives the configuration to a module that cannot be seen, or nil.
	passed *wiring.PassedProvider
}

func (i *instance) serve(r *wiring.Resource, each eval.Instance) served {
	return served{config: i.selected(r.ProviderKey, r.ProviderRef, each), resource: r, in: i, each: each}
}

// serveCall returns what the module as a whole gets for a configuration.
func (i *instance) serveCall(key addrs.ProviderConfigKey) served {
	return served{config: i.config(key), in: i, passed: i.step(key).Passed}
}

func (s served) place() place.Place {
	switch {
	case s.resource != nil:
		return s.in.places().ResourceAt(s.resource, s.each)
	case s.passed != nil && s.config.InstanceKey == "":
		return s.in.parent.places().Passed(s.passed)
	}
	return s.config.Place()
}

// isRepair reports whether a part has gone to its owner's region from one that is known to be wrong, where it cannot
// have been created. Another account or subscription may have an owner of the same name, and so an old object.
func isRepair(before, after served, places place.Comparison) bool {
	mayHaveObject := func(d place.Difference) bool { return d.A.Aspect != "region" || !bothKnown(d) }
	return !slices.ContainsFunc(places.Differences, mayHaveObject) && before.isMisplaced() && !after.isMisplaced()
}

// isMisplaced reports whether the resource is not where its owner is.
func (s served) isMisplaced() bool {
	if s.resource == nil {
		return false
	}
	g := s.resource.Module.Graph
	if s.in.misplaced[g] == nil {
		put(&s.in.misplaced, g, map[rootResource]bool{})
		for _, m := range place.Misplacements(g) {
			if m.Region == "" {
				s.in.misplaced[g][rootResource{m.Root, m.Resource}] = true
			}
		}
	}
	return s.in.misplaced[g][rootResource{s.in.root, s.resource}]
}

type rootResource struct {
	root     *wiring.Root
	resource *wiring.Resource
}

// Place returns where the configuration has its objects. It must not be one that only a state knows of.
func (c *Config) Place() place.Place {
	if c.InstanceKey == "" {
		return c.owner.places().Config(c.Key)
	}
	return c.owner.places().ConfigAt(c.Key, c.InstanceKey.Text())
}

// places returns the instance that evaluates the module's places. Paths that give a module the same share one.
func (i *instance) places() *place.Instance {
	if i.placed == nil && i.parent == nil {
		i.placed = i.evaluator.Root(i.root)
	} else if i.placed == nil {
		i.placed = i.parent.places().ChildAt(i.call, i.each)
	}
	return i.placed
}

// samePlace reports whether two configurations have the same place for every resource.
func (c *comparer) samePlace(before, after *Config) bool {
	if before.repeated() && before.InstanceKey == "" || after.repeated() && after.InstanceKey == "" {
		return false
	}
	pair := [2]*Config{before, after}
	if _, seen := c.same[pair]; !seen {
		put(&c.same, pair, place.CompareRevisions(before.Place(), after.Place()).Relation == place.Same)
	}
	return c.same[pair]
}

// rebound returns the change for a resource that goes from one configuration to another, or whose configuration
// is edited. An orphan is one that the engine must destroy through the later configuration.
func (c *comparer) rebound(before, after served, orphan bool) Change {
	was, is := before.config, after.config
	same := c.samePlace(was, is)
	if same && (orphan || isCounterpart(was, is)) || was.Key.Provider.Type != is.Key.Provider.Type {
		return Change{}
	}
	change := Change{Effect: Rebound, Root: c.now.root, Before: was, After: is, Orphans: orphan}
	change.From, change.To = before.place(), after.place()
	if orphan {
		change.From = change.From.FromConfiguration()
	}
	change.Places = place.Comparison{Relation: place.Same}
	if !same {
		change.Places = place.CompareRevisions(change.From, change.To)
	}
	edited, writtenOut := isEditOf(was, is), was.Kind == wiring.Implicit && isCounterpart(was, is)
	switch relation := change.Places.Relation; {
	case relation == place.Same && (orphan || isCounterpart(was, is)):
		return Change{}
	case relation == place.Same:
		return change
	case relation == place.Unknown, was.Key.Provider != is.Key.Provider && was.Kind == wiring.Implicit:
		change.Effect = MayBeRelocated // a module that gains the right source had some other provider, or none
	case !slices.ContainsFunc(change.Places.Differences, bothKnown) && (edited || writtenOut):
		change.Effect = MayBeRelocated // other blocks show nothing about a block that is renamed, or written out
	case change.Places.Effect() == place.Replaced:
		change.Effect = MayBeRelocated // the resource's own argument has changed, and the plan shows what follows
	case !orphan && isRepair(before, after, change.Places):
		change.Effect = Repaired
	default:
		change.Effect = Relocated
	}
	if edited {
		change.At, change.Module = editedSetting(was, is, change.Places)
	}
	return change
}

func bothKnown(d place.Difference) bool { return d.A.Known() && d.B.Known() }

// isCounterpart reports whether two configurations have the same address, apart from the names of calls.
func isCounterpart(before, after *Config) bool {
	sameModule := before.InChild() == after.InChild() && (!before.InChild() || before.Module.Dir == after.Module.Dir)
	return sameModule && before.Key == after.Key && before.InstanceKey == after.InstanceKey
}

// isEditOf reports whether a provider block is one of the base after an edit, which may have renamed it.
func isEditOf(before, after *Config) bool {
	if before.ProviderConfig == nil || after.ProviderConfig == nil || before.InstanceKey != after.InstanceKey {
		return false
	}
	renamed := before.Module.Dir == after.Module.Dir &&
		after.Module.ProviderConfig(before.Key) == nil && before.Module.ProviderConfig(after.Key) == nil
	return renamed || isCounterpart(before, after)
}

// mayStandIn reports whether a configuration could destroy what another one has created.
func mayStandIn(before, other *Config) bool {
	comparison := place.CompareRevisions(before.Place(), other.Place())
	return comparison.Relation == place.Same || comparison.Relation == place.Unknown && other.hasSettings()
}
