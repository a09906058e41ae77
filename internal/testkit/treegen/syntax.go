package treegen

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
)

// A value is one expression in both syntaxes.
type value struct{ native, json string }

type attribute struct {
	name  string
	value value
}

type block struct {
	header     []string // the type, then the labels
	attributes []attribute
	blocks     []block
}

func newBlock(header ...string) block { return block{header: header} }

func (b block) with(attributes ...attribute) block {
	b.attributes = slices.Concat(b.attributes, attributes)
	return b
}

func (b block) holding(blocks ...block) block {
	b.blocks = slices.Concat(b.blocks, blocks)
	return b
}

func literal(source string) value    { return value{source, source} }
func text(s string) value            { return literal(strconv.Quote(s)) }
func expression(source string) value { return value{source, strconv.Quote("${" + source + "}")} }

// bare is syntax that is not evaluated, which JSON writes as a plain string.
func bare(source string) value { return value{source, strconv.Quote(source)} }

func (r reference) value() value {
	source := r.name
	if r.alias != "" {
		source += "." + r.alias
	}
	if r.key != "" {
		source += "[" + r.key + "]"
	}
	switch {
	case r.spelling == "":
		return bare(source)
	case strings.HasPrefix(r.spelling, `"`):
		return literal(fmt.Sprintf(r.spelling, strings.ReplaceAll(source, `"`, `\"`)))
	}
	return expression(fmt.Sprintf(r.spelling, source))
}

func list(items ...value) value {
	var native, asJSON []string
	for _, item := range items {
		native, asJSON = append(native, item.native), append(asJSON, item.json)
	}
	return value{"[" + strings.Join(native, ", ") + "]", "[" + strings.Join(asJSON, ",") + "]"}
}

type item struct{ key, value value }

// object writes its items one a line, or now and then all on one.
func (g *generator) object(items []item) value {
	if len(items) == 0 {
		return literal("{}")
	}
	var native, asJSON []string
	for _, it := range items {
		native, asJSON = append(native, it.key.native+" = "+it.value.native), append(asJSON, it.key.json+":"+it.value.json)
	}
	v := value{"{ " + strings.Join(native, ", ") + " }", "{" + strings.Join(asJSON, ",") + "}"}
	if g.chance(80) {
		v.native = "{\n"
		for _, line := range native {
			v.native += line + g.lineEnd()
		}
		v.native += "}"
	}
	return v
}

func (g *generator) lineEnd() string {
	if g.chance(8) {
		return " # " + g.uniqueName("remark ") + "\n"
	}
	return "\n"
}

func (g *generator) nativeFile(blocks []block) string {
	return string(hclwrite.Format([]byte(g.nativeBlocks(blocks))))
}

func (g *generator) nativeBlocks(blocks []block) string {
	var paragraphs []string
	for _, b := range blocks {
		var out strings.Builder
		if g.chance(20) {
			fmt.Fprintf(&out, pick(g, "# %s\n", "# %s\n", "// %s\n", "/* %s */\n"), g.uniqueName("note "))
		}
		out.WriteString(b.header[0])
		for _, label := range b.header[1:] {
			fmt.Fprintf(&out, " %q", label)
		}
		if len(b.attributes)+len(b.blocks) == 0 {
			paragraphs = append(paragraphs, out.String()+" {}\n")
			continue
		}
		out.WriteString(" {\n")
		for _, a := range b.attributes {
			out.WriteString(a.name + " = " + a.value.native + g.lineEnd())
		}
		paragraphs = append(paragraphs, out.String()+g.nativeBlocks(b.blocks)+"}\n")
	}
	return strings.Join(paragraphs, "\n")
}

func jsonFile(blocks []block) string {
	var out bytes.Buffer
	if err := json.Indent(&out, []byte(jsonBody(block{blocks: blocks})), "", "  "); err != nil {
		panic(err) // every value's JSON form is made in this file
	}
	return out.String() + "\n"
}

func jsonBody(b block) string {
	var members []string
	for _, a := range b.attributes {
		members = append(members, strconv.Quote(a.name)+":"+a.value.json)
	}
	return "{" + strings.Join(append(members, jsonMembers(b.blocks, 0)...), ",") + "}"
}

// jsonMembers nests blocks by their headers from the given word on. Blocks with equal headers form an array.
func jsonMembers(blocks []block, word int) []string {
	var keys, members []string
	groups := map[string][]block{}
	for _, b := range blocks {
		if groups[b.header[word]] == nil {
			keys = append(keys, b.header[word])
		}
		groups[b.header[word]] = append(groups[b.header[word]], b)
	}
	for _, key := range keys {
		members = append(members, strconv.Quote(key)+":"+jsonGroup(groups[key], word+1))
	}
	return members
}

func jsonGroup(group []block, word int) string {
	if word < len(group[0].header) {
		return "{" + strings.Join(jsonMembers(group, word), ",") + "}"
	}
	if len(group) == 1 {
		return jsonBody(group[0])
	}
	var bodies []string
	for _, b := range group {
		bodies = append(bodies, jsonBody(b))
	}
	return "[" + strings.Join(bodies, ",") + "]"
}
