package generator

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/eval"
	"github.com/tfwire/tfwire/internal/module"
	"github.com/tfwire/tfwire/internal/syntax"
)

// ingredients returns the text that the unknown parts of a file are made from: the strings and templates in them
// and in the locals that they use. For a JSON file it is their code, since objects give its keys.
func (g *Generator) ingredients(scope *eval.Scope, holes []*syntax.Expr, isJSON bool) string {
	var pieces []string
	pending := slices.Clone(holes)
	for i := 0; i < len(pending); i++ {
		expr := pending[i]
		if isJSON {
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
				if origin := g.origin(node.Traversal); origin != nil && !slices.Contains(pending, &origin.Value) {
					pending = append(pending, &origin.Value)
				}
			}
			return nil
		})
	}
	return strings.Join(pieces, "\n")
}

// origin returns the argument behind local.NAME or data.template_file.NAME, or nil.
func (g *Generator) origin(traversal hcl.Traversal) *syntax.Attribute {
	switch root, name := traversal.RootName(), eval.Step(traversal, 1); {
	case root == "local" && len(traversal) == 2:
		return g.Module.Locals[name]
	case root == "data" && name == "template_file":
		if template := g.Module.Resource(module.Data, name, eval.Step(traversal, 2)); template != nil {
			return template.Block.Attribute("template")
		}
	}
	return nil
}
