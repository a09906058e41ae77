package refactor

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A conversion is what the engine does to the argument of a variable, or to one part of it.
type conversion struct {
	to cty.Type
	// defaults holds those of the optional attributes in the type, or nil.
	defaults *typeexpr.Defaults
	// forNull takes the place of null: the default of an optional attribute, or of a variable that is not nullable.
	forNull *cty.Value
}

// A variable is a variable block.
type variable struct {
	conversion
	typeCode     string
	defaultValue *cty.Value
	nullable     bool
}

// readVariable returns false if the module has no such variable, or one that cannot be read or that an override file changes.
func readVariable(m *wiring.Module, name string) (v variable, ok bool) {
	block := m.Variables[name]
	if block == nil || len(definitionsIn(m.Files, block)) != 1 {
		return v, false
	}
	v.to, v.nullable = cty.DynamicPseudoType, true
	if argument := block.Attribute("type"); argument != nil {
		var diags hcl.Diagnostics
		switch v.typeCode = configs.NativeExcerpt(&argument.Value); v.typeCode {
		case "list":
			v.to = cty.List(cty.DynamicPseudoType)
		case "map":
			v.to = cty.Map(cty.DynamicPseudoType)
		default:
			v.typeCode = configs.Canonical(&argument.Value)
			v.to, v.defaults, diags = typeexpr.TypeConstraintWithDefaults(argument.Value.Code().Node())
		}
		if diags.HasErrors() {
			return v, false
		}
	}
	if argument := block.Attribute("default"); argument != nil {
		value, isConstant := argument.Value.Constant()
		if !isConstant {
			return v, false
		}
		v.defaultValue = &value
	}
	if argument := block.Attribute("nullable"); argument != nil {
		if value, _ := argument.Value.Constant(); value.RawEquals(cty.False) {
			v.nullable, v.forNull = false, v.defaultValue
		}
	}
	return v, true
}

// variableValue returns code that has in the caller the value which a use of a variable has in the called module.
func variableValue(u use, call *wiring.Call) (*replacement, error) {
	name := u.name(1)
	v, ok := readVariable(call.To, name)
	argument := call.Block.Attribute(name)
	switch {
	case !ok:
		return nil, fmt.Errorf("var.%s has no single, readable variable block in %s", name, moduleName(call.To))
	case argument == nil && v.defaultValue == nil:
		return nil, fmt.Errorf("%s does not set %s", callName(call), name)
	case argument == nil:
		return u.constant(*v.defaultValue, v.conversion, 1)
	}
	value, err := copyOf(argument)
	if err != nil {
		return nil, err
	}
	// Only the part that is selected matters. Another part may well read a resource.
	c, through := v.conversion, 1
	for ; ; through++ {
		if constant, isConstant := value.Constant(); isConstant {
			return u.constant(constant, c, through)
		}
		if through+1 == len(u.Traversal) {
			break
		}
		item, known := itemAt(value, u.Traversal[through+1])
		inner, isPart := c.at(u.Traversal[through+1])
		if !known || !isPart {
			break
		} else if item == nil {
			return u.constant(cty.NullVal(cty.DynamicPseudoType), inner, through+1)
		}
		value, c = item, inner
	}
	for _, ref := range referencesIn(value) {
		if root := ref.RootName(); root == "each" || root == "count" {
			return nil, fmt.Errorf("%s sets %s from %s, and all its instances would share one configuration", callName(call), name, ref.address())
		}
	}
	if outer, isVariable := variableIn(value, call.From); isVariable && through == 1 {
		if outer.typeCode == v.typeCode {
			c.to, c.defaults = cty.DynamicPseudoType, nil
		}
		if !outer.nullable {
			c.forNull = nil
		}
	}
	return u.computed(value, c, through)
}

// variableIn returns the variable that an expression consists of.
func variableIn(expr *syntax.Expr, m *wiring.Module) (variable, bool) {
	ref, ok := eval.Inner(expr).Node().(*hclsyntax.ScopeTraversalExpr)
	if !ok || len(ref.Traversal) != 2 || ref.Traversal.RootName() != "var" {
		return variable{}, false
	}
	return readVariable(m, eval.Step(ref.Traversal, 1))
}

// at returns the conversion of the part that one step selects.
func (c conversion) at(step hcl.Traverser) (part conversion, ok bool) {
	key := ""
	switch name := eval.Step(hcl.Traversal{nil, step}, 1); {
	case c.to == cty.DynamicPseudoType:
		part.to = c.to
	case c.to.IsListType() || c.to.IsMapType():
		part.to = c.to.ElementType()
	case c.to.IsObjectType() && c.to.HasAttribute(name):
		part.to, key = c.to.AttributeType(name), name
	default:
		return part, false
	}
	if c.defaults != nil {
		part.defaults = c.defaults.Children[key]
		if value, hasDefault := c.defaults.DefaultValues[key]; hasDefault {
			part.forNull = &value
		}
	}
	return part, true
}

func indexOf(step hcl.Traverser) (int, bool) {
	if index, ok := step.(hcl.TraverseIndex); ok && index.Key.Type() == cty.Number {
		i, accuracy := index.Key.AsBigFloat().Int64()
		return int(i), accuracy == big.Exact && i >= 0
	}
	return 0, false
}

// constant converts a value as the engine would, and selects from it as far as the reference leads.
func (u use) constant(value cty.Value, c conversion, through int) (*replacement, error) {
	if value.IsNull() && c.forNull != nil {
		value = *c.forNull
	}
	if c.defaults != nil && !value.IsNull() {
		value = c.defaults.Apply(value)
	}
	value, err := convert.Convert(value, c.to)
	if err != nil {
		return nil, fmt.Errorf("the value of %s does not fit its type", u.through(1).Text())
	}
	for ; through+1 < len(u.Traversal); through++ {
		part, diags := u.Traversal[through+1].TraversalStep(value)
		if diags.HasErrors() {
			break
		}
		value = part
	}
	if hasSetInside(value.Type()) {
		return nil, fmt.Errorf("%s holds sets, which cannot be written as a literal", u.whole().Text())
	}
	code := string(hclwrite.TokensForValue(value).Bytes())
	if t := value.Type(); !value.IsNull() && (t.IsSetType() || t.IsCollectionType() && u.showsType()) {
		code = converter(t) + "(" + code + ")"
	}
	return &replacement{code, through}, nil
}

// computed returns an argument that is no constant, with those of the engine's conversions written out that the use could notice.
func (u use) computed(value *syntax.Expr, c conversion, through int) (*replacement, error) {
	r := &replacement{value.Range.Text(), through}
	if _, isTemplate := value.Node().(*hclsyntax.TemplateExpr); isTemplate && c.to == cty.String {
		return r, nil
	}
	if c.forNull != nil {
		r.code = fmt.Sprintf("%s != null ? %[1]s : %s", rewrite.Operand(value), hclwrite.TokensForValue(*c.forNull).Bytes())
	}
	last := through
	for ; last+1 < len(u.Traversal); last++ {
		step := u.Traversal[last+1]
		part, isPart := c.at(step)
		if !isPart || c.to.IsObjectType() && c.to.AttributeOptional(eval.Step(u.Traversal, last+1)) {
			break
		}
		c = part
	}
	noticed := c.to == cty.Number || c.to.IsSetType() || c.to != cty.DynamicPseudoType && u.showsType()
	switch {
	case !c.to.Equals(c.to.WithoutOptionalAttributesDeep()), hasSetInside(c.to), noticed && converter(c.to) == "":
		return nil, fmt.Errorf("the type of %s changes its argument in a way that cannot be written out", u.through(1).Text())
	case noticed && last > through:
		r.code = rewrite.Operand(parseCode(r.code)) + u.file.Range(u.through(through).End, u.through(last).End).Text()
		fallthrough
	case noticed:
		r.code, r.through = converter(c.to)+"("+rewrite.Argument(parseCode(r.code))+")", last
	}
	return r, nil
}

// showsType reports whether the result could depend on the type of the value, and not only on what it converts to:
// it is compared with something other than null and "", or the argument calls a function that tells types apart.
func (u use) showsType() (shows bool) {
	at := u.whole()
	hasUse := func(node hclsyntax.Node) bool { return node.Range().ContainsOffset(at.Start) }
	isBlank := func(node hclsyntax.Expression) bool {
		value, isConstant := u.argument.Value.Part(node).Constant()
		return isConstant && (value.IsNull() || value.RawEquals(cty.StringVal("")))
	}
	visit(&u.argument.Value, func(node hclsyntax.Node) {
		switch node := node.(type) {
		case *hclsyntax.BinaryOpExpr:
			compares := node.Op == hclsyntax.OpEqual || node.Op == hclsyntax.OpNotEqual
			isOperand := u.argument.Value.Part(syntax.Unwrap(node.LHS)).Range == at || u.argument.Value.Part(syntax.Unwrap(node.RHS)).Range == at
			shows = shows || compares && isOperand && !isBlank(node.LHS) && !isBlank(node.RHS)
		case *hclsyntax.FunctionCallExpr:
			shows = shows || hasUse(node) && slices.Contains([]string{"contains", "index", "jsonencode", "yamlencode"}, node.Name)
		}
	})
	return shows
}

// converter returns the function that converts to a type, or "".
func converter(to cty.Type) string {
	switch {
	case to.IsPrimitiveType():
		return "to" + typeexpr.TypeString(to)
	case to.IsSetType():
		return "toset"
	case to.IsListType():
		return "tolist"
	case to.IsMapType():
		return "tomap"
	}
	return ""
}

// hasSetInside reports whether a part of a type is a set. Without its conversion, a loop over it would get other keys.
func hasSetInside(t cty.Type) bool {
	var parts []cty.Type
	switch {
	case t.IsCollectionType():
		parts = []cty.Type{t.ElementType()}
	case t.IsTupleType():
		parts = t.TupleElementTypes()
	case t.IsObjectType():
		for _, attribute := range t.AttributeTypes() {
			parts = append(parts, attribute)
		}
	}
	return slices.ContainsFunc(parts, func(part cty.Type) bool { return part.IsSetType() || hasSetInside(part) })
}
