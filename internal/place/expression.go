package place

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// operand evaluates an expression as far as the files allow, and spells the rest.
func (s scope) operand(expr *syntax.Expr) operand {
	known := s.known.Value(expr)
	if known.IsWhollyKnown() {
		return constant(known)
	}
	o := s.spell(eval.Inner(expr))
	o.known = known
	if assumed := s.assumed.Value(expr); assumed.IsKnown() || !orNull(o.assumed).IsKnown() {
		o.assumed = assumed
	}
	return o
}

// spell takes apart an expression whose value is not known.
func (s scope) spell(expr *syntax.Expr) operand {
	part := func(node hclsyntax.Expression) operand { return s.operand(expr.Part(node)) }
	switch node := expr.Node().(type) {
	case *hclsyntax.LiteralValueExpr:
		if node.Val.IsWhollyKnown() {
			return constant(node.Val)
		}
		return opaque(varying)
	case *hclsyntax.ScopeTraversalExpr:
		return s.reference(node.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		return part(node.Source).follow(keys(node.Traversal))
	case *hclsyntax.IndexExpr:
		from, key := part(node.Collection), part(node.Key).spelling
		if key.known() {
			return from.step(string(key))
		}
		return opaque(combine("index", from.spelling, key))
	case *hclsyntax.TemplateExpr:
		var parts []spelling
		for _, piece := range node.Parts {
			parts = append(parts, part(piece).spelling)
		}
		return concatenate(parts)
	case *hclsyntax.ConditionalExpr:
		switch condition := part(node.Condition).spelling; condition {
		case "true":
			return part(node.TrueResult)
		case "false":
			return part(node.FalseResult)
		default:
			return opaque(combine("?", condition, part(node.TrueResult).spelling, part(node.FalseResult).spelling))
		}
	case *hclsyntax.TupleConsExpr:
		items := map[string]operand{}
		for index, element := range node.Exprs {
			items[strconv.Itoa(index)] = part(element)
		}
		return collection(items)
	case *hclsyntax.ObjectConsExpr:
		items, keysKnown := map[string]operand{}, true
		for _, item := range node.Items {
			key := part(item.KeyExpr).spelling
			items[string(key)], keysKnown = part(item.ValueExpr), keysKnown && key.known()
		}
		if !keysKnown {
			return opaque(collection(items).spelling)
		}
		return collection(items)
	case *hclsyntax.FunctionCallExpr:
		var arguments []spelling
		for _, argument := range node.Args {
			arguments = append(arguments, part(argument).spelling)
		}
		return call(node.Name, arguments)
	}
	return s.spellTree(expr.Node())
}

// concatenate joins the parts of a string. A long one becomes a digest, since locals can double its length at each step.
func concatenate(parts []spelling) operand {
	const longest = 1024
	var whole spelling
	for _, part := range parts {
		whole += part
		if len(whole) > longest {
			whole = whole.digest()
		}
	}
	return opaque(whole)
}

// call spells the call of a function. It sees through those that only put strings together.
func call(function string, arguments []spelling) operand {
	if function == "tostring" && len(arguments) == 1 {
		return opaque(arguments[0])
	}
	if function != "format" || len(arguments) == 0 || !arguments[0].known() {
		return opaque(combine(function, arguments...))
	}
	format := strings.NewReplacer("%d", "%s", "%v", "%s").Replace(string(arguments[0]))
	literals := strings.Split(format, "%s")
	if len(literals) != len(arguments) || strings.Count(format, "%") != len(literals)-1 {
		return opaque(combine(function, arguments...))
	}
	parts := []spelling{spelling(literals[0])}
	for i, argument := range arguments[1:] {
		parts = append(parts, argument, spelling(literals[i+1]))
	}
	return concatenate(parts)
}

// spellTree spells any expression by its nodes, in order.
func (s scope) spellTree(root hclsyntax.Expression) operand {
	var parts []spelling
	_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.ParenthesesExpr, *hclsyntax.TemplateWrapExpr, *hclsyntax.TemplateExpr:
		case *hclsyntax.ScopeTraversalExpr:
			parts = append(parts, s.reference(node.Traversal).spelling)
		case *hclsyntax.RelativeTraversalExpr:
			parts = append(parts, spelling(strings.Join(keys(node.Traversal), ".")))
		case *hclsyntax.LiteralValueExpr:
			word, _ := eval.AsString(node.Val)
			parts = append(parts, spelling(word))
		case *hclsyntax.FunctionCallExpr:
			parts = append(parts, spelling(node.Name))
		case *hclsyntax.BinaryOpExpr:
			parts = append(parts, spelling(fmt.Sprintf("%p", node.Op)))
		default:
			parts = append(parts, spelling(fmt.Sprintf("%T", node)))
		}
		return nil
	})
	return opaque(combine("tree", parts...))
}

// reference returns what a name stands for. A managed resource and a module's output are told by their addresses.
func (s scope) reference(traversal hcl.Traversal) operand {
	root, path := traversal.RootName(), keys(traversal[1:])
	if bound, isBound := s.bound[root]; isBound {
		return bound.follow(path)
	}
	switch {
	case root == "each" || root == "count":
		return opaque(combine(root, varying)).follow(path)
	case root == "local" && len(path) > 0:
		return s.in.local(path[0]).follow(path[1:])
	case root == "var" && len(path) > 0:
		return s.in.variable(path[0]).follow(path[1:])
	case root == "data" && len(path) > 1:
		return s.in.data(path[0], path[1], path[2:])
	}
	return opaque(combine(root)).follow(path)
}

// keys returns the attribute names and constant keys along a traversal.
func keys(traversal hcl.Traversal) []string {
	names := make([]string, len(traversal))
	for i, step := range traversal {
		names[i] = eval.Step(traversal, i)
		if index, isIndex := step.(hcl.TraverseIndex); isIndex && !syntax.HugeNumber(index.Key) {
			names[i], _ = eval.AsString(index.Key)
		}
	}
	return names
}
