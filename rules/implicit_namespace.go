package rules

import (
	"fmt"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_implicit_namespace",
	Summary: "A provider with no source falls to hashicorp/NAME, which is not the one meant",
	Gravest: finding.Error,
	Fixable: true,
	Check:   checkImplicitNamespace,
})

var impliedConsequences = map[wiring.NameStatus]string{
	wiring.ImpliedNotFound:     "which does not exist",
	wiring.ImpliedRefused:      "but a providers map joins it to another provider",
	wiring.ImpliedNotMeant:     "a different provider that gets none of the other's settings",
	wiring.ImpliedMoved:        "which has moved",
	wiring.ImpliedOpenTofuOnly: "which only OpenTofu's registry serves",
}

func checkImplicitNamespace(p *Pass) {
	for n := range p.LocalNames() {
		if !n.NeedsSource() {
			continue
		}
		f := describeImplied(n)
		var roots []*wiring.Root
		if n.Status == wiring.ImpliedRefused {
			items := n.RefusedItems()
			for _, item := range items {
				roots = append(roots, item.Call.From.Roots...)
			}
			f.Related = append(f.Related, related(items[len(items)-1].Range(), "joined here"))
		}
		f.Related = append(f.Related, bothLocked(n))
		adviseImplied(&f, n)
		if n.Status == wiring.ImpliedNotMeant {
			f.CallerHelp = fmt.Sprintf("Declare and configure %s in the caller too, or use a release of the module that declares its source.", n.Source())
		}
		p.Report(n.Module, f, roots...)
	}
}

func describeImplied(n *wiring.LocalName) finding.Finding {
	f := finding.Finding{
		Severity: errorIf(n.FailsWithoutSource()), Subject: n.Name, Range: n.Range(),
		Message: fmt.Sprintf("%q means %s here, %s", n.Name, n.Source(), impliedConsequences[n.Status]),
		Label:   fmt.Sprintf("this module declares no source for %q", n.Name),
	}
	if n.Entry == nil {
		return f
	}
	f.Label = "this entry has no source"
	if n.Entry.Replaces != nil {
		f.Label += ", and an override replaces the whole entry"
	}
	if len(n.Uses) > 0 {
		f.Related = []finding.Related{related(n.Uses[0].Range, "used here")}
	}
	return f
}

func adviseImplied(f *finding.Finding, n *wiring.LocalName) {
	works := !n.FailsWithoutSource()
	if declared := n.DeclaredAs(); declared != nil {
		f.Message += fmt.Sprintf("; the module declares %s as %q", declared.Source(), declared.Name)
		f.Related = append(f.Related, related(declared.Entry.NameRange, "declared under this name"))
		f.Help = lines("A resource finds its provider by the prefix of its type, unless it selects one:", "  provider = "+declared.Name)
		if works {
			f.Help = lines(f.Help, replaceProviderHelp(n, declared.Provider))
		}
		f.Fix = new(refactor.Plan).Select(n, declared).Fix(fmt.Sprintf("select %q", declared.Name), !works)
		return
	}
	candidates := n.SourceCandidates()
	if !works && len(candidates) == 0 && n.Entry == nil {
		if meant, ok := n.MisspellingOf(); ok {
			f.Message += fmt.Sprintf("; it may be a misspelling of %q", meant)
			f.Help = "The part of a resource type before its first underscore chooses the provider."
			f.Fix = new(refactor.Plan).CorrectPrefix(n, meant).Fix(fmt.Sprintf("respell %q as %q", n.Name, meant), false)
			return
		}
	}
	adviseSource(f, n, candidates, works)
	if callers := n.Module.Callers; f.Fix != nil && len(callers) == 1 {
		f.Related = append(f.Related, related(callers[0].Block.Header, "called here; sources are not inherited"))
	}
}
