package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
)

// A Replacement is a provider that a root no longer requires, and the one that now serves its resources.
type Replacement struct{ Old, New addrs.Provider }

// ReplacedSince compares the root with an earlier version of itself. It leaves out a provider
// that could not be installed, since no apply can have put that into a state.
func (r *Root) ReplacedSince(earlier *Root) (replaced []Replacement) {
	gone := func(n *LocalName) bool {
		return n.Installable() && n.Status != SourceOnCodeHost && !n.Provider.IsBuiltIn() && r.requirement(n.Provider) == nil
	}
	for _, old := range earlier.Modules {
		if !slices.ContainsFunc(old.LocalNames, gone) {
			continue
		}
		providers := r.providersOfResourcesIn(old.Dir)
		for _, resource := range old.Resources {
			change := Replacement{resource.ProviderKey.Provider, providers[resource.Address()]}
			if gone(resource.LocalName) && change.New.Known() && !slices.Contains(replaced, change) {
				replaced = append(replaced, change)
			}
		}
	}
	return replaced
}

func (r *Root) providersOfResourcesIn(dir string) map[string]addrs.Provider {
	providers := map[string]addrs.Provider{}
	for _, m := range where(r.Modules, func(m *Module) bool { return m.Dir == dir }) {
		for _, resource := range m.Resources {
			providers[resource.Address()] = resource.ProviderKey.Provider
		}
	}
	return providers
}

func (r *Root) requirement(p addrs.Provider) *Requirement {
	return first(r.Requirements(), func(required *Requirement) bool { return required.Provider == p })
}

// A LockGap is a required provider for which a root's lock file has no version that the constraints admit.
type LockGap struct {
	Provider addrs.Provider
	// Locked is set if the file has another version of it.
	Locked bool
}

// LockGaps returns nothing for a root without a lock file.
func (r *Root) LockGaps() (gaps []LockGap) {
	if r.Lock == nil {
		return nil
	}
	for _, required := range r.Requirements() {
		entry := r.Lock.Entry(required.Provider)
		if entry == nil {
			gaps = append(gaps, LockGap{Provider: required.Provider})
		} else if entry.Version != nil {
			version, err := addrs.ParseVersion(entry.Version.Text)
			if err == nil && required.Constraint().Excludes(version) {
				gaps = append(gaps, LockGap{Provider: required.Provider, Locked: true})
			}
		}
	}
	return gaps
}

// A RequirementChange is a provider that a root requires differently once the files are changed.
// Before or After is nil where the root does not require it.
type RequirementChange struct {
	Provider      addrs.Provider
	Before, After *Requirement
}

// RequirementsSince returns the providers that the root has gained or lost, or whose joined constraints differ.
func (r *Root) RequirementsSince(earlier *Root) (changes []RequirementChange) {
	for _, old := range earlier.Requirements() {
		if now := r.requirement(old.Provider); now == nil || !sameTerms(old, now) {
			changes = append(changes, RequirementChange{old.Provider, old, now})
		}
	}
	for _, now := range r.Requirements() {
		if earlier.requirement(now.Provider) == nil {
			changes = append(changes, RequirementChange{Provider: now.Provider, After: now})
		}
	}
	return changes
}

// sameTerms counts even a term that another implies, since it binds the root once that other is loosened.
func sameTerms(a, b *Requirement) bool {
	sameText := func(x, y VersionConstraint) bool { return x.Argument.Text == y.Argument.Text }
	return slices.EqualFunc(a.Constraints, b.Constraints, sameText) || a.Constraint().String() == b.Constraint().String()
}

// Loosens reports whether the root may select a version of the provider that it could not select before.
func (c RequirementChange) Loosens() bool {
	return c.Before != nil && c.After != nil && !c.After.Constraint().Implies(c.Before.Constraint())
}

// A Construct is a part of the language that the first releases of Terraform lack.
type Construct struct {
	Keyword string
	Feature addrs.Feature
}

// constructs holds those that a fix may write, the newest first.
var constructs = []Construct{
	{"removed", addrs.RemovedLifecycle}, {"removed", addrs.RemovedBlocks}, {"moved", addrs.MovedBlocks},
	{"configuration_aliases", addrs.ConfigurationAliases}, {"source", addrs.ProviderSources},
}

// OutgrowsRequiredVersion returns the newest construct that the root has come to use,
// if its required_version admits a release without it and nothing needed a later one before.
func (r *Root) OutgrowsRequiredVersion(earlier *Root) (Construct, bool) {
	var required []string
	for _, m := range r.Modules {
		required = append(required, m.RequiredVersionTexts()...)
	}
	for _, construct := range constructs {
		uses := func(m *Module) bool { return m.uses(construct) }
		if len(required) == 0 || slices.ContainsFunc(earlier.Modules, uses) {
			break
		}
		if slices.ContainsFunc(r.Modules, uses) {
			without := "< " + r.Engine().FirstWith(construct.Feature)
			return construct, addrs.EngineAdmits(append(required, without), r.Engine().FirstRelease())
		}
	}
	return Construct{}, false
}

func (m *Module) uses(c Construct) bool {
	for _, entry := range m.RequiredProviders {
		if c.Feature == addrs.ProviderSources && entry.Source != nil || c.Feature == addrs.ConfigurationAliases && len(entry.Aliases) > 0 {
			return true
		}
	}
	for _, file := range m.Files {
		for block := range file.Doc.BlocksOf(c.Keyword) {
			if c.Feature != addrs.RemovedLifecycle || block.Block("lifecycle") != nil {
				return true
			}
		}
	}
	return false
}

// WrittenConstraints returns the joined constraints that the files in view give to each local name. Unlike
// Requirements it leaves nothing out for the sake of files that another tool may add.
func (m *Module) WrittenConstraints() map[string]string {
	joined := map[string]string{}
	for _, n := range m.LocalNames {
		var written Requirement
		if n.Entry != nil {
			written.Constraints = m.appendConstraint(nil, n.Entry.Version)
		}
		for _, c := range where(m.ProviderConfigs, func(c *ProviderConfig) bool { return c.Name == n.Name }) {
			written.Constraints = m.appendConstraint(written.Constraints, c.Version)
		}
		if len(written.Constraints) > 0 || n.Required() {
			joined[n.Name] = written.Constraint().String()
		}
	}
	return joined
}
