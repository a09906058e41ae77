package terragrunt

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// A drafter builds a draft. It follows locals, conditions, loops and file() to where the text is written out.
type drafter struct {
	draft
	config *config
	depth  int
}

// An exprContext is the surroundings of an expression.
type exprContext struct {
	scope *eval.Scope
	// quoted is set inside a quoted string, where a backslash escapes.
	quoted bool
}

func (c *config) draft(contents *syntax.Expr) draft {
	d := drafter{config: c}
	if contents.IsJSON() { // a JSON string is one line, and its escapes shift every offset
		d.addValue(exprContext{scope: c.scope}, contents)
	} else {
		d.addExpr(exprContext{scope: c.scope}, contents)
	}
	return d.draft
}

func (d *drafter) addExpr(at exprContext, expr *syntax.Expr) {
	const budget, stepCost = 4 * eval.MaxValueSize, 256
	d.depth++
	defer func() { d.depth-- }()
	d.config.draftCost += stepCost
	pastLimit := d.config.draftCost > budget || d.depth > syntax.MaxNesting || len(d.text) > eval.MaxValueSize
	if d.unknownStructure || pastLimit {
		d.loseStructure(term{d.config, expr})
	} else if !d.addParts(at, expr) {
		d.addValue(at, expr)
	}
}

func (d *drafter) addValue(at exprContext, expr *syntax.Expr) {
	value := at.scope.Text(expr)
	for _, hole := range value.Holes {
		// Scope.Text includes the body of an unknown condition or loop, which may not be in the real text.
		_, isLoop := syntax.Unwrap(hole.Node()).(*hclsyntax.ForExpr)
		if isLoop || strings.HasPrefix(hole.Range.Text(), "%{") {
			d.loseStructure(term{d.config, hole})
		}
		d.holes = append(d.holes, term{d.config, hole})
	}
	for i, part := range strings.Split(value.Value, eval.Hole) {
		if i > 0 {
			d.add(eval.Hole, expr.Range)
		}
		d.add(part, expr.Range)
	}
}

// addParts reports false, having added nothing, for an expression whose text is not written out anywhere.
func (d *drafter) addParts(at exprContext, expr *syntax.Expr) bool {
	switch node := syntax.Unwrap(expr.Node()).(type) {
	case *hclsyntax.TemplateExpr:
		d.addTemplate(at, expr, node)
	case *hclsyntax.TemplateJoinExpr:
		return d.addElements(at, expr.Part(node.Tuple), "")
	case *hclsyntax.ConditionalExpr:
		condition, known := at.scope.Bool(expr.Part(node.Condition))
		if known && condition {
			d.addExpr(at, expr.Part(node.TrueResult))
		} else if known {
			d.addExpr(at, expr.Part(node.FalseResult))
		}
		return known
	case *hclsyntax.ScopeTraversalExpr:
		local := d.config.locals[eval.LocalName(node.Traversal)]
		// In a template file, "local" may be a variable with another value.
		if local == nil || local.Value.IsJSON() || !at.scope.Value(expr).RawEquals(d.config.scope.Local(local.Name)) {
			return false
		}
		d.addExpr(exprContext{scope: d.config.scope}, &local.Value)
	case *hclsyntax.FunctionCallExpr:
		return d.addCall(at, expr)
	default:
		return false
	}
	return true
}

func (d *drafter) addTemplate(at exprContext, expr *syntax.Expr, template *hclsyntax.TemplateExpr) {
	// The body of a directive has no delimiter of its own: it starts where its first part does.
	whole := expr.Part(template).Range
	if len(template.Parts) > 0 && whole.Start < template.Parts[0].Range().Start.Byte {
		if first := whole.File.Bytes[whole.Start]; first == '"' || first == '<' {
			at.quoted = first == '"'
		}
	}
	for _, part := range template.Parts {
		literal, ok := part.(*hclsyntax.LiteralValueExpr)
		if ok && literal.Val.Type() == cty.String && literal.Val.IsKnown() {
			d.config.draftCost += len(literal.Val.AsString())
			d.addLiteral(literal.Val.AsString(), expr.Part(part).Range, at.quoted)
		} else {
			d.addExpr(at, expr.Part(part))
		}
	}
}

func (d *drafter) addCall(at exprContext, call *syntax.Expr) bool {
	switch name, args := eval.Call(call); {
	case name == "file" && len(args) == 1:
		path, _ := at.scope.String(args[0])
		if file, ok := at.scope.Read(path); ok {
			d.addCopy(file.Range(0, len(file.Bytes)))
			return true
		}
	case name == "templatefile" && len(args) == 2:
		template, inner := at.scope.Template(at.scope.Value(args[0]), at.scope.Value(args[1]))
		if template != nil {
			d.addExpr(exprContext{scope: inner}, template)
			return true
		}
	case name == "join" && len(args) == 2:
		separator, known := at.scope.String(args[0])
		return known && d.addElements(at, args[1], separator)
	}
	return false
}

func (d *drafter) addElements(at exprContext, list *syntax.Expr, separator string) bool {
	count := 0
	add := func(at exprContext, element hclsyntax.Expression) {
		count++
		if count > 1 {
			d.config.draftCost += len(separator)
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
		for elements := collection.ElementIterator(); !d.unknownStructure && elements.Next(); {
			key, element := elements.Element()
			inner := exprContext{scope: at.scope.With(node.KeyVar, key).With(node.ValVar, element), quoted: at.quoted}
			condition, known := true, true
			if node.CondExpr != nil {
				condition, known = inner.scope.Bool(list.Part(node.CondExpr))
			}
			if !known {
				d.loseStructure(term{d.config, list.Part(node.CondExpr)})
			}
			if condition {
				add(inner, node.ValExpr)
			}
		}
	default:
		return false
	}
	return true
}
