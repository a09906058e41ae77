package rules

import (
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_unused_provider",
	Summary: "Nothing in the tree uses an entry or a provider block",
	Gravest: finding.Notice,
	Check:   checkUnusedProvider,
})

func checkUnusedProvider(p *Pass) {
	for _, m := range p.Modules {
		for _, n := range m.LocalNames {
			if n.Entry != nil && len(n.Uses) == 0 && installable(n) && !mayBeUsedBelow(n) {
				p.Report(m, finding.Finding{
					Severity: finding.Notice, Subject: n.Name, Range: n.Entry.NameRange, Label: "init installs it all the same",
					Message: fmt.Sprintf("nothing in this module or below it uses %s", n.Source()),
				})
			}
		}
		for _, c := range m.ProviderConfigs {
			if !c.BadAlias && installable(m.LocalName(c.Name)) && c.Usage() == wiring.Unused {
				p.Report(m, finding.Finding{
					Severity: finding.Notice, Subject: c.String(), Range: c.Block.Header, Label: "unused",
					Message: fmt.Sprintf("nothing uses the configuration %s", c),
					Help:    "Keep it for as long as state has resources that it must destroy.",
				})
			}
		}
	}
}

func mayBeUsedBelow(n *wiring.LocalName) bool {
	tree := append(n.Module.Descendants(), n.Module)
	for _, root := range n.Module.RootOf {
		tree = append(tree, root.Modules...)
	}
	return !seesAll(tree) || slices.ContainsFunc(tree, func(m *wiring.Module) bool {
		return slices.ContainsFunc(m.LocalNames, func(other *wiring.LocalName) bool {
			return other.Provider.Type == n.Provider.Type && len(other.Uses) > 0
		})
	})
}
