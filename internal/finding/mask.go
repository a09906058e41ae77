package finding

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tfwire/tfwire/internal/text"
)

// Stars is shown instead of a credential of any length.
const Stars = "********"

// A Mask hides credentials, both where they are written and wherever their text is repeated.
// The zero Mask hides nothing.
type Mask struct {
	secrets   []text.Range
	spellings []spelling
}

// A spelling is a credential's value, with the text that must surround it for it to count as that credential.
type spelling struct{ before, value, after string }

// A Span is the bytes of a text from Start up to End.
type Span struct{ Start, End int }

// NewMask returns a mask for the credentials in the ranges.
func NewMask(secrets []text.Range) Mask {
	var m Mask
	seen := map[text.Range]bool{}
	for _, secret := range secrets {
		if !secret.IsZero() && !seen[secret] {
			seen[secret] = true
			m.secrets = append(m.secrets, secret)
			m.spellings = append(m.spellings, spellingsOf(unquoted(secret).Text())...)
		}
	}
	slices.SortFunc(m.spellings, func(a, b spelling) int {
		return cmp.Or(cmp.Compare(a.value, b.value), cmp.Compare(a.before, b.before))
	})
	m.spellings = slices.Compact(m.spellings)
	return m
}

// Secrets returns the ranges that the mask was made from.
func (m Mask) Secrets() []text.Range { return slices.Clone(m.secrets) }

func unquoted(r text.Range) text.Range {
	if content := r.Bytes(); len(content) >= 2 && content[0] == '"' && content[len(content)-1] == '"' {
		return r.File.Range(r.Start+1, r.End-1)
	}
	return r
}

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

// Text returns s with stars for each credential in it.
func (m Mask) Text(s string) string {
	for _, span := range slices.Backward(m.InText(s)) {
		s = s[:span.Start] + Stars + s[span.End:]
	}
	return s
}

// Finding returns a copy of a finding in which every text that an output shows is masked.
func (m Mask) Finding(f Finding) Finding {
	f.Message, f.Help, f.Label = m.Text(f.Message), m.Text(f.Help), m.Text(f.Label)
	f.Related = slices.Clone(f.Related)
	for i, related := range f.Related {
		f.Related[i].Message = m.Text(related.Message)
	}
	if original := f.Fix; original != nil {
		f.Fix = &Fix{Title: m.Text(original.Title), Safe: original.Safe, Edits: slices.Clone(original.Edits)}
		f.Fix.ByHand = m.Tasks(original.ByHand)
		for i, e := range original.Edits {
			f.Fix.Edits[i].Text = m.Text(e.Text)
			f.Fix.Masked = f.Fix.Masked || f.Fix.Edits[i].Text != e.Text
		}
	}
	return f
}

// InText returns where s repeats a credential, in order.
func (m Mask) InText(s string) []Span {
	var found []Span
	for _, spelt := range m.spellings {
		needle := spelt.before + spelt.value + spelt.after
		for from := 0; strings.Contains(s[from:], needle); {
			start := from + strings.Index(s[from:], needle) + len(spelt.before)
			from = start + len(spelt.value)
			found = append(found, Span{start, from})
		}
	}
	return joinOverlapping(found)
}

// InRange returns the parts of r that are a credential or repeat one, in order, as offsets into r.
func (m Mask) InRange(r text.Range) []Span {
	found := m.InText(r.Text())
	for _, secret := range m.secrets {
		written := unquoted(secret.Written())
		start, end := max(written.Start, r.Start), min(written.End, r.End)
		// The offsets of a credential mean nothing in another version of its file.
		if start < end && written.File.Path == r.File.Path && bytes.Equal(written.File.Bytes, r.File.Bytes) {
			found = append(found, Span{start - r.Start, end - r.Start})
		}
	}
	return joinOverlapping(found)
}

var assignedSecret = regexp.MustCompile(
	`(?i)(?:password|secret|token|(?:secret|access|api)_?key)"?\s*[=:]\s*"((?:[^"\\$]|\\.|\$[^{"])+)`)

// InExcerpt is InRange for a line that is quoted beside a finding. It also hides any string that is assigned
// to a name such as "password", because no rule finds the credentials of a file that does not parse.
func (m Mask) InExcerpt(line text.Range) []Span {
	found := m.InRange(line)
	for _, at := range assignedSecret.FindAllSubmatchIndex(line.Bytes(), -1) {
		found = append(found, Span{at[2], at[3]})
	}
	return joinOverlapping(found)
}

func joinOverlapping(spans []Span) []Span {
	slices.SortFunc(spans, func(a, b Span) int { return a.Start - b.Start })
	var joined []Span
	for _, next := range spans {
		if last := len(joined) - 1; last >= 0 && next.Start <= joined[last].End {
			joined[last].End = max(joined[last].End, next.End)
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}
