package rules

import (
	"fmt"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_disallowed_provider",
	Summary: "A source is not in the setting allow, or a root can select a version below its minimum",
	Gravest: finding.Warning,
	Fixable: true,
	Check:   checkDisallowedProvider,
})

func checkDisallowedProvider(p *Pass) {
	for n := range p.LocalNames() {
		if n.Status == wiring.SourceNotAllowed {
			p.Report(n.Module, describeNotAllowed(n))
		}
	}
	for _, root := range p.Roots {
		for _, old := range root.OldVersions() {
			p.Report(old.Module, describeOldVersion(root, old), root)
		}
	}
}

func describeNotAllowed(n *wiring.LocalName) finding.Finding {
	f := finding.Finding{
		Severity: finding.Warning, Subject: n.Source(), Range: n.Range(), Label: "not allowed",
		Message: fmt.Sprintf(`%s is not among the sources that "allow" lists`, n.Provider),
		Help:    fmt.Sprintf(`Use another provider, or add %q to "allow" in the settings.`, n.Source()),
	}
	f.CallerHelp = fmt.Sprintf(`Use another module, or add %q to "allow" in the settings.`, n.Source())
	if !n.Explicit() {
		f.Message = fmt.Sprintf(`%q has no source, so it means %s, which "allow" does not list`, n.Name, n.Provider)
	}
	if instead, allowed := n.AllowedInstead(); allowed {
		source := instead.Source(n.Module.Engine)
		f.Message += fmt.Sprintf("; %s is allowed", source)
		f.Help, f.Fix = replaceProviderHelp(n, instead), declareFix(n, source, false)
	}
	return f
}

func describeOldVersion(root *wiring.Root, old wiring.OldVersion) finding.Finding {
	source := old.Provider.Source(root.Engine())
	f := finding.Finding{Severity: finding.Warning, Subject: source + " " + old.Minimum.String(), Range: old.Range}
	switch old.Cause {
	case wiring.ConstraintTooLow:
		f.Label = "this admits only older versions"
		f.Message = fmt.Sprintf("the constraint %q keeps %s below its minimum, %s", old.Written, source, old.Minimum)
		f.Help = "Raise the constraint, and then run init -upgrade in each root that has a lock file."
		f.CallerHelp = "Use a release of the module that admits a newer version."
		f.Causes = []string{root.Dir}
	case wiring.LockedTooLow:
		f.Label, f.Dir = "below the minimum", root.Dir
		f.Message = fmt.Sprintf("the lock file selects %s %s, but its minimum is %s", source, old.Written, old.Minimum)
		f.Help = lines("Select a newer version, and commit the lock file:", "  "+root.Command("init", "-upgrade"))
	case wiring.NoLowerBound:
		f.Label = "older versions will do"
		f.Message = fmt.Sprintf("this root can select a version of %s below its minimum, %s", source, old.Minimum)
		f.Help = lines("Commit a lock file that has the provider, or give the root a lower bound in required_providers:",
			fmt.Sprintf("  %s = { source = %q, version = \">= %s\" }", old.Provider.Type, source, old.Minimum))
		f.CallerHelp = f.Help
	}
	return f
}
