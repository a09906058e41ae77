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
	// LocalNames holds who requires it, the root first.
	LocalNames  []*LocalName
	Constraints []VersionConstraint
}

// A VersionConstraint is one valid version constraint.
type VersionConstraint struct {
	Module     *Module
	Argument   *module.StringArgument
	Constraint constraint.Constraint
}

// Constraint returns all limits as one.
func (r *Requirement) Constraint() constraint.Constraint {
	var all constraint.Constraint
	for _, limit := range r.Constraints {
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
		for _, n := range m.LocalNames {
			if !n.Provider.Known() || n.Provider.IsBuiltIn() || !n.Required() {
				continue
			}
			requirement := byProvider[n.Provider]
			if requirement == nil {
				requirement = &Requirement{Provider: n.Provider}
				byProvider[n.Provider] = requirement
				r.requirements = append(r.requirements, requirement)
			}
			requirement.LocalNames = append(requirement.LocalNames, n)
			requirement.Constraints = append(requirement.Constraints, n.constraints()...)
		}
	}
	if r.Engine() == engine.OpenTofu {
		r.addTestConstraints(byProvider)
	}
	return r.requirements
}

func (r *Root) addTestConstraints(byProvider map[address.Provider]*Requirement) {
	for _, test := range r.Tests {
		for i, c := range test.ProviderConfigs {
			replaced := slices.ContainsFunc(test.ProviderConfigs[i+1:], func(later *module.ProviderConfig) bool {
				return later.LocalProviderConfig == c.LocalProviderConfig && !later.Mock()
			})
			if requirement := byProvider[r.RootModule.ResolveLocalName(c.Name).Provider]; requirement != nil && !c.Mock() && !replaced {
				requirement.Constraints = r.RootModule.appendConstraint(requirement.Constraints, c.Version)
			}
		}
	}
}

func (n *LocalName) constraints() []VersionConstraint {
	var limits []VersionConstraint
	if n.Entry != nil && !n.Module.Incomplete { // an override file that is still to come may replace the entry
		limits = n.Module.appendConstraint(limits, n.Entry.Version)
	}
	for _, c := range n.Module.ProviderConfigs {
		if c.Name == n.Name {
			limits = n.Module.appendConstraint(limits, c.Version)
		}
	}
	return limits
}

func (m *Module) appendConstraint(limits []VersionConstraint, version *module.StringArgument) []VersionConstraint {
	if version == nil || !version.Constant {
		return limits
	}
	parsed, err := m.Graph.Constraint(version.Text)
	if err != nil {
		return limits
	}
	return append(limits, VersionConstraint{Module: m, Argument: version, Constraint: parsed})
}

type parsedConstraint struct {
	constraint constraint.Constraint
	err        error
}

// Constraint parses a constraint once, however many modules repeat it.
func (g *Graph) Constraint(written string) (constraint.Constraint, error) {
	parsed, seen := g.constraints[written]
	if !seen {
		parsed.constraint, parsed.err = constraint.ParseConstraint(written)
		g.constraints[written] = parsed
	}
	return parsed.constraint, parsed.err
}

// NotInRegistry reports whether init surely cannot find a provider for this module.
func (m *Module) NotInRegistry(p address.Provider) bool {
	return catalog.Missing(p) && !m.KnownToExist(p)
}

// KnownToExist reports whether the settings or a lock entry with hashes prove that a provider can be had.
func (m *Module) KnownToExist(p address.Provider) bool {
	return m.Mirrored(p) || slices.ContainsFunc(m.Roots, func(r *Root) bool {
		entry := r.Lock.Entry(p)
		return entry != nil && entry.Hashes != nil
	})
}

// Mirrored reports whether the settings say that a mirror serves the provider.
func (m *Module) Mirrored(p address.Provider) bool {
	return slices.ContainsFunc(m.Graph.Settings.Mirrored, func(source string) bool {
		mirrored, err := address.ParseProvider(source, m.Engine)
		return err == nil && mirrored == p
	})
}

// HasOtherOfType reports whether any loaded module means another provider of the same type.
func (g *Graph) HasOtherOfType(p address.Provider) bool {
	if g.byType == nil {
		g.byType = map[string][]address.Provider{}
		for _, m := range g.Modules {
			for _, n := range m.LocalNames {
				if same := g.byType[n.Provider.Type]; !slices.Contains(same, n.Provider) {
					g.byType[n.Provider.Type] = append(same, n.Provider)
				}
			}
		}
	}
	return slices.ContainsFunc(g.byType[p.Type], func(other address.Provider) bool { return other != p })
}

// DistinctConstraints returns the first limit of each wording.
func DistinctConstraints(limits []VersionConstraint) []VersionConstraint {
	var distinct []VersionConstraint
	for _, limit := range limits {
		if !slices.ContainsFunc(distinct, func(other VersionConstraint) bool { return other.Argument.Text == limit.Argument.Text }) {
			distinct = append(distinct, limit)
		}
	}
	return distinct
}

// Satisfiable reports whether some version meets all the limits. Roots tend to repeat each other, so answers are kept.
func (g *Graph) Satisfiable(limits []VersionConstraint) bool {
	distinct, key := DistinctConstraints(limits), ""
	for _, limit := range distinct {
		key += limit.Argument.Text + ","
	}
	answer, seen := g.satisfiable[key]
	if !seen {
		answer = (&Requirement{Constraints: distinct}).Constraint().Satisfiable()
		g.satisfiable[key] = answer
	}
	return answer
}
