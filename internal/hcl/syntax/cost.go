package syntax

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// LoopMeter names the function that every for expression calls with its collection and the size of its body.
// It returns the collection, or an unknown value if the loop would cost too much. A loop in a context without
// this function is unknown, so nothing escapes the budget. No configuration can spell the name.
const LoopMeter = "loop meter"

// largestExponent keeps out numbers such as 1e999999999, whose digits would fill the memory.
const largestExponent = 1024

// limitCost makes a newly parsed tree safe to evaluate: loops call LoopMeter, and huge numbers become unknown.
func limitCost(root hclsyntax.Expression) hclsyntax.Expression {
	_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.ForExpr:
			collection := &hclsyntax.ParenthesesExpr{Expression: node.CollExpr, SrcRange: node.CollExpr.Range()}
			node.CollExpr = meteredCollection{collection, CountNodes(node.KeyExpr, node.ValExpr, node.CondExpr)}
		case *hclsyntax.LiteralValueExpr:
			if HugeNumber(node.Val) {
				node.Val = cty.UnknownVal(cty.Number)
			}
		}
		return nil
	})
	return root
}

// HugeNumber reports whether a value is a number with too many digits to write out.
func HugeNumber(value cty.Value) bool {
	if value.Type() != cty.Number || !value.IsKnown() || value.IsNull() {
		return false
	}
	exponent := value.AsBigFloat().MantExp(nil)
	return exponent > largestExponent || exponent < -largestExponent
}

// CountNodes returns the size of the given trees. A nil tree is empty.
func CountNodes(roots ...hclsyntax.Expression) int {
	count := 0
	for _, root := range roots {
		if root != nil {
			_ = hclsyntax.VisitAll(root, func(hclsyntax.Node) hcl.Diagnostics { count++; return nil })
		}
	}
	return count
}

// A meteredCollection is the collection of a for expression. To whatever walks the tree it looks like parentheses.
type meteredCollection struct {
	*hclsyntax.ParenthesesExpr
	bodySize int
}

// LoopCollection returns the collection of a for expression as it is written.
func LoopCollection(loop *hclsyntax.ForExpr) hclsyntax.Expression {
	if metered, ok := loop.CollExpr.(meteredCollection); ok {
		return metered.Expression
	}
	return loop.CollExpr
}

func (m meteredCollection) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	for scope := ctx; scope != nil; scope = scope.Parent() {
		if meter, ok := scope.Functions[LoopMeter]; ok {
			collection, diags := m.Expression.Value(ctx)
			if allowed, err := meter.Call([]cty.Value{collection, cty.NumberIntVal(int64(m.bodySize))}); err == nil {
				return allowed, diags
			}
			break
		}
	}
	return cty.DynamicVal, nil
}

// Unwrap returns the expression inside parentheses, "${...}" or an object's key.
func Unwrap(node hclsyntax.Expression) hclsyntax.Expression {
	for {
		switch outer := node.(type) {
		case *hclsyntax.ParenthesesExpr:
			node = outer.Expression
		case meteredCollection:
			node = outer.Expression
		case *hclsyntax.TemplateWrapExpr:
			node = outer.Wrapped
		case *hclsyntax.ObjectConsKeyExpr:
			node = outer.Wrapped
		default:
			return node
		}
	}
}
