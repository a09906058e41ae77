package wiring

import (
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/text"
)

// A NameStatus is the verdict on the provider that a local name stands for.
type NameStatus int

const (
	// NameUnknown means that the provider cannot be known, or that its entry may be replaced.
	NameUnknown NameStatus = iota
	// NameOK means that nothing speaks against the provider.
	NameOK

	// SourceLegacy has the namespace "-", which only state from before Terraform 0.13 may have.
	SourceLegacy
	// SourceNotFound is not in the registry.
	SourceNotFound
	// SourceNotAllowed is written or implied, and the setting allow does not admit it, whatever a lock file has.
	SourceNotAllowed
	// SourceOnCodeHost is on a host such as github.com, which has no provider registry.
	SourceOnCodeHost
	// SourceMisspelt is a typing error away from a well-known provider. Anyone could publish under that name.
	SourceMisspelt
	// SourceDiffers should be the source of a caller or a child, which is another provider of the same type.
	SourceDiffers
	// SourceMoved has a successor.
	SourceMoved

	// ImpliedNotFound has no source, and hashicorp/NAME is not in the registry.
	ImpliedNotFound
	// ImpliedRefused has no source, and a providers map joins it to a name that means another provider.
	ImpliedRefused
	// ImpliedNotMeant has no source, and the settings or a related module give the name another provider.
	ImpliedNotMeant
	// ImpliedMoved has no source, and hashicorp/NAME has a successor.
	ImpliedMoved
	// ImpliedOpenTofuOnly has no source, and only OpenTofu's registry serves hashicorp/NAME.
	ImpliedOpenTofuOnly
)

// codeHosts keep source code and have no provider registry.
var codeHosts = []string{"github.com", "gitlab.com", "bitbucket.org"}

func (n *LocalName) decide() NameStatus {
	switch m := n.Module; {
	case !n.Provider.Known():
		return NameUnknown
	case n.Implied() && n.valid():
		status := n.decideImplied()
		if status == NameOK && n.Required() && !m.Allows(n.Provider) {
			return SourceNotAllowed
		}
		return status
	case !n.Explicit():
		return NameOK
	case !n.Installable() && m.Has(otherEntryOverride) != No:
		return NameUnknown // the engine never looks for a source that an override replaces
	case n.Provider.Namespace == addrs.LegacyNamespace:
		return SourceLegacy
	case m.NotInRegistry(n.Provider):
		return SourceNotFound
	case !m.Allows(n.Provider):
		return SourceNotAllowed
	case slices.Contains(codeHosts, n.Provider.Host) && !m.KnownToExist(n.Provider):
		return SourceOnCodeHost
	case m.LooksMisspelt(n.Provider) && !m.KnownToExist(n.Provider):
		return SourceMisspelt
	case catalog.Lookup(n.Provider).Successor != "":
		return SourceMoved
	}
	return NameOK
}

func (n *LocalName) decideImplied() NameStatus {
	m, listing := n.Module, catalog.Lookup(n.Provider)
	switch {
	case n.Required() && m.NotInRegistry(n.Provider):
		return ImpliedNotFound
	case len(n.RefusedItems()) > 0:
		return ImpliedRefused
	case !n.Required() || m.Mirrored(n.Provider):
		return NameOK
	}
	switch meant := n.impliedIsMeant(); {
	case meant == No:
		return ImpliedNotMeant
	case meant == Yes:
		return NameOK // whatever is wrong with that source is reported where it is written
	case listing.Successor != "" && !listing.Archived:
		return ImpliedMoved
	case listing.OnlyIn == addrs.OpenTofu && m.Engine == addrs.OpenTofu:
		return ImpliedOpenTofuOnly
	}
	return NameOK
}

// RefusedItems returns the items of providers maps that the engine refuses because the name has no source.
func (n *LocalName) RefusedItems() []*PassedProvider {
	return where(n.PassedProviders(), func(p *PassedProvider) bool { return p.impliedSide() == n && p.Refused() })
}

// impliedIsMeant says whether a name without a source is meant to be hashicorp/NAME. The settings decide,
// or else the nearest module, from this one upwards, that declares a provider of that type; or else the descendants.
func (n *LocalName) impliedIsMeant() Answer {
	m := n.Module
	if source, set := m.Settings().Sources[n.Name]; set {
		return yesIf(n.HasSource(source))
	}
	if catalog.IsOfficial(n.Provider) && catalog.Lookup(n.Provider).Successor == "" && !m.Graph.HasOtherOfType(n.Provider) {
		return Unknown // the usual case needs no walk
	}
	declaresSame := func(other *LocalName) bool { return other.Explicit() && other.Provider == n.Provider }
	for _, above := range m.withAncestors() {
		if declared := above.declaredOfType(n.Provider.Type); len(declared) > 0 {
			return yesIf(slices.ContainsFunc(declared, declaresSame))
		}
	}
	answer := Unknown
	for _, below := range m.Descendants() {
		if slices.ContainsFunc(below.LocalNames, declaresSame) {
			return Unknown
		}
		for _, other := range below.declaredOfType(n.Provider.Type) {
			if other.Provider.Namespace != n.Provider.Namespace && !below.Installed {
				answer = No
			}
		}
	}
	return answer
}

func (m *Module) declaredOfType(providerType string) []*LocalName {
	return where(m.LocalNames, func(n *LocalName) bool {
		return n.Explicit() && n.Provider.Type == providerType && n.Installable() && !m.Distrusts(n.Provider)
	})
}

// NeedsSource reports whether the name has no source, and hashicorp/NAME is wrong for it.
func (n *LocalName) NeedsSource() bool { return n.Status >= ImpliedNotFound }

// FailsWithoutSource reports whether the engine refuses the module for as long as the name has no source.
func (n *LocalName) FailsWithoutSource() bool {
	return n.Status == ImpliedNotFound || n.Status == ImpliedRefused
}

// Installable reports whether init can install the name's provider, as far as is known. A nil name is not.
// What follows from one that is not installable is not reported as a further fault.
func (n *LocalName) Installable() bool {
	return n != nil && n.Module.canInstall(n.Provider)
}

// failsToInstall reports whether init surely stops at the name.
func (n *LocalName) failsToInstall() bool {
	return n.Provider.Known() && n.Required() && !n.Installable()
}

// HasRightProvider reports whether the name's provider can be installed and seems to be the one that is meant.
func (n *LocalName) HasRightProvider() bool {
	return n.Installable() && !n.NeedsSource() && !slices.Contains([]NameStatus{SourceNotAllowed, SourceOnCodeHost, SourceMisspelt}, n.Status)
}

// valid reports whether the engine takes the name. Only an entry in the old string form may have capitals.
func (n *LocalName) valid() bool {
	return addrs.ValidLocalName(n.Name) || n.Entry != nil && n.Entry.Form == configs.StringEntry && addrs.ValidProviderPart(n.Name)
}

// DuplicateOf returns the earlier entry that gives the same provider another local name, or nil.
func (n *LocalName) DuplicateOf() *LocalName {
	earlier := n.Module.LocalNames[:slices.Index(n.Module.LocalNames, n)]
	other := first(earlier, func(other *LocalName) bool {
		return other.Entry != nil && other.Provider == n.Provider && addrs.ValidLocalName(other.Name)
	})
	if other == nil || !n.Installable() || !n.Required() || !addrs.ValidLocalName(n.Name) || n.Provider.IsBuiltIn() && n.Entry == nil {
		return nil
	}
	return other
}

// DeclaredAs returns, for a name without an entry, the module's only entry whose resource types start with that name; or nil.
func (n *LocalName) DeclaredAs() *LocalName {
	found := where(n.Module.LocalNames, func(other *LocalName) bool {
		return other.Explicit() && other.Installable() && (other.Provider.Type == n.Name || catalog.Prefix(other.Provider) == n.Name)
	})
	if n.Entry != nil || len(found) != 1 {
		return nil
	}
	return found[0]
}

// MisspellingOf returns the working local name, of this module or an ancestor, that this one is a misspelling of.
func (n *LocalName) MisspellingOf() (string, bool) {
	var names []string
	for _, m := range n.Module.withAncestors() {
		for _, other := range m.LocalNames {
			if !slices.Contains(names, other.Name) && other.Required() && other.Installable() {
				names = append(names, other.Name)
			}
		}
	}
	return text.MeantWord(n.Name, names)
}

// HasUsualSource reports whether the provider that a name without a source gets is the one that anybody would declare.
func (n *LocalName) HasUsualSource() bool {
	current := catalog.IsOfficial(n.Provider) && catalog.Lookup(n.Provider).Successor == ""
	return n.impliedIsMeant() != No && (current || n.Provider == addrs.BuiltIn)
}

// SourceIsCertain reports whether the name's source may be copied to another module. That of a nil name may not.
func (n *LocalName) SourceIsCertain() bool {
	return n.Installable() && !n.NeedsSource() && (n.Explicit() || catalog.IsOfficial(n.Provider) || n.Provider == addrs.BuiltIn)
}

// LooksMisspelt reports whether a provider is a typing error away from a well-known one, and the settings do not name it.
// No fix copies such a source, whatever a lock file says: it may be there because somebody has taken the name.
func (m *Module) LooksMisspelt(p addrs.Provider) bool {
	_, misspelt := catalog.MisspellingOf(p)
	return misspelt && !m.Mirrored(p)
}
