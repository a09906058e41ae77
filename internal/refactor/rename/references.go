package rename

import (
	"cmp"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/text"
)

// A Cursor is a byte offset in the file at a resolved path.
type Cursor struct {
	Path   string
	Offset int
}

// References is every spot that writes one alias or local name.
type References struct {
	// Symbol has no alias if the cursor is on a local name.
	Symbol addrs.LocalProviderConfig
	// Word is the one at the cursor.
	Word text.Range
	All  []Reference
	// Paths holds the files and directories whose readers may have more.
	Paths []string
}

// A Reference is one word as a person wrote it.
type Reference struct {
	Range text.Range
	// Declares is set in an entry of required_providers and in a provider block.
	Declares bool
}

// ReferencesAt returns nil unless the cursor is on an alias or a local name.
func ReferencesAt(roots Roots, cursor Cursor) *References {
	x := scopesOf(roots)
	symbol, word, start := x.symbolAt(cursor)
	if len(start) == 0 {
		return nil
	}
	sharing := x.sharing(symbol, start)
	found := &References{Symbol: symbol, Word: word, Paths: dirsOf(sharing)}
	for _, s := range sharing {
		for _, m := range s.mentionsOf(symbol) {
			declares := m.declares && (m.ref == nil || symbol.Alias != "")
			r := cmp.Or(m.word(symbol), m.whole).Written()
			found.All, found.Paths = append(found.All, Reference{r, declares}), append(found.Paths, r.File.Path)
		}
	}
	slices.SortFunc(found.All, func(a, b Reference) int { return a.Range.Compare(b.Range) })
	found.All = slices.CompactFunc(found.All, func(a, b Reference) bool { return a.Range.Compare(b.Range) == 0 })
	return found
}

// symbolAt returns what a cursor is on, and a scope in which it has that meaning. The type of a resource does not
// count: to rename that is another server's job.
func (x *scopes) symbolAt(cursor Cursor) (symbol addrs.LocalProviderConfig, word text.Range, in []*scope) {
	for _, s := range x.all {
		for _, m := range s.mentions {
			for _, symbol := range []addrs.LocalProviderConfig{m.LocalProviderConfig, {Name: m.Name}} {
				word := m.word(symbol).Written()
				if !word.IsZero() && !m.implied() && word.File.Path == cursor.Path && word.Start <= cursor.Offset && cursor.Offset <= word.End &&
					word.Text() == wordOf(symbol) {
					return symbol, word, []*scope{s}
				}
			}
		}
	}
	return symbol, word, nil
}
