package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/address"
	"github.com/tfwire/tfwire/internal/module"
	"github.com/tfwire/tfwire/internal/workspace"
)

// A Call is a module block with both of its ends.
type Call struct {
	*module.Call
	Link workspace.Link
	From *Module
	// To is nil when the module cannot be seen.
	To     *Module
	Passes []*Pass
	// Vague is set when the call means to pass something that cannot be read, so that nothing is known to be left out.
	Vague bool
}

// A Pass is one item of a providers map, with the engine's verdict on it.
type Pass struct {
	module.Passing
	Call *Call
	// Child is the key's name in the callee, Parent the value's in the caller. Either is nil if it cannot be known.
	Child, Parent *Name
	// Declared is set when the callee has an entry, a listed alias or an empty block for the key.
	Declared bool
	// Overrides is the callee's own configuration that the key collides with, or nil.
	Overrides *Configuration
	// ChildCheck and ParentCheck are the addresses that the engine wants to be equal, or unknown.
	// They need not be those of Child and Parent.
	ChildCheck, ParentCheck address.Provider
	// Shadow is the caller's entry that has the key's name and is checked in place of the value's, or nil.
	Shadow *Name
}

// Slot returns the callee's slot that the item fills.
func (p *Pass) Slot() address.Slot {
	if p.Child == nil {
		return address.Slot{}
	}
	return address.Slot{Provider: p.Child.Address, Alias: p.Key.Alias}
}

// Takes returns the caller's slot that the engine hands over: the callee's address with the value's alias.
// For a callee that cannot be seen, it is the slot that the value names.
func (p *Pass) Takes() address.Slot {
	switch {
	case p.Parent == nil:
		return address.Slot{}
	case p.Call.To == nil:
		return address.Slot{Provider: p.Parent.Address, Alias: p.Value.Alias}
	}
	return address.Slot{Provider: p.Slot().Provider, Alias: p.Value.Alias}
}

// Mismatched reports whether the engine refuses the item for its addresses.
func (p *Pass) Mismatched() bool {
	return p.ChildCheck.Known() && p.ParentCheck.Known() && p.ChildCheck != p.ParentCheck
}

// Disagrees reports whether the two names mean different providers.
func (p *Pass) Disagrees() bool {
	return p.Child != nil && p.Parent != nil && p.Child.Address.Known() && p.Parent.Address.Known() && p.Child.Address != p.Parent.Address
}

// RefusedUndeclared reports whether the engine refuses the item because the callee does not declare its key.
func (p *Pass) RefusedUndeclared() bool {
	return !p.Declared && p.ChildCheck.Known() && !p.ChildCheck.IsDefault(p.Call.From.Engine)
}

// Refused reports whether the engine refuses the item for what its names mean. Names that disagree
// and pass the check still fail unless the caller holds what the engine then looks for.
func (p *Pass) Refused() bool {
	return p.Mismatched() || p.RefusedUndeclared() || p.Disagrees() && len(p.Call.From.Lacking(p.Takes())) > 0
}

// PassFor returns the item that fills a slot of the callee, or nil.
func (c *Call) PassFor(slot address.Slot) *Pass {
	for _, pass := range c.Passes {
		if pass.Child != nil && pass.Slot() == slot {
			return pass
		}
	}
	return nil
}

// PassNamed returns the item with that key, or nil.
func (c *Call) PassNamed(key address.Local) *Pass {
	for _, pass := range c.Passes {
		if pass.Key.Readable() && pass.Key.Local == key {
			return pass
		}
	}
	return nil
}

func (c *Call) resolvePasses() {
	c.Vague = c.Block.Attribute("provider") != nil || c.Block.Block("providers") != nil || c.Block.Block("provider") != nil ||
		c.From.MayHide("providers") && slices.ContainsFunc(c.From.Files, func(f module.File) bool { return f.Doc.Fault != nil && module.IsOverride(f.Name) })
	if c.Providers == nil {
		return
	}
	c.Vague = c.Vague || c.Providers.Malformed
	for _, item := range c.Providers.Items {
		pass := &Pass{Passing: item, Call: c}
		c.Passes = append(c.Passes, pass)
		if c.From.NamesConfiguration(item.Value) {
			pass.Parent = c.From.use(item.Value.Name, Use{Kind: ByPassing, Range: item.Value.Range()})
		}
		if !item.Key.Readable() || !address.ValidName(item.Key.Name) {
			c.Vague = true
		} else if c.To != nil {
			pass.Child = c.To.Meaning(item.Key.Name)
			pass.judge()
		}
	}
}

func (p *Pass) judge() {
	callee, key := p.Call.To, p.Key.Local
	listed := p.Child.Entry != nil && (key.Alias == "" || p.Child.Entry.Lists(key.Alias))
	p.Declared = listed || callee.MayLack("provider") || p.Child.hasStrays() ||
		p.Child.Entry != nil && p.Child.Entry.AliasList != nil && !p.Child.Entry.AliasList.Constant
	for _, c := range callee.Configurations {
		if c.Local == key && c.Empty() {
			p.Declared = true
		} else if c.Local == key && !c.BadAlias {
			p.Overrides = c
		}
	}
	p.ChildCheck = p.Child.Address
	if !listed {
		p.ChildCheck = p.Call.From.meaningAmongCallees(p.Child)
	}
	if p.Parent == nil {
		return
	}
	p.ParentCheck = p.Parent.checkedAddress()
	if shadow := p.Call.From.Name(key.Name); key.Alias == "" && shadow != nil && shadow.Entry != nil && shadow != p.Parent {
		p.Shadow, p.ParentCheck = shadow, shadow.Address
	}
}

// checkedAddress differs from Address in that an undeclared "terraform" is not the built-in provider here.
func (n *Name) checkedAddress() address.Provider {
	if n.Entry == nil && n.Address == address.BuiltIn {
		return address.Default(n.Local, n.Module.Engine)
	}
	return n.Address
}

// meaningAmongCallees finds the address for a key that its callee does not list. The engine takes it
// from any module that the caller calls; where those disagree it picks at random, and nothing is known.
func (m *Module) meaningAmongCallees(key *Name) address.Provider {
	var found address.Provider
	for _, call := range m.Calls {
		if call.To == nil {
			continue
		}
		n := call.To.Name(key.Local)
		if n == nil || n.Entry == nil && !slices.ContainsFunc(n.Uses, func(u Use) bool { return u.Kind == ByConfiguration }) {
			continue
		}
		if !n.Address.Known() || found.Known() && found != n.checkedAddress() {
			return address.Provider{}
		}
		found = n.checkedAddress()
	}
	if found.Known() && key.Address.Known() {
		return found
	}
	return key.checkedAddress()
}

// Passes returns the items of providers maps that have the name on either side.
func (n *Name) Passes() []*Pass {
	var passes []*Pass
	for _, call := range slices.Concat(n.Module.Callers, n.Module.Calls) {
		for _, pass := range call.Passes {
			if pass.Child == n || pass.Parent == n {
				passes = append(passes, pass)
			}
		}
	}
	return passes
}
