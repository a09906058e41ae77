package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/address"
	"github.com/tfwire/tfwire/internal/module"
	"github.com/tfwire/tfwire/internal/workspace"
)

// An Entrance is one way in which a module is run: through a call, or as the top of a root.
type Entrance struct {
	Call *Call
	Root *Root
}

// Configuration returns the module's own block for a slot, or nil.
func (m *Module) Configuration(slot address.Slot) *Configuration { return m.bySlot[slot] }

// mayConfigure reports whether the module could have a block for the slot that cannot be made out.
func (m *Module) mayConfigure(slot address.Slot) bool {
	return !slot.Provider.Known() || m.MayLack("provider") || slices.ContainsFunc(m.Configurations, func(c *Configuration) bool {
		return !c.Slot.Provider.Known() || c.Slot.Provider == slot.Provider && (c.BadAlias || c.ForEach != nil && c.Alias == "" || c.repeats())
	}) || slot.Alias != "" && slices.ContainsFunc(m.Names, func(n *Name) bool { return n.Address == slot.Provider && n.hasStrays() })
}

// repeats reports whether an earlier block has the same name and alias, so that this one may be meant to have another.
func (c *Configuration) repeats() bool {
	first := c.Module.bySlot[c.Slot]
	return first != nil && first != c && first.Name == c.Name
}

// hasStrays reports whether the name's entry has a key of no meaning, which may be meant to declare aliases.
func (n *Name) hasStrays() bool { return n.Entry != nil && len(n.Entry.Strays) > 0 }

// Lacking returns the entrances through which the module surely does not hold a slot.
// It holds what it configures or is passed, and as a root the default of each entry; never what it inherits.
func (m *Module) Lacking(slot address.Slot) []Entrance {
	if m.Configuration(slot) != nil || m.mayConfigure(slot) {
		return nil
	}
	var lacking []Entrance
	for _, root := range m.Heads {
		if !root.supplies(slot) {
			lacking = append(lacking, Entrance{Root: root})
		}
	}
	for _, call := range m.Callers {
		if !call.Vague && call.PassFor(slot) == nil {
			lacking = append(lacking, Entrance{Call: call})
		}
	}
	return lacking
}

func (r *Root) supplies(slot address.Slot) bool {
	return r.Kind == workspace.Fragment || r.MainlyCalled() || r.Kind == workspace.Reusable && r.Top.ListsAlias(slot) ||
		r.Unit == nil && r.Kind == workspace.Deployable && r.Top.alwaysPassed(slot) ||
		slot.Alias == "" && slices.ContainsFunc(r.Top.Names, func(n *Name) bool { return n.Entry != nil && n.Address == slot.Provider })
}

// alwaysPassed reports whether the module has callers and each passes it the slot. A backend in it is then a leftover.
func (m *Module) alwaysPassed(slot address.Slot) bool {
	return len(m.Callers) > 0 && !slices.ContainsFunc(m.Callers, func(call *Call) bool { return call.PassFor(slot) == nil })
}

// MainlyCalled reports whether the root is a called module that merely has a lock file, as an init in it leaves.
// What its callers supply is then not held against it.
func (r *Root) MainlyCalled() bool {
	return len(r.Top.Callers) > 0 && r.Lock != nil && !r.Top.HasBackend && r.Unit == nil
}

// ListsAlias reports whether configuration_aliases asks the module's callers for a slot, or may be meant to.
func (m *Module) ListsAlias(slot address.Slot) bool {
	return slices.ContainsFunc(m.Names, func(n *Name) bool {
		return n.Address == slot.Provider && n.Entry != nil && n.Entry.AliasList != nil &&
			(!n.Entry.AliasList.Constant || n.Entry.Lists(slot.Alias) || slices.ContainsFunc(n.Entry.Aliases, unreadable))
	})
}

func unreadable(r *module.Reference) bool { return !r.Readable() }

// Held returns the configurations that can be named in the module: its own, and those that it declares or is passed.
func (m *Module) Held() []address.Local {
	var held []address.Local
	add := func(local address.Local) {
		if !slices.Contains(held, local) {
			held = append(held, local)
		}
	}
	for _, c := range m.Configurations {
		add(c.Local)
	}
	for _, entry := range m.Entries {
		if len(m.Heads) > 0 {
			add(address.Local{Name: entry.Name})
		}
		for _, item := range entry.Aliases {
			if item.Readable() {
				add(address.Local{Name: entry.Name, Alias: entry.Means(item)})
			}
		}
	}
	for _, call := range m.Callers {
		for _, pass := range call.Passes {
			if pass.Child != nil {
				add(pass.Key.Local)
			}
		}
	}
	return held
}
