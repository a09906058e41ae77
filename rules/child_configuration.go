package rules

import (
	"fmt"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/wiring"
)

var _ = register(&Rule{
	Name:    "tfwire_child_configuration",
	Summary: "A called module has a provider block",
	Gravest: finding.Error,
	Fixable: true,
	Check:   checkChildConfiguration,
})

func checkChildConfiguration(p *Pass) {
	lifts := map[*wiring.Module]lift{} // all calls of a module have the same fix
	for _, m := range p.Modules {
		own, calls := m.ForbiddenCalls()
		for _, call := range calls {
			if _, known := lifts[call.To]; !known {
				lifts[call.To] = liftOf(call.To.ConfiguredAtOrBelow())
			}
			p.Report(call.From, describeForbiddenCall(call, own, lifts[call.To]))
		}
	}
	for n := range p.LocalNames() {
		if empty := n.EmptyBlocksInChild(); empty != nil {
			p.Report(n.Module, describeEmptyBlocks(n, empty))
		}
		if configured := n.ConfiguredInChild(); configured != nil {
			p.Report(n.Module, describeConfiguredBlock(configured[0], liftOf(configured)))
		}
	}
}

// A lift is the fix that moves provider blocks to the root, or a sentence on why there is none.
type lift struct {
	fix  *finding.Fix
	note string
}

func liftOf(blocks []*wiring.ProviderConfig) lift {
	fix, err := refactor.Lift(blocks)
	if err != nil {
		return lift{note: fmt.Sprintf("tfwire cannot move the provider block, because %s.", err)}
	}
	return lift{fix: fix}
}

func describeConfiguredBlock(c *wiring.ProviderConfig, l lift) finding.Finding {
	return finding.Finding{
		Severity: finding.Warning, Subject: c.Name, Range: c.Block.Header, Label: "a configuration in a called module",
		Message: fmt.Sprintf("this module configures %s itself, so removing its call leaves no provider to destroy its resources", c),
		Help: "It cannot be called with count, for_each or depends_on either. " +
			"Move the block to the root and pass it in providers, since a state may still name the module's own.",
		Related: []finding.Related{related(c.Module.Callers[0].Block.Header, "called here")},
		Fix:     l.fix, FixNote: l.note,
	}
}

func describeForbiddenCall(call *wiring.Call, c *wiring.ProviderConfig, l lift) finding.Finding {
	owner := "it"
	if c.Module != call.To {
		owner = describe(c.Module) + " below it"
	}
	help := "Move the provider block to the root, and let the module inherit it or pass it in providers."
	if c.Module.Installed {
		help = fmt.Sprintf("The block is in a remote module. Call that without %s, or use a release that has no provider block.",
			call.MetaArgument.Name)
	}
	return finding.Finding{
		Severity: finding.Error, Subject: call.Name, Range: call.MetaArgument.NameRange, Label: "not allowed on this module",
		Message: fmt.Sprintf("module %q cannot have %s, because %s configures the provider %s itself", call.Name, call.MetaArgument.Name, owner, c),
		Help:    help,
		Related: []finding.Related{related(c.Block.Header, "the module's own configuration")},
		Fix:     l.fix, FixNote: l.note,
	}
}

func describeEmptyBlocks(n *wiring.LocalName, blocks []*wiring.ProviderConfig) finding.Finding {
	f := finding.Finding{
		Severity: finding.Warning, Subject: "empty " + n.Name, Range: blocks[0].Block.Header, Label: "an empty block",
		Message: fmt.Sprintf("an empty provider block for %s is a deprecated way to ask a caller for it", blocks[0]),
		Help:    "An entry in required_providers, with configuration_aliases for each alias, says the same.",
	}
	for _, c := range blocks {
		if calls := n.Module.CallersNotPassing(c.LocalProviderConfig); len(calls) > 0 {
			f.Range, f.Related = c.Block.Header, []finding.Related{related(calls[0].Block.Header, "this call does not pass it")}
			f.Message = fmt.Sprintf("nothing is passed for this empty block, so %s is an empty configuration here and hides any of the caller's", c)
			f.Help = "Without the block the module uses its caller's configuration, which may be another account or region than it uses now. A state may still need the block to destroy what is deleted."
			if !calls[0].IsRemote() {
				f.CallerHelp = lines("Pass a configuration for it, and read the plan, since that may be another account or region:",
					fmt.Sprintf("  providers = { %s = ... }", c))
			}
			if n.Module.Installed { // the finding goes on each of these
				for _, call := range calls[1:] {
					f.Related = append(f.Related, related(call.Block.Header, "this call does not pass it"))
				}
			}
			break
		}
	}
	if !n.NeedsSource() {
		f.Fix = new(refactor.Plan).ReplaceEmptyBlocks(n, blocks).Fix("replace the empty block with an entry", true)
	}
	return f
}
