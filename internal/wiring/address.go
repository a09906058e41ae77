package wiring

import (
	"slices"
	"strings"

	shell "mvdan.cc/sh/v3/syntax"
)

// Command returns a line for a shell that runs the root's engine with some arguments.
func (r *Root) Command(arguments ...string) string {
	words := []string{r.Engine().Command()}
	if r.Unit != nil {
		words = []string{"terragrunt", "run", "--"}
	}
	for _, argument := range arguments {
		quoted, _ := shell.Quote(argument, shell.LangBash) // it fails only for a null byte, which no shell can pass
		words = append(words, quoted)
	}
	return strings.Join(words, " ")
}

// mostAddresses bounds AddressPrefixes, since paths of calls can far outnumber the modules.
const mostAddresses = 20

// AddressPrefixes returns how the addresses of a module's objects start in the root's state: "" for the root module,
// and else "module.NAME." for each path of calls, without instance keys. It reports false if there are too many.
func (r *Root) AddressPrefixes(m *Module) (prefixes []string, complete bool) {
	if m == r.RootModule {
		return []string{""}, true
	}
	for _, call := range m.Callers {
		if call.From != r.RootModule && !slices.Contains(call.From.Ancestors(), r.RootModule) || call.Block.Type != "module" {
			continue
		}
		above, complete := r.AddressPrefixes(call.From)
		if !complete || len(prefixes)+len(above) > mostAddresses {
			return nil, false
		}
		for _, prefix := range above {
			prefixes = append(prefixes, prefix+"module."+call.Name+".")
		}
	}
	return prefixes, true
}
