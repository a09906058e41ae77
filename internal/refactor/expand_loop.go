package refactor

import (
	"fmt"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/rewrite"
)

// The engines do not let a call's arguments see the variables of the for expression in its for_each, but it is
// clear what they are meant to be: the key and the value of the element that each instance was made from.

// scopeOf returns what the arguments of one instance are meant to see.
func (x *expansion) scopeOf(c callCopy) *eval.Scope {
	scope := c.Bind(x.module.Scope())
	element, known := x.elements[c.Word()]
	if known && x.call.IsLoopVariable(x.loop.KeyVariable) {
		scope = scope.With(x.loop.KeyVariable, element.Key)
	}
	if known && x.call.IsLoopVariable(x.loop.ValueVariable) {
		scope = scope.With(x.loop.ValueVariable, element.Value)
	}
	return scope
}

// substituteLoopVariable replaces the variable that a reference starts with. It copies no value but a key,
// so that the collection stays the one place to edit.
func (x *expansion) substituteLoopVariable(p *rewrite.Plan, ref reference, c callCopy) error {
	name, at := ref.RootName(), ref.through(0)
	element, known := x.elements[c.Word()]
	isLiteral := known && element.Key.IsKnown() && (element.Key.Type() == cty.String || element.Key.Type() == cty.Number)
	key := eval.Instance{Key: element.Key}
	collection, isNamed := x.loop.Collection.(*hclsyntax.ScopeTraversalExpr)
	switch {
	case !isLiteral:
	case name == x.loop.KeyVariable, element.Key.RawEquals(element.Value): // the second holds in a set
		p.Add(constantFor(at, key))
		return nil
	case x.loop.KeepsValues():
		p.Replace(at, x.collectionCode()+"["+c.Code()+"]")
		return nil
	case isNamed:
		p.Replace(at, string(hclwrite.TokensForTraversal(collection.Traversal).Bytes())+"["+key.Code()+"]")
		return nil
	}
	return fmt.Errorf("it uses %s, a variable of its for expression, in a way that has no equivalent in a single call", name)
}
