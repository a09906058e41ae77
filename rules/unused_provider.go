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
		for _, n := range m.Names {
			if n.Entry != nil && len(n.Uses) == 0 && sound(n) && !mayBeUsedBelow(n) {
				p.Report(m, finding.Finding{
					Severity: finding.Notice, Subject: n.Local, Range: n.Entry.NameRange, Label: "init installs it all the same",
					Message: fmt.Sprintf("nothing in this module or below it uses %s", n.Source()),
				})
			}
		}
		for _, c := range m.Configurations {
			if !c.BadAlias && sound(m.Name(c.Name)) && c.Service() == wiring.Idle {
				p.Report(m, finding.Finding{
					Severity: finding.Notice, Subject: c.String(), Range: c.Block.Header, Label: "unused",
					Message: fmt.Sprintf("nothing uses the configuration %s", c),
					Help:    "Keep it for as long as state has resources that it must destroy.",
				})
			}
		}
	}
}

func mayBeUsedBelow(n *wiring.Name) bool {
	tree := append(n.Module.Below(), n.Module)
	for _, root := range n.Module.Heads {
		tree = append(tree, root.Modules...)
	}
	return !seesAll(tree) || slices.ContainsFunc(tree, func(m *wiring.Module) bool {
		return slices.ContainsFunc(m.Names, func(other *wiring.Name) bool { return other.Address.Type == n.Address.Type && len(other.Uses) > 0 })
	})
}
