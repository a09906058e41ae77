package terragrunt

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/vfs"
)

// unknownCall stands in generated text for a value that is unknown. It refers to nothing, and nothing can evaluate it.
const unknownCall = "terragrunt_value()"

// wiringArguments lists the arguments that decide which provider is meant. A stand-in there would be judged as written.
var wiringArguments = []string{"alias", "source", "version", "required_version", "provider", "providers", "for_each", "to", "from"}

// file returns the draft as a file, or nil if a hole could hide wiring.
func (d *draft) file(path string, isJSON bool) *vfs.File {
	if d.known() {
		return d.asFile(path)
	}
	if d.shapeless || isJSON {
		return nil
	}
	filled := d.filled()
	file := filled.asFile(path)
	doc := file.Parse(syntax.Native)
	if doc.Fault != nil || filled.shapeless || !holesAreHarmless(&doc.Body, 0) {
		return nil
	}
	return file
}

func (d *draft) asFile(path string) *vfs.File {
	file := vfs.NewFile(path, d.text)
	file.Origins = d.origins
	return file
}

// filled returns the draft with a stand-in for each hole, in the form that its surroundings need.
func (d *draft) filled() draft {
	// A word of the same length keeps the offsets, and is one token or part of one.
	probe := bytes.ReplaceAll(d.text, []byte(eval.Hole), bytes.Repeat([]byte("x"), len(eval.Hole)))
	tokens, _ := hclsyntax.LexConfig(probe, "", hcl.InitialPos)
	var filled draft
	for i, origin := range d.origins {
		end := len(d.text)
		if i+1 < len(d.origins) {
			end = d.origins[i+1].Start
		}
		part := string(d.text[origin.Start:end])
		if part == eval.Hole {
			for len(tokens) > 1 && tokens[0].Range.End.Byte <= origin.Start {
				tokens = tokens[1:]
			}
			switch token := tokens[0]; {
			case token.Type == hclsyntax.TokenQuotedLit, token.Type == hclsyntax.TokenStringLit:
				part = "${" + unknownCall + "}"
				filled.shapeless = filled.shapeless || bytes.HasSuffix(filled.text, []byte("$")) // "$${" is an escape
			case token.Type == hclsyntax.TokenComment, len(token.Bytes) == len(eval.Hole):
				part = unknownCall
			default: // part of a name
				filled.shapeless = true
			}
			origin.Verbatim = false
		}
		filled.addOrigin(part, origin)
	}
	return filled
}

// holesAreHarmless reports whether every stand-in is a plain setting. One in a label or in place of a block does not parse.
func holesAreHarmless(body *syntax.Body, depth int) bool {
	hasHole := func(a *syntax.Attribute) bool { return strings.Contains(a.Value.Range.Text(), unknownCall) }
	for _, attribute := range body.Attributes {
		if depth <= 1 && slices.Contains(wiringArguments, attribute.Name) && hasHole(attribute) {
			return false
		}
	}
	for _, block := range body.Blocks {
		if block.Type == "required_providers" && slices.ContainsFunc(block.Attributes, hasHole) {
			return false
		}
		inner := depth + 1
		if block.Type == "check" { // its data blocks are consumers too
			inner = depth
		}
		if !holesAreHarmless(&block.Body, inner) {
			return false
		}
	}
	return true
}
