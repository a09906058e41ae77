package history

import (
	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A modulePair is a module of the base and the one that is called in its place, which may be nil.
type modulePair struct{ old, now *wiring.Module }

type keySet map[addrs.ProviderConfigKey]bool

// unaffected reports whether a call surely has no change below it, without a visit to its resources.
// So a root pays for the configurations that it gives to a shared module, and not for that module's size.
func (c *comparer) unaffected(old, now *instance) bool {
	keys := old.decidingKeys(modulePair{old.module, now.module})
	if keys == nil {
		return false
	}
	for key := range keys {
		before, after := old.config(key), now.config(key)
		if !before.known() {
			continue
		}
		if before.repeated() || !after.known() || !isCounterpart(before, after) || !c.samePlace(before, after) {
			return false
		}
		if forOrphans, loss := c.atAddress(before.owner.address, before); loss != 0 || forOrphans != after {
			return false
		}
	}
	return true
}

// decidingKeys returns the configurations of a module that serve all resources in and below it, if each resource is
// deleted or selects the same one as in the base. Otherwise it returns nil. The result is the same for every root.
func (r *run) decidingKeys(pair modulePair) keySet {
	keys, seen := r.keys[pair]
	if !seen {
		keys = keySet{}
		now := &index{}
		if pair.now != nil {
			now = r.indexes.of(pair.now)
		}
		if !keys.addResources(pair.old, now) || !r.addCalls(keys, pair.old, now) {
			keys = nil
		}
		put(&r.keys, pair, keys)
	}
	return keys
}

func (keys keySet) addResources(old *wiring.Module, now *index) (ok bool) {
	for _, was := range old.Resources {
		if !isManaged(was) || !was.LocalName.Installable() {
			continue
		}
		step := addrs.Step{Type: was.Config.Type, Name: was.Config.Name}
		is := now.resources[step]
		if now.moved[step] != nil || is != nil && is.ProviderKey != was.ProviderKey {
			return false
		}
		keys[was.ProviderKey] = true
	}
	return true
}

func (r *run) addCalls(keys keySet, old *wiring.Module, now *index) (ok bool) {
	for _, was := range old.Calls {
		is, pair := now.calls[was.Name], modulePair{old: was.To}
		if is != nil {
			pair.now = is.To
		}
		if was.To == nil || is != nil && is.To == nil || now.moved[addrs.Step{Type: addrs.ModuleStep, Name: was.Name}] != nil {
			return false
		}
		below := r.decidingKeys(pair)
		if below == nil {
			return false
		}
		for key := range below {
			step := was.Step(key)
			later := step
			if is != nil {
				later = is.Step(key)
			}
			if !step.Continues || !later.Continues || later.Key != step.Key {
				return false
			}
			keys[step.Key] = true
		}
	}
	return true
}
