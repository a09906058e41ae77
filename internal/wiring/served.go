package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
)

// Served is all that one provider configuration of a module serves, there and below.
type Served struct {
	Module    *Module
	Key       addrs.ProviderConfigKey
	Resources []*Resource
	Functions []configs.ProviderFunctionCall
	Calls     []ServedCall
	// Blocks counts the resources here and below, Unseen the calls whose module cannot be seen, and Size
	// all resources, functions and calls. Each counts once for each path of calls, up to MostCounted.
	Blocks, Unseen, Size int
}

// MostCounted keeps a count of paths from overflowing.
const MostCounted = 1_000_000

// A ServedCall is a call that hands a configuration on.
type ServedCall struct {
	Call *Call
	// Passed is nil when the default is inherited.
	Passed *PassedProvider
	// Below is nil when the module cannot be seen.
	Below *Served
}

// Serves follows a provider configuration down through the module's calls. It is the reverse of Resolve.
// Paths that lead to one module with one configuration share the result.
func (m *Module) Serves(key addrs.ProviderConfigKey) *Served {
	g := m.Graph
	if s := g.served[configInModule{m, key}]; s != nil {
		return s
	}
	s := &Served{Module: m, Key: key, Resources: where(m.Resources, func(r *Resource) bool { return r.ProviderKey == key })}
	if m.Engine == addrs.OpenTofu { // Terraform's functions use no configuration
		s.Functions = where(m.ProviderFunctionCalls, func(f configs.ProviderFunctionCall) bool {
			return !f.Malformed && m.ResolveLocalName(f.Name).Key(f.Alias) == key
		})
	}
	for _, call := range m.Calls {
		s.Calls = append(s.Calls, call.serves(key)...)
	}
	s.count()
	g.served[configInModule{m, key}] = s
	return s
}

func (s *Served) count() {
	s.Blocks, s.Size = len(s.Resources), len(s.Resources)+len(s.Functions)+len(s.Calls)
	unseen := map[*Call]bool{}
	for _, call := range s.Calls {
		if below := call.Below; below == nil {
			unseen[call.Call] = true
		} else {
			s.Blocks, s.Unseen, s.Size = s.Blocks+below.Blocks, s.Unseen+below.Unseen, s.Size+below.Size
		}
	}
	s.Blocks, s.Unseen, s.Size = min(s.Blocks, MostCounted), min(s.Unseen+len(unseen), MostCounted), min(s.Size, MostCounted)
}

func (c *Call) serves(key addrs.ProviderConfigKey) (found []ServedCall) {
	for _, passed := range c.PassedProviders {
		switch {
		case passed.Parent == nil || passed.ParentKey() != key:
		case c.To == nil:
			found = append(found, ServedCall{Call: c, Passed: passed})
		case passed.Child != nil && c.Step(passed.ChildKey()).Passed == passed:
			found = append(found, ServedCall{c, passed, c.To.Serves(passed.ChildKey())})
		}
	}
	if key.Alias != "" {
		return found
	}
	if c.To == nil {
		replacesDefault := func(p *PassedProvider) bool {
			return p.Parent != nil && p.Parent.Provider == key.Provider && p.InChild.Alias == ""
		}
		if !slices.ContainsFunc(c.PassedProviders, replacesDefault) {
			found = append(found, ServedCall{Call: c})
		}
	} else if step := c.Step(key); step.Continues && step.Passed == nil {
		if below := c.To.Serves(key); below.Size > 0 {
			found = append(found, ServedCall{Call: c, Below: below})
		}
	}
	return found
}
