package report

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/text"
)

// masked stands for a credential of any length.
const masked = "********"

// A mask hides credentials: at their own places, and wherever their text is repeated.
type mask struct {
	places map[string][]text.Range
	// spellings is longest first, so that one credential inside another leaves no rest.
	spellings []spelling
}

// A spelling is a credential's value with the text that must surround it for it to count as one.
type spelling struct {
	before, value, after string
}

func (s spelling) String() string { return s.before + s.value + s.after }

func newMask(secrets []text.Range) mask {
	m := mask{places: map[string][]text.Range{}}
	for _, secret := range secrets {
		if secret.IsZero() {
			continue
		}
		place := unquoted(secret.Written())
		m.places[place.File.Path] = append(m.places[place.File.Path], place)
		m.spellings = append(m.spellings, spellingsOf(unquoted(secret).Text())...)
	}
	slices.SortFunc(m.spellings, func(a, b spelling) int {
		return cmp.Or(len(b.value)-len(a.value), cmp.Compare(a.String(), b.String()))
	})
	m.spellings = slices.Compact(m.spellings)
	return m
}

func unquoted(r text.Range) text.Range {
	if content := r.Bytes(); len(content) >= 2 && content[0] == '"' && content[len(content)-1] == '"' {
		return r.File.Range(r.Start+1, r.End-1)
	}
	return r
}

// spellingsOf takes a heredoc line by line, since a copy may be indented otherwise.
// A plain word such as "admin" counts only as an assigned string: masking it
// in every name and sentence would garble them, and give it away.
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

// text returns s without the credentials in it.
func (m mask) text(s string) string {
	for _, spelt := range m.spellings {
		s = strings.ReplaceAll(s, spelt.String(), spelt.before+masked+spelt.after)
	}
	return s
}

// fix returns a fix without the credentials in it. One that lost any is no longer safe to apply.
func (m mask) fix(fix finding.Fix) finding.Fix {
	fix.Title, fix.Edits = m.text(fix.Title), slices.Clone(fix.Edits)
	for i, e := range fix.Edits {
		fix.Edits[i].Text = m.text(e.Text)
		fix.Safe = fix.Safe && fix.Edits[i].Text == e.Text
	}
	return fix
}

// An interval is the bytes from start up to end.
type interval struct{ start, end int }

// find returns where s spells a credential, in order, with overlapping places joined.
func (m mask) find(s string) []interval {
	var found []interval
	for _, spelt := range m.spellings {
		needle := spelt.String()
		for from := 0; ; {
			at := strings.Index(s[from:], needle)
			if at < 0 {
				break
			}
			start := from + at + len(spelt.before)
			from = start + len(spelt.value)
			found = append(found, interval{start, from})
		}
	}
	return joined(found)
}

// within returns the parts of r that must not be shown, in order, as offsets into r.
func (m mask) within(r text.Range) []interval {
	found := m.find(r.Text())
	for _, place := range m.places[r.File.Path] {
		if start, end := max(place.Start, r.Start), min(place.End, r.End); start < end {
			found = append(found, interval{start - r.Start, end - r.Start})
		}
	}
	return joined(found)
}

var assignedSecret = regexp.MustCompile(`(?i)(?:password|secret|token|(?:secret|access|api)_?key)"?\s*[=:]\s*"((?:[^"\\$]|\\.|\$[^{"])+)`)

// likelySecrets finds credentials by their names, for a line that no rule could read because its file does not parse.
func likelySecrets(line string) (found []interval) {
	for _, at := range assignedSecret.FindAllStringSubmatchIndex(line, -1) {
		found = append(found, interval{at[2], at[3]})
	}
	return found
}

func joined(intervals []interval) []interval {
	slices.SortFunc(intervals, func(a, b interval) int { return a.start - b.start })
	var apart []interval
	for _, next := range intervals {
		if last := len(apart) - 1; last >= 0 && next.start <= apart[last].end {
			apart[last].end = max(apart[last].end, next.end)
		} else {
			apart = append(apart, next)
		}
	}
	return apart
}

// Masker returns a function that takes the credentials out of a text, for outputs that other packages write.
func Masker(secrets []text.Range) func(string) string { return newMask(secrets).text }

// Revealer returns a function that tells whether a line of a file shows a credential, for outputs that cannot mask it.
func Revealer(secrets []text.Range) func(line text.Range) bool {
	m := newMask(secrets)
	return func(line text.Range) bool { return len(m.within(line)) > 0 || len(likelySecrets(line.Text())) > 0 }
}
