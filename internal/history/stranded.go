package history

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/handoff/secret"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A Restore is a way to give the old address of a configuration a meaning again. One of Call and Block is set.
type Restore struct {
	// Call can pass its caller's configuration of the same name to Module.
	Call *wiring.Call
	// Block is the provider block of the base, which Module can take as it is.
	Block  *wiring.ProviderConfig
	Module *wiring.Module
}

// orphaned returns the change for a resource of the base that has lost its block.
func (c *comparer) orphaned(was served) Change {
	before := was.config
	after, loss := c.atAddress(before.owner.address, before)
	if loss != 0 {
		return c.stranded(loss, before, after)
	}
	if after == nil {
		return Change{}
	}
	change := c.rebound(was, served{config: after.instance(before.InstanceKey)}, true)
	if change.Effect != 0 && change.At.IsZero() { // the provider block has given way to one that is passed
		change.At, change.Module = c.nearestTo(before)
	}
	return change
}

// atAddress returns the configuration that the engine takes for a resource without a block: the one at the very
// address that the state has. Nothing is inherited. It returns neither a configuration nor a loss if it cannot tell.
func (c *comparer) atAddress(module addrs.Address, before *Config) (*Config, Loss) {
	owner, sure := c.now.find(module)
	switch {
	case owner == nil && sure:
		return nil, CallGone
	case owner == nil || owner.module == nil:
		return nil, 0
	}
	after := owner.config(before.Key)
	passed := owner.call != nil && owner.call.PassedFor(before.Key) != nil
	switch {
	case after.Kind == wiring.Unseen, passed && after.Kind == wiring.Absent:
		return nil, 0
	case after.Kind == wiring.Absent, after.owner != owner && !passed:
		return nil, BlockGone
	case after.lacksInstance(before), before.InstanceKey != "" && !after.repeated():
		return after, InstanceGone
	case after.hasSettings():
	case before.hasSettings(), catalog.UsageOf(before.Key.Provider).RequiredBlock != "" && before.Kind == wiring.Unseen:
		return after, SettingsGone
	}
	return after, 0
}

func (c *comparer) stranded(loss Loss, before, after *Config) Change {
	change := Change{Effect: Stranded, Loss: loss, Root: c.now.root, Before: before, After: after, Orphans: true}
	switch {
	case loss == InstanceGone && after.repeated():
		change.At, change.Module = visible(after.owner, after.ProviderConfig.ForEach.Value.Range)
	case after != nil && after.ProviderConfig != nil:
		change.At, change.Module = visible(after.owner, after.ProviderConfig.Block.Header)
	case before.ProviderConfig != nil:
		change.At, change.Module = c.nearestTo(before)
		change.Restore = c.restore(before)
	}
	return change
}

// nearestTo returns the line that is nearest to a provider block of the base, or to the deleted call that led to it.
func (c *comparer) nearestTo(before *Config) (text.Range, *wiring.Module) {
	kept, deleted := c.lastKept(before.owner)
	switch {
	case kept.module == nil:
		return visible(kept.parent, kept.call.Block.Header)
	case deleted != nil:
		return visible(kept, nearest(kept, deleted.call.Block.Header))
	case before.ProviderConfig == nil:
		return visible(kept, homeOf(kept, before.Key.Provider))
	case before.ProviderConfig.AliasArgument != nil:
		return visible(kept, nearest(kept, before.ProviderConfig.AliasArgument.Value.Range))
	}
	return visible(kept, nearest(kept, before.ProviderConfig.Block.Header))
}

func (c *comparer) restore(before *Config) Restore {
	owner, _ := c.now.find(before.owner.address)
	if owner == nil || owner.module == nil || owner.module.Installed {
		return Restore{}
	}
	if owner.call != nil && !owner.parent.module.Installed {
		if above := owner.parent.config(before.Key); above.known() && mayStandIn(before, above) {
			return Restore{Call: owner.call, Module: owner.module}
		}
	}
	if owner.canCopy(before.ProviderConfig) {
		return Restore{Block: before.ProviderConfig, Module: owner.module}
	}
	return Restore{}
}

// canCopy reports whether a provider block of the base would mean the same in this module of the present tree.
// A credential that was typed into it is not brought back.
func (i *instance) canCopy(block *wiring.ProviderConfig) bool {
	if _, done := i.secrets[block.Module]; !done {
		all, _ := secret.In(block.Module)
		put(&i.secrets, block.Module, all)
	}
	whole, to := block.Block.Range(), i.module
	if block.Merged || whole.Generated() || slices.ContainsFunc(i.secrets[block.Module], whole.Contains) {
		return false
	}
	if n := to.LocalName(block.Name); n != nil && n.Provider != block.Key.Provider {
		return false
	}
	for _, argument := range configs.Arguments(block.Block) {
		for _, r := range argument.References() {
			if declares(block.Module, r) && !declares(to, r) {
				return false
			}
		}
	}
	return true
}

func declares(m *wiring.Module, r configs.Reference) bool {
	switch r.Root {
	case "var":
		return m.Variables[r.Name] != nil
	case "local":
		return m.Locals[r.Name] != nil
	case "module":
		return m.Call(r.Name) != nil
	}
	return slices.ContainsFunc(m.ResourceBlocks, func(block *configs.Resource) bool { return block.Address() == r.Address() })
}
