package rules

import (
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/address"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/engine"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/module"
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
	for _, m := range p.Modules {
		for _, call := range m.Calls {
			for _, pass := range call.Passes {
				if isSourceMismatch(pass) {
					reportMismatch(p, pass)
				}
			}
		}
		for _, n := range m.Names {
			if n.Explicit() && sound(n) && len(m.Callers) > 0 && p.HasTwin(n.Address) {
				checkTwin(p, n)
			}
		}
	}
	for _, root := range p.Roots {
		for _, test := range root.Tests {
			checkTestProviders(p, root, test)
		}
	}
}

// isSourceMismatch reports whether the addresses of a providers item are at fault, and no other rule says why.
func isSourceMismatch(pass *wiring.Pass) bool {
	if pass.Child == nil || pass.Parent == nil || pass.Overrides != nil || failsToInstall(pass.Child) || failsToInstall(pass.Parent) {
		return false
	}
	if impliedFaultOf(impliedSide(pass)).severity == finding.Error {
		return false
	}
	if pass.Call.To.Name(pass.Key.Name) == nil || !pass.Declared && !pass.Disagrees() {
		return false
	}
	return pass.Mismatched() || pass.Disagrees()
}

func reportMismatch(p *Pass, pass *wiring.Pass) {
	child, parent, e := pass.Child, pass.Parent, pass.Call.From.Engine
	f := finding.Finding{
		Severity: finding.Error, Subject: pass.Call.Name + " " + pass.Key.String(), Range: pass.Range(), Label: "passed here",
		Message: fmt.Sprintf("module %q takes %s as %q, but is passed %s", pass.Call.Name, child.Source(), child.Local, parent.Source()),
		Help:    "Both sides of a providers item must have the same source.",
		Related: []finding.Related{
			related(child.Range(), "the child means %s", child.Source()),
			related(parent.Range(), "the caller means %s", parent.Source()),
		},
	}
	switch {
	case pass.Shadow != nil && !pass.Disagrees():
		f.Message = fmt.Sprintf("%s checks this item against the caller's own %q, which is %s and not %s", e.Title(), child.Local, pass.Shadow.Source(), child.Source())
		f.Help = fmt.Sprintf("The engine looks a key up among the caller's entries. Give one of the two providers called %q another local name.", child.Local)
		f.Related[1] = related(pass.Shadow.Range(), "the caller has another provider of this name")
	case !pass.Disagrees():
		f.Message = fmt.Sprintf("%s takes %q in module %q for %s, not for %s", e.Title(), child.Local, pass.Call.Name, pass.ChildCheck.Source(e), parent.Source())
		f.Help = "For a key that the child does not list, the engine takes the source from any module of the same caller. Declare it in the child's required_providers."
	case !pass.Refused():
		f.Severity = finding.Warning
		f.Message = fmt.Sprintf("%s is named here, but module %q silently gets the caller's %s", pass.Value, pass.Call.Name, child.Source())
		f.Help = fmt.Sprintf("The engine goes by the child's source and the value's alias. To use %s, the child must declare that provider.", parent.Source())
	}
	wrong, right := sides(child, parent)
	if !pass.Disagrees() || child.Address.Type != parent.Address.Type || wrong.Module.Installed {
		p.Report(pass.Call.From, f)
		return
	}
	// Between twins the edit belongs at one source, and serves every call.
	f.Subject, f.Range, f.Label = wrong.Local, wrong.Range(), "this is a provider of its own"
	f.Related = []finding.Related{related(pass.Range(), "passed here"), related(right.Range(), "here it is %s", right.Source())}
	align(&f, child, parent)
	p.Report(wrong.Module, f, pass.Call.From.Roots...)
}

// sides returns which of two twins should take the other's source: the child, unless the caller's is the worse one.
func sides(child, parent *wiring.Name) (wrong, right *wiring.Name) {
	outdated := func(n *wiring.Name) bool {
		listing := catalog.Lookup(n.Address)
		return listing.Successor != "" || listing.AliasOf != "" || n.Address.Host == n.Module.Engine.Other().Host()
	}
	if outdated(parent) && !outdated(child) {
		return parent, child
	}
	return child, parent
}

func align(f *finding.Finding, child, parent *wiring.Name) {
	wrong, right := sides(child, parent)
	source := right.Source()
	if right.Explicit() {
		source = right.Entry.Source.Text
	}
	f.Help = lines(f.Help, replaceProviderHelp(wrong.Module.Engine, wrong.Address, right.Address))
	f.Fix = declareFix(wrong, source, false)
}

// checkTwin reports a name whose resources get an empty configuration, while a caller configures its twin.
func checkTwin(p *Pass, n *wiring.Name) {
	if defaultConsumer(n) == nil {
		return
	}
	for _, b := range n.Module.Resolve(address.Slot{Provider: n.Address}) {
		twin := configuredTwin(n, b)
		if twin == nil {
			continue
		}
		parent := twin.Module.Name(twin.Name)
		if !sound(parent) || impliedFaultOf(parent).severity != 0 {
			continue
		}
		wrong, right := sides(n, parent)
		f := finding.Finding{
			Severity: finding.Warning, Subject: wrong.Local, Range: wrong.Range(), Label: "this is a provider of its own",
			Message: fmt.Sprintf("%s uses %s, so it gets none of the settings that its caller gives %s", describe(n.Module), n.Source(), parent.Source()),
			Help:    "A configuration is inherited by source, not by local name.",
			Related: append([]finding.Related{
				related(right.Range(), "here it is %s", right.Source()),
				related(twin.Block.Header, "these settings do not reach it"),
			}, lockedTwins(n)...),
		}
		align(&f, n, parent)
		p.Report(wrong.Module, f, b.Root)
	}
}

// configuredTwin returns a block for another provider of the name's type on the way to an empty configuration.
// It is nil if a module on that way knows both providers, and so means to keep them apart.
func configuredTwin(n *wiring.Name, b wiring.Binding) *wiring.Configuration {
	if b.Outcome != wiring.Implicit {
		return nil
	}
	for hop := b.Path; hop != nil && hop.Pass == nil; hop = hop.Next {
		caller := hop.Call.From
		for _, c := range caller.Configurations {
			if c.Slot.Provider.Type != n.Address.Type || c.Slot.Provider == n.Address {
				continue
			}
			if slices.ContainsFunc(caller.Names, func(other *wiring.Name) bool { return other.Address == n.Address }) {
				return nil
			}
			return c
		}
	}
	return nil
}

// checkTestProviders follows the engines: the first run to use a configuration fixes its provider,
// and only runs of the root module are held to that.
func checkTestProviders(p *Pass, root *wiring.Root, test *wiring.Test) {
	first := map[address.Local]*wiring.Name{}
	for i, run := range test.Runs {
		for _, given := range givenByRun(test, i) {
			earlier := first[given.configuration]
			if earlier == nil {
				first[given.configuration] = given.name
			} else if run.Source == nil && sound(earlier) && sound(given.name) && earlier.Address != given.name.Address {
				p.Report(root.Top, finding.Finding{
					Severity: finding.Error, Subject: given.configuration.String(), Range: run.Block.Header, Label: "this run needs the second",
					Message: fmt.Sprintf("the runs of this file use %s both as %s and as %s", given.configuration, earlier.Source(), given.name.Source()),
					Help:    "Give both modules the same source, or the file a configuration for each.",
					Related: []finding.Related{related(earlier.Range(), "%s", earlier.Source()), related(given.name.Range(), "%s", given.name.Source())},
				}, root)
			}
		}
	}
}

// A testGift is a test file's configuration, and the name that a run's module has for it.
type testGift struct {
	configuration address.Local
	name          *wiring.Name
}

func givenByRun(test *wiring.Test, index int) []testGift {
	var gifts []testGift
	run, target := test.Runs[index], test.Targets[index]
	if target == nil {
		return nil
	}
	blocks := slices.DeleteFunc(slices.Clone(test.Configurations), func(c *module.Configuration) bool { return c.Mock() && target.Engine == engine.OpenTofu })
	switch {
	case run.Providers != nil && len(run.Providers.Items) > 0:
		for _, item := range run.Providers.Items {
			if item.Key.Readable() && item.Value.Readable() && slices.ContainsFunc(blocks, func(c *module.Configuration) bool { return c.Local == item.Value.Local }) {
				gifts = append(gifts, testGift{item.Value.Local, target.Meaning(item.Key.Name)})
			}
		}
	default:
		for _, c := range blocks {
			if entry := target.Entry(c.Name); entry != nil && (run.Source != nil || c.Alias == "" || entry.Lists(c.Alias)) {
				gifts = append(gifts, testGift{c.Local, target.Name(c.Name)})
			}
		}
	}
	return gifts
}
