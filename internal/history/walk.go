package history

import (
	"cmp"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// mostVariants bounds how often one call is compared for other values of its variables.
const mostVariants = 32

// A comparer compares one root with its past. Old is nil if there is only a state.
type comparer struct {
	old, now *instance
	// fromState is set if a state decides which resources are stranded.
	fromState bool
	done      map[pairKey][]comparedPair
	// same has the results of samePlace.
	same map[[2]*Config]bool
}

// A pairKey has what the comparison of a call depends on, apart from the configurations and variables that it gets.
type pairKey struct {
	old, now *wiring.Call
	// deleted is the first call on the old path that is no longer there.
	deleted *wiring.Call
	dropped bool
}

// A comparedPair is the changes in and below a call. Its instances hold all that they read from their callers.
type comparedPair struct {
	old, now *instance
	changes  []*Change
}

// module returns the changes in and below a module of the base. Now is where it has gone, or nil.
func (c *comparer) module(old, now *instance) []*Change {
	var changes changeSet
	for _, r := range old.module.Resources {
		if isManaged(r) && r.LocalName.Installable() {
			c.resource(&changes, old, now, r)
		}
	}
	for _, call := range old.module.Calls {
		step := addrs.Step{Type: addrs.ModuleStep, Name: call.Name}
		step.Key = old.keysOf(call.Block, false)[0]
		whole := follow(c.now, append(slices.Clip(old.address), step))
		successor, _ := c.now.find(whole.address)
		apart := whole.byInstance || passesKeys(call) || successor != nil && passesKeys(successor.call)
		for _, key := range old.keysOf(call.Block, apart) {
			step.Key = key
			c.call(&changes, old.enter(step), now)
		}
	}
	return changes.all
}

// call adds the changes below a call of the base to those of its caller, which has gone to callerNow.
func (c *comparer) call(changes *changeSet, old, callerNow *instance) {
	to := follow(c.now, old.address)
	now, sure := c.now.find(to.address)
	var below []*Change
	switch unseen := old.module == nil || now != nil && now.module == nil; {
	case !sure, unseen && to.split:
	case unseen:
		below = c.throughMap(old, now)
	case to.split:
		below = c.module(old, now)
	case now != nil && to.move == nil && c.unaffected(old, now):
	default:
		below = c.once(old, now)
	}
	if len(below) == 0 || old.parent.hasNoInstance(old.call.Block) {
		return
	}
	for _, change := range below {
		lifted, step := *change, old.address[old.depth()-1]
		lifted.Resources = change.Resources.within(step)
		if change.Resources.members == nil {
			lifted.Resources = only(step)
		}
		if old.module != nil {
			lifted.Dirs = append(slices.Clip(change.Dirs), old.module.Dir)
		}
		lifted.Removed = cmp.Or(lifted.Removed, removedBlock(c.now, old.address))
		if lifted.At.IsZero() && now.parent != callerNow {
			lifted.placeAtMove(to)
		} else if lifted.At.IsZero() {
			lifted.placeAtCall(old, now)
		}
		if lifted.Module != nil && lifted.Module.Installed && now != nil { // another release has brought it about
			lifted.At, lifted.Module = now.call.Block.Header, now.parent.module
			lifted.AlsoAt = nil
		}
		changes.add(lifted)
	}
}

// once is module for a call that may be on many paths. It reuses a result whose inputs were the same.
func (c *comparer) once(old, now *instance) []*Change {
	key := pairKey{old: old.call}
	if _, deleted := c.lastKept(old); deleted != nil {
		key.deleted = deleted.call
	}
	if now != nil {
		key.now, key.dropped = now.call, now.dropped
	}
	if len(c.done[key]) >= mostVariants {
		old.blind = true
		if now != nil {
			now.blind = true
		}
	}
	for _, earlier := range c.done[key] {
		if old.getsSameAs(earlier.old) && (now == nil || now.getsSameAs(earlier.now)) {
			return earlier.changes
		}
	}
	changes := c.module(old, now)
	put(&c.done, key, append(c.done[key], comparedPair{old, now, changes}))
	return changes
}

// getsSameAs reports whether the module gets all that another instance of it has read from its caller.
func (i *instance) getsSameAs(other *instance) bool {
	for _, key := range slices.Collect(maps.Keys(other.configs)) {
		if config := other.configs[key]; config.owner != other && config != i.config(key) {
			return false
		}
	}
	for name, value := range maps.Clone(other.variables) {
		if !sameValue(value, i.variable(name)) {
			return false
		}
	}
	return other.placed == nil || other.placed == i.places()
}

func sameValue(a, b cty.Value) bool { return !a.IsKnown() && !b.IsKnown() || a.RawEquals(b) }

// lastKept follows the path to a module of the base in the present tree. It returns the last module that is
// still there, and the first of the base that is not, if any.
func (c *comparer) lastKept(old *instance) (kept, deleted *instance) {
	if old.parent == nil {
		return c.now, nil
	}
	kept, deleted = c.lastKept(old.parent)
	if deleted != nil || kept.module == nil {
		return kept, deleted
	}
	if child := kept.enter(old.address[old.depth()-1]); child != nil {
		return child, nil
	}
	return kept, old
}

// resource adds what has changed for a resource of the base, whose module has gone to moduleNow.
func (c *comparer) resource(changes *changeSet, old, moduleNow *instance, r *wiring.Resource) {
	block := r.Config.Block
	step := addrs.Step{Type: r.Config.Type, Name: r.Config.Name, Key: old.keysOf(block, false)[0]}
	address := append(slices.Clip(old.address), step)
	whole := follow(c.now, address)
	successor, _, _ := c.now.resource(whole.address)
	apart := whole.byInstance || isKeyed(r.ProviderRef) || successor != nil && isKeyed(successor.ProviderRef)
	for _, key := range old.keysOf(block, apart) {
		step.Key = key
		address[old.depth()] = step
		each, _ := old.instanceOf(block, key)
		before := old.serve(r, each)
		to := follow(c.now, address)
		stays, in, sure := c.now.resource(to.address)
		var change Change
		switch {
		case !before.config.known():
		case stays != nil:
			each, dropped := in.instanceOf(stays.Config.Block, to.address[len(to.address)-1].Key)
			change = c.kept(before, in.serve(stays, each), dropped)
		case sure:
			change = c.orphaned(before)
		}
		if change.Effect == 0 || change.Effect == Stranded && c.fromState || old.hasNoInstance(block) {
			continue
		}
		if change.At.IsZero() && in != moduleNow {
			change.placeAtMove(to)
		} else if change.At.IsZero() {
			change.placeAtResource(r, stays)
		}
		change.Resources, change.Removed = only(step), removedBlock(c.now, address)
		changes.add(change)
	}
}

// throughMap compares a call whose module cannot be seen, before or now, by the configurations that its providers
// maps name. Now may be nil. The changes have no resources: the call stands for them.
func (c *comparer) throughMap(old, now *instance) []*Change {
	passed := old.call.PassedProviders
	if now != nil {
		passed = slices.Concat(passed, now.call.PassedProviders)
	}
	var changes []*Change
	seen := map[addrs.ProviderConfigKey]bool{}
	for _, item := range passed {
		if !item.Parent.Installable() || seen[item.Parent.Key(item.InChild.Alias)] {
			continue
		}
		key := item.Parent.Key(item.InChild.Alias)
		seen[key] = true
		var change Change
		switch before := old.serveCall(key); {
		case !before.config.known():
		case now == nil:
			change = c.orphaned(before)
		default:
			change = c.kept(before, now.serveCall(key), now.dropped)
			change.open = [2]addrs.ProviderConfigKey{key, key}
		}
		if change.Effect != 0 && (change.Effect != Stranded || !c.fromState) {
			changes = append(changes, &change)
		}
	}
	return changes
}

// kept returns the change for an instance whose block stays. If it is dropped, the engine destroys it through
// the configuration that the block names now, but with the instance key from the state.
func (c *comparer) kept(before, after served, dropped bool) Change {
	if dropped && after.config.lacksInstance(before.config) {
		return c.stranded(InstanceGone, before.config, after.config)
	}
	if dropped {
		after = served{config: after.config.instance(before.config.InstanceKey)}
	}
	if !after.config.known() {
		return Change{}
	}
	return c.rebound(before, after, dropped)
}
