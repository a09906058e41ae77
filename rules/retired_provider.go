package rules

import (
	"fmt"
	"strings"

	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_retired_provider",
	Summary: "A source has moved or is archived",
	Gravest: finding.Warning,
	Fixable: true,
	Check:   checkRetiredProvider,
})

func checkRetiredProvider(p *Pass) {
	for n := range p.LocalNames() {
		switch listing := catalog.Lookup(n.Provider); {
		case n.Status == wiring.SourceMoved:
			p.Report(n.Module, describeMoved(n, listing.Successor))
		case n.Status == wiring.NameOK && listing.Archived && n.Required() && n.Installable() && p.WantsNotices():
			f := finding.Finding{Severity: finding.Notice, Subject: n.Name, Range: n.Range(), Label: "archived"}
			f.Message = n.Source() + " is archived and gets no new releases"
			if instead := catalog.UsageOf(n.Provider).Instead; instead != "" {
				f.Help = "Use " + instead + "."
			}
			p.Report(n.Module, f)
		}
	}
}

func describeMoved(n *wiring.LocalName, successor string) finding.Finding {
	f := finding.Finding{
		Severity: finding.Warning, Subject: n.Name, Range: n.Range(), Label: "the old address",
		Message: fmt.Sprintf("%s has been succeeded by %s", n.Source(), successor),
		Help:    "The successor's resource types differ, so the configuration has to be ported.",
	}
	next := n.Provider
	next.Namespace, next.Type, _ = strings.Cut(successor, "/")
	if catalog.Prefix(next) == catalog.Prefix(n.Provider) {
		f.Help = lines("Check that the successor has a release within your version constraint.", replaceProviderHelp(n, next))
		f.Fix = declareFix(n, next.Source(n.Module.Engine), false)
	}
	return f
}
