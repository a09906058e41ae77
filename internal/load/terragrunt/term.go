package terragrunt

import (
	"cmp"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// A term is an expression and the file that it is evaluated in. A value that is partly unknown is lost when it
// passes from one file to another, so terms are followed back to where they are written out.
type term struct {
	config *config
	expr   *syntax.Expr
}

func (t term) node() hclsyntax.Expression { return syntax.Unwrap(t.expr.Node()) }

func (t term) part(node hclsyntax.Expression) term { return term{t.config, t.expr.Part(node)} }

func (t term) value() cty.Value { return t.config.scope.Value(t.expr) }

// mayFollow counts one step from a term to another, and reports whether the unit may take it. That ends a loop.
func (e *evaluation) mayFollow() bool {
	const mostSteps = 2000
	e.steps++
	return e.steps <= mostSteps
}

// definition returns what a reference stands for: a local, one of another file, or one of a stack's values.
func (t term) definition() (term, bool) {
	if !t.config.mayFollow() {
		return term{}, false
	}
	switch node := t.node().(type) {
	case *hclsyntax.RelativeTraversalExpr:
		return t.part(node.Source).attribute(stepsOf(node.Traversal))
	case *hclsyntax.ScopeTraversalExpr:
		return t.config.definitionOf(stepsOf(node.Traversal))
	}
	return term{}, false
}

func stepsOf(traversal hcl.Traversal) []string {
	names := make([]string, len(traversal))
	for i := range traversal {
		names[i] = eval.Step(traversal, i)
	}
	return names
}

func (c *config) definitionOf(steps []string) (term, bool) {
	switch root, rest := steps[0], steps[1:]; {
	case len(rest) == 0:
	case root == "local" && c.locals[rest[0]] != nil:
		return term{c, &c.locals[rest[0]].Value}.attribute(rest[1:])
	case root == "values" && c.values != nil && c.values.written.expr != nil:
		return c.adoptTerm(c.values.written).attribute(rest)
	case root == "include":
		for _, include := range c.includes {
			switch include.block.Label(0) {
			case rest[0]:
				return include.config.setting(rest[1:])
			case "":
				return include.config.setting(rest)
			}
		}
	}
	return term{}, false
}

// setting returns what another file gets by steps such as locals.NAME.
func (c *config) setting(steps []string) (term, bool) {
	if len(steps) < 2 {
		return term{}, false
	}
	if steps[0] == "locals" {
		return c.definitionOf(append([]string{"local"}, steps[1:]...))
	}
	if inputs := c.body.Attribute("inputs"); inputs != nil && steps[0] == "inputs" {
		return term{c, &inputs.Value}.attribute(steps[1:])
	}
	return term{}, false
}

// attribute takes some steps into an object that is written out, or into what read_terragrunt_config gives.
func (t term) attribute(steps []string) (term, bool) {
	if len(steps) == 0 {
		return t, true
	}
	if items, isObject := eval.Inner(t.expr).Items(); isObject {
		found := term{config: t.config}
		for _, item := range items {
			key, constant := eval.Key(item)
			if !constant {
				return term{}, false
			}
			if key == steps[0] {
				found.expr = item.Value
			}
		}
		if found.expr == nil {
			return term{}, false
		}
		return found.attribute(steps[1:])
	}
	switch node := t.node().(type) {
	case *hclsyntax.FunctionCallExpr:
		if other := t.configRead(); other != nil {
			return other.setting(steps)
		}
	case *hclsyntax.RelativeTraversalExpr:
		return t.part(node.Source).attribute(append(stepsOf(node.Traversal), steps...))
	case *hclsyntax.ScopeTraversalExpr:
		if t.config.mayFollow() {
			return t.config.definitionOf(append(stepsOf(node.Traversal), steps...))
		}
	}
	return term{}, false
}

// configRead returns the file that a call of read_terragrunt_config reads, or nil.
func (t term) configRead() *config {
	name, args := eval.Call(t.expr)
	if name != "read_terragrunt_config" {
		return nil
	}
	c := t.config
	path, known := c.scope.String(args[0])
	if !known {
		return nil
	}
	exported := c.exportOf(c.configAt(c.abs(path)))
	if exported == nil {
		return nil
	}
	return c.adopt(exported.config)
}

// adopt returns a file of another evaluation as a file of this one, since evaluations run at the same time.
func (e *evaluation) adopt(c *config) *config {
	if c.evaluation == e || e.adopted[c] != nil {
		return cmp.Or(e.adopted[c], c)
	}
	own := e.newConfig(c.configFile)
	own.incomplete, e.adopted[c] = c.incomplete, own
	for _, include := range c.includes {
		include.config = e.adopt(include.config)
		own.includes = append(own.includes, include)
	}
	return own
}

func (e *evaluation) adoptTerm(t term) term { return term{e.adopt(t.config), t.expr} }
