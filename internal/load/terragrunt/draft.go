package terragrunt

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"unicode/utf8"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/text"
)

// A draft is generated text and what wrote each part. An unknown value is an eval.Hole with an origin of its own.
type draft struct {
	text    []byte
	origins []text.Origin
	// shapeless is set when not even the parts are known, as under an unknown condition.
	shapeless bool
}

func (d *draft) known() bool { return !d.shapeless && !bytes.Contains(d.text, []byte(eval.Hole)) }

// digest names the text together with its origins.
func (d *draft) digest() string {
	sum := sha256.New()
	_, _ = fmt.Fprintf(sum, "%t %d %s", d.shapeless, len(d.text), d.text)
	for _, origin := range d.origins {
		_, _ = fmt.Fprintln(sum, origin.Start, origin.From.Start, origin.From.End, origin.From.File.Path)
	}
	return hex.EncodeToString(sum.Sum(nil)[:12])
}

// add appends text that from computes.
func (d *draft) add(part string, from text.Range) { d.addOrigin(part, text.Origin{From: from}) }

// addCopy appends the text of from.
func (d *draft) addCopy(from text.Range) {
	d.addOrigin(from.Text(), text.Origin{From: from, Verbatim: true})
}

func (d *draft) addOrigin(part string, origin text.Origin) {
	if origin.Start = len(d.text); part != "" {
		d.text, d.origins = append(d.text, part...), append(d.origins, origin)
	}
}

func (d *draft) append(other draft) {
	for _, origin := range other.origins {
		origin.Start += len(d.text)
		d.origins = append(d.origins, origin)
	}
	d.text, d.shapeless = append(d.text, other.text...), d.shapeless || other.shapeless
}

// addLiteral appends the value of a template's literal, which is its source less indentation, stripped space and escapes.
func (d *draft) addLiteral(value string, from text.Range, quoted bool) {
	written, start, at := from.File.Bytes, from.Start, from.Start
	flush := func(next int) {
		d.addCopy(from.File.Range(start, at))
		start, at = next, next
	}
	for value != "" && at < from.End {
		switch {
		case quoted && written[at] == '\\':
			escape := from.File.Range(at, min(at+escapeLength(written[at:]), from.End))
			_, size := utf8.DecodeRuneInString(value)
			flush(escape.End)
			d.add(value[:size], escape)
			value = value[size:]
		case written[at] == value[0]:
			at, value = at+1, value[1:]
		default:
			flush(at + 1)
		}
	}
	flush(at)
	d.add(value, from)
}

func escapeLength(escape []byte) int {
	switch {
	case bytes.HasPrefix(escape, []byte(`\u`)):
		return len(`\u0000`)
	case bytes.HasPrefix(escape, []byte(`\U`)):
		return len(`\U00000000`)
	}
	return len(`\n`)
}
