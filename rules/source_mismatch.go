package rules

import (
	"fmt"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_source_mismatch",
	Summary: "A caller and its child mean different providers",
	Gravest: finding.Error,
	Fixable: true,
	Check:   checkSourceMismatch,
})

func checkSourceMismatch(p *Pass) {
	for passed := range p.PassedProviders(wiring.PassedSourceMismatch) {
		f, caller := describeMismatch(passed), passed.Call.From
		if pair, ok := passed.SourcePair(); ok { // one edit of the source serves every call
			f.Related = []finding.Related{related(passed.Range(), "passed here"), rightSource(pair)}
			p.Report(pair.Wrong.Module, atWrongSource(f, pair), caller.Roots...)
		} else {
			p.Report(caller, f)
		}
	}
	for n := range p.LocalNames() {
		for _, lost := range n.UninheritedConfigs() {
			parent := lost.Config.Module.LocalName(lost.Config.Name)
			p.Report(lost.Wrong.Module, atWrongSource(finding.Finding{
				Severity: finding.Warning, Help: "A configuration is inherited by source, not by local name.",
				CallerHelp: fmt.Sprintf("A configuration is inherited by source. Declare and configure %s in the caller too, "+
					"or use a release of the module that requires %s.", n.Source(), parent.Source()),
				Message: fmt.Sprintf("%s uses %s, so it gets none of the settings that its caller gives %s", describe(n.Module), n.Source(), parent.Source()),
				Related: []finding.Related{
					rightSource(lost.SourcePair), related(lost.Config.Block.Header, "these settings do not reach it"), bothLocked(n),
				},
			}, lost.SourcePair), lost.Root)
		}
	}
	for _, root := range p.Roots {
		for _, test := range root.Tests {
			for _, conflict := range test.Conflicts() {
				p.Report(root.RootModule, describeTestConflict(conflict))
			}
		}
	}
}

func describeMismatch(passed *wiring.PassedProvider) finding.Finding {
	call, child, parent, e := passed.Call.Name, passed.Child, passed.Parent, passed.Call.From.Engine
	f := finding.Finding{
		Severity: errorIf(passed.Refused()), Subject: call + " " + passed.InChild.String(), Range: passed.Range(), Label: "passed here",
		Message: fmt.Sprintf("module %q takes %s as %q, but is passed %s", call, child.Source(), child.Name, parent.Source()),
		Help:    "Both sides of a providers item must have the same source.",
		Related: []finding.Related{
			related(child.Range(), "the child means %s", child.Source()),
			related(parent.Range(), "the caller means %s", parent.Source()),
		},
	}
	switch key, hasBetterKey := passed.BetterKey(); {
	case hasBetterKey && passed.Refused():
		f.Message += fmt.Sprintf(", which it knows as %q", key.Name)
		f.Help = lines("The key is the child's own name for the provider:", fmt.Sprintf("  providers = { %s = %s }", key, passed.InParent))
		f.Fix = new(rewrite.Plan).ReplaceWord(passed.InChild.Range(), child.Name, key.Name).Fix("pass it as "+key.String(), false)
	case !passed.Disagrees() && passed.Shadow != nil:
		f.Message = fmt.Sprintf("%s checks this item against the caller's own %q, which is %s and not %s",
			e.Title(), child.Name, passed.Shadow.Source(), child.Source())
		f.Help = fmt.Sprintf("The engine looks a key up among the caller's entries. Give one of the two providers called %q another local name.", child.Name)
		f.Related[1] = related(passed.Shadow.Range(), "the caller has another provider of this name")
	case !passed.Disagrees():
		f.Message = fmt.Sprintf("%s takes %q in module %q for %s, not for %s", e.Title(), child.Name, call, passed.ChildCheck.Source(e), parent.Source())
		f.Help = "For a key that the child does not list, the engine takes the source from any module of the same caller. " +
			"Declare it in the child's required_providers."
	case !passed.Refused():
		f.Message = fmt.Sprintf("%s is named here, but module %q silently gets the caller's %s", passed.InParent, call, child.Source())
		f.Help = fmt.Sprintf("The engine goes by the child's source and the value's alias. To use %s, the child must declare that provider.", parent.Source())
	}
	return f
}

func rightSource(pair wiring.SourcePair) finding.Related {
	return related(pair.Right.Range(), "here it is %s", pair.Right.Source())
}

// atWrongSource moves a finding to the source that should change, and adds the fix that changes it.
func atWrongSource(f finding.Finding, pair wiring.SourcePair) finding.Finding {
	source := pair.Right.Source()
	if pair.Right.Explicit() {
		source = pair.Right.Entry.Source.Text
	}
	f.Subject, f.Range, f.Label = pair.Wrong.Name, pair.Wrong.Range(), "this is a provider of its own"
	f.Help, f.Fix = lines(f.Help, replaceProviderHelp(pair.Wrong, pair.Right.Provider)), declareFix(pair.Wrong, source, false)
	return f
}

func describeTestConflict(c wiring.TestConflict) finding.Finding {
	return finding.Finding{
		Severity: finding.Error, Subject: c.Config.String(), Range: c.Run.Block.Header, Label: "this run needs the second",
		Message: fmt.Sprintf("the runs of this file use %s both as %s and as %s", c.Config.Name, c.Earlier.Source(), c.Later.Source()),
		Help:    "Give both modules the same source, or the file a provider block of its own name for each.",
		Related: []finding.Related{related(c.Earlier.Range(), "%s", c.Earlier.Source()), related(c.Later.Range(), "%s", c.Later.Source())},
	}
}
