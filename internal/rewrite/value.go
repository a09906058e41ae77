package rewrite

import (
	"encoding/json"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// A Value is new code, which can be written in either dialect.
type Value struct {
	native, json string
	// items is set for an object or a block.
	items   []Item
	isBlock bool
}

// An Item is a new argument, object item or block.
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

// Object returns an object.
func Object(items ...Item) Value { return Value{native: "{}", json: "{}", items: items} }

// Block returns the body of a nested block.
func Block(items ...Item) Value { return Value{native: "{}", json: "{}", items: items, isBlock: true} }

// References returns a list of references.
func References(codes []string) Value {
	list := func(dialect syntax.Dialect) string { return "[" + joinReferences(codes, dialect, ", ") + "]" }
	return Value{native: list(syntax.Native), json: list(syntax.JSON)}
}

func joinReferences(codes []string, dialect syntax.Dialect, separator string) string {
	var written []string
	for _, code := range codes {
		written = append(written, Reference(code).lines(dialect)...)
	}
	return strings.Join(written, separator)
}

func jsonString(s string) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return strings.TrimSuffix(b.String(), "\n")
}

// Native returns a value that is no object or block in native syntax.
func (v Value) Native() string { return v.native }

// lines renders the value, with one tab for each level of nesting.
func (v Value) lines(dialect syntax.Dialect) []string {
	switch {
	case v.items != nil:
		return enclose("{", itemLines(v.items, dialect), "}")
	case dialect == syntax.JSON:
		return []string{v.json}
	}
	return []string{v.native}
}

func enclose(opening string, inner []string, closing string) []string {
	lines := []string{opening}
	for _, line := range inner {
		lines = append(lines, "\t"+line)
	}
	return append(lines, closing)
}

func itemLines(items []Item, dialect syntax.Dialect) []string {
	var all []string
	for i, item := range items {
		lines := item.Value.lines(dialect)
		switch {
		case dialect == syntax.JSON:
			lines[0] = jsonString(item.Key) + ": " + lines[0]
			if i < len(items)-1 {
				lines[len(lines)-1] += ","
			}
		case item.Value.isBlock:
			lines[0] = item.Key + " " + lines[0]
		default:
			lines[0] = item.Key + strings.Repeat(" ", alignedWidth(items, i)-len(item.Key)) + " = " + lines[0]
		}
		all = append(all, lines...)
	}
	return all
}

// alignedWidth returns the length of the longest key among an item and the one-line items next to it.
func alignedWidth(items []Item, at int) int {
	width := len(items[at].Key)
	for _, step := range []int{-1, 1} {
		for i := at; i >= 0 && i < len(items) && items[i].Value.items == nil; i += step {
			width = max(width, len(items[i].Key))
		}
	}
	return width
}
