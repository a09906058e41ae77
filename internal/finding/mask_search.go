package finding

import (
	"bytes"
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/tfwire/tfwire/internal/credential"
	"github.com/tfwire/tfwire/internal/text"
)

// A spelling is a credential's value, with the text that must surround it for it to count as that credential.
type spelling struct{ before, value, after string }

// spellingsOf splits a heredoc into its lines, since a copy may be indented differently.
// A short or plain word such as "admin" counts only as an assigned string: masking it
// in every name and sentence would garble them, and so give the word away.
func spellingsOf(secret string) []spelling {
	const shortestMixed, shortestWord = 6, 16
	var spellings []spelling
	for line := range strings.Lines(secret) {
		value := strings.TrimSpace(line)
		plain := !strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLower(r) })
		switch {
		case value == "" || strings.HasPrefix(value, "<<") && line != secret:
		case len(value) >= shortestWord || len(value) >= shortestMixed && !plain:
			spellings = append(spellings, spelling{value: value})
		default:
			for _, before := range []string{`= "`, `="`, `: "`, `:"`} {
				spellings = append(spellings, spelling{before, value, `"`})
			}
		}
	}
	return spellings
}

// repeated returns where s has one of a few spellings. It searches s once for each; many need a spellingIndex.
func repeated(spellings []spelling, s string) []credential.Span {
	var found []credential.Span
	for _, spelt := range spellings {
		needle := spelt.before + spelt.value + spelt.after
		for from := 0; strings.Contains(s[from:], needle); {
			start := from + strings.Index(s[from:], needle) + len(spelt.before)
			from = start + len(spelt.value)
			found = append(found, credential.Span{Start: start, End: from})
		}
	}
	return found
}

// A spellingIndex holds spellings by the first bytes of their value, so that a search costs no more for thousands of them.
type spellingIndex struct {
	// byStart has a key of at most indexedBytes for each spelling. lengths has the lengths of those keys.
	byStart map[string][]spelling
	lengths []int
}

// indexedBytes is well past the prefix that all tokens of one service share.
const indexedBytes = 24

func (x *spellingIndex) add(spelt spelling) {
	start := spelt.value[:min(len(spelt.value), indexedBytes)]
	if x.byStart == nil {
		x.byStart = map[string][]spelling{}
	}
	if !slices.Contains(x.byStart[start], spelt) {
		x.byStart[start] = append(x.byStart[start], spelt)
	}
	if !slices.Contains(x.lengths, len(start)) {
		x.lengths = append(x.lengths, len(start))
	}
}

// repeatedIn returns where s has one of the spellings.
func (x spellingIndex) repeatedIn(s string) (found []credential.Span) {
	for _, length := range x.lengths {
		for at := 0; at+length <= len(s); at++ {
			for _, spelt := range x.byStart[s[at:at+length]] {
				rest, hasValue := strings.CutPrefix(s[at:], spelt.value)
				if hasValue && strings.HasSuffix(s[:at], spelt.before) && strings.HasPrefix(rest, spelt.after) {
					found = append(found, credential.Span{Start: at, End: at + len(spelt.value)})
				}
			}
		}
	}
	return found
}

// mostRepeated bounds the credentials of one file whose copies are looked for, since each costs a search of every line.
const mostRepeated = 200

// A scannedFile is a file with its credentials, in order.
type scannedFile struct {
	*text.File
	spans []credential.Span
	// spellings has the credentials that would not recur in the file by chance.
	spellings []spelling
}

func (m Mask) scan(file *text.File) *scannedFile {
	if m.scanned != nil {
		if done, ok := m.scanned.Load(file); ok {
			return done.(*scannedFile)
		}
	}
	scanned := &scannedFile{File: file, spans: credential.InCode(string(file.Bytes))}
	for _, span := range scanned.spans {
		if value := scanned.value(span); credential.LooksRandom(value) && len(scanned.spellings) < mostRepeated {
			scanned.spellings = append(scanned.spellings, spelling{value: value})
		}
	}
	for _, secret := range m.secrets {
		// The offsets of a credential mean nothing in another version of its file.
		written := unquoted(secret.Written())
		if written.File.Path == file.Path && bytes.Equal(written.File.Bytes, file.Bytes) {
			scanned.spans = append(scanned.spans, credential.Span{Start: written.Start, End: written.End})
		}
	}
	scanned.spans = credential.Join(scanned.spans)
	if m.scanned != nil {
		m.scanned.Store(file, scanned)
	}
	return scanned
}

func (f *scannedFile) value(span credential.Span) string { return string(f.Bytes[span.Start:span.End]) }

// touching returns the credentials that overlap a range of the file.
func (f *scannedFile) touching(r text.Range) []credential.Span {
	first := sort.Search(len(f.spans), func(i int) bool { return f.spans[i].End > r.Start })
	rest := f.spans[first:]
	return slices.Clip(rest[:sort.Search(len(rest), func(i int) bool { return rest[i].Start >= r.End })])
}

func (f *scannedFile) spellingsIn(spans []credential.Span) []spelling {
	var spellings []spelling
	for _, span := range spans[:min(len(spans), mostRepeated)] {
		spellings = append(spellings, spellingsOf(f.value(span))...)
	}
	return spellings
}
