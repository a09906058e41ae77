package why

import (
	"fmt"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// An Answer is what one start has to say about an address.
type Answer struct {
	Title  string
	Chains []Chain
}

// Why explains a resource, a module or a provider, once for each start that has it.
// If none has, the error names the nearest choice.
func Why(starts []Start, written string, paths report.Paths) ([]Answer, error) {
	var answers []Answer
	var modules []*wiring.Module
	a, needs := ParseAddress(written), Needs{}
	for _, start := range starts {
		chains := start.explain(a, needs, paths)
		if len(chains) == 0 {
			chains = start.explainProvider(written, paths)
		}
		if len(chains) > 0 {
			answers = append(answers, Answer{Title: start.title(paths), Chains: chains})
		}
		modules = append(modules, start.modules()...)
	}
	if len(answers) > 0 {
		return answers, nil
	}
	near, provider := a.Nearest(starts), NearestProvider(written, modules)
	if holds := ParseAddress(near); near == "" || provider != "" && len(a.Calls) == 0 && holds.Resource != a.Resource && !slices.Contains(holds.Calls, written) {
		near = text.NearestWord(written, slices.DeleteFunc([]string{provider, near}, func(s string) bool { return s == "" }))
	}
	return nil, Unknown("resource, module or provider", written, near)
}

// Unknown returns the error for a name that nothing has. The nearest choice may be empty.
func Unknown(what, written, nearest string) error {
	if nearest == "" {
		return fmt.Errorf("there is no %s %q", what, written)
	}
	return fmt.Errorf("there is no %s %q; did you mean %q?", what, written, nearest)
}

func (s Start) title(paths report.Paths) string {
	if s.Root == nil {
		return fmt.Sprintf("%s (called module, %s)", Position(s.Module.Dir, paths), s.Module.Engine.Title())
	}
	return fmt.Sprintf("%s (%s, %s)", Position(s.Root.Dir, paths), KindOf(s.Root), s.Module.Engine.Title())
}

func (s Start) modules() []*wiring.Module {
	if s.Root != nil {
		return s.Root.Modules
	}
	return append([]*wiring.Module{s.Module}, s.Module.Descendants()...)
}

func (s Start) explain(a Address, needs Needs, paths report.Paths) []Chain {
	path, m := a.Path(s.Module), s.Module
	if len(path) > 0 {
		m = path[len(path)-1].To
	}
	switch {
	case m == nil:
		return s.explainUnseen(path, paths)
	case len(path) < len(a.Calls) || a.String() == "":
		return nil
	case a.Resource == "":
		return s.explainModule(path, needs, paths)
	}
	if c := resourceAt(m, a.Resource); c != nil {
		return s.chains(OfResource(c), path, paths)
	}
	return nil
}

func (s Start) chains(use Use, path []*wiring.Call, paths report.Paths) []Chain {
	var chains []Chain
	for _, route := range use.RoutesThrough(path, s.Root) {
		chains = append(chains, use.Chain(route, paths))
	}
	return chains
}

func (s Start) explainModule(path []*wiring.Call, needs Needs, paths report.Paths) []Chain {
	call := path[len(path)-1]
	slots := slices.Clone(needs.Of(call.To))
	for _, passed := range call.PassedProviders {
		if passed.ChildKey().Provider.Known() && !slices.Contains(slots, passed.ChildKey()) {
			slots = append(slots, passed.ChildKey())
		}
	}
	var chains []Chain
	for _, key := range slots {
		local := LocalName(call.To, key)
		use := OfLocal(call.To, local)
		if use.Key != key || call.To.LocalName(local.Name) == nil {
			use = Use{Module: call.To, Key: key, opening: []Step{step(text.Range{}, "module.%s does not name it, but hands it on", call.Name)}}
		}
		use.subject = fmt.Sprintf("%s in module.%s", local, call.Name)
		chains = append(chains, s.chains(use, path, paths)...)
	}
	if len(chains) == 0 {
		return []Chain{{Verdict: fmt.Sprintf("no block in or below module.%s is known to need a configuration", call.Name)}}
	}
	return chains
}

// explainUnseen tells what a call passes, which is all that is known without the module.
func (s Start) explainUnseen(path []*wiring.Call, paths report.Paths) []Chain {
	call := path[len(path)-1]
	opening := step(call.Block.Header, "%s", WhyUnseen(call))
	opening.about = call.Block.Range().Written()
	chains := []Chain{{Verdict: fmt.Sprintf("what module.%s holds cannot be seen", call.Name), Steps: []Step{opening}}}
	for _, passed := range call.PassedProviders {
		if passed.Parent != nil && passed.InChild.Readable() {
			use := OfLocal(call.From, passed.InParent.LocalProviderConfig)
			use.subject = fmt.Sprintf("%s in module.%s", passed.InChild.LocalProviderConfig, call.Name)
			use.opening = slices.Insert(use.opening, 0, hopStep(wiring.Hop{Call: call, Passed: passed}))
			chains = append(chains, s.chains(use, path[:len(path)-1], paths)...)
		}
	}
	return chains
}

func (s Start) explainProvider(written string, paths report.Paths) []Chain {
	modules := s.modules()
	wanted := Providers(written, modules)
	var order []addrs.Provider
	names := map[addrs.Provider][]*wiring.LocalName{}
	for _, m := range modules {
		for _, n := range m.LocalNames {
			if !wanted[n.Provider] {
				continue
			}
			if names[n.Provider] == nil {
				order = append(order, n.Provider)
			}
			names[n.Provider] = append(names[n.Provider], n)
		}
	}
	chains := make([]Chain, len(order))
	for i, provider := range order {
		chains[i] = s.requirers(provider, names[provider], paths)
	}
	return chains
}
