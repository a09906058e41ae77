package generator

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// sourceText returns the strings and templates that a file's holes are computed from, following locals.
// For a JSON file it adds their code, since the keys of objects become those of the file.
func (g *Generator) sourceText(scope *eval.Scope, holes []*syntax.Expr, dialect syntax.Dialect) string {
	var pieces []string
	pending, seen := slices.Clone(holes), map[text.Range]bool{}
	for _, hole := range holes {
		seen[hole.Range] = true
	}
	for i := 0; i < len(pending); i++ {
		expr := pending[i]
		if dialect == syntax.JSON {
			pieces = append(pieces, expr.Range.Text())
		}
		_ = hclsyntax.VisitAll(expr.Node(), func(node hclsyntax.Node) hcl.Diagnostics {
			switch node := node.(type) {
			case *hclsyntax.TemplateExpr:
				pieces = append(pieces, scope.Text(expr.Part(node)).Value)
			case *hclsyntax.FunctionCallExpr:
				if node.Name == "file" || node.Name == "templatefile" {
					pieces = append(pieces, scope.Text(expr.Part(node)).Value)
				}
			case *hclsyntax.ScopeTraversalExpr:
				if value := g.definitionOf(scope, node.Traversal); value != nil && !seen[value.Range] {
					seen[value.Range] = true
					pending = append(pending, value)
				}
			}
			return nil
		})
	}
	return strings.Join(pieces, "\n")
}

// definitionOf returns the expression behind local.NAME, data.template_file.NAME or each.value, or nil.
func (g *Generator) definitionOf(scope *eval.Scope, traversal hcl.Traversal) *syntax.Expr {
	switch root, name := traversal.RootName(), eval.Step(traversal, 1); {
	case root == "local" && len(traversal) == 2:
		return valueOf(g.Module.Locals[name])
	case root == "data" && name == "template_file":
		if template := g.Module.ResourceBlock(configs.Data, name, eval.Step(traversal, 2)); template != nil {
			return valueOf(template.Block.Attribute("template"))
		}
	case root == "each" && name == "value" && len(traversal) == 2:
		return g.eachValue(scope)
	}
	return nil
}

func valueOf(argument *syntax.Attribute) *syntax.Expr {
	if argument == nil {
		return nil
	}
	return &argument.Value
}

// eachValue returns the expression of each.value, if for_each is an object literal or a local that is one, or nil.
func (g *Generator) eachValue(scope *eval.Scope) *syntax.Expr {
	collection := valueOf(g.Resource.Block.Attribute("for_each"))
	if collection == nil {
		return nil
	}
	if named, ok := collection.Node().(*hclsyntax.ScopeTraversalExpr); ok && named.Traversal.RootName() == "local" {
		collection = cmp.Or(g.definitionOf(scope, named.Traversal), collection)
	}
	wanted, known := scope.String(syntax.ParseExpression(&text.File{Bytes: []byte("each.key")}))
	items, _ := collection.Items()
	for _, item := range items {
		if key, _ := scope.String(item.Key); known && key == wanted {
			return item.Value
		}
	}
	return nil
}
