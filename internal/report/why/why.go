package why

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// Formats lists the formats of an answer.
var Formats = []report.Format{report.Text, report.JSON}

// An answer is what one start has to say.
type answer struct {
	Start
	chains []Chain
	// rootsWith gives the roots that each finding counts against.
	rootsWith map[finding.Occurrence]map[*wiring.Root]bool
}

// Explain answers for a resource, a module, a configuration or a provider, once for each start that has it;
// and for PROVIDER@VERSION once for all. If there is no such thing, the error suggests the most similar name.
func (t Trees) Explain(w io.Writer, written string, format report.Format, style report.Style) error {
	if provider, version, found := strings.Cut(instanceKey.ReplaceAllString(unwrapProvider(written), ""), "@"); found {
		return t.explainVersion(w, provider, version, format, style)
	}
	var answers []answer
	address, needs, rootsWith := ParseAddress(written), Needs{}, t.Result.RootsWith()
	for _, start := range t.Starts {
		chains := start.explain(address, needs, t.Paths)
		if len(chains) == 0 {
			chains = start.explainAlias(written, t.Paths)
		}
		if len(chains) == 0 {
			chains = start.explainProvider(written, t.Paths)
		}
		if len(chains) > 0 {
			answers = append(answers, answer{start, chains, rootsWith})
		}
	}
	if len(answers) == 0 {
		return cmp.Or(t.unknownAlias(written), Unknown("resource, module or provider", written, t.nearest(written)))
	}
	if format == report.JSON {
		return report.WriteJSON(w, t.jsonAnswers(answers))
	}
	var lines []string
	for _, a := range answers {
		lines = append(lines, printer{t, style}.answer(a)...)
	}
	_, err := io.WriteString(w, strings.Join(lines, "\n"))
	return err
}

// nearest returns the address or the provider that is most like what the user wrote, or "".
func (t Trees) nearest(written string) string {
	var modules []*wiring.Module
	for _, start := range t.Starts {
		modules = append(modules, start.modules()...)
	}
	a := ParseAddress(written)
	near, provider := a.Nearest(t.Starts), NearestProvider(written, modules)
	found := ParseAddress(near)
	meansAddress := len(a.Calls) > 0 || found.Resource == a.Resource || slices.Contains(found.Calls, written)
	if near == "" || provider == "" || meansAddress {
		return cmp.Or(near, provider)
	}
	return text.NearestWord(written, []string{provider, near})
}

// Unknown returns the error for a name that does not exist. It suggests the nearest one, unless that is empty.
func Unknown(what, written, nearest string) error {
	return fmt.Errorf("there is no %s %q%s", what, written, text.DidYouMean(nearest))
}

// describe returns the start's directory, and what kind of thing it is.
func (s Start) describe() (dir, kind string) {
	if s.Root == nil {
		return s.Module.Dir, "called module"
	}
	return s.Root.Dir, KindOf(s.Root)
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
	if r := resourceAt(m, a.Resource); r != nil {
		return s.chains(OfResource(r), path, paths)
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
	keys := slices.Clone(needs.Of(call.To))
	for _, passed := range call.PassedProviders {
		if passed.ChildKey().Provider.Known() && !slices.Contains(keys, passed.ChildKey()) {
			keys = append(keys, passed.ChildKey())
		}
	}
	var chains []Chain
	for _, key := range keys {
		local := LocalName(call.To, key)
		use := OfLocal(call.To, local)
		if use.Key != key || call.To.LocalName(local.Name) == nil {
			first := step(text.Range{}, "module.%s does not name it, but hands it on", call.Name)
			use = Use{Module: call.To, Key: key, firstSteps: []Step{first}}
		}
		use.name = fmt.Sprintf("%s in module.%s", local, call.Name)
		chains = append(chains, s.chains(use, path, paths)...)
	}
	if len(chains) == 0 {
		return []Chain{{Conclusion: fmt.Sprintf("no block in or below module.%s is known to need a configuration", call.Name)}}
	}
	return chains
}

// explainUnseen tells what a call passes, which is all that is known without the module.
func (s Start) explainUnseen(path []*wiring.Call, paths report.Paths) []Chain {
	call := path[len(path)-1]
	first := step(call.Block.Header, "%s", UnseenReason(call))
	if source, version := RemoteSource(call); source != "" {
		first.Text += ": " + strings.TrimSpace(source+" "+version)
	}
	first.about = call.Block.Range().Written()
	chains := []Chain{{Conclusion: fmt.Sprintf("what module.%s holds cannot be seen", call.Name), Steps: []Step{first}}}
	for _, passed := range call.PassedProviders {
		if passed.Parent != nil && passed.InChild.Readable() {
			use := OfLocal(call.From, passed.InParent.LocalProviderConfig)
			use.name = fmt.Sprintf("%s in module.%s", passed.InChild.LocalProviderConfig, call.Name)
			use.firstSteps = slices.Insert(use.firstSteps, 0, hopStep(wiring.Hop{Call: call, Passed: passed}))
			chains = append(chains, s.chains(use, path[:len(path)-1], paths)...)
		}
	}
	return chains
}

func (s Start) explainProvider(written string, paths report.Paths) []Chain {
	if _, _, alias := splitAlias(written); alias != "" {
		return nil
	}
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
