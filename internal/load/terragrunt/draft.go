package terragrunt

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/vfs"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/text"
)

// A draft is the text of a generated file as far as it is known, with the Terragrunt code that wrote each part.
// Each unknown value is an eval.Hole, and is a part of its own.
type draft struct {
	text    []byte
	origins []text.Origin
	// unknownStructure is set when it is not even known which parts there are, as under an unknown condition.
	unknownStructure bool
	// holes has the expression behind each hole, and structure the one that made the structure unknown.
	holes     []term
	structure term
}

func (d *draft) loseStructure(cause term) {
	d.unknownStructure, d.structure = true, cmp.Or(d.structure, cause)
}

// obstacle returns what keeps the text from being read, given the index of the hole that file has blamed.
func (d *draft) obstacle(hole int) term {
	if d.unknownStructure || len(d.holes) == 0 {
		return d.structure
	}
	return d.holes[min(max(hole, 0), len(d.holes)-1)]
}

func (d *draft) known() bool {
	return !d.unknownStructure && !bytes.Contains(d.text, []byte(eval.Hole))
}

// digest returns a hash of the text and its origins.
func (d *draft) digest() string {
	sum := sha256.New()
	_, _ = fmt.Fprintf(sum, "%t %d %s", d.unknownStructure, len(d.text), d.text)
	for _, origin := range d.origins {
		_, _ = fmt.Fprintln(sum, origin.Start, origin.From.Start, origin.From.End, origin.From.File.Path)
	}
	return hex.EncodeToString(sum.Sum(nil)[:12])
}

// add appends text that the code at a range computes.
func (d *draft) add(part string, from text.Range) { d.addOrigin(part, text.Origin{From: from}) }

// addCopy appends the text at a range as it is.
func (d *draft) addCopy(from text.Range) {
	d.addOrigin(from.Text(), text.Origin{From: from, Verbatim: true})
}

func (d *draft) addOrigin(part string, origin text.Origin) {
	if part != "" {
		origin.Start = len(d.text)
		d.text, d.origins = append(d.text, part...), append(d.origins, origin)
	}
}

func (d *draft) append(other draft) {
	for _, origin := range other.origins {
		origin.Start += len(d.text)
		d.origins = append(d.origins, origin)
	}
	d.text, d.unknownStructure = append(d.text, other.text...), d.unknownStructure || other.unknownStructure
	d.holes, d.structure = append(d.holes, other.holes...), cmp.Or(d.structure, other.structure)
}

// addLiteral appends the value of a literal part of a template, and maps it back to the code byte by byte.
// The two differ by escapes, and by the indentation and white space that the template strips.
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
	lengths := map[string]int{`\u`: len(`\u0000`), `\U`: len(`\U00000000`)}
	return cmp.Or(lengths[string(escape[:2])], len(`\n`))
}

// unknownCall is the placeholder for an unknown value in generated text. It is valid HCL that cannot be evaluated.
const unknownCall = "terragrunt_value()"

// wiringArguments decide which provider is meant. Rules would take a placeholder there for what the user wrote.
var wiringArguments = []string{
	"alias", "source", "version", "required_version", "provider", "providers", "for_each", "to", "from",
}

// file returns the draft as a file. If a hole could decide which provider is meant, it returns that hole's index.
func (d *draft) file(path string, isJSON bool) (file *vfs.File, hole int) {
	if d.known() {
		return d.asFile(path), 0
	}
	if d.unknownStructure || isJSON {
		return nil, 0
	}
	filled, harmful := d.filled()
	if harmful >= 0 {
		return nil, harmful
	}
	holesBefore := func(offset int) int { return bytes.Count(filled.text[:offset], []byte(unknownCall)) }
	file = filled.asFile(path)
	doc := file.Parse(syntax.Native)
	if doc.Fault != nil {
		return nil, holesBefore(min(doc.Fault.Range.Start, len(filled.text)))
	}
	if argument := wiringWithHole(&doc.Body, 0); argument != nil {
		return nil, holesBefore(argument.Value.Range.Start)
	}
	return file, 0
}

func (d *draft) asFile(path string) *vfs.File {
	file := vfs.NewFile(path, d.text)
	file.Origins = d.origins
	return file
}

// filled returns the draft with a placeholder for each hole, as an interpolation where the hole is in a string.
// The result harmful is the index of a hole that can have no placeholder, or -1.
func (d *draft) filled() (filled draft, harmful int) {
	// The lexer tells what surrounds a hole. It gets a word of the same length there, which keeps the offsets.
	probe := bytes.ReplaceAll(d.text, []byte(eval.Hole), bytes.Repeat([]byte("x"), len(eval.Hole)))
	tokens, _ := hclsyntax.LexConfig(probe, "", hcl.InitialPos)
	hole := -1
	for i, origin := range d.origins {
		end := len(d.text)
		if i+1 < len(d.origins) {
			end = d.origins[i+1].Start
		}
		part := string(d.text[origin.Start:end])
		if part == eval.Hole {
			hole++
			for len(tokens) > 1 && tokens[0].Range.End.Byte <= origin.Start {
				tokens = tokens[1:]
			}
			switch token := tokens[0]; {
			case token.Type == hclsyntax.TokenQuotedLit, token.Type == hclsyntax.TokenStringLit:
				part = "${" + unknownCall + "}"
				// After a dollar sign this would be the escape "$${".
				if bytes.HasSuffix(filled.text, []byte("$")) {
					return draft{}, hole
				}
			case token.Type == hclsyntax.TokenComment, len(token.Bytes) == len(eval.Hole):
				part = unknownCall
			default: // part of a name
				return draft{}, hole
			}
			origin.Verbatim = false
		}
		filled.addOrigin(part, origin)
	}
	return filled, -1
}

// wiringWithHole returns an entry of required_providers, or one of the wiringArguments, that has a placeholder; or nil.
func wiringWithHole(body *syntax.Body, depth int) *syntax.Attribute {
	hasHole := func(a *syntax.Attribute) bool { return strings.Contains(a.Value.Range.Text(), unknownCall) }
	for _, attribute := range body.Attributes {
		if depth <= 1 && slices.Contains(wiringArguments, attribute.Name) && hasHole(attribute) {
			return attribute
		}
	}
	for _, block := range body.Blocks {
		if i := slices.IndexFunc(block.Attributes, hasHole); i >= 0 && block.Type == "required_providers" {
			return block.Attributes[i]
		}
		inner := depth + 1
		if block.Type == "check" { // its data blocks take a provider argument too
			inner = depth
		}
		if found := wiringWithHole(&block.Body, inner); found != nil {
			return found
		}
	}
	return nil
}
