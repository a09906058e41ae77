package changegen

import (
	"slices"
	"strconv"
	"strings"
)

// leaveComment sometimes keeps the text of a deleted block as a comment.
func (g *generator) leaveComment(m *module, text string) {
	switch {
	case g.chance(20):
		m.extras = append(m.extras, "# "+strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n# ")+"\n")
	case g.chance(10):
		m.extras = append(m.extras, "/*\n"+text+"*/\n")
	}
}

// leaveRemoved sometimes writes a removed block, which destroys or forgets.
func (g *generator) leaveRemoved(m *module, address string) {
	if g.chance(25) {
		lifecycle := block("lifecycle", argument("destroy", strconv.FormatBool(g.chance(50))))
		m.extras = append(m.extras, block("removed", argument("from", address), lifecycle))
	}
}

// leaveMoved mostly writes a moved block.
func (g *generator) leaveMoved(m *module, from, to string) {
	if g.chance(75) {
		m.extras = append(m.extras, moved(from, to))
	}
}

func moved(from, to string) string { return block("moved", argument("from", from), argument("to", to)) }

// remove deletes the resource or the call of a use.
func (g *generator) remove(m *module, u use) bool {
	switch {
	case slices.Contains(m.resources, u.resource):
		m.resources = without(m.resources, u.resource)
		g.leaveComment(m, u.resource.String())
		if !u.resource.data {
			g.leaveRemoved(m, u.resource.address())
		}
	case slices.Contains(m.calls, u.call):
		m.calls = without(m.calls, u.call)
		g.leaveComment(m, u.call.text(m))
		g.leaveRemoved(m, u.call.address())
	default:
		return false
	}
	return true
}

func (g *generator) removeResource(m *module) bool {
	return g.remove(m, use{resource: pick(g, m.resources)})
}

func (g *generator) removeCall(m *module) bool { return g.remove(m, use{call: pick(g, m.calls)}) }

func (g *generator) managedResource(m *module) *resource {
	return pick(g, slices.DeleteFunc(slices.Clone(m.resources), func(r *resource) bool { return r.data }))
}

func (g *generator) renameResource(m *module) bool {
	r := g.managedResource(m)
	if r == nil {
		return false
	}
	from := r.address()
	r.name = g.newName(r.id + "_")
	g.leaveMoved(m, from, r.address())
	return true
}

func (g *generator) renameCall(m *module) bool {
	c := pick(g, m.calls)
	if c == nil {
		return false
	}
	from := c.address()
	c.name = g.newName("c")
	g.leaveMoved(m, from, c.address())
	return true
}

// instance returns the address of one instance of a call.
func (g *generator) instance(c *call) string {
	switch {
	case c.counted:
		return c.address() + "[0]"
	case len(c.keys) > 0:
		return c.address() + "[" + quote(pick(g, c.keys)) + "]"
	}
	return c.address()
}

func (g *generator) moveDown(m *module) bool {
	r, c := g.managedResource(m), pick(g, m.calls)
	if r == nil || c == nil {
		return false
	}
	g.leaveMoved(m, r.address(), g.instance(c)+"."+r.address())
	g.transfer(r, m, c.module)
	return true
}

func (g *generator) moveUp(m *module) bool {
	c := pick(g, m.calls)
	if c == nil {
		return false
	}
	r := g.managedResource(c.module)
	if r == nil {
		return false
	}
	g.leaveMoved(m, g.instance(c)+"."+r.address(), r.address())
	g.transfer(r, c.module, m)
	return true
}

func (g *generator) transfer(r *resource, from, to *module) {
	from.resources, to.resources = without(from.resources, r), append(to.resources, r)
	r.provider = g.reference(to, r.repetition)
}

// split replaces a resource that has several instances by one block for each. The last may be dropped.
func (g *generator) split(m *module) bool {
	r := find(m.resources, func(r *resource) bool { return !r.data && r.count+len(r.keys) > 1 })
	if r == nil {
		return false
	}
	var keys []string
	for i := range r.count {
		keys = append(keys, strconv.Itoa(i))
	}
	for _, key := range r.keys {
		keys = append(keys, quote(key))
	}
	if g.chance(40) {
		keys = keys[:len(keys)-1]
	}
	m.resources = without(m.resources, r)
	for _, key := range keys {
		single := &resource{id: r.id, name: g.newName(r.id + "_"), provider: r.provider}
		if g.chance(30) {
			single.provider = g.reference(m, repetition{})
		} else if r.provider.key == "each.key" {
			single.provider.key = key
		}
		m.resources = append(m.resources, single)
		m.extras = append(m.extras, moved(r.address()+"["+key+"]", single.address()))
	}
	return true
}

func (g *generator) changeRepetition(m *module) bool {
	var all []*repetition
	for _, r := range m.resources {
		all = append(all, &r.repetition)
	}
	for _, c := range m.calls {
		all = append(all, &c.repetition)
	}
	r := pick(g, all)
	switch {
	case r == nil:
		return false
	case r.count > 0 && g.chance(80):
		r.count--
	case len(r.keys) > 0 && g.chance(80):
		r.keys = without(r.keys, pick(g, r.keys))
	default:
		*r = pick(g, []repetition{{}, {counted: true}, {counted: true, count: 1}, {keys: g.someOf(zoneNames)}})
	}
	return true
}
