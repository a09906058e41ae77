package why

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

type servedKind string

const (
	servedResource servedKind = "resource"
	servedFunction servedKind = "function"
	// servedUnseen is a module that cannot be seen, and servedRepeated one whose blocks are listed under another call.
	servedUnseen   servedKind = "unseen module"
	servedRepeated servedKind = "repeated module"
)

// served is one thing that a configuration serves.
type served struct {
	address string
	kind    servedKind
	at      text.Range
}

// mostListed bounds the paths that one answer follows to a module that it has listed already.
// Paths can far outnumber the modules.
const mostListed = 500

// aliasesOf returns the aliases of a local name that its module configures, expects or selects.
func aliasesOf(n *wiring.LocalName) (aliases []string) {
	for _, c := range n.ProviderConfigs() {
		aliases = append(aliases, c.Alias)
	}
	if n.Entry != nil {
		for _, item := range n.Entry.Aliases {
			if item.Readable() {
				aliases = append(aliases, n.Entry.AliasOf(item))
			}
		}
	}
	for _, use := range n.Uses {
		if use.Resource != nil {
			aliases = append(aliases, use.Resource.ProviderKey.Alias)
		}
	}
	for _, call := range n.Module.Calls {
		for _, passed := range call.PassedProviders {
			if passed.Parent == n {
				aliases = append(aliases, passed.InParent.Alias)
			}
		}
	}
	slices.Sort(aliases)
	return slices.DeleteFunc(slices.Compact(aliases), func(alias string) bool { return alias == "" })
}

// explainAlias lists what an alias serves, for each module that has it. A module that is listed under its caller is not listed again.
func (s Start) explainAlias(written string, paths report.Paths) (chains []Chain) {
	module, provider, alias := splitAlias(written)
	path, top := module.Path(s.Module), s.Module
	if len(path) > 0 {
		top = path[len(path)-1].To
	}
	if alias == "" || top == nil || len(path) < len(module.Calls) {
		return nil
	}
	listed := map[*wiring.Served]bool{}
	for _, r := range reachedFrom(top, path) {
		for _, n := range r.module.LocalNames {
			if !isSpelt(n, provider) || !n.Provider.Known() || !slices.Contains(aliasesOf(n), alias) {
				continue
			}
			if all := r.module.Serves(n.Key(alias)); !listed[all] {
				chains = append(chains, s.servedChain(all, addrs.LocalProviderConfig{Name: n.Name, Alias: alias}, r.path, listed, paths))
			}
		}
	}
	return chains
}

// unknownAlias returns the error for an alias of a provider that exists, or nil if no such provider is named.
func (t Trees) unknownAlias(written string) error {
	const mostNamed = 8
	module, provider, alias := splitAlias(written)
	if alias == "" || len(module.Calls) > 0 {
		return nil
	}
	var aliases []string
	var exists, partial bool
	for _, start := range t.Starts {
		for _, m := range start.modules() {
			partial = partial || !m.Complete()
			for _, n := range m.LocalNames {
				if isSpelt(n, provider) {
					exists, aliases = true, append(aliases, aliasesOf(n)...)
				}
			}
		}
	}
	aliases = slices.Compact(slices.Sorted(slices.Values(aliases)))
	if !exists {
		return nil
	}
	if meant := text.SuggestWord(alias, aliases); meant != "" {
		return Unknown("alias", written, provider+"."+meant)
	}
	has := "none"
	if len(aliases) > 0 {
		has = t.Result.Mask.Text(report.ListSome(aliases, mostNamed))
	}
	if partial {
		has += " in the files that can be read"
	}
	return fmt.Errorf("there is no alias %q; %s has %s", written, provider, has)
}

// A reached is a module, and the first path of calls that leads to it.
type reached struct {
	module *wiring.Module
	path   []*wiring.Call
}

// reachedFrom returns a module and its descendants, each after all of them that call it.
func reachedFrom(top *wiring.Module, path []*wiring.Call) (found []reached) {
	seen := map[*wiring.Module]bool{nil: true}
	var visit func(*wiring.Module, []*wiring.Call)
	visit = func(m *wiring.Module, path []*wiring.Call) {
		seen[m] = true
		for _, call := range m.Calls {
			if !seen[call.To] {
				visit(call.To, append(slices.Clip(path), call))
			}
		}
		found = append(found, reached{m, path})
	}
	visit(top, path)
	slices.Reverse(found)
	return found
}

func (s Start) servedChain(
	all *wiring.Served, local addrs.LocalProviderConfig, path []*wiring.Call, listed map[*wiring.Served]bool, paths report.Paths,
) Chain {
	l := lister{listed: listed, first: map[*wiring.Served]string{}, once: all.Size > mostListed}
	l.facts = facts{provider: all.Key.Provider, serves: []served{}}
	// Where the alias comes from is told first, from the provider block downwards.
	for _, route := range OfLocal(all.Module, local).RoutesThrough(path, s.Root) {
		_, last := ending(route, paths)
		l.Steps, l.facts.config = append(l.Steps, last), route.End.ProviderConfig
		for _, hop := range slices.Backward(route.Hops) {
			l.Steps = append(l.Steps, hopStep(hop))
		}
	}
	name, prefix := local.String(), ""
	for _, call := range path {
		prefix += "module." + call.Name + "."
	}
	if prefix != "" {
		name += " in " + strings.TrimSuffix(prefix, ".")
	}
	l.add(all, prefix)
	l.Conclusion = name + " serves " + l.total(all)
	return l.Chain
}

// A lister puts what a configuration serves into steps.
type lister struct {
	Chain
	listed map[*wiring.Served]bool
	// first has the address under which each module was listed.
	first map[*wiring.Served]string
	// once is set if no module is listed twice.
	once      bool
	functions int
}

func (l *lister) serve(kind servedKind, address string, at text.Range, remark string) {
	l.facts.serves = append(l.facts.serves, served{address, kind, at})
	l.Steps = append(l.Steps, step(at, "%s%s", address, remark))
}

func (l *lister) add(s *wiring.Served, prefix string) {
	l.listed[s], l.first[s] = true, strings.TrimSuffix(prefix, ".")
	for _, r := range s.Resources {
		l.serve(servedResource, prefix+r.Address(), r.Range, "")
	}
	for _, f := range s.Functions {
		l.serve(servedFunction, prefix+f.String(), f.Range, "")
		l.functions++
	}
	for _, c := range s.Calls {
		address, at, how := prefix+"module."+c.Call.Name, c.Call.Block.Header, " inherits it"
		if c.Passed != nil {
			at, how = c.Passed.Range(), " is passed it as "+c.Passed.InChild.String()
		}
		earlier, repeated := l.first[c.Below]
		switch {
		case c.Below == nil && c.Passed == nil:
			l.serve(servedUnseen, address, at, " may inherit it, and cannot be seen")
		case c.Below == nil:
			l.serve(servedUnseen, address, at, how+", and cannot be seen")
		case repeated && l.once:
			l.serve(servedRepeated, address, at, how+", like "+earlier)
		default:
			if c.Below.Size == 0 && c.Call.To.Complete() {
				how += ", and does not use it"
			} else if c.Below.Blocks > 0 {
				how += ", for " + counted(c.Below.Blocks, "resource")
			}
			if c.Passed != nil {
				l.Steps = append(l.Steps, step(at, "%s%s", address, how))
			}
			l.add(c.Below, address+".")
		}
	}
}

func (l *lister) total(all *wiring.Served) string {
	var parts []string
	if all.Blocks > 0 {
		parts = append(parts, counted(all.Blocks, "resource"))
	}
	if l.functions > 0 {
		parts = append(parts, counted(l.functions, "function call"))
	}
	if all.Unseen > 0 {
		parts = append(parts, counted(all.Unseen, "module")+" that cannot be seen")
	}
	switch {
	case len(parts) > 0:
		return strings.Join(parts, " and ")
	case !all.Module.Complete():
		return "nothing in the files that can be read"
	}
	return "nothing"
}

func counted(number int, noun string) string {
	if number == wiring.MostCounted {
		noun = "or more " + noun
	}
	return report.Count(number, noun)
}
