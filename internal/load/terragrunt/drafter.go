package terragrunt

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// A drafter follows an expression to the lines that hold its text.
type drafter struct {
	draft
	locals map[string]*syntax.Attribute
	top    *eval.Scope
	depth  int
	// spent is what all drafts of the file have cost, in about the bytes that they hold.
	spent *int
}

// A place is where an expression is evaluated.
type place struct {
	scope *eval.Scope
	// quoted is set inside a quoted string, where a backslash escapes.
	quoted bool
}

func (c *config) draft(contents *syntax.Expr) draft {
	d := drafter{locals: c.locals, top: c.scope, spent: &c.draftCost}
	if contents.IsJSON() { // a JSON string is one line, and its escapes shift every offset
		d.addValue(place{scope: c.scope}, contents)
	} else {
		d.addExpr(place{scope: c.scope}, contents)
	}
	return d.draft
}

func (d *drafter) addExpr(at place, expr *syntax.Expr) {
	const budget, stepCost = 4 * eval.MaxValueSize, 256
	d.depth++
	defer func() { d.depth-- }()
	if *d.spent += stepCost; d.shapeless || *d.spent > budget || d.depth > syntax.MaxNesting || len(d.text) > eval.MaxValueSize {
		d.shapeless = true
	} else if !d.addParts(at, expr) {
		d.addValue(at, expr)
	}
}

func (d *drafter) addValue(at place, expr *syntax.Expr) {
	value := at.scope.Text(expr)
	for _, hole := range value.Holes {
		// Text shows the bodies of an unknown directive as if they were there.
		d.shapeless = d.shapeless || strings.HasPrefix(hole.Range.Text(), "%{") || isLoop(hole)
	}
	for i, part := range strings.Split(value.Value, eval.Hole) {
		if i > 0 {
			d.add(eval.Hole, expr.Range)
		}
		d.add(part, expr.Range)
	}
}

func isLoop(expr *syntax.Expr) bool {
	_, ok := syntax.Unwrap(expr.Node()).(*hclsyntax.ForExpr)
	return ok
}

// addParts reports false, having added nothing, for an expression whose text is not written out anywhere.
func (d *drafter) addParts(at place, expr *syntax.Expr) bool {
	switch node := syntax.Unwrap(expr.Node()).(type) {
	case *hclsyntax.TemplateExpr:
		d.addTemplate(at, expr, node)
	case *hclsyntax.TemplateJoinExpr:
		return d.addElements(at, expr.Part(node.Tuple), "")
	case *hclsyntax.ConditionalExpr:
		holds, known := at.scope.Bool(expr.Part(node.Condition))
		if known && holds {
			d.addExpr(at, expr.Part(node.TrueResult))
		} else if known {
			d.addExpr(at, expr.Part(node.FalseResult))
		}
		return known
	case *hclsyntax.ScopeTraversalExpr:
		local := d.locals[eval.Step(node.Traversal, 1)]
		if local == nil || local.Value.IsJSON() || len(node.Traversal) != 2 || node.Traversal.RootName() != "local" ||
			!at.scope.Value(expr).RawEquals(d.top.Local(local.Name)) {
			return false
		}
		d.addExpr(place{scope: d.top}, &local.Value)
	case *hclsyntax.FunctionCallExpr:
		return !node.ExpandFinal && len(node.Args) > 0 && d.addCall(at, expr, node)
	default:
		return false
	}
	return true
}

func (d *drafter) addTemplate(at place, expr *syntax.Expr, template *hclsyntax.TemplateExpr) {
	// The body of a directive has no delimiter of its own: it starts where its first part does.
	if whole := expr.Part(template).Range; len(template.Parts) > 0 && whole.Start < template.Parts[0].Range().Start.Byte {
		if first := whole.File.Bytes[whole.Start]; first == '"' || first == '<' {
			at.quoted = first == '"'
		}
	}
	for _, part := range template.Parts {
		if literal, ok := part.(*hclsyntax.LiteralValueExpr); ok && literal.Val.Type() == cty.String && literal.Val.IsKnown() {
			*d.spent += len(literal.Val.AsString())
			d.addLiteral(literal.Val.AsString(), expr.Part(part).Range, at.quoted)
		} else {
			d.addExpr(at, expr.Part(part))
		}
	}
}

func (d *drafter) addCall(at place, expr *syntax.Expr, call *hclsyntax.FunctionCallExpr) bool {
	first := func() cty.Value { return at.scope.Value(expr.Part(call.Args[0])) }
	switch {
	case call.Name == "file" && len(call.Args) == 1:
		if path, known := asString(first()); known {
			if file, ok := at.scope.Read(path); ok {
				d.addCopy(file.Range(0, len(file.Bytes)))
				return true
			}
		}
	case call.Name == "templatefile" && len(call.Args) == 2:
		if template, inner := at.scope.Template(first(), at.scope.Value(expr.Part(call.Args[1]))); template != nil {
			d.addExpr(place{scope: inner}, template)
			return true
		}
	case call.Name == "join" && len(call.Args) == 2:
		separator, known := asString(first())
		return known && d.addElements(at, expr.Part(call.Args[1]), separator)
	}
	return false
}

func (d *drafter) addElements(at place, list *syntax.Expr, separator string) bool {
	count := 0
	add := func(at place, element hclsyntax.Expression) {
		if count++; count > 1 {
			*d.spent += len(separator)
			d.add(separator, list.Range)
		}
		d.addExpr(at, list.Part(element))
	}
	switch node := syntax.Unwrap(list.Node()).(type) {
	case *hclsyntax.TupleConsExpr:
		for _, element := range node.Exprs {
			add(at, element)
		}
	case *hclsyntax.ForExpr:
		collection := at.scope.Value(list.Part(syntax.Unwrap(node.CollExpr)))
		if _, known := elementsOf(collection); !known || node.KeyExpr != nil || !collection.Length().IsKnown() {
			return false
		}
		for elements := collection.ElementIterator(); !d.shapeless && elements.Next(); {
			key, element := elements.Element()
			inner := place{scope: at.scope.With(node.KeyVar, key).With(node.ValVar, element), quoted: at.quoted}
			holds, known := true, true
			if node.CondExpr != nil {
				holds, known = inner.scope.Bool(list.Part(node.CondExpr))
			}
			if d.shapeless = !known; holds {
				add(inner, node.ValExpr)
			}
		}
	default:
		return false
	}
	return true
}
