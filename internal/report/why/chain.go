// Package why explains which provider configuration a block gets, and through which module calls;
// what a configuration serves; and what blocks a version of a provider.
// The command "why" and the editor's hover both use it. Of the arguments' values it shows only a known place.
package why

import (
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/place"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A Step is one link of a chain. Its text may quote users' files.
type Step struct {
	Text string
	// Range is the code that the step describes, or zero.
	Range text.Range
	// about, if set, is the whole block or entry. Findings within it are shown with the step.
	about text.Range
}

func step(r text.Range, format string, args ...any) Step {
	if !r.IsZero() {
		r = r.Written()
	}
	return Step{Text: fmt.Sprintf(format, args...), Range: r}
}

// A Chain is a conclusion, and the steps that lead to it.
type Chain struct {
	Conclusion string
	Steps      []Step
	facts      facts
}

// facts is a conclusion as data. Each kind of chain sets those that it knows.
type facts struct {
	provider addrs.Provider
	// config is the provider block that a use gets, or that serves.
	config             *wiring.ProviderConfig
	constraint, locked string
	// serves is nil unless the chain is about what a configuration serves.
	serves []served
}

// A Use is a block or a reference that needs a provider configuration.
type Use struct {
	Module *wiring.Module
	// Key is unknown when the reference cannot be read.
	Key addrs.ProviderConfigKey
	// name is what the conclusion calls the use, and firstSteps says how it selects its provider.
	name       string
	firstSteps []Step
}

// OfResource returns the use that a resource or an import makes.
func OfResource(r *wiring.Resource) Use {
	use := Use{Module: r.Module, Key: r.ProviderKey, name: r.Address()}
	switch {
	case r.LocalName == nil:
		use.firstSteps = []Step{step(r.Range, "its provider argument names no configuration")}
	case r.ProviderRef == nil:
		use.firstSteps = []Step{step(r.Range, "its type selects the default %s", r.LocalName.Name), localNameStep(r.LocalName)}
	default:
		use.firstSteps = []Step{step(r.Range, "it selects %s", r.ProviderRef.LocalProviderConfig), localNameStep(r.LocalName)}
	}
	return use
}

// OfLocal returns the use of a configuration by its name in a module.
func OfLocal(m *wiring.Module, local addrs.LocalProviderConfig) Use {
	n := m.ResolveLocalName(local.Name)
	return Use{Module: m, Key: n.Key(local.Alias), name: local.String(), firstSteps: []Step{localNameStep(n)}}
}

// localNameStep says which provider a local name stands for, and why.
func localNameStep(n *wiring.LocalName) Step {
	var s Step
	switch {
	case !n.Provider.Known():
		s = step(n.Range(), "what %q means cannot be read", n.Name)
	case n.Explicit():
		s = step(n.Range(), "%q is declared as %s", n.Name, n.Source())
	case n.Provider.IsBuiltIn():
		s = step(text.Range{}, "%q is built into the engine", n.Name)
	default:
		s = step(n.Range(), "%q has no source, so it means %s", n.Name, n.Source())
	}
	if n.Entry != nil {
		s.about = n.Entry.Range.Written()
	}
	return s
}

// A Route is the calls through which a module gets a provider configuration, from the module upwards, and their end.
type Route struct {
	Hops []wiring.Hop
	End  wiring.Binding
	// missingAt is the call that does not pass the configuration, if that is known.
	missingAt *wiring.Call
}

// RoutesThrough follows a use up a path of calls, which lists the outermost call first.
// Above the path it ends at the root. If the root is nil, it goes on through every caller.
func (u Use) RoutesThrough(path []*wiring.Call, root *wiring.Root) []Route {
	var hops []wiring.Hop
	m, key := u.Module, u.Key
	for i := len(path) - 1; i >= 0; i-- {
		next := path[i].Step(key)
		if !next.Continues {
			return []Route{{Hops: hops, End: next.End, missingAt: path[i]}}
		}
		hops = append(hops, wiring.Hop{Call: path[i], Passed: next.Passed})
		m, key = path[i].From, next.Key
	}
	if root != nil {
		return []Route{{Hops: hops, End: root.Binding(key)}}
	}
	var routes []Route
	for _, end := range m.Resolve(key) {
		route := Route{Hops: slices.Clip(hops), End: end}
		for hop := end.Path; hop != nil; hop = hop.Next {
			route.Hops = append(route.Hops, *hop)
		}
		missing := end.Module.MissingAt(end.Key)
		if end.Kind == wiring.Absent && end.Root == nil && len(missing) > 0 {
			route.missingAt = missing[len(missing)-1].Call
		}
		routes = append(routes, route)
	}
	return routes
}

// Chain puts one of the use's routes into words.
func (u Use) Chain(route Route, paths report.Paths) Chain {
	chain := Chain{Steps: slices.Clip(u.firstSteps), facts: facts{provider: u.Key.Provider}}
	switch provider := u.Key.Provider; {
	case !provider.Known():
		chain.Conclusion = "the files do not show which provider " + u.name + " gets"
		return chain
	case provider.IsBuiltIn():
		chain.Conclusion = u.name + " gets the engine's built-in provider, which needs no configuration"
		return chain
	}
	for _, hop := range route.Hops {
		chain.Steps = append(chain.Steps, hopStep(hop))
	}
	how, last := ending(route, paths)
	chain.Conclusion = fmt.Sprintf("%s gets %s, %s", u.name, u.Key.Provider.Source(u.Module.Engine), how)
	chain.Steps, chain.facts.config = append(chain.Steps, last), route.End.ProviderConfig
	return chain
}

func hopStep(hop wiring.Hop) Step {
	if hop.Passed == nil {
		return step(hop.Call.Block.Header, "module.%s inherits its caller's default", hop.Call.Name)
	}
	child, parent := hop.Passed.InChild.LocalProviderConfig, hop.Passed.InParent.LocalProviderConfig
	return step(hop.Passed.Range(), "module.%s is passed %s = %s", hop.Call.Name, child, parent)
}

// ending returns the last words of the conclusion, and the last step.
func ending(route Route, paths report.Paths) (string, Step) {
	end := route.End
	name, where := LocalName(end.Module, end.Key), paths.Module(end.Module)
	if end.Root != nil {
		where = paths.Dir(end.Root.Dir)
	}
	switch {
	case end.Kind == wiring.Configured:
		last := providerBlockStep(end.ProviderConfig)
		return fmt.Sprintf("configured as %s in %s", end.ProviderConfig.LocalProviderConfig, where), last
	case end.Kind == wiring.Implicit:
		source := end.Key.Provider.Source(end.Module.Engine)
		last := step(text.Range{}, "%s has no provider block for %s, so the engine makes an empty one", where, source)
		return "with an empty default configuration", last
	case end.Kind == wiring.Absent && route.missingAt != nil:
		call := route.missingAt
		last := step(call.Block.Header, "module.%s is not passed %s, and an alias is never inherited", call.Name, name)
		last.about = call.Block.Range().Written()
		return "but no configuration", last
	case end.Kind == wiring.Absent:
		return "but no configuration", step(text.Range{}, "nothing configures %s in %s", name, where)
	case end.Root != nil && end.Root.Kind != load.Deployable:
		return "configured by a caller that cannot be seen", step(text.Range{}, "whoever calls %s supplies %s", where, name)
	}
	return "with a configuration that the files do not show", step(text.Range{}, "what supplies %s in %s cannot be read", name, where)
}

func providerBlockStep(c *wiring.ProviderConfig) Step {
	s := step(c.Block.Header, "a provider block configures %s", c.LocalProviderConfig)
	if summary := new(place.Evaluator).Summary(c); summary != "" {
		s.Text += " for " + summary
	}
	if c.ForEach != nil {
		s.Text += ", once for each key"
	}
	s.about = c.Block.Range().Written()
	return s
}

// LocalName returns a module's name for a provider configuration. If the module has no local name
// for the provider, the provider's type is used.
func LocalName(m *wiring.Module, key addrs.ProviderConfigKey) addrs.LocalProviderConfig {
	for _, n := range m.LocalNames {
		if n.Provider == key.Provider {
			return addrs.LocalProviderConfig{Name: n.Name, Alias: key.Alias}
		}
	}
	return addrs.LocalProviderConfig{Name: key.Provider.Type, Alias: key.Alias}
}
