package wiring

import (
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A Requirement is one provider that a root's init installs.
type Requirement struct {
	Provider addrs.Provider
	// LocalNames holds the names that require it, the root module's first.
	LocalNames  []*LocalName
	Constraints []VersionConstraint
}

// A VersionConstraint is one valid version constraint.
type VersionConstraint struct {
	Module     *Module
	Argument   *configs.StringArgument
	Constraint addrs.Constraint
}

// Range returns where a person wrote the constraint.
func (c VersionConstraint) Range() text.Range { return c.Argument.Value.Range.Written() }

// IsRemote reports whether the constraint lies in a copy of a remote module, where it cannot be edited.
func (c VersionConstraint) IsRemote() bool {
	return c.Module.Installed || c.Module.Graph.IsRemote(c.Range().File.Path)
}

// Constraint returns all constraints as one.
func (r *Requirement) Constraint() addrs.Constraint {
	var all addrs.Constraint
	for _, constraint := range r.Constraints {
		all = append(all, constraint.Constraint...)
	}
	return all
}

// Requirements returns what the root's modules require, in order of first mention.
func (r *Root) Requirements() []*Requirement {
	if r.requirements != nil {
		return r.requirements
	}
	byProvider := map[addrs.Provider]*Requirement{}
	var requirement *Requirement
	for _, m := range r.Modules {
		for _, n := range m.LocalNames {
			if !n.Provider.Known() || n.Provider.IsBuiltIn() || !n.Required() {
				continue
			}
			if requirement == nil || requirement.Provider != n.Provider { // to compare is cheaper than to hash
				requirement = byProvider[n.Provider]
			}
			if requirement == nil {
				requirement = &Requirement{Provider: n.Provider}
				byProvider[n.Provider] = requirement
				r.requirements = append(r.requirements, requirement)
			}
			requirement.LocalNames = append(requirement.LocalNames, n)
			requirement.Constraints = append(requirement.Constraints, n.constraints()...)
		}
	}
	if r.Engine().Has(addrs.VersionInTestFiles) {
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
			requirement := byProvider[r.RootModule.ResolveLocalName(c.Name).Provider]
			if requirement != nil && !c.Mock() && !replaced {
				requirement.Constraints = r.RootModule.appendConstraint(requirement.Constraints, c.Version)
			}
		}
	}
}

// LacksVersion reports whether the name has an entry, but no version constraint there or in a provider block.
func (n *LocalName) LacksVersion() bool {
	hasVersion := func(c *ProviderConfig) bool { return c.Name == n.Name && c.Version != nil }
	return n.Entry != nil && n.Entry.Version == nil && !n.hasUnknownKeys() && !n.Provider.IsBuiltIn() &&
		n.Module.Complete() && !slices.ContainsFunc(n.Module.ProviderConfigs, hasVersion)
}

func (n *LocalName) constraints() []VersionConstraint {
	var constraints []VersionConstraint
	if n.Entry != nil && !n.Module.Incomplete { // an override file that is still to come may replace the entry
		constraints = n.Module.appendConstraint(constraints, n.Entry.Version)
	}
	for _, c := range n.ProviderConfigs() {
		constraints = n.Module.appendConstraint(constraints, c.Version)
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

// KnownToExist reports whether the settings, a vendored copy or a lock entry with hashes prove that a provider can be installed.
func (m *Module) KnownToExist(p addrs.Provider) bool {
	return m.Mirrored(p) || slices.ContainsFunc(m.Roots, func(r *Root) bool {
		entry := r.Lock.Entry(p)
		return entry != nil && entry.Hashes != nil
	})
}

// Mirrored reports whether a mirror serves the provider. The module's settings may say so;
// or else each root must, in its own settings or by its terraform.d/plugins.
func (m *Module) Mirrored(p addrs.Provider) bool {
	serves := func(r *Root) bool { return r.vendors(p) || m.listsAsMirrored(m.Graph.Settings.For(r.Dir), p) }
	lacks := func(r *Root) bool { return r.Kind == load.Deployable && !serves(r) }
	return m.listsAsMirrored(m.Settings(), p) || slices.ContainsFunc(m.Roots, serves) && !slices.ContainsFunc(m.Roots, lacks)
}

func (m *Module) listsAsMirrored(s settings.Settings, p addrs.Provider) bool {
	return slices.ContainsFunc(s.Mirrored, func(source string) bool {
		mirrored, err := addrs.ParseProvider(source, m.Engine)
		return err == nil && mirrored == p
	})
}

// vendors reports whether init finds a provider in the root's terraform.d/plugins.
func (r *Root) vendors(p addrs.Provider) bool {
	store := r.RootModule.Graph.Store
	// Terragrunt copies both the unit and its source into the directory where init runs.
	return slices.ContainsFunc([]string{r.Dir, r.RootModule.Dir}, func(dir string) bool {
		if !store.Has(dir, "terraform.d") {
			return false
		}
		path := filepath.Join(dir, "terraform.d", "plugins", p.Host, p.Namespace, p.Type)
		releases, _ := store.List(store.ResolveAsFarAsPossible(path))
		return slices.ContainsFunc(releases, func(e vfs.DirEntry) bool { return e.Dir || e.Link || filepath.Ext(e.Name) == ".zip" })
	})
}

// distinct returns the first constraint of each wording.
func distinct(constraints []VersionConstraint) []VersionConstraint {
	seen := map[string]bool{}
	return where(constraints, func(c VersionConstraint) bool {
		isNew := !seen[c.Argument.Text]
		seen[c.Argument.Text] = true
		return isNew
	})
}

// Satisfiable reports whether some version meets all the constraints. Roots tend to repeat each other, so answers are kept.
func (g *Graph) Satisfiable(constraints []VersionConstraint) bool {
	constraints, key := distinct(constraints), ""
	for _, constraint := range constraints {
		key += constraint.Argument.Text + ","
	}
	answer, seen := g.satisfiable[key]
	if !seen {
		answer = (&Requirement{Constraints: constraints}).Constraint().Satisfiable()
		g.satisfiable[key] = answer
	}
	return answer
}
