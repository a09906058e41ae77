package rewrite

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// ExampleAsJSON returns an example in native syntax as properties of a JSON object. Every value that is no constant becomes
// a string that holds its code. It reports false for text that is not HCL, such as a command.
func ExampleAsJSON(example string) (string, bool) {
	// Examples write three dots for a value that the user must choose.
	source := []byte(strings.ReplaceAll(example, "= ...", `= "..."`) + "\n")
	file, diags := hclsyntax.ParseConfig(source, "", hcl.InitialPos)
	if diags.HasErrors() {
		return "", false
	}
	return strings.Join(jsonProperties(file.Body.(*hclsyntax.Body), source), ",\n"), true
}

func jsonProperties(body *hclsyntax.Body, source []byte) (properties []string) {
	inOrder := func(a, b *hclsyntax.Attribute) int { return a.SrcRange.Start.Byte - b.SrcRange.Start.Byte }
	for _, a := range slices.SortedFunc(maps.Values(body.Attributes), inOrder) {
		value := jsonValue(a.Expr, source)
		if a.Name == "for_each" || a.Name == "working_dir" { // these are evaluated; the other arguments of examples are references
			value = jsonString("${" + string(a.Expr.Range().SliceBytes(source)) + "}")
		}
		properties = append(properties, jsonString(a.Name)+": "+value)
	}
	for _, block := range body.Blocks {
		value := "{" + strings.Join(jsonProperties(block.Body, source), ", ") + "}"
		for _, label := range slices.Backward(block.Labels) {
			value = "{" + jsonString(label) + ": " + value + "}"
		}
		properties = append(properties, jsonString(block.Type)+": "+value)
	}
	return properties
}

func jsonValue(expr hclsyntax.Expression, source []byte) string {
	var parts []string
	switch expr := expr.(type) {
	case *hclsyntax.ObjectConsExpr:
		for _, item := range expr.Items {
			parts = append(parts, jsonString(strings.Trim(string(item.KeyExpr.Range().SliceBytes(source)), `"`))+": "+jsonValue(item.ValueExpr, source))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case *hclsyntax.TupleConsExpr:
		for _, element := range expr.Exprs {
			parts = append(parts, jsonValue(element, source))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case *hclsyntax.TemplateExpr, *hclsyntax.LiteralValueExpr:
		return string(expr.Range().SliceBytes(source))
	}
	return jsonString(string(expr.Range().SliceBytes(source)))
}
