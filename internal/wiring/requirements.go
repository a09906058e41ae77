package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/address"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/constraint"
	"github.com/tfwire/tfwire/internal/engine"
	"github.com/tfwire/tfwire/internal/module"
)

// A Requirement is one provider that a root's init installs.
type Requirement struct {
	Provider address.Provider
	// Names holds who requires it, the root first.
	Names  []*Name
	Limits []Limit
}

// A Limit is one valid version constraint.
type Limit struct {
	Module     *Module
	Setting    *module.Setting
	Constraint constraint.Constraint
}

// Constraint returns all limits as one.
func (r *Requirement) Constraint() constraint.Constraint {
	var all constraint.Constraint
	for _, limit := range r.Limits {
		all = append(all, limit.Constraint...)
	}
	return all
}

// Requirements returns what the root's tree requires, in order of first mention.
func (r *Root) Requirements() []*Requirement {
	if r.requirements != nil {
		return r.requirements
	}
	byProvider := map[address.Provider]*Requirement{}
	for _, m := range r.Modules {
		for _, n := range m.Names {
			if !n.Address.Known() || n.Address.IsBuiltIn() || !n.Required() {
				continue
			}
			requirement := byProvider[n.Address]
			if requirement == nil {
				requirement = &Requirement{Provider: n.Address}
				byProvider[n.Address] = requirement
				r.requirements = append(r.requirements, requirement)
			}
			requirement.Names = append(requirement.Names, n)
			requirement.Limits = append(requirement.Limits, n.limits()...)
		}
	}
	if r.Engine() == engine.OpenTofu {
		r.addTestLimits(byProvider)
	}
	return r.requirements
}

func (r *Root) addTestLimits(byProvider map[address.Provider]*Requirement) {
	for _, test := range r.Tests {
		for i, c := range test.Configurations {
			replaced := slices.ContainsFunc(test.Configurations[i+1:], func(later *module.Configuration) bool { return later.Local == c.Local && !later.Mock() })
			if requirement := byProvider[r.Top.Meaning(c.Name).Address]; requirement != nil && !c.Mock() && !replaced {
				requirement.Limits = r.Top.appendLimit(requirement.Limits, c.Version)
			}
		}
	}
}

func (n *Name) limits() []Limit {
	var limits []Limit
	if n.Entry != nil && !n.Module.Open { // an override file that is still to come may replace the entry
		limits = n.Module.appendLimit(limits, n.Entry.Version)
	}
	for _, c := range n.Module.Configurations {
		if c.Name == n.Local {
			limits = n.Module.appendLimit(limits, c.Version)
		}
	}
	return limits
}

func (m *Module) appendLimit(limits []Limit, version *module.Setting) []Limit {
	if version == nil || !version.Constant {
		return limits
	}
	parsed, err := m.Graph.Constraint(version.Text)
	if err != nil {
		return limits
	}
	return append(limits, Limit{Module: m, Setting: version, Constraint: parsed})
}

type parsedConstraint struct {
	constraint constraint.Constraint
	err        error
}

// Constraint parses a constraint once, however many modules repeat it.
func (g *Graph) Constraint(written string) (constraint.Constraint, error) {
	parsed, seen := g.constraints[written]
	if !seen {
		parsed.constraint, parsed.err = constraint.Parse(written)
		g.constraints[written] = parsed
	}
	return parsed.constraint, parsed.err
}

// Missing reports whether init surely cannot find a provider for this module.
func (m *Module) Missing(p address.Provider) bool { return catalog.Missing(p) && !m.Vouched(p) }

// Vouched reports whether the settings or a lock entry with hashes prove that a provider can be had.
func (m *Module) Vouched(p address.Provider) bool {
	return m.Mirrored(p) || slices.ContainsFunc(m.Roots, func(r *Root) bool {
		entry := r.Lock.Entry(p)
		return entry != nil && entry.Hashes != nil
	})
}

// Mirrored reports whether the settings say that a mirror serves the provider.
func (m *Module) Mirrored(p address.Provider) bool {
	return slices.ContainsFunc(m.Graph.Settings.Mirrored, func(source string) bool {
		mirrored, err := address.Parse(source, m.Engine)
		return err == nil && mirrored == p
	})
}

// HasTwin reports whether any loaded module means another provider of the same type.
func (g *Graph) HasTwin(p address.Provider) bool {
	if g.byType == nil {
		g.byType = map[string][]address.Provider{}
		for _, m := range g.Modules {
			for _, n := range m.Names {
				if same := g.byType[n.Address.Type]; !slices.Contains(same, n.Address) {
					g.byType[n.Address.Type] = append(same, n.Address)
				}
			}
		}
	}
	return slices.ContainsFunc(g.byType[p.Type], func(other address.Provider) bool { return other != p })
}

// Distinct returns the first limit of each wording.
func Distinct(limits []Limit) []Limit {
	var distinct []Limit
	for _, limit := range limits {
		if !slices.ContainsFunc(distinct, func(other Limit) bool { return other.Setting.Text == limit.Setting.Text }) {
			distinct = append(distinct, limit)
		}
	}
	return distinct
}

// Satisfiable reports whether some version meets all the limits. Roots tend to repeat each other, so answers are kept.
func (g *Graph) Satisfiable(limits []Limit) bool {
	distinct, key := Distinct(limits), ""
	for _, limit := range distinct {
		key += limit.Setting.Text + ","
	}
	answer, seen := g.satisfiable[key]
	if !seen {
		answer = (&Requirement{Limits: distinct}).Constraint().Satisfiable()
		g.satisfiable[key] = answer
	}
	return answer
}
