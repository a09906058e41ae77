package eval

import (
	"cmp"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// A Loop is the for expression that gives a block's for_each its keys, as in
// { for i, site in local.sites : "site_${i}" => site } or toset([for site in local.sites : site.name]).
type Loop struct {
	// KeyVariable is "" if the expression names only the value.
	KeyVariable, ValueVariable string
	// Collection is what follows "in".
	Collection hclsyntax.Expression

	node *hclsyntax.ForExpr
}

// An Element is the key and the value of the collection's element that an instance was made from.
type Element struct{ Key, Value cty.Value }

// LoopOf returns the loop of a block's for_each, or nil.
func LoopOf(block *syntax.Block) *Loop {
	forEach := block.Attribute("for_each")
	if forEach == nil {
		return nil
	}
	node := syntax.Unwrap(forEach.Value.Node())
	if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && len(call.Args) == 1 && (call.Name == "toset" || call.Name == "tomap") {
		node = syntax.Unwrap(call.Args[0])
	}
	loop, ok := node.(*hclsyntax.ForExpr)
	if !ok || loop.Group {
		return nil
	}
	return &Loop{KeyVariable: loop.KeyVar, ValueVariable: loop.ValVar, Collection: syntax.Unwrap(loop.CollExpr), node: loop}
}

// KeepsValues reports whether each.value is the element's value as it is.
func (l *Loop) KeepsValues() bool {
	value, ok := syntax.Unwrap(l.node.ValExpr).(*hclsyntax.ScopeTraversalExpr)
	return ok && l.node.KeyExpr != nil && len(value.Traversal) == 1 && value.Traversal.RootName() == l.ValueVariable
}

// Elements returns the element of each instance, by the instance's key.
// It returns nil if the files do not give them, or if two elements lead to one key.
func (l *Loop) Elements(scope *Scope) map[string]Element {
	variable := func(name string) hclsyntax.Expression {
		return &hclsyntax.ScopeTraversalExpr{Traversal: hcl.Traversal{hcl.TraverseRoot{Name: name}}}
	}
	// The same loop, with the pair of its variables as each value. No configuration can spell the added name.
	pairs := *l.node
	pairs.KeyVar, pairs.KeyExpr = cmp.Or(pairs.KeyVar, "unnamed key"), cmp.Or(pairs.KeyExpr, pairs.ValExpr)
	pairs.ValExpr = &hclsyntax.TupleConsExpr{Exprs: []hclsyntax.Expression{variable(pairs.KeyVar), variable(pairs.ValVar)}}
	byKey := scope.value(&pairs)
	if !byKey.IsKnown() {
		return nil
	}
	elements := map[string]Element{}
	for key, pair := range byKey.AsValueMap() {
		elements[key] = Element{Key: pair.AsValueSlice()[0], Value: pair.AsValueSlice()[1]}
	}
	return elements
}
