package rules

import (
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/engine"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/repair"
	"github.com/tfwire/tfwire/internal/spelling"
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
		for _, n := range m.Names {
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
	pass  *wiring.Pass
	roots []*wiring.Root
}

// impliedFaultOf returns the zero fault for a name that is not this rule's business.
func impliedFaultOf(n *wiring.Name) impliedFault {
	if n == nil || !n.Implied() || n.Module.Name(n.Local) != n || !validName(n) {
		return impliedFault{}
	}
	m := n.Module
	if n.Required() && m.Missing(n.Address) {
		return impliedFault{severity: finding.Error, consequence: ", which does not exist"}
	}
	var joined impliedFault
	for _, pass := range n.Passes() {
		if impliedSide(pass) == n && pass.Refused() {
			joined.severity, joined.consequence = finding.Error, ", but a providers map joins it to another provider"
			joined.pass, joined.roots = pass, append(joined.roots, pass.Call.From.Roots...)
		}
	}
	if joined.pass != nil || !n.Required() || m.Mirrored(n.Address) {
		return joined
	}
	meant, declaredAbove := meantByTree(n)
	switch listing := catalog.Lookup(n.Address); {
	case meant:
		return impliedFault{severity: finding.Warning, consequence: ", a different provider that gets none of the other's settings"}
	case declaredAbove:
		return impliedFault{} // what is wrong with that source is reported where it is written
	case listing.Successor != "" && !listing.Archived:
		return impliedFault{severity: finding.Warning, consequence: ", which has moved"}
	case listing.OnlyIn == engine.OpenTofu && m.Engine == engine.OpenTofu:
		return impliedFault{severity: finding.Warning, consequence: ", which only OpenTofu's registry serves"}
	}
	return impliedFault{}
}

// impliedSide returns the side of a providers item that disagrees with the other only for want of a source, or nil.
func impliedSide(pass *wiring.Pass) *wiring.Name {
	if !pass.Disagrees() {
		return nil
	}
	for _, sides := range [][2]*wiring.Name{{pass.Child, pass.Parent}, {pass.Parent, pass.Child}} {
		n, other := sides[0], sides[1]
		if n.Implied() && n.Module.Name(n.Local) == n && other.Explicit() && !other.Module.Missing(other.Address) &&
			(n.Address.Type == other.Address.Type || !isHashiCorps(n.Address)) {
			return n
		}
	}
	return nil
}

// meantByTree reports whether the settings or the module's relatives mean another provider of the name's type,
// and whether the nearest relative that says anything declares the implied address itself.
func meantByTree(n *wiring.Name) (another, same bool) {
	m := n.Module
	if source, set := m.Graph.Settings.Sources[n.Local]; set {
		return !spells(source, n), spells(source, n)
	}
	if isHashiCorps(n.Address) && catalog.Lookup(n.Address).Successor == "" && !m.Graph.HasTwin(n.Address) {
		return false, false // the usual case needs no walk
	}
	for _, relative := range append([]*wiring.Module{m}, m.Above()...) {
		twins := declaredOfType(relative, n)
		if slices.ContainsFunc(twins, func(twin *wiring.Name) bool { return twin.Address == n.Address }) {
			return false, true
		}
		if len(twins) > 0 {
			return true, false
		}
	}
	// What it calls counts only if none of that shares the name's meaning.
	for _, below := range m.Below() {
		for _, other := range below.Names {
			if other.Explicit() && other.Address == n.Address {
				return false, false
			}
		}
		another = another || slices.ContainsFunc(declaredOfType(below, n), func(twin *wiring.Name) bool {
			return twin.Address.Namespace != n.Address.Namespace && !below.Installed
		})
	}
	return another, false
}

func declaredOfType(m *wiring.Module, n *wiring.Name) []*wiring.Name {
	var twins []*wiring.Name
	for _, other := range m.Names {
		if other.Explicit() && other.Address.Type == n.Address.Type && sound(other) {
			twins = append(twins, other)
		}
	}
	return twins
}

func describeImplied(n *wiring.Name, fault impliedFault) finding.Finding {
	f := finding.Finding{
		Severity: fault.severity, Subject: n.Local, Range: n.Range(),
		Message: fmt.Sprintf("%q means %s here%s", n.Local, n.Source(), fault.consequence),
		Label:   fmt.Sprintf("this module declares no source for %q", n.Local),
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
	evidence := repair.SourceFor(n)
	var others []string
	if !works && len(evidence) == 0 && n.Entry == nil {
		others = soundNames(n.Module)
	}
	if meant, ok := spelling.Meant(n.Local, others); ok {
		f.Message += fmt.Sprintf("; it may be a misspelling of %q", meant)
		f.Help = "The part of a resource type before its first underscore chooses the provider."
		f.Fix = new(repair.Plan).CorrectPrefix(n, meant).Fix(fmt.Sprintf("respell %q as %q", n.Local, meant), false)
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
func declaredUnderAnotherName(n *wiring.Name) *wiring.Name {
	var found *wiring.Name
	for _, other := range n.Module.Names {
		if other.Explicit() && sound(other) && (other.Address.Type == n.Local || catalog.Prefix(other.Address) == n.Local) {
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

func adviseSelecting(f *finding.Finding, n, declared *wiring.Name, works bool) {
	f.Message += fmt.Sprintf("; the module declares %s as %q", declared.Source(), declared.Local)
	f.Related = append(f.Related, related(declared.Entry.NameRange, "declared under this name"))
	f.Help = lines("A resource finds its provider by the prefix of its type, unless it selects one:", "  provider = "+declared.Local)
	if works {
		f.Help = lines(f.Help, replaceProviderHelp(n.Module.Engine, n.Address, declared.Address))
	}
	f.Fix = new(repair.Plan).Select(n, declared).Fix(fmt.Sprintf("select %q", declared.Local), !works)
}

// soundNames returns the local names that lead to a real provider in a module or above it.
func soundNames(m *wiring.Module) []string {
	var names []string
	for _, relative := range append([]*wiring.Module{m}, m.Above()...) {
		for _, n := range relative.Names {
			if !slices.Contains(names, n.Local) && n.Required() && sound(n) {
				names = append(names, n.Local)
			}
		}
	}
	return names
}
