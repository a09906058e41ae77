package why

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// An Address names a module or a resource, without instance keys: all instances are wired alike.
type Address struct {
	Calls []string
	// Resource is empty for a module.
	Resource string
}

var instanceKey = regexp.MustCompile(`\[("(\\.|[^"\\])*"|[^\]]*)\]`)

// ParseAddress reads an address as the engines print it. What is left after the calls counts as the resource.
func ParseAddress(written string) Address {
	var a Address
	parts := strings.Split(instanceKey.ReplaceAllString(written, ""), ".")
	for len(parts) >= 2 && parts[0] == "module" {
		a.Calls, parts = append(a.Calls, parts[1]), parts[2:]
	}
	if len(parts) == 3 && parts[0] == "resource" {
		parts = parts[1:]
	}
	a.Resource = strings.Join(parts, ".")
	return a
}

func (a Address) String() string {
	var parts []string
	for _, name := range a.Calls {
		parts = append(parts, "module."+name)
	}
	if a.Resource != "" {
		parts = append(parts, a.Resource)
	}
	return strings.Join(parts, ".")
}

// Path returns the calls that the address names below a module, as far as they exist and can be seen.
func (a Address) Path(m *wiring.Module) []*wiring.Call {
	var path []*wiring.Call
	for _, name := range a.Calls {
		if m == nil || m.Call(name) == nil {
			break
		}
		path, m = append(path, m.Call(name)), m.Call(name).To
	}
	return path
}

// Nearest returns the address below the starts that is likely meant by this one, or "" if there is none.
func (a Address) Nearest(starts []Start) string {
	var respelt, elsewhere []string
	seen := map[*wiring.Module]bool{}
	for _, start := range starts {
		if near, ok := a.respelt(start.Module); ok {
			respelt = append(respelt, near.String())
		}
		elsewhere = append(elsewhere, a.elsewhere(start.Module, seen)...)
	}
	if meant, ok := text.MeantWord(a.String(), slices.Compact(slices.Sorted(slices.Values(respelt)))); ok {
		return meant
	}
	if len(elsewhere) > 0 {
		return text.NearestWord(a.String(), elsewhere)
	}
	if len(respelt) > 0 {
		return text.NearestWord(a.String(), respelt)
	}
	return ""
}

// respelt corrects the spelling of an address: for each of its parts it takes the name that is likely meant.
func (a Address) respelt(m *wiring.Module) (Address, bool) {
	var near Address
	for _, name := range a.Calls {
		if m == nil {
			break
		}
		names := make([]string, len(m.Calls))
		for i, call := range m.Calls {
			names[i] = call.Name
		}
		name = text.SuggestWord(name, names)
		if name == "" {
			return near, false
		}
		near.Calls, m = append(near.Calls, name), m.Call(name).To
	}
	if a.Resource != "" && m != nil {
		names := make([]string, len(m.Resources))
		for i, r := range m.Resources {
			names[i] = r.Address()
		}
		near.Resource = text.SuggestWord(a.Resource, names)
		return near, near.Resource != ""
	}
	return near, near.String() != ""
}

// elsewhere returns the addresses that end like this one but go through other calls, by the shortest path to each.
func (a Address) elsewhere(start *wiring.Module, seen map[*wiring.Module]bool) []string {
	type reached struct {
		module *wiring.Module
		calls  []string
	}
	lastPart := a.Resource
	if lastPart == "" && len(a.Calls) > 0 {
		lastPart = a.Calls[len(a.Calls)-1]
	}
	var found []string
	for queue := []reached{{module: start}}; len(queue) > 0; queue = queue[1:] {
		m, calls := queue[0].module, queue[0].calls
		if resourceAt(m, a.Resource) != nil {
			found = append(found, Address{calls, a.Resource}.String())
		}
		for _, call := range m.Calls {
			below := append(slices.Clip(calls), call.Name)
			if call.Name == lastPart {
				found = append(found, Address{Calls: below}.String())
			}
			if call.To != nil && !seen[call.To] {
				seen[call.To] = true
				queue = append(queue, reached{call.To, below})
			}
		}
	}
	return found
}

func resourceAt(m *wiring.Module, resource string) *wiring.Resource {
	for _, r := range m.Resources {
		if r.Address() == resource {
			return r
		}
	}
	return nil
}

// engineSpelling matches a provider as the engines' messages and state files write it.
var engineSpelling = regexp.MustCompile(`provider\["?([^"\]]+)"?\]`)

// unwrapProvider replaces provider["SOURCE"] by SOURCE.
func unwrapProvider(written string) string { return engineSpelling.ReplaceAllString(written, "$1") }

// splitAlias reads NAME.ALIAS, SOURCE.ALIAS or provider["SOURCE"].ALIAS, each of which may follow the address of a module.
// The alias is empty if there is none.
func splitAlias(written string) (module Address, provider, alias string) {
	module = ParseAddress(unwrapProvider(written))
	provider, module.Resource = module.Resource, ""
	if dot := strings.LastIndex(provider, "."); dot > strings.LastIndex(provider, "/") {
		provider, alias = provider[:dot], provider[dot+1:]
	}
	return module, provider, alias
}

// Providers returns the providers that a local name, a type or a source stands for in any of the modules.
func Providers(written string, modules []*wiring.Module) map[addrs.Provider]bool {
	if match := engineSpelling.FindStringSubmatch(written); match != nil {
		written = match[1]
	}
	found := map[addrs.Provider]bool{}
	for _, m := range modules {
		for _, n := range m.LocalNames {
			if isSpelt(n, written) {
				found[n.Provider] = true
			}
		}
	}
	return found
}

// NearestProvider returns the name, type or source in the modules that is likely meant by the word, or "".
func NearestProvider(written string, modules []*wiring.Module) string {
	var all []string
	for _, m := range modules {
		for _, n := range m.LocalNames {
			all = append(all, spellings(n)...)
		}
	}
	return suggestProvider(written, all)
}

// suggestProvider offers a full address only for another, since all have most of their words in common.
func suggestProvider(written string, names []string) string {
	isFull := func(name string) bool { return strings.Count(name, "/") > 1 }
	names = slices.DeleteFunc(names, func(name string) bool { return isFull(name) && !isFull(written) })
	return text.SuggestWord(written, slices.Compact(slices.Sorted(slices.Values(names))))
}

func isSpelt(n *wiring.LocalName, written string) bool {
	return slices.ContainsFunc(spellings(n), func(s string) bool { return strings.EqualFold(s, written) })
}

func spellings(n *wiring.LocalName) []string {
	all := []string{n.Name}
	if n.Provider.Known() {
		all = append(all, n.Provider.Type, n.Provider.Short(), n.Provider.String())
	}
	for _, alias := range aliasesOf(n) {
		all = append(all, n.Name+"."+alias)
	}
	return all
}
