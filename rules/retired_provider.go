package rules

import (
	"fmt"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_retired_provider",
	Summary: "A source has moved or is archived",
	Gravest: finding.Warning,
	Fixable: true,
	Check:   checkRetiredProvider,
	last:    true,
})

func checkRetiredProvider(p *Pass) {
	// A source that already disagrees with its caller's is one fault.
	disagreeing := map[text.Range]bool{}
	for _, v := range p.outcome.Verdicts {
		if v.Fix != nil && p.Settings.Shows(v.Rule, v.Severity) {
			for _, e := range v.Fix.Edits {
				disagreeing[e.Range] = true
			}
		}
	}
	for _, m := range p.Modules {
		for _, n := range m.LocalNames {
			listing := catalog.Lookup(n.Provider)
			if !n.Required() || !installable(n) || disagreeing[n.Range()] {
				continue
			}
			switch {
			case listing.Successor != "" && n.Explicit():
				p.Report(m, describeMoved(n, listing.Successor))
			case listing.Archived && p.WantsNotices() && impliedFaultOf(n).severity == 0:
				p.Report(m, finding.Finding{
					Severity: finding.Notice, Subject: n.Name, Range: n.Range(), Label: "archived",
					Message: n.Source() + " is archived and gets no new releases",
				})
			}
		}
	}
}

func describeMoved(n *wiring.LocalName, successor string) finding.Finding {
	f := finding.Finding{
		Severity: finding.Warning, Subject: n.Name, Range: n.Range(), Label: "the old address",
		Message: fmt.Sprintf("%s has been succeeded by %s", n.Source(), successor),
		Help:    "The successor's resource types differ, so the configuration has to be ported.",
	}
	namespace, providerType, _ := strings.Cut(successor, "/")
	if next := (addrs.Provider{Host: n.Provider.Host, Namespace: namespace, Type: providerType}); catalog.Prefix(next) == catalog.Prefix(n.Provider) {
		f.Help = lines("Check that the successor has a release within your version constraint.", replaceProviderHelp(n.Module.Engine, n.Provider, next))
		f.Fix = declareFix(n, next.Source(n.Module.Engine), false)
	}
	return f
}
