package changegen

import (
	"slices"
	"strings"
)

// A module is one directory. An expression is held as its text.
type module struct {
	dir       string
	layout    int      // picks the files that the blocks are in
	aliases   []string // its configuration_aliases
	zone      string   // the default of var.zone, which every module but the root has
	locals    []*local
	providers []*provider
	resources []*resource
	calls     []*call
	extras    []string // the text of moved and removed blocks, and of blocks that are commented out
}

type local struct{ name, value string }

// A provider is a provider block. Without a zone it is empty.
type provider struct {
	alias, zone, label string
	// instances is its for_each: each key with its value. With each.key as the zone, it is written as a set.
	instances []local
}

// A reference names a configuration. The zero reference is the default one.
type reference struct{ alias, key string }

// A repetition is a count or a for_each. The zero repetition is neither.
type repetition struct {
	counted bool
	count   int
	keys    []string // nil without for_each
}

type resource struct {
	repetition
	// name starts with id, which no other resource has and no edit changes.
	id, name string
	data     bool
	provider reference
	explicit bool // it has a provider argument even for the default
}

type call struct {
	repetition
	name      string
	module    *module
	zone      string // the argument for var.zone, or ""
	providers []*entry
}

// An entry is one element of a providers map.
type entry struct {
	alias string
	value reference
}

func (r repetition) repeated() bool { return r.counted || r.keys != nil }

func (p *provider) keys() (keys []string) {
	for _, instance := range p.instances {
		keys = append(keys, instance.name)
	}
	return keys
}

func (m *module) isRoot() bool { return m.dir == "." }

func (m *module) provider(alias string) *provider {
	return find(m.providers, func(p *provider) bool { return p.alias == alias })
}

// configures reports whether the module has a provider block of that alias that is not empty.
func (m *module) configures(alias string) bool {
	return m.provider(alias) != nil && m.provider(alias).zone != ""
}

func (c *call) entry(alias string) *entry {
	return find(c.providers, func(e *entry) bool { return e.alias == alias })
}

// repeatable reports whether a call of the module may have count or for_each.
func (m *module) repeatable() bool {
	return !slices.ContainsFunc(m.providers, func(p *provider) bool { return p.zone != "" }) &&
		!slices.ContainsFunc(m.calls, func(c *call) bool { return !c.module.repeatable() })
}

// needsDefault reports whether the module passes on a default configuration for which it has no block.
// An inherited one will not do for that.
func (m *module) needsDefault() bool {
	return m.provider("") == nil && slices.ContainsFunc(m.usesOf(""), func(u use) bool { return u.call != nil })
}

// reached returns the module and all those below it.
func (m *module) reached() []*module {
	all := []*module{m}
	for _, c := range m.calls {
		for _, below := range c.module.reached() {
			if !slices.Contains(all, below) {
				all = append(all, below)
			}
		}
	}
	return all
}

// A use is a reference where it stands: in a resource, or in the map of a call.
type use struct {
	*reference
	*repetition
	resource *resource
	call     *call
}

func (m *module) uses() (uses []use) {
	for _, r := range m.resources {
		uses = append(uses, use{&r.provider, &r.repetition, r, nil})
	}
	for _, c := range m.calls {
		for _, e := range c.providers {
			uses = append(uses, use{&e.value, &c.repetition, nil, c})
		}
	}
	return uses
}

func (m *module) usesOf(alias string) []use {
	return slices.DeleteFunc(m.uses(), func(u use) bool { return u.alias != alias })
}

// zones returns the expressions of a module that give a zone.
func (m *module) zones() (zones []*string) {
	for _, p := range m.providers {
		zones = append(zones, &p.zone)
		for i := range p.instances {
			zones = append(zones, &p.instances[i].value)
		}
	}
	for _, l := range m.locals {
		zones = append(zones, &l.value)
	}
	for _, c := range m.calls {
		zones = append(zones, &c.zone)
	}
	return slices.DeleteFunc(zones, func(zone *string) bool { return *zone == "" || strings.HasPrefix(*zone, "each.") })
}

// plausible reports whether a module is free of the faults that validate is sure to refuse.
// It only saves runs of the engine, which has the last word.
func (m *module) plausible() bool {
	declared := slices.Clone(m.aliases)
	for _, p := range m.providers {
		declared = append(declared, p.alias)
	}
	slices.Sort(declared)
	if len(slices.Compact(declared)) != len(m.aliases)+len(m.providers) {
		return false
	}
	return !slices.ContainsFunc(m.uses(), m.dangles) && !slices.ContainsFunc(m.calls, (*call).misfits)
}

func (m *module) dangles(u use) bool {
	p := m.provider(u.alias)
	switch {
	case p == nil:
		return u.key != "" || u.alias != "" && !slices.Contains(m.aliases, u.alias)
	case p.instances == nil:
		return u.key != ""
	case u.key == "each.key":
		return u.keys == nil || slices.ContainsFunc(u.keys, func(key string) bool { return !slices.Contains(p.keys(), key) })
	}
	return !slices.Contains(p.keys(), strings.Trim(u.key, `"`))
}

func (c *call) misfits() bool {
	for _, e := range c.providers {
		declared := e.alias == "" || slices.Contains(c.module.aliases, e.alias) || c.module.provider(e.alias) != nil
		if !declared || c.module.configures(e.alias) {
			return true
		}
	}
	return c.repeated() && !c.module.repeatable() || c.module.needsDefault() && c.entry("") == nil ||
		slices.ContainsFunc(c.module.aliases, func(alias string) bool { return c.entry(alias) == nil })
}

func find[T any](all []*T, wanted func(*T) bool) *T {
	if i := slices.IndexFunc(all, wanted); i >= 0 {
		return all[i]
	}
	return nil
}

func without[T comparable](all []T, unwanted T) []T {
	return slices.DeleteFunc(slices.Clone(all), func(each T) bool { return each == unwanted })
}
