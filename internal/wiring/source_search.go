package wiring

import (
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/text"
)

// A Origin is where a source was learnt, best first.
type Origin int

// The witnesses.
const (
	NoOrigin Origin = iota
	FromSettings
	FromSameModule
	FromCaller
	FromCallee
	FromLockFile
	FromRepository
	FromCatalog
)

// A Candidate is one source that a name could be meant to have.
type Candidate struct {
	Provider addrs.Provider
	// Source is spelt as its witness spells it.
	Source string
	Origin Origin
	// Range is nowhere for the settings and the catalog.
	Range text.Range
}

// Candidates holds the clues of the best witness, one for each provider. More than one means disagreement.
type Candidates []Candidate

// Agreed returns the only clue.
func (e Candidates) Agreed() (Candidate, bool) {
	if len(e) != 1 {
		return Candidate{}, false
	}
	return e[0], true
}

// Trusted reports whether a fix may rest on the clue alone: the catalog is enough only for HashiCorp's providers.
func (c Candidate) Trusted() bool {
	return c.Origin != FromCatalog || c.Provider.Namespace == addrs.HashiCorp
}

type sourceSearch struct {
	name       *LocalName
	words      []string
	candidates Candidates
	// dissent is a caller that declares the very provider that the name implies.
	dissent *Candidate
	// dismissed holds the names and sources that say nothing. A repository repeats the same few.
	dismissed map[[2]string]bool
}

// SourceCandidates returns the evidence for what a name should mean, if not what it means now.
func SourceCandidates(n *LocalName) Candidates {
	q := &sourceSearch{name: n, words: []string{n.Name}, dismissed: map[[2]string]bool{}}
	if n.Provider.Known() && n.Provider.Type != n.Name {
		q.words = append(q.words, n.Provider.Type)
	}
	for _, ask := range []func(){q.askSettings, q.askOwnFiles, q.askJoined, q.askRelatives, q.askLocks, q.askTrees, q.askRepository, q.askCatalog} {
		if ask(); len(q.candidates) > 0 {
			break
		}
	}
	if q.dissent != nil && len(q.candidates) > 0 && q.candidates[0].Origin == FromCaller {
		return append(q.candidates, *q.dissent)
	}
	return q.candidates
}

func (q *sourceSearch) add(source string, origin Origin, where text.Range) {
	m := q.name.Module
	p, err := addrs.ParseProvider(source, m.Engine)
	if origin == FromCaller && p == q.name.Provider && q.name.Implied() && !m.NotInRegistry(p) {
		q.dissent = &Candidate{Provider: p, Source: source, Origin: origin, Range: where}
	}
	usable := err == nil && p != q.name.Provider && p.Namespace != addrs.LegacyNamespace && !m.NotInRegistry(p) &&
		(catalog.Lookup(p).AliasOf == "" || origin < FromRepository)
	if usable && !slices.ContainsFunc(q.candidates, func(c Candidate) bool { return c.Provider == p }) {
		q.candidates = append(q.candidates, Candidate{Provider: p, Source: source, Origin: origin, Range: where})
	}
}

// addEntry takes an entry of the same name, or one for a provider of that type.
func (q *sourceSearch) addEntry(entry *configs.RequiredProvider, origin Origin) {
	if entry == nil || entry.Source == nil || q.dismissed[[2]string{entry.Name, entry.Source.Text}] {
		return
	}
	p, err := addrs.ParseProvider(entry.Source.Text, q.name.Module.Engine)
	// A name that means a real provider is not a stray word: only a twin of that provider can be meant.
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

func (q *sourceSearch) askSettings() {
	if source, ok := q.name.Module.Graph.Settings.Sources[q.name.Name]; ok {
		q.add(source, FromSettings, text.Range{})
	}
}

// askOwnFiles looks at the entry that an override replaced.
func (q *sourceSearch) askOwnFiles() {
	for entry := q.name.Entry; entry != nil && len(q.candidates) == 0; entry = entry.Replaces {
		q.addEntry(entry.Replaces, FromSameModule)
	}
}

// askJoined looks at the other side of the providers maps that the name stands in.
func (q *sourceSearch) askJoined() {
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

func (q *sourceSearch) askRelatives() {
	q.addModules(q.name.Module.Ancestors(), FromCaller)
	q.addModules(q.name.Module.Descendants(), FromCallee)
}

func (q *sourceSearch) askLocks() {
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

func (q *sourceSearch) askTrees() {
	for _, root := range q.name.Module.Roots {
		q.addModules(slices.DeleteFunc(slices.Clone(root.Modules), func(m *Module) bool { return m == q.name.Module }), FromRepository)
	}
}

// askRepository starts with the module's own directory, for the files that only the other engine reads.
func (q *sourceSearch) askRepository() {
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
		q.addEntry(entry, FromRepository)
	}
}

func (q *sourceSearch) askCatalog() {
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
