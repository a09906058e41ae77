package wiring

import (
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/text"
)

// An Origin is where a source for a local name was found.
type Origin int

// The origins, best first.
const (
	FromSettings Origin = iota + 1
	FromSameModule
	FromCaller
	FromCallee
	FromLockFile
	FromSameRoot
	FromRepository
	FromCatalog
)

// A Candidate is one source that a name could be meant to have.
type Candidate struct {
	Provider addrs.Provider
	// Source is spelt as it is at its origin.
	Source string
	Origin Origin
	// Range is zero for the settings and the catalog.
	Range text.Range
}

// Candidates holds what the best origin says, one for each provider. More than one means that it is unclear.
type Candidates []Candidate

// Agreed returns the only candidate.
func (c Candidates) Agreed() (Candidate, bool) {
	if len(c) != 1 {
		return Candidate{}, false
	}
	return c[0], true
}

// Trusted reports whether a fix may rest on the candidate alone: the catalog is enough only for HashiCorp's providers.
func (c Candidate) Trusted() bool {
	return c.Origin != FromCatalog || c.Provider.Namespace == addrs.HashiCorp
}

type sourceSearch struct {
	name *LocalName
	// words holds the provider types that fit the name.
	words      []string
	candidates Candidates
	// dissent is a caller that declares the very provider that the name implies.
	dissent *Candidate
	// dismissed holds the names and sources that say nothing. A repository repeats the same few.
	dismissed map[[2]string]bool
}

// SourceCandidates returns what the name could be meant to mean, other than what it means now.
// The candidates come from the first origin that has any.
func (n *LocalName) SourceCandidates() Candidates {
	q := &sourceSearch{name: n, words: []string{n.Name}, dismissed: map[[2]string]bool{}}
	if n.Provider.Known() && n.Provider.Type != n.Name {
		q.words = append(q.words, n.Provider.Type)
	}
	searches := []func(){
		q.inSettings, q.inReplacedEntries, q.inProvidersMaps, q.inAncestorsAndDescendants,
		q.inLockFiles, q.inSameRoots, q.inRepository, q.inCatalog,
	}
	for i := 0; i < len(searches) && len(q.candidates) == 0; i++ {
		searches[i]()
	}
	if q.dissent != nil && len(q.candidates) > 0 && q.candidates[0].Origin == FromCaller {
		return append(q.candidates, *q.dissent)
	}
	return q.candidates
}

// RegistryCandidates is SourceCandidates for a source on a code host. Of the catalog it takes only
// the same namespace and type, since any other provider of that type could be a stranger's.
func (n *LocalName) RegistryCandidates() Candidates {
	public := n.Provider
	public.Host = n.Module.Engine.Host()
	if catalog.Lookup(public).Source != "" && !catalog.Missing(public) {
		return Candidates{{Provider: public, Source: public.Short(), Origin: FromCatalog}}
	}
	return where(n.SourceCandidates(), func(c Candidate) bool { return c.Origin != FromCatalog })
}

func (q *sourceSearch) add(source string, origin Origin, at text.Range) {
	m := q.name.Module
	p, err := addrs.ParseProvider(source, m.Engine)
	if origin == FromCaller && p == q.name.Provider && q.name.Implied() && !m.NotInRegistry(p) {
		q.dissent = &Candidate{Provider: p, Source: source, Origin: origin, Range: at}
	}
	usable := err == nil && p != q.name.Provider && p.Namespace != addrs.LegacyNamespace && !m.NotInRegistry(p) && !m.Distrusts(p) &&
		(catalog.Lookup(p).AliasOf == "" || origin < FromSameRoot)
	if usable && !slices.ContainsFunc(q.candidates, func(c Candidate) bool { return c.Provider == p }) {
		q.candidates = append(q.candidates, Candidate{Provider: p, Source: source, Origin: origin, Range: at})
	}
}

// addEntry takes an entry of the same name, or one for a provider of that type.
func (q *sourceSearch) addEntry(entry *configs.RequiredProvider, origin Origin) {
	if entry == nil || entry.Source == nil || q.dismissed[[2]string{entry.Name, entry.Source.Text}] {
		return
	}
	p, err := addrs.ParseProvider(entry.Source.Text, q.name.Module.Engine)
	// If the name already means a real provider, only another provider of the same type can be meant.
	byName := entry.Name == q.name.Name && !q.meansRealProvider()
	if err == nil && (byName || q.fits(p)) {
		q.add(entry.Source.Text, origin, entry.Source.Value.Range)
	} else {
		q.dismissed[[2]string{entry.Name, entry.Source.Text}] = true
	}
}

func (q *sourceSearch) meansRealProvider() bool {
	listing := catalog.Lookup(q.name.Provider)
	return listing.Source != "" && listing.OnlyIn == ""
}

func (q *sourceSearch) fits(p addrs.Provider) bool {
	return slices.Contains(q.words, p.Type) || !q.meansRealProvider() && slices.Contains(q.words, catalog.Prefix(p))
}

func (q *sourceSearch) addModules(modules []*Module, origin Origin) {
	for _, m := range modules {
		// A module that has the very name says more than its other entries do.
		if entry := m.Entry(q.name.Name); entry != nil && entry.Source != nil {
			q.addEntry(entry, origin)
			continue
		}
		for _, entry := range m.RequiredProviders {
			q.addEntry(entry, origin)
		}
	}
}

func (q *sourceSearch) inSettings() {
	if source, ok := q.name.Module.Settings().Sources[q.name.Name]; ok {
		q.add(source, FromSettings, text.Range{})
	}
}

// inReplacedEntries looks at the entry that an override replaced.
func (q *sourceSearch) inReplacedEntries() {
	for entry := q.name.Entry; entry != nil && len(q.candidates) == 0; entry = entry.Replaces {
		q.addEntry(entry.Replaces, FromSameModule)
	}
}

// inProvidersMaps looks at the other side of the providers maps that the name stands in.
func (q *sourceSearch) inProvidersMaps() {
	for _, passed := range q.name.PassedProviders() {
		other, origin := passed.Parent, FromCaller
		if other == q.name {
			other, origin = passed.Child, FromCallee
		}
		if other != nil && other.Explicit() && (!q.meansRealProvider() || q.fits(other.Provider)) {
			q.add(other.Entry.Source.Text, origin, other.Range())
		}
	}
}

func (q *sourceSearch) inAncestorsAndDescendants() {
	q.addModules(q.name.Module.Ancestors(), FromCaller)
	q.addModules(q.name.Module.Descendants(), FromCallee)
}

func (q *sourceSearch) inLockFiles() {
	for _, root := range q.name.Module.Roots {
		if root.Lock == nil {
			continue
		}
		for _, entry := range root.Lock.Entries {
			if q.fits(entry.Provider) && entry.Provider.Host != root.Engine().Other().Host() {
				q.add(entry.Provider.Source(root.Engine()), FromLockFile, entry.Block.Header)
			}
		}
	}
}

func (q *sourceSearch) inSameRoots() {
	for _, root := range q.name.Module.Roots {
		q.addModules(where(root.Modules, func(m *Module) bool { return m != q.name.Module }), FromSameRoot)
	}
}

// inRepository starts with the module's own directory, for the files that only the other engine reads.
func (q *sourceSearch) inRepository() {
	entries := q.name.Module.Graph.Declarations()
	for _, entry := range entries {
		if filepath.Dir(entry.Range.File.Path) == q.name.Module.Dir {
			q.addEntry(entry, FromSameModule)
		}
	}
	if len(q.candidates) > 0 {
		return
	}
	for _, entry := range entries {
		// What other settings prescribe holds only where they apply.
		if entry.Name != q.name.Name || q.name.Module.Graph.Settings.For(entry.Range.File.Path).Sources[entry.Name] == "" {
			q.addEntry(entry, FromRepository)
		}
	}
}

func (q *sourceSearch) inCatalog() {
	listing := catalog.Lookup(q.name.Provider)
	for _, source := range []string{listing.Successor, listing.AliasOf} {
		if source != "" && len(q.candidates) == 0 {
			q.add(source, FromCatalog, text.Range{})
		}
	}
	for _, word := range q.words {
		if len(q.candidates) > 0 {
			return
		}
		for _, source := range catalog.Candidates(word) {
			q.add(source, FromCatalog, text.Range{})
		}
	}
}
