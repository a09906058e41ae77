package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// Inner returns an expression without the parentheses or "${...}" around it.
func Inner(expr *syntax.Expr) *syntax.Expr {
	if inner := syntax.Unwrap(expr.Node()); inner != expr.Node() {
		return expr.Part(inner)
	}
	return expr
}

// Steps returns the names along a reference, with "" for a splat and for a key that is no constant string.
// It is nil for any other expression.
func Steps(expr *syntax.Expr) []string { return steps(expr.Node(), nil) }

func steps(node hclsyntax.Expression, splatted []string) []string {
	var names []string
	var rest hcl.Traversal
	switch node := syntax.Unwrap(node).(type) {
	case *hclsyntax.ScopeTraversalExpr:
		names, rest = []string{node.Traversal.RootName()}, node.Traversal[1:]
	case *hclsyntax.RelativeTraversalExpr:
		names, rest = steps(node.Source, splatted), node.Traversal
	case *hclsyntax.IndexExpr:
		names, rest = steps(node.Collection, splatted), hcl.Traversal{hcl.TraverseSplat{}}
	case *hclsyntax.SplatExpr:
		if source := steps(node.Source, splatted); source != nil {
			return steps(node.Each, append(source, ""))
		}
	case *hclsyntax.AnonSymbolExpr:
		return splatted
	}
	for i := 0; names != nil && i < len(rest); i++ {
		names = append(names, Step(rest, i))
	}
	return names
}

// Key returns the key of an item, if it is a constant.
func Key(item syntax.Item) (string, bool) {
	value, diags := item.Key.Node().Value(nil)
	if diags.HasErrors() {
		return "", false
	}
	return AsString(value)
}

// Call returns the function and the arguments of a call. The name is "" for any other expression.
func Call(expr *syntax.Expr) (name string, arguments []*syntax.Expr) {
	call, ok := syntax.Unwrap(expr.Node()).(*hclsyntax.FunctionCallExpr)
	if !ok || call.ExpandFinal || len(call.Args) == 0 {
		return "", nil
	}
	for _, argument := range call.Args {
		arguments = append(arguments, expr.Part(argument))
	}
	return call.Name, arguments
}

// AsString returns a value that is known and converts to a string.
func AsString(value cty.Value) (string, bool) {
	converted, err := convert.Convert(value, cty.String)
	if err != nil || !converted.IsKnown() || converted.IsNull() {
		return "", false
	}
	return converted.AsString(), true
}

// AsMap returns the elements of a map or an object that is known.
func AsMap(value cty.Value) (map[string]cty.Value, bool) {
	if !isMapOrSet(value) || value.Type().IsSetType() {
		return nil, false
	}
	return value.AsValueMap(), true
}

// isMapOrSet reports whether a value is known and is of a type that for_each takes.
func isMapOrSet(value cty.Value) bool {
	kind := value.Type()
	return value.IsKnown() && !value.IsNull() && (kind.IsMapType() || kind.IsObjectType() || kind.IsSetType())
}
