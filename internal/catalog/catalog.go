// Package catalog knows which providers the public registries serve. docs/catalog.md describes its data.
package catalog

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/tfwire/tfwire/internal/addrs"
)

var (
	//go:embed data/providers.tsv
	providersTable string
	//go:embed data/registries.tsv
	registriesTable string
	//go:embed data/prefixes.tsv
	prefixesTable string
)

// A Listing is what is known of one source. Sources are "namespace/type", in lower case.
type Listing struct {
	Source    string
	Archived  bool
	Successor string
	// OnlyIn is the one engine whose registry serves the source, if the other does not.
	OnlyIn addrs.Engine
	// AliasOf is the provider that OnlyIn serves under this source.
	AliasOf string

	preferred bool
}

type tables struct {
	bySource map[string]*Listing
	byPrefix map[string][]*Listing
	prefixes map[string]string
}

var load = sync.OnceValue(func() tables {
	t := tables{bySource: map[string]*Listing{}, byPrefix: map[string][]*Listing{}, prefixes: map[string]string{}}
	for _, row := range Rows(prefixesTable) {
		t.prefixes[row[0]] = strings.TrimSuffix(row[1], "_")
	}
	for _, row := range Rows(providersTable) {
		l := &Listing{Source: row[0], Archived: row[1] == "archived", Successor: row[2], preferred: row[3] == "yes"}
		_, providerType, _ := strings.Cut(l.Source, "/")
		t.bySource[l.Source] = l
		t.byPrefix[providerType] = append(t.byPrefix[providerType], l)
		if prefix, differs := t.prefixes[l.Source]; differs && !strings.HasPrefix(providerType, prefix) {
			t.byPrefix[prefix] = append(t.byPrefix[prefix], l)
		}
	}
	for _, row := range Rows(registriesTable) {
		if t.bySource[row[0]] == nil {
			t.bySource[row[0]] = &Listing{Source: row[0]}
		}
		t.bySource[row[0]].OnlyIn, t.bySource[row[0]].AliasOf = addrs.Engine(row[1]), row[2]
	}
	return t
})

// Rows returns the lines of a tab-separated table after its heading, with "-" as the empty string.
func Rows(table string) [][]string {
	var rows [][]string
	for line := range strings.Lines(table) {
		row := strings.Split(strings.TrimSpace(line), "\t")
		for i := range row {
			if row[i] == "-" {
				row[i] = ""
			}
		}
		rows = append(rows, row)
	}
	return rows[1:]
}

// Lookup returns the listing of a provider on a public host. It is empty when there is none.
func Lookup(p addrs.Provider) Listing {
	if l := load().bySource[p.Short()]; l != nil && p.IsPublic() {
		return *l
	}
	return Listing{}
}

// IsOfficial reports whether both registries serve the provider as HashiCorp's own, now or in the past.
func IsOfficial(p addrs.Provider) bool {
	listing := Lookup(p)
	return p.Namespace == addrs.HashiCorp && listing.Source != "" && listing.OnlyIn == ""
}

// Missing reports whether the provider is known not to exist. Only hashicorp/* is listed fully enough to say so.
func Missing(p addrs.Provider) bool {
	if !p.IsPublic() || p.Namespace != addrs.HashiCorp {
		return false
	}
	l := Lookup(p)
	return l.Source == "" || l.OnlyIn != "" && l.OnlyIn.Host() != p.Host
}

// Candidates returns the sources that people mean by a local name or type prefix:
// the preferred one if there is one, or else all of that name.
func Candidates(name string) []string {
	var sources []string
	for _, l := range load().byPrefix[name] {
		current := l
		successor := load().bySource[l.Successor]
		if successor != nil && strings.HasSuffix(l.Successor, "/"+name) {
			current = successor
		}
		if current.preferred {
			return []string{current.Source}
		}
		if !slices.Contains(sources, current.Source) {
			sources = append(sources, current.Source)
		}
	}
	return sources
}

// Prefix returns the word that starts the provider's resource types.
func Prefix(p addrs.Provider) string {
	if prefix, ok := load().prefixes[p.Short()]; ok {
		return prefix
	}
	return p.Type
}

// Current returns the source under which a public provider is developed today, given any of its old addresses
// or aliases. Tables of facts about providers are keyed by it. It is "" on any other host.
func Current(p addrs.Provider) string {
	if !p.IsPublic() {
		return ""
	}
	if p.Namespace == "opentofu" {
		p.Namespace = addrs.HashiCorp // OpenTofu's own builds of the same source
	}
	source := cmp.Or(Lookup(p).AliasOf, p.Short())
	if l := load().bySource[source]; l != nil && l.Successor != "" && !l.Archived {
		return l.Successor
	}
	return source
}
