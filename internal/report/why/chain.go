// Package why says in words how a block comes by its provider and configuration.
// The command "why" and the editor's hover both speak through it. It never reads an argument's value.
package why

import (
	"fmt"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A Step is one link of a chain. Its text may quote users' files.
type Step struct {
	Text string
	// Range is where a person wrote it, or nowhere.
	Range text.Range
	// about, if set, is the wider range in which a fault concerns the step.
	about text.Range
}

func step(r text.Range, format string, args ...any) Step {
	if !r.IsZero() {
		r = r.Written()
	}
	return Step{Text: fmt.Sprintf(format, args...), Range: r}
}

// A Chain leads from a use of a configuration to what serves it.
type Chain struct {
	// Verdict says in one sentence which provider and configuration that is.
	Verdict string
	Steps   []Step
}

// A Use is a place that needs a configuration.
type Use struct {
	Module *wiring.Module
	// Key is unknown when the reference cannot be read.
	Key     addrs.ProviderConfigKey
	subject string
	opening []Step
}

// OfResource returns the use that a resource or an import makes.
func OfResource(c *wiring.Resource) Use {
	use := Use{Module: c.Module, Key: c.ProviderKey, subject: c.Address()}
	switch {
	case c.LocalName == nil:
		use.opening = []Step{step(c.Range, "its provider argument names no configuration")}
	case c.ProviderRef == nil:
		use.opening = []Step{step(c.Range, "its type selects the default %s", c.LocalName.Name), Meaning(c.LocalName)}
	default:
		use.opening = []Step{step(c.Range, "it selects %s", c.ProviderRef.LocalProviderConfig), Meaning(c.LocalName)}
	}
	return use
}

// OfLocal returns the use of a configuration by its name in a module.
func OfLocal(m *wiring.Module, local addrs.LocalProviderConfig) Use {
	n := m.ResolveLocalName(local.Name)
	return Use{Module: m, Key: addrs.ProviderConfigKey{Provider: n.Provider, Alias: local.Alias}, subject: local.String(), opening: []Step{Meaning(n)}}
}

// Meaning says which provider a local name stands for, and why.
func Meaning(n *wiring.LocalName) Step {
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

// A Route is one way up from a module, and what it ends in.
type Route struct {
	Hops []wiring.Hop
	End  wiring.Binding
	// stop is the call that left the slot unfilled, if that is known.
	stop *wiring.Call
}

// RoutesThrough follows a use up a path of calls, given from the top down. Above the path it ends
// at the root, or, if that is nil, goes on through every caller.
func (u Use) RoutesThrough(path []*wiring.Call, root *wiring.Root) []Route {
	var hops []wiring.Hop
	m, key := u.Module, u.Key
	for i := len(path) - 1; i >= 0; i-- {
		next := path[i].Step(key)
		if !next.Continues {
			return []Route{{Hops: hops, End: next.End, stop: path[i]}}
		}
		hops = append(hops, wiring.Hop{Call: path[i], Passed: next.Passed})
		m, key = path[i].From, next.Key
	}
	if root != nil {
		return []Route{{Hops: hops, End: root.Binding(key)}}
	}
	var routes []Route
	for _, end := range m.Resolve(key) {
		route := Route{Hops: hops[:len(hops):len(hops)], End: end}
		for hop := end.Path; hop != nil; hop = hop.Next {
			route.Hops = append(route.Hops, *hop)
		}
		if lacking := end.Module.MissingAt(end.Key); end.Kind == wiring.Absent && end.Root == nil && len(lacking) > 0 {
			route.stop = lacking[len(lacking)-1].Call
		}
		routes = append(routes, route)
	}
	return routes
}

// Chain puts one of the use's routes into words.
func (u Use) Chain(route Route, paths report.Paths) Chain {
	chain := Chain{Steps: u.opening[:len(u.opening):len(u.opening)]}
	switch provider := u.Key.Provider; {
	case !provider.Known():
		chain.Verdict = "the files do not show which provider " + u.subject + " gets"
		return chain
	case provider.IsBuiltIn():
		chain.Verdict = u.subject + " gets the engine's built-in provider, which needs no configuration"
		return chain
	}
	for _, hop := range route.Hops {
		chain.Steps = append(chain.Steps, hopStep(hop))
	}
	served, last := ending(route, paths)
	chain.Verdict = fmt.Sprintf("%s gets %s, %s", u.subject, u.Key.Provider.Source(u.Module.Engine), served)
	chain.Steps = append(chain.Steps, last)
	return chain
}

func hopStep(hop wiring.Hop) Step {
	if hop.Passed == nil {
		return step(hop.Call.Block.Header, "module.%s inherits its caller's default", hop.Call.Name)
	}
	return step(hop.Passed.Range(), "module.%s is passed %s = %s", hop.Call.Name, hop.Passed.InChild.LocalProviderConfig, hop.Passed.InParent.LocalProviderConfig)
}

// ending returns the last words of the verdict, and the last step.
func ending(route Route, paths report.Paths) (string, Step) {
	end := route.End
	name, where := LocalName(end.Module, end.Key), Position(end.Module.Dir, paths)
	if end.Root != nil {
		where = Position(end.Root.Dir, paths)
	}
	switch {
	case end.Kind == wiring.Configured:
		last := configurationStep(end.ProviderConfig)
		return fmt.Sprintf("configured as %s in %s", end.ProviderConfig.LocalProviderConfig, where), last
	case end.Kind == wiring.Implicit:
		return "with an empty default configuration", step(text.Range{}, "%s has no provider block for %s, so the engine makes an empty one", where, end.Key.Provider.Source(end.Module.Engine))
	case end.Kind == wiring.Absent && route.stop != nil:
		last := step(route.stop.Block.Header, "module.%s is not passed %s, and an alias is never inherited", route.stop.Name, name)
		last.about = route.stop.Block.Range().Written()
		return "but no configuration", last
	case end.Kind == wiring.Absent:
		return "but no configuration", step(text.Range{}, "nothing configures %s in %s", name, where)
	case end.Root != nil && end.Root.Kind != load.Deployable:
		return "configured by a caller that cannot be seen", step(text.Range{}, "whoever calls %s supplies %s", where, name)
	}
	return "with a configuration that the files do not show", step(text.Range{}, "what supplies %s in %s cannot be read", name, where)
}

func configurationStep(c *wiring.ProviderConfig) Step {
	s := step(c.Block.Header, "a provider block configures %s", c.LocalProviderConfig)
	if c.ForEach != nil {
		s.Text += ", once for each key"
	}
	s.about = c.Block.Range().Written()
	return s
}

// LocalName returns what a module calls a slot, or the provider's type if it has no name for it.
func LocalName(m *wiring.Module, key addrs.ProviderConfigKey) addrs.LocalProviderConfig {
	for _, n := range m.LocalNames {
		if n.Provider == key.Provider {
			return addrs.LocalProviderConfig{Name: n.Name, Alias: key.Alias}
		}
	}
	return addrs.LocalProviderConfig{Name: key.Provider.Type, Alias: key.Alias}
}

// Position names a directory in a sentence.
func Position(dir string, paths report.Paths) string {
	if dir == paths.WorkDir {
		return "./"
	}
	return paths.Relative(dir)
}

// Location returns the file and line of a range.
func Location(r text.Range, paths report.Paths) string {
	return fmt.Sprintf("%s:%d", paths.Relative(r.File.Path), r.StartPosition().Line)
}
