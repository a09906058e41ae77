package catalog

import (
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/text"
)

// MisspellingOf returns the listed provider that an unlisted one seems meant to be: it has the same type,
// and a namespace that is a typing error away.
func MisspellingOf(p addrs.Provider) (addrs.Provider, bool) {
	if !p.IsPublic() || Lookup(p).Source != "" {
		return p, false
	}
	var namespaces []string
	for _, l := range load().byPrefix[p.Type] {
		if namespace, providerType, _ := strings.Cut(l.Source, "/"); providerType == p.Type && isSlip(p.Namespace, namespace) {
			namespaces = append(namespaces, namespace)
		}
	}
	meant, ok := text.MeantWord(p.Namespace, namespaces)
	p.Namespace = meant
	return p, ok
}

// isSlip is stricter than text.MeantWord, since short names of unrelated owners are often close.
// Two edits count only as two letters that have changed places, or in a long name.
func isSlip(written, known string) bool {
	letters := func(s string) string { return string(slices.Sorted(slices.Values([]byte(s)))) }
	const short, long = 4, 9
	return len(known) > short && (len(known) >= long || levenshtein.Distance(written, known, nil) == 1 || letters(written) == letters(known))
}
