package configs

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// A ProviderFunctionCall is a call of provider::name::function().
type ProviderFunctionCall struct {
	addrs.LocalProviderConfig
	// Range covers the function's whole name.
	Range text.Range
	// Guarded is set when the call may never be evaluated or its failure may be swallowed:
	// in try() or can(), a branch, a loop's body, a logical operator or a block that validate may skip.
	Guarded bool
	// Malformed is set when the name has too few or too many parts. It then has no local name.
	Malformed bool
	// Block is the top-level block that holds the call.
	Block *syntax.Block

	argument *syntax.Attribute
}

func (m *Module) addFunctions(doc *syntax.Document) {
	if !doc.File.Contains("::") {
		return
	}
	for _, block := range doc.Blocks {
		if block.Type == "terraform" {
			continue // no provider is running when it is read
		}
		for _, argument := range Arguments(block) {
			for _, f := range ProviderFunctionCalls(&argument.Value) {
				if argument.Value.InComment(f.Range) {
					continue
				}
				f.Block, f.argument, f.Guarded = block, argument.Attribute, f.Guarded || argument.mayBeSkipped()
				m.ProviderFunctionCalls = append(m.ProviderFunctionCalls, f)
			}
		}
	}
}

// ProviderFunctionCalls returns the calls of provider functions in an expression.
func ProviderFunctionCalls(expr *syntax.Expr) []ProviderFunctionCall {
	if written := expr.Range.Bytes(); !bytes.Contains(written, []byte("::")) || !bytes.Contains(written, []byte("provider")) {
		return nil
	}
	finder := &functionFinder{expr: expr}
	_ = hclsyntax.Walk(expr.Node(), finder)
	return finder.found
}

type functionFinder struct {
	expr  *syntax.Expr
	path  []hclsyntax.Node
	found []ProviderFunctionCall
}

func (f *functionFinder) Enter(node hclsyntax.Node) hcl.Diagnostics {
	if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
		if parts := strings.Split(call.Name, "::"); len(parts) > 1 && parts[0] == "provider" {
			name := f.expr.Part(&hclsyntax.LiteralValueExpr{SrcRange: call.NameRange}).Range
			found := ProviderFunctionCall{Range: name, Malformed: len(parts) < 3 || len(parts) > 4}
			if !found.Malformed {
				found.Name, found.Alias = parts[1], strings.Join(parts[2:len(parts)-1], "")
			}
			found.Guarded = slices.ContainsFunc(f.path, func(outer hclsyntax.Node) bool { return guards(outer, call) })
			f.found = append(f.found, found)
		}
	}
	f.path = append(f.path, node)
	return nil
}

func (f *functionFinder) Exit(hclsyntax.Node) hcl.Diagnostics {
	f.path = f.path[:len(f.path)-1]
	return nil
}

func guards(outer hclsyntax.Node, call *hclsyntax.FunctionCallExpr) bool {
	outside := func(part hclsyntax.Expression) bool { return !part.Range().ContainsOffset(call.NameRange.Start.Byte) }
	switch outer := outer.(type) {
	case *hclsyntax.FunctionCallExpr:
		return outer.Name == "try" || outer.Name == "can"
	case *hclsyntax.ConditionalExpr:
		taken := outer.Condition
		if holds, _ := outer.Condition.Value(nil); holds.RawEquals(cty.True) {
			taken = outer.TrueResult
		} else if holds.RawEquals(cty.False) {
			taken = outer.FalseResult
		}
		return outside(outer.Condition) && outside(taken)
	case *hclsyntax.ForExpr:
		elements, _ := hcl.ExprList(syntax.Unwrap(outer.CollExpr))
		return outside(outer.CollExpr) && (len(elements) == 0 || outer.CondExpr != nil)
	case *hclsyntax.BinaryOpExpr:
		return outer.Op == hclsyntax.OpLogicalAnd || outer.Op == hclsyntax.OpLogicalOr
	}
	return false
}
