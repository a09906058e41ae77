package finding

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tfwire/tfwire/internal/credential"
	"github.com/tfwire/tfwire/internal/text"
)

// Stars is shown instead of a credential of any length.
const Stars = "********"

// A Mask hides whatever looks like a credential. It also hides those that it is made from, both where they
// are written and wherever their text is repeated. The zero Mask is ready for use.
type Mask struct {
	secrets   []text.Range
	spellings spellingIndex
	// scanned keeps a *scannedFile for each *text.File. It is nil in the zero Mask.
	scanned *sync.Map
}

// NewMask returns a mask for the credentials in the ranges.
func NewMask(secrets []text.Range) Mask {
	m := Mask{scanned: new(sync.Map)}
	seen := map[text.Range]bool{}
	for _, secret := range secrets {
		if !secret.IsZero() && !seen[secret] {
			seen[secret] = true
			m.secrets = append(m.secrets, secret)
			for _, spelt := range spellingsOf(unquoted(secret).Text()) {
				m.spellings.add(spelt)
			}
		}
	}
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

// Text returns a message with stars for each credential in it.
func (m Mask) Text(s string) string { return withStars(s, m.InText(s)) }

func withStars(s string, spans []credential.Span) string {
	var masked strings.Builder
	done := 0
	for _, span := range spans {
		masked.WriteString(s[done:span.Start] + Stars)
		done = span.End
	}
	return masked.String() + s[done:]
}

// Finding returns a copy of a finding in which every text that an output shows is masked.
func (m Mask) Finding(f Finding) Finding {
	mask := m.near(f)
	f.Message, f.Help, f.Label = mask(f.Message), mask(f.Help), mask(f.Label)
	f.FixNote = mask(f.FixNote)
	f.Related = slices.Clone(f.Related)
	for i, related := range f.Related {
		f.Related[i].Message = mask(related.Message)
	}
	if f.Fix != nil {
		fix := *f.Fix
		fix.Title, fix.Edits = mask(fix.Title), slices.Clone(fix.Edits)
		fix.ByHand = m.Tasks(fix.ByHand)
		for i, e := range f.Fix.Edits {
			fix.Edits[i].Text = withStars(e.Text, m.InEdit(e))
			fix.Masked = fix.Masked || fix.Edits[i].Text != e.Text
		}
		f.Fix = &fix
	}
	return f
}

var quotedWord = regexp.MustCompile(`"([^"\s]*\w\w[^"\s]*)"`)

// near returns the function that masks the texts of a finding. They may repeat a credential that lies in
// its range, and a parser may quote just the piece of one at which it stopped.
func (m Mask) near(f Finding) func(string) string {
	if f.Range.IsZero() {
		return m.Text
	}
	file := m.scan(f.Range.File)
	touched := file.touching(f.Range)
	spellings, startsInside := file.spellingsIn(touched), len(touched) > 0 && touched[0].Start <= f.Range.Start
	return func(s string) string {
		found := slices.Concat(m.InText(s), repeated(spellings, s))
		if startsInside {
			for _, at := range quotedWord.FindAllStringSubmatchIndex(s, -1) {
				if strings.Contains(file.value(touched[0]), s[at[2]:at[3]]) {
					found = append(found, credential.Span{Start: at[2], End: at[3]})
				}
			}
		}
		return withStars(s, credential.Join(found))
	}
}

// InText returns the credentials of a message, in order.
func (m Mask) InText(s string) []credential.Span {
	return credential.Join(slices.Concat(m.spellings.repeatedIn(s), credential.InMessage(s)))
}

// InRange returns the parts of r that are a credential or repeat one, in order, as offsets into r.
func (m Mask) InRange(r text.Range) []credential.Span {
	file := m.scan(r.File)
	found := slices.Concat(m.spellings.repeatedIn(r.Text()), repeated(file.spellings, r.Text()))
	return credential.Join(append(found, within(file.touching(r), r.Start, r.End)...))
}

// InEdit returns the credentials in the new text of an edit, in order.
func (m Mask) InEdit(e text.Edit) []credential.Span {
	const context = 200 // bytes, since the edit may hold a value but not its name, or only a piece of an address
	file, old := m.scan(e.Range.File), e.Range.File.Bytes
	before := old[max(e.Range.Start-context, 0):e.Range.Start]
	before = before[bytes.LastIndexByte(before, '\n')+1:]
	after, _, _ := bytes.Cut(old[e.Range.End:min(e.Range.End+context, len(old))], []byte("\n"))
	inLine := credential.InCode(string(before) + e.Text + string(after))
	return credential.Join(slices.Concat(
		within(inLine, len(before), len(before)+len(e.Text)), m.spellings.repeatedIn(e.Text),
		repeated(file.spellings, e.Text), repeated(file.spellingsIn(file.touching(e.Range)), e.Text)))
}

// Repeats reports whether s has a copy of one of a file's credentials.
func (m Mask) Repeats(file *text.File, s string) bool {
	return len(repeated(m.scan(file).spellings, s)) > 0
}

// Spreads reports whether a fix writes a credential into a file that does not have it yet.
func (m Mask) Spreads(fix *Fix) bool {
	return slices.ContainsFunc(fix.Edits, func(e text.Edit) bool {
		isNew := func(span credential.Span) bool { return !e.Range.File.Contains(e.Text[span.Start:span.End]) }
		return slices.ContainsFunc(slices.Concat(credential.InCode(e.Text), m.spellings.repeatedIn(e.Text)), isNew)
	})
}

// within returns the parts of the spans between two offsets, counted from the first.
func within(spans []credential.Span, start, end int) []credential.Span {
	var parts []credential.Span
	for _, span := range spans {
		part := credential.Span{Start: max(span.Start, start) - start, End: min(span.End, end) - start}
		if part.Start < part.End {
			parts = append(parts, part)
		}
	}
	return parts
}
