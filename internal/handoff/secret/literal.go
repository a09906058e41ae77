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
	place text.Range
}

// typed reports whether a person wrote the value where it is, or in the file that generates that place.
func (l literal) typed() bool {
	firstLine, _, _ := strings.Cut(strings.TrimSpace(l.value), "\n")
	return !l.place.Generated() || l.place.Written().File.Contains(firstLine)
}

// mostVisits bounds one search, since the keys asked of a value can differ on each path to it.
const mostVisits = 10_000

type search struct {
	found   []literal
	visited map[visit]bool
	depth   int
}

type visit struct {
	module *wiring.Module
	value  *syntax.Attribute
	keys   string
}

// literals returns what an expression, or the part of it under some keys, may be as a whole: through locals,
// variable defaults, the arguments of calls and either branch of a choice. The key "" stands for any.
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
			if expr.Range.Contains(s.found[i].place) {
				s.found[i].place = expr.Range // escapes shift the places within a JSON string
			}
		}
	case *hclsyntax.LiteralValueExpr, *hclsyntax.TemplateExpr:
		if value, ok := constant(node); ok && len(keys) == 0 {
			s.found = append(s.found, literal{value, expr.Range})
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
	case "try", "coalesce", "merge", "sensitive", "nonsensitive", "tostring", "tomap", "trimspace", "chomp", "base64decode":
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

// followDefault takes a JSON string as it stands, as the engines do for a default.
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
