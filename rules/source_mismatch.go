package rules

import (
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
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
			for _, pass := range call.PassedProviders {
				if isSourceMismatch(pass) {
					reportMismatch(p, pass)
				}
			}
		}
		for _, n := range m.LocalNames {
			if n.Explicit() && installable(n) && len(m.Callers) > 0 && p.HasOtherOfType(n.Provider) {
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
func isSourceMismatch(pass *wiring.PassedProvider) bool {
	if pass.Child == nil || pass.Parent == nil || pass.Overrides != nil || failsToInstall(pass.Child) || failsToInstall(pass.Parent) {
		return false
	}
	if impliedFaultOf(impliedSide(pass)).severity == finding.Error {
		return false
	}
	if pass.Call.To.LocalName(pass.InChild.Name) == nil || !pass.Declared && !pass.Disagrees() {
		return false
	}
	return pass.Mismatched() || pass.Disagrees()
}

func reportMismatch(p *Pass, pass *wiring.PassedProvider) {
	child, parent, e := pass.Child, pass.Parent, pass.Call.From.Engine
	f := finding.Finding{
		Severity: finding.Error, Subject: pass.Call.Name + " " + pass.InChild.String(), Range: pass.Range(), Label: "passed here",
		Message: fmt.Sprintf("module %q takes %s as %q, but is passed %s", pass.Call.Name, child.Source(), child.Name, parent.Source()),
		Help:    "Both sides of a providers item must have the same source.",
		Related: []finding.Related{
			related(child.Range(), "the child means %s", child.Source()),
			related(parent.Range(), "the caller means %s", parent.Source()),
		},
	}
	switch {
	case pass.Shadow != nil && !pass.Disagrees():
		f.Message = fmt.Sprintf("%s checks this item against the caller's own %q, which is %s and not %s", e.Title(), child.Name, pass.Shadow.Source(), child.Source())
		f.Help = fmt.Sprintf("The engine looks a key up among the caller's entries. Give one of the two providers called %q another local name.", child.Name)
		f.Related[1] = related(pass.Shadow.Range(), "the caller has another provider of this name")
	case !pass.Disagrees():
		f.Message = fmt.Sprintf("%s takes %q in module %q for %s, not for %s", e.Title(), child.Name, pass.Call.Name, pass.ChildCheck.Source(e), parent.Source())
		f.Help = "For a key that the child does not list, the engine takes the source from any module of the same caller. Declare it in the child's required_providers."
	case !pass.Refused():
		f.Severity = finding.Warning
		f.Message = fmt.Sprintf("%s is named here, but module %q silently gets the caller's %s", pass.InParent, pass.Call.Name, child.Source())
		f.Help = fmt.Sprintf("The engine goes by the child's source and the value's alias. To use %s, the child must declare that provider.", parent.Source())
	}
	wrong, right := sides(child, parent)
	if !pass.Disagrees() || child.Provider.Type != parent.Provider.Type || wrong.Module.Installed {
		p.Report(pass.Call.From, f)
		return
	}
	// Between twins the edit belongs at one source, and serves every call.
	f.Subject, f.Range, f.Label = wrong.Name, wrong.Range(), "this is a provider of its own"
	f.Related = []finding.Related{related(pass.Range(), "passed here"), related(right.Range(), "here it is %s", right.Source())}
	align(&f, child, parent)
	p.Report(wrong.Module, f, pass.Call.From.Roots...)
}

// sides returns which of two twins should take the other's source: the child, unless the caller's is the worse one.
func sides(child, parent *wiring.LocalName) (wrong, right *wiring.LocalName) {
	outdated := func(n *wiring.LocalName) bool {
		listing := catalog.Lookup(n.Provider)
		return listing.Successor != "" || listing.AliasOf != "" || n.Provider.Host == n.Module.Engine.Other().Host()
	}
	if outdated(parent) && !outdated(child) {
		return parent, child
	}
	return child, parent
}

func align(f *finding.Finding, child, parent *wiring.LocalName) {
	wrong, right := sides(child, parent)
	source := right.Source()
	if right.Explicit() {
		source = right.Entry.Source.Text
	}
	f.Help = lines(f.Help, replaceProviderHelp(wrong.Module.Engine, wrong.Provider, right.Provider))
	f.Fix = declareFix(wrong, source, false)
}

// checkTwin reports a name whose resources get an empty configuration, while a caller configures its twin.
func checkTwin(p *Pass, n *wiring.LocalName) {
	if defaultConsumer(n) == nil {
		return
	}
	for _, b := range n.Module.Resolve(addrs.ProviderConfigKey{Provider: n.Provider}) {
		twin := configuredTwin(n, b)
		if twin == nil {
			continue
		}
		parent := twin.Module.LocalName(twin.Name)
		if !installable(parent) || impliedFaultOf(parent).severity != 0 {
			continue
		}
		wrong, right := sides(n, parent)
		f := finding.Finding{
			Severity: finding.Warning, Subject: wrong.Name, Range: wrong.Range(), Label: "this is a provider of its own",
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
func configuredTwin(n *wiring.LocalName, b wiring.Binding) *wiring.ProviderConfig {
	if b.Kind != wiring.Implicit {
		return nil
	}
	for hop := b.Path; hop != nil && hop.Passed == nil; hop = hop.Next {
		caller := hop.Call.From
		for _, c := range caller.ProviderConfigs {
			if c.Key.Provider.Type != n.Provider.Type || c.Key.Provider == n.Provider {
				continue
			}
			if slices.ContainsFunc(caller.LocalNames, func(other *wiring.LocalName) bool { return other.Provider == n.Provider }) {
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
	first := map[addrs.LocalProviderConfig]*wiring.LocalName{}
	for i, run := range test.Runs {
		for _, given := range givenByRun(test, i) {
			earlier := first[given.configuration]
			if earlier == nil {
				first[given.configuration] = given.name
			} else if run.Source == nil && installable(earlier) && installable(given.name) && earlier.Provider != given.name.Provider {
				p.Report(root.RootModule, finding.Finding{
					Severity: finding.Error, Subject: given.configuration.String(), Range: run.Block.Header, Label: "this run needs the second",
					Message: fmt.Sprintf("the runs of this file use %s both as %s and as %s", given.configuration, earlier.Source(), given.name.Source()),
					Help:    "Give both modules the same source, or the file a configuration for each.",
					Related: []finding.Related{related(earlier.Range(), "%s", earlier.Source()), related(given.name.Range(), "%s", given.name.Source())},
				}, root)
			}
		}
	}
}

// A testProvider is a test file's configuration, and the name that a run's module has for it.
type testProvider struct {
	configuration addrs.LocalProviderConfig
	name          *wiring.LocalName
}

func givenByRun(test *wiring.Test, index int) []testProvider {
	var gifts []testProvider
	run, target := test.Runs[index], test.Targets[index]
	if target == nil {
		return nil
	}
	blocks := slices.DeleteFunc(slices.Clone(test.ProviderConfigs), func(c *configs.ProviderConfig) bool { return c.Mock() && target.Engine == addrs.OpenTofu })
	switch {
	case run.Providers != nil && len(run.Providers.Items) > 0:
		for _, item := range run.Providers.Items {
			if item.InChild.Readable() && item.InParent.Readable() && slices.ContainsFunc(blocks, func(c *configs.ProviderConfig) bool {
				return c.LocalProviderConfig == item.InParent.LocalProviderConfig
			}) {
				gifts = append(gifts, testProvider{item.InParent.LocalProviderConfig, target.ResolveLocalName(item.InChild.Name)})
			}
		}
	default:
		for _, c := range blocks {
			if entry := target.Entry(c.Name); entry != nil && (run.Source != nil || c.Alias == "" || entry.ListsAlias(c.Alias)) {
				gifts = append(gifts, testProvider{c.LocalProviderConfig, target.LocalName(c.Name)})
			}
		}
	}
	return gifts
}
