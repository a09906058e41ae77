package repair

import (
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/address"
	"github.com/tfwire/tfwire/internal/catalog"
	"github.com/tfwire/tfwire/internal/module"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A Witness is where a source was learnt, best first.
type Witness int

// The witnesses.
const (
	NoWitness Witness = iota
	Settings
	SameModule
	Caller
	Callee
	LockFile
	Repository
	Catalog
)

// A Clue is one source that a name could be meant to have.
type Clue struct {
	Provider address.Provider
	// Source is spelt as its witness spells it.
	Source  string
	Witness Witness
	// Range is nowhere for the settings and the catalog.
	Range text.Range
}

// Evidence holds the clues of the best witness, one for each provider. More than one means disagreement.
type Evidence []Clue

// Agreed returns the only clue.
func (e Evidence) Agreed() (Clue, bool) {
	if len(e) != 1 {
		return Clue{}, false
	}
	return e[0], true
}

// Trusted reports whether a fix may rest on the clue alone: the catalog is enough only for HashiCorp's providers.
func (c Clue) Trusted() bool {
	return c.Witness != Catalog || c.Provider.Namespace == address.HashiCorp
}

type inquiry struct {
	name  *wiring.Name
	words []string
	clues Evidence
	// dissent is a caller that declares the very provider that the name implies.
	dissent *Clue
	// dismissed holds the names and sources that say nothing. A repository repeats the same few.
	dismissed map[[2]string]bool
}

// SourceFor returns the evidence for what a name should mean, if not what it means now.
func SourceFor(n *wiring.Name) Evidence {
	q := &inquiry{name: n, words: []string{n.Local}, dismissed: map[[2]string]bool{}}
	if n.Address.Known() && n.Address.Type != n.Local {
		q.words = append(q.words, n.Address.Type)
	}
	for _, ask := range []func(){q.askSettings, q.askOwnFiles, q.askJoined, q.askRelatives, q.askLocks, q.askTrees, q.askRepository, q.askCatalog} {
		if ask(); len(q.clues) > 0 {
			break
		}
	}
	if q.dissent != nil && len(q.clues) > 0 && q.clues[0].Witness == Caller {
		return append(q.clues, *q.dissent)
	}
	return q.clues
}

func (q *inquiry) add(source string, witness Witness, where text.Range) {
	m := q.name.Module
	p, err := address.Parse(source, m.Engine)
	if witness == Caller && p == q.name.Address && q.name.Implied() && !m.Missing(p) {
		q.dissent = &Clue{Provider: p, Source: source, Witness: witness, Range: where}
	}
	usable := err == nil && p != q.name.Address && p.Namespace != address.LegacyNamespace && !m.Missing(p) &&
		(catalog.Lookup(p).AliasOf == "" || witness < Repository)
	if usable && !slices.ContainsFunc(q.clues, func(c Clue) bool { return c.Provider == p }) {
		q.clues = append(q.clues, Clue{Provider: p, Source: source, Witness: witness, Range: where})
	}
}

// addEntry takes an entry of the same name, or one for a provider of that type.
func (q *inquiry) addEntry(entry *module.Entry, witness Witness) {
	if entry == nil || entry.Source == nil || q.dismissed[[2]string{entry.Name, entry.Source.Text}] {
		return
	}
	p, err := address.Parse(entry.Source.Text, q.name.Module.Engine)
	// A name that means a real provider is not a stray word: only a twin of that provider can be meant.
	byName := entry.Name == q.name.Local && !q.meansRealProvider()
	if err == nil && (byName || q.fits(p)) {
		q.add(entry.Source.Text, witness, entry.Source.Value.Range)
	} else {
		q.dismissed[[2]string{entry.Name, entry.Source.Text}] = true
	}
}

func (q *inquiry) meansRealProvider() bool {
	listing := catalog.Lookup(q.name.Address)
	return listing.Source != "" && listing.OnlyIn == ""
}

func (q *inquiry) fits(p address.Provider) bool {
	return slices.Contains(q.words, p.Type) || !q.meansRealProvider() && slices.Contains(q.words, catalog.Prefix(p))
}

func (q *inquiry) addModules(modules []*wiring.Module, witness Witness) {
	for _, m := range modules {
		// A module that has the very name says more than its other entries do.
		if entry := m.Entry(q.name.Local); entry != nil && entry.Source != nil {
			q.addEntry(entry, witness)
			continue
		}
		for _, entry := range m.Entries {
			q.addEntry(entry, witness)
		}
	}
}

func (q *inquiry) askSettings() {
	if source, ok := q.name.Module.Graph.Settings.Sources[q.name.Local]; ok {
		q.add(source, Settings, text.Range{})
	}
}

// askOwnFiles looks at the entry that an override replaced.
func (q *inquiry) askOwnFiles() {
	for entry := q.name.Entry; entry != nil && len(q.clues) == 0; entry = entry.Replaces {
		q.addEntry(entry.Replaces, SameModule)
	}
}

// askJoined looks at the other side of the providers maps that the name stands in.
func (q *inquiry) askJoined() {
	for _, pass := range q.name.Passes() {
		other, witness := pass.Parent, Caller
		if other == q.name {
			other, witness = pass.Child, Callee
		}
		if other != nil && other.Explicit() && (!q.meansRealProvider() || q.fits(other.Address)) {
			q.add(other.Entry.Source.Text, witness, other.Range())
		}
	}
}

func (q *inquiry) askRelatives() {
	q.addModules(q.name.Module.Above(), Caller)
	q.addModules(q.name.Module.Below(), Callee)
}

func (q *inquiry) askLocks() {
	for _, root := range q.name.Module.Roots {
		if root.Lock == nil {
			continue
		}
		for _, entry := range root.Lock.Entries {
			if q.fits(entry.Provider) && entry.Provider.Host != root.Engine().Other().Host() {
				q.add(entry.Provider.Source(root.Engine()), LockFile, entry.Block.Header)
			}
		}
	}
}

func (q *inquiry) askTrees() {
	for _, root := range q.name.Module.Roots {
		q.addModules(slices.DeleteFunc(slices.Clone(root.Modules), func(m *wiring.Module) bool { return m == q.name.Module }), Repository)
	}
}

// askRepository starts with the module's own directory, for the files that only the other engine reads.
func (q *inquiry) askRepository() {
	entries := q.name.Module.Graph.Declarations()
	for _, entry := range entries {
		if filepath.Dir(entry.Range.File.Path) == q.name.Module.Dir {
			q.addEntry(entry, SameModule)
		}
	}
	if len(q.clues) > 0 {
		return
	}
	for _, entry := range entries {
		q.addEntry(entry, Repository)
	}
}

func (q *inquiry) askCatalog() {
	listing := catalog.Lookup(q.name.Address)
	for _, source := range []string{listing.Successor, listing.AliasOf} {
		if source != "" && len(q.clues) == 0 {
			q.add(source, Catalog, text.Range{})
		}
	}
	for _, word := range q.words {
		if len(q.clues) > 0 {
			return
		}
		for _, source := range catalog.Candidates(word) {
			q.add(source, Catalog, text.Range{})
		}
	}
}
