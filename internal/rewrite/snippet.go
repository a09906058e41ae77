package rewrite

import (
	"encoding/json"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// A Value is new code in both dialects.
type Value struct {
	native, json string
	// members is set for an object or a block.
	members []Item
	isBlock bool
	// elements is set for an array.
	elements []Value
}

// A Item is a new argument, item or block.
type Item struct {
	Key   string
	Value Value
}

// String returns a string literal.
func String(s string) Value {
	return Value{native: string(hclwrite.TokensForValue(cty.StringVal(s)).Bytes()), json: jsonString(s)}
}

// Reference returns a reference, which JSON writes as a string.
func Reference(code string) Value { return Value{native: code, json: jsonString(code)} }

// Expression returns native code, which JSON writes as a template.
func Expression(code string) Value { return Value{native: code, json: jsonString("${" + code + "}")} }

// Literal returns code that both dialects write alike, such as true.
func Literal(code string) Value { return Value{native: code, json: code} }

// Object returns an object with at least one member.
func Object(members ...Item) Value { return Value{members: members} }

// Block returns the body of a nested block.
func Block(members ...Item) Value { return Value{members: members, isBlock: true} }

// Array returns a JSON array with at least one element.
func Array(elements ...Value) Value { return Value{elements: elements} }

// References returns a list of references.
func References(codes []string) Value {
	quoted := make([]string, len(codes))
	for i, code := range codes {
		quoted[i] = jsonString(code)
	}
	return Value{native: "[" + strings.Join(codes, ", ") + "]", json: "[" + strings.Join(quoted, ", ") + "]"}
}

func jsonString(s string) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return strings.TrimSuffix(b.String(), "\n")
}

// Lines renders the value, with one tab for each level of nesting.
func (v Value) Lines(dialect syntax.Dialect) []string {
	switch {
	case v.elements != nil:
		return v.arrayLines()
	case v.members == nil && dialect == syntax.JSON:
		return []string{v.json}
	case v.members == nil:
		return []string{v.native}
	}
	lines := []string{"{"}
	for _, line := range ItemLines(v.members, dialect) {
		lines = append(lines, "\t"+line)
	}
	return append(lines, "}")
}

func (v Value) arrayLines() []string {
	lines := []string{"["}
	for i, element := range v.elements {
		if i > 0 {
			lines[len(lines)-1] += ","
		}
		for _, line := range element.Lines(syntax.JSON) {
			lines = append(lines, "\t"+line)
		}
	}
	return append(lines, "]")
}

func ItemLines(members []Item, dialect syntax.Dialect) []string {
	var all []string
	for i, member := range members {
		lines := member.Value.Lines(dialect)
		switch {
		case dialect == syntax.JSON:
			lines[0] = jsonString(member.Key) + ": " + lines[0]
			if i < len(members)-1 {
				lines[len(lines)-1] += ","
			}
		case member.Value.isBlock:
			lines[0] = member.Key + " " + lines[0]
		default:
			lines[0] = member.Key + strings.Repeat(" ", alignedWidth(members, i)-len(member.Key)) + " = " + lines[0]
		}
		all = append(all, lines...)
	}
	return all
}

// alignedWidth returns the longest key in the run of one-line members round one of them.
func alignedWidth(members []Item, at int) int {
	width := len(members[at].Key)
	for _, step := range []int{-1, 1} {
		for i := at; i >= 0 && i < len(members) && members[i].Value.members == nil; i += step {
			width = max(width, len(members[i].Key))
		}
	}
	return width
}
