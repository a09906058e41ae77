package rules

import (
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_implicit_namespace",
	Summary: "A provider with no source falls to hashicorp/NAME, which is not the one meant",
	Gravest: finding.Error,
	Fixable: true,
	Check:   checkImplicitNamespace,
})

func checkImplicitNamespace(p *Pass) {
	for _, m := range p.Modules {
		for _, n := range m.LocalNames {
			if fault := impliedFaultOf(n); fault.severity != 0 {
				p.Report(m, describeImplied(n, fault), fault.roots...)
			}
		}
	}
}

// An impliedFault is what is wrong with a name that has no source.
type impliedFault struct {
	severity finding.Severity
	// consequence finishes "NAME means hashicorp/NAME here".
	consequence string
	// pass is the providers item that the engine refuses, if that is the fault.
	pass  *wiring.PassedProvider
	roots []*wiring.Root
}

// impliedFaultOf returns the zero fault for a name that is not this rule's business.
func impliedFaultOf(n *wiring.LocalName) impliedFault {
	if n == nil || !n.Implied() || n.Module.LocalName(n.Name) != n || !validName(n) {
		return impliedFault{}
	}
	m := n.Module
	if n.Required() && m.NotInRegistry(n.Provider) {
		return impliedFault{severity: finding.Error, consequence: ", which does not exist"}
	}
	var joined impliedFault
	for _, pass := range n.PassedProviders() {
		if impliedSide(pass) == n && pass.Refused() {
			joined.severity, joined.consequence = finding.Error, ", but a providers map joins it to another provider"
			joined.pass, joined.roots = pass, append(joined.roots, pass.Call.From.Roots...)
		}
	}
	if joined.pass != nil || !n.Required() || m.Mirrored(n.Provider) {
		return joined
	}
	meant, declaredAbove := meantByTree(n)
	switch listing := catalog.Lookup(n.Provider); {
	case meant:
		return impliedFault{severity: finding.Warning, consequence: ", a different provider that gets none of the other's settings"}
	case declaredAbove:
		return impliedFault{} // what is wrong with that source is reported where it is written
	case listing.Successor != "" && !listing.Archived:
		return impliedFault{severity: finding.Warning, consequence: ", which has moved"}
	case listing.OnlyIn == addrs.OpenTofu && m.Engine == addrs.OpenTofu:
		return impliedFault{severity: finding.Warning, consequence: ", which only OpenTofu's registry serves"}
	}
	return impliedFault{}
}

// impliedSide returns the side of a providers item that disagrees with the other only for want of a source, or nil.
func impliedSide(pass *wiring.PassedProvider) *wiring.LocalName {
	if !pass.Disagrees() {
		return nil
	}
	for _, sides := range [][2]*wiring.LocalName{{pass.Child, pass.Parent}, {pass.Parent, pass.Child}} {
		n, other := sides[0], sides[1]
		if n.Implied() && n.Module.LocalName(n.Name) == n && other.Explicit() && !other.Module.NotInRegistry(other.Provider) &&
			(n.Provider.Type == other.Provider.Type || !isHashiCorps(n.Provider)) {
			return n
		}
	}
	return nil
}

// meantByTree reports whether the settings or the module's relatives mean another provider of the name's type,
// and whether the nearest relative that says anything declares the implied address itself.
func meantByTree(n *wiring.LocalName) (another, same bool) {
	m := n.Module
	if source, set := m.Graph.Settings.Sources[n.Name]; set {
		return !spells(source, n), spells(source, n)
	}
	if isHashiCorps(n.Provider) && catalog.Lookup(n.Provider).Successor == "" && !m.Graph.HasOtherOfType(n.Provider) {
		return false, false // the usual case needs no walk
	}
	for _, relative := range append([]*wiring.Module{m}, m.Ancestors()...) {
		twins := declaredOfType(relative, n)
		if slices.ContainsFunc(twins, func(twin *wiring.LocalName) bool { return twin.Provider == n.Provider }) {
			return false, true
		}
		if len(twins) > 0 {
			return true, false
		}
	}
	// What it calls counts only if none of that shares the name's meaning.
	for _, below := range m.Descendants() {
		for _, other := range below.LocalNames {
			if other.Explicit() && other.Provider == n.Provider {
				return false, false
			}
		}
		another = another || slices.ContainsFunc(declaredOfType(below, n), func(twin *wiring.LocalName) bool {
			return twin.Provider.Namespace != n.Provider.Namespace && !below.Installed
		})
	}
	return another, false
}

func declaredOfType(m *wiring.Module, n *wiring.LocalName) []*wiring.LocalName {
	var twins []*wiring.LocalName
	for _, other := range m.LocalNames {
		if other.Explicit() && other.Provider.Type == n.Provider.Type && installable(other) {
			twins = append(twins, other)
		}
	}
	return twins
}

func describeImplied(n *wiring.LocalName, fault impliedFault) finding.Finding {
	f := finding.Finding{
		Severity: fault.severity, Subject: n.Name, Range: n.Range(),
		Message: fmt.Sprintf("%q means %s here%s", n.Name, n.Source(), fault.consequence),
		Label:   fmt.Sprintf("this module declares no source for %q", n.Name),
	}
	if n.Entry != nil {
		f.Label = "this entry has no source"
		if n.Entry.Replaces != nil {
			f.Label = "this entry has no source, and an override replaces the whole entry"
		}
		if len(n.Uses) > 0 {
			f.Related = append(f.Related, related(n.Uses[0].Range, "used here"))
		}
	}
	if fault.pass != nil {
		f.Related = append(f.Related, related(fault.pass.Range(), "joined here"))
	}
	f.Related = append(f.Related, lockedTwins(n)...)
	works := fault.severity < finding.Error
	if declared := declaredUnderAnotherName(n); declared != nil {
		adviseSelecting(&f, n, declared, works)
		return f
	}
	evidence := wiring.SourceCandidates(n)
	var others []string
	if !works && len(evidence) == 0 && n.Entry == nil {
		others = installableNames(n.Module)
	}
	if meant, ok := text.MeantWord(n.Name, others); ok {
		f.Message += fmt.Sprintf("; it may be a misspelling of %q", meant)
		f.Help = "The part of a resource type before its first underscore chooses the provider."
		f.Fix = new(refactor.Plan).CorrectPrefix(n, meant).Fix(fmt.Sprintf("respell %q as %q", n.Name, meant), false)
		return f
	}
	adviseSource(&f, n, evidence, works)
	if f.Fix != nil {
		f.Related = append(f.Related, callsOf(n.Module)...)
	}
	return f
}

// callsOf shows a module's call when it has just one, since that is how the fault reaches a root.
func callsOf(m *wiring.Module) []finding.Related {
	if len(m.Callers) != 1 {
		return nil
	}
	return []finding.Related{related(m.Callers[0].Block.Header, "called here; sources are not inherited")}
}

// declaredUnderAnotherName returns the module's only entry whose resource types start with the name, or nil.
func declaredUnderAnotherName(n *wiring.LocalName) *wiring.LocalName {
	var found *wiring.LocalName
	for _, other := range n.Module.LocalNames {
		if other.Explicit() && installable(other) && (other.Provider.Type == n.Name || catalog.Prefix(other.Provider) == n.Name) {
			if found != nil {
				return nil
			}
			found = other
		}
	}
	if n.Entry != nil {
		return nil
	}
	return found
}

func adviseSelecting(f *finding.Finding, n, declared *wiring.LocalName, works bool) {
	f.Message += fmt.Sprintf("; the module declares %s as %q", declared.Source(), declared.Name)
	f.Related = append(f.Related, related(declared.Entry.NameRange, "declared under this name"))
	f.Help = lines("A resource finds its provider by the prefix of its type, unless it selects one:", "  provider = "+declared.Name)
	if works {
		f.Help = lines(f.Help, replaceProviderHelp(n.Module.Engine, n.Provider, declared.Provider))
	}
	f.Fix = new(refactor.Plan).Select(n, declared).Fix(fmt.Sprintf("select %q", declared.Name), !works)
}

// installableNames returns the local names that lead to a real provider in a module or above it.
func installableNames(m *wiring.Module) []string {
	var names []string
	for _, relative := range append([]*wiring.Module{m}, m.Ancestors()...) {
		for _, n := range relative.LocalNames {
			if !slices.Contains(names, n.Name) && n.Required() && installable(n) {
				names = append(names, n.Name)
			}
		}
	}
	return names
}
