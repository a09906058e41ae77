package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
)

// A Requirement is one provider that a root's init installs.
type Requirement struct {
	Provider addrs.Provider
	// LocalNames holds who requires it, the root first.
	LocalNames  []*LocalName
	Constraints []VersionConstraint
}

// A VersionConstraint is one valid version constraint.
type VersionConstraint struct {
	Module     *Module
	Argument   *configs.StringArgument
	Constraint addrs.Constraint
}

// Constraint returns all limits as one.
func (r *Requirement) Constraint() addrs.Constraint {
	var all addrs.Constraint
	for _, constraint := range r.Constraints {
		all = append(all, constraint.Constraint...)
	}
	return all
}

// Requirements returns what the root's tree requires, in order of first mention.
func (r *Root) Requirements() []*Requirement {
	if r.requirements != nil {
		return r.requirements
	}
	byProvider := map[addrs.Provider]*Requirement{}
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
	if r.Engine() == addrs.OpenTofu {
		r.addTestConstraints(byProvider)
	}
	return r.requirements
}

func (r *Root) addTestConstraints(byProvider map[addrs.Provider]*Requirement) {
	for _, test := range r.Tests {
		for i, c := range test.ProviderConfigs {
			replaced := slices.ContainsFunc(test.ProviderConfigs[i+1:], func(later *configs.ProviderConfig) bool {
				return later.LocalProviderConfig == c.LocalProviderConfig && !later.Mock()
			})
			if requirement := byProvider[r.RootModule.ResolveLocalName(c.Name).Provider]; requirement != nil && !c.Mock() && !replaced {
				requirement.Constraints = r.RootModule.appendConstraint(requirement.Constraints, c.Version)
			}
		}
	}
}

func (n *LocalName) constraints() []VersionConstraint {
	var constraints []VersionConstraint
	if n.Entry != nil && !n.Module.Incomplete { // an override file that is still to come may replace the entry
		constraints = n.Module.appendConstraint(constraints, n.Entry.Version)
	}
	for _, c := range n.Module.ProviderConfigs {
		if c.Name == n.Name {
			constraints = n.Module.appendConstraint(constraints, c.Version)
		}
	}
	return constraints
}

func (m *Module) appendConstraint(constraints []VersionConstraint, version *configs.StringArgument) []VersionConstraint {
	if version == nil || !version.Constant {
		return constraints
	}
	parsed, err := m.Graph.Constraint(version.Text)
	if err != nil {
		return constraints
	}
	return append(constraints, VersionConstraint{Module: m, Argument: version, Constraint: parsed})
}

type parsedConstraint struct {
	constraint addrs.Constraint
	err        error
}

// Constraint parses a constraint once, however many modules repeat it.
func (g *Graph) Constraint(written string) (addrs.Constraint, error) {
	parsed, seen := g.constraints[written]
	if !seen {
		parsed.constraint, parsed.err = addrs.ParseConstraint(written)
		g.constraints[written] = parsed
	}
	return parsed.constraint, parsed.err
}

// NotInRegistry reports whether init surely cannot find a provider for this module.
func (m *Module) NotInRegistry(p addrs.Provider) bool {
	return catalog.Missing(p) && !m.KnownToExist(p)
}

// KnownToExist reports whether the settings or a lock entry with hashes prove that a provider can be had.
func (m *Module) KnownToExist(p addrs.Provider) bool {
	return m.Mirrored(p) || slices.ContainsFunc(m.Roots, func(r *Root) bool {
		entry := r.Lock.Entry(p)
		return entry != nil && entry.Hashes != nil
	})
}

// Mirrored reports whether the settings say that a mirror serves the provider.
func (m *Module) Mirrored(p addrs.Provider) bool {
	return slices.ContainsFunc(m.Graph.Settings.Mirrored, func(source string) bool {
		mirrored, err := addrs.ParseProvider(source, m.Engine)
		return err == nil && mirrored == p
	})
}

// HasOtherOfType reports whether any loaded module means another provider of the same type.
func (g *Graph) HasOtherOfType(p addrs.Provider) bool {
	if g.byType == nil {
		g.byType = map[string][]addrs.Provider{}
		for _, m := range g.Modules {
			for _, n := range m.LocalNames {
				if same := g.byType[n.Provider.Type]; !slices.Contains(same, n.Provider) {
					g.byType[n.Provider.Type] = append(same, n.Provider)
				}
			}
		}
	}
	return slices.ContainsFunc(g.byType[p.Type], func(other addrs.Provider) bool { return other != p })
}

// DistinctConstraints returns the first limit of each wording.
func DistinctConstraints(constraints []VersionConstraint) []VersionConstraint {
	var distinct []VersionConstraint
	for _, constraint := range constraints {
		if !slices.ContainsFunc(distinct, func(other VersionConstraint) bool { return other.Argument.Text == constraint.Argument.Text }) {
			distinct = append(distinct, constraint)
		}
	}
	return distinct
}

// Satisfiable reports whether some version meets all the limits. Roots tend to repeat each other, so answers are kept.
func (g *Graph) Satisfiable(constraints []VersionConstraint) bool {
	distinct, key := DistinctConstraints(constraints), ""
	for _, constraint := range distinct {
		key += constraint.Argument.Text + ","
	}
	answer, seen := g.satisfiable[key]
	if !seen {
		answer = (&Requirement{Constraints: distinct}).Constraint().Satisfiable()
		g.satisfiable[key] = answer
	}
	return answer
}
