package rules

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// mostRelated keeps a finding readable when a module has hundreds of callers.
const mostRelated = 5

func related(r text.Range, format string, args ...any) finding.Related {
	return finding.Related{Message: fmt.Sprintf(format, args...), Range: r}
}

func firstFew(all []finding.Related) []finding.Related { return all[:min(len(all), mostRelated)] }

// list joins items for a sentence: "a, b and c".
func list[T any](items []T, conjunction string) string {
	const most = 8
	words := make([]string, 0, len(items))
	for _, item := range items[:min(len(items), most)] {
		words = append(words, fmt.Sprint(item))
	}
	if len(items) > most {
		words = append(words, fmt.Sprintf("%d more", len(items)-most))
	}
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + conjunction + " " + words[len(words)-1]
}

// shortPath returns a path as the repository knows it.
func shortPath(g *wiring.Graph, path string) string {
	if relative, err := filepath.Rel(g.Repository, path); err == nil {
		return filepath.ToSlash(relative)
	}
	return path
}

// describe names a module by its directory.
func describe(m *wiring.Module) string {
	if m.Dir == m.Graph.Repository {
		return "the top module"
	}
	return shortPath(m.Graph, m.Dir)
}

// entryExample shows a required_providers entry in a help text.
func entryExample(name, source string) string {
	return fmt.Sprintf("  %s = { source = %q }", name, source)
}

// replaceProviderHelp says how state follows resources to another provider.
func replaceProviderHelp(e addrs.Engine, from, to addrs.Provider) string {
	return fmt.Sprintf("If state already has resources of the old provider, move them:\n  %s state replace-provider %s %s", e.Command(), from, to)
}

func lines(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, "\n")
}

// heldFor returns the configurations of one provider that can be named in a module.
func heldFor(m *wiring.Module, provider addrs.Provider) []addrs.LocalProviderConfig {
	return slices.DeleteFunc(m.InScope(), func(local addrs.LocalProviderConfig) bool {
		return m.ResolveLocalName(local.Name).Provider != provider
	})
}
