package secret

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/wiring"
)

// A literal is a string or a number that is written out.
type literal struct {
	value string
	at    text.Range
}

// typed reports whether a person wrote the value. In generated text it may come from the environment.
func (l literal) typed() bool {
	firstLine, _, _ := strings.Cut(strings.TrimSpace(l.value), "\n")
	return !l.at.Generated() || l.at.Written().File.Contains(firstLine)
}

// mostVisits bounds one search, since each path to a local or variable can ask for different keys of it.
const mostVisits = 10_000

type search struct {
	found   []literal
	visited map[visit]bool
	depth   int
	// pieces makes the search enter every template and call, for the literals that a value is made of.
	pieces bool
}

type visit struct {
	module *wiring.Module
	value  *syntax.Attribute
	keys   string
}

// literals returns the literals that an expression, or its part under some keys, may evaluate to. It follows locals,
// variable defaults, the arguments of module calls and both results of a condition. The key "" stands for any key.
func literals(m *wiring.Module, expr *syntax.Expr, keys []string) []literal {
	s := search{visited: map[visit]bool{}}
	s.follow(m, expr, keys)
	return s.found
}

func (s *search) follow(m *wiring.Module, expr *syntax.Expr, keys []string) {
	s.depth++
	defer func() { s.depth-- }()
	if s.depth > syntax.MaxNesting || s.followCollection(m, expr, keys) {
		return
	}
	switch node := expr.Node().(type) {
	case *hclsyntax.ParenthesesExpr, *hclsyntax.TemplateWrapExpr:
		before := len(s.found)
		s.follow(m, eval.Inner(expr), keys)
		for i := before; expr.IsJSON() && i < len(s.found); i++ {
			if expr.Range.Contains(s.found[i].at) {
				s.found[i].at = expr.Range // escapes shift the offsets within a JSON string
			}
		}
	case *hclsyntax.LiteralValueExpr, *hclsyntax.TemplateExpr:
		if value, ok := constant(node); ok && len(keys) == 0 {
			s.found = append(s.found, literal{value, expr.Range})
		} else if template, ok := node.(*hclsyntax.TemplateExpr); ok && s.pieces {
			for _, part := range template.Parts {
				s.follow(m, expr.Part(part), nil)
			}
		}
	case *hclsyntax.ConditionalExpr:
		s.follow(m, expr.Part(node.TrueResult), keys)
		s.follow(m, expr.Part(node.FalseResult), keys)
	case *hclsyntax.FunctionCallExpr:
		s.followCall(m, expr, keys)
	default:
		if steps := eval.Steps(expr); len(steps) >= 2 {
			s.followReference(m, steps[0], steps[1], slices.Concat(steps[2:], keys))
		}
	}
}

func constant(node hclsyntax.Expression) (string, bool) {
	value, diags := node.Value(nil)
	switch {
	case diags.HasErrors() || !value.IsKnown() || value.IsNull():
	case value.Type() == cty.String:
		return value.AsString(), true
	case value.Type() == cty.Number:
		return value.AsBigFloat().Text('f', 0), true
	}
	return "", false
}

// followCollection reports whether the expression is a list or an object that is written out.
func (s *search) followCollection(m *wiring.Module, expr *syntax.Expr, keys []string) bool {
	if elements, isList := expr.Elements(); isList {
		if len(keys) > 0 && keys[0] == "" {
			keys = keys[1:]
		}
		for _, element := range elements {
			s.follow(m, element, keys)
		}
		return true
	}
	items, isObject := expr.Items()
	for _, item := range items {
		if key, _ := eval.Key(item); len(keys) > 0 && (keys[0] == key || keys[0] == "") {
			s.follow(m, item.Value, keys[1:])
		}
	}
	return isObject
}

func (s *search) followCall(m *wiring.Module, call *syntax.Expr, keys []string) {
	switch name, arguments := eval.Call(call); name {
	case "try", "coalesce", "merge", "sensitive", "nonsensitive",
		"tostring", "tomap", "trimspace", "chomp", "base64decode":
		for _, argument := range arguments {
			s.follow(m, argument, keys)
		}
	case "lookup":
		if len(arguments) >= 2 {
			key, _ := arguments[1].String()
			s.follow(m, arguments[0], slices.Concat([]string{key}, keys))
		}
		if len(arguments) == 3 {
			s.follow(m, arguments[2], keys)
		}
	case "jsonencode":
		for _, field := range keyFileFields {
			s.follow(m, arguments[0], []string{field})
		}
	default:
		if s.pieces && !strings.Contains(name, "file") {
			for _, argument := range arguments {
				s.follow(m, argument, nil)
			}
		}
	}
}

func (s *search) followReference(m *wiring.Module, root, name string, keys []string) {
	switch root {
	case "local":
		s.followOnce(m, m.Locals[name], keys)
	case "var":
		if variable := m.Variables[name]; variable != nil {
			s.followDefault(m, variable.Attribute("default"), keys)
		}
		for _, call := range m.Callers {
			s.followOnce(call.From, call.Block.Attribute(name), keys)
		}
	}
}

// followDefault follows a variable's default, in which a JSON string is no template.
func (s *search) followDefault(m *wiring.Module, value *syntax.Attribute, keys []string) {
	if value != nil && value.Value.IsJSON() && len(keys) == 0 {
		if written, ok := value.Value.String(); ok {
			s.found = append(s.found, literal{written, value.Value.Range})
			return
		}
	}
	s.followOnce(m, value, keys)
}

func (s *search) followOnce(m *wiring.Module, value *syntax.Attribute, keys []string) {
	const mostKeys = 8
	key := visit{m, value, strings.Join(keys, ".")}
	if value != nil && !s.visited[key] && len(s.visited) < mostVisits && len(keys) <= mostKeys {
		s.visited[key] = true
		s.follow(m, &value.Value, keys)
	}
}
