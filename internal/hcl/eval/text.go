package eval

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
)

// Hole is the placeholder for each unknown part of a Text.
const Hole = "\uFFFC"

// Text is a string of which only parts may be known.
type Text struct {
	// Value has one Hole for each unknown part.
	Value string
	// Holes holds the expression behind each of them, in order.
	Holes []*syntax.Expr
}

// Known reports whether nothing is unknown.
func (t Text) Known() bool { return len(t.Holes) == 0 }

// Prefix returns the text up to the first unknown part.
func (t Text) Prefix() string {
	prefix, _, _ := strings.Cut(t.Value, Hole)
	return prefix
}

// Text returns as much of a string as is known. It looks into templates, locals, format(), join()
// and templatefile(). A loop or a condition that is unknown gives a hole and then each of its bodies once.
func (s *Scope) Text(expr *syntax.Expr) Text {
	var b textBuilder
	s.addText(&b, expr)
	return Text{Value: b.value.String(), Holes: b.holes}
}

type textBuilder struct {
	value strings.Builder
	holes []*syntax.Expr
}

func (b *textBuilder) addKnown(known string) {
	b.value.WriteString(strings.ReplaceAll(known, Hole, "\uFFFD"))
}

func (b *textBuilder) addHole(expr *syntax.Expr) {
	b.value.WriteString(Hole)
	b.holes = append(b.holes, expr)
}

func (s *Scope) addText(b *textBuilder, expr *syntax.Expr) {
	s.depth++
	defer func() { s.depth-- }()
	if known, ok := s.String(expr); ok && b.value.Len() < MaxValueSize {
		b.addKnown(known)
	} else if ok || s.depth > syntax.MaxNesting || s.budget.exhausted() || !s.addParts(b, expr) {
		b.addHole(expr)
	}
}

// addParts adds an unknown string piece by piece, if it is made of pieces.
func (s *Scope) addParts(b *textBuilder, expr *syntax.Expr) bool {
	switch node := syntax.Unwrap(expr.Node()).(type) {
	case *hclsyntax.TemplateExpr:
		for _, part := range node.Parts {
			s.addText(b, expr.Part(part))
		}
	case *hclsyntax.TemplateJoinExpr:
		s.addElements(b, expr.Part(node.Tuple), "")
	case *hclsyntax.ConditionalExpr:
		return s.addBranches(b, expr, node)
	case *hclsyntax.ScopeTraversalExpr:
		local := s.env.Locals[LocalName(node.Traversal)]
		if _, shadowed := s.bound["local"]; shadowed || local == nil {
			return false
		}
		(&Scope{shared: s.shared}).addText(b, &local.Value)
	case *hclsyntax.FunctionCallExpr:
		return s.addCall(b, expr)
	default:
		return false
	}
	return true
}

func (s *Scope) addBranches(b *textBuilder, expr *syntax.Expr, node *hclsyntax.ConditionalExpr) bool {
	switch condition, known := s.Bool(expr.Part(node.Condition)); {
	case known && condition:
		s.addText(b, expr.Part(node.TrueResult))
	case known:
		s.addText(b, expr.Part(node.FalseResult))
	case strings.HasPrefix(expr.Range.Text(), "%{"):
		for _, branch := range []hclsyntax.Expression{node.TrueResult, node.FalseResult} {
			b.addHole(expr)
			s.addText(b, expr.Part(branch))
		}
	default:
		return false
	}
	return true
}

func (s *Scope) addElements(b *textBuilder, list *syntax.Expr, separator string) {
	switch node := syntax.Unwrap(list.Node()).(type) {
	case *hclsyntax.TupleConsExpr:
		for i, element := range node.Exprs {
			if i > 0 {
				b.addKnown(separator)
			}
			s.addText(b, list.Part(element))
		}
	case *hclsyntax.ForExpr:
		b.addHole(list)
		s.With(node.KeyVar, cty.DynamicVal).With(node.ValVar, cty.DynamicVal).addText(b, list.Part(node.ValExpr))
	default:
		b.addHole(list)
	}
}

func isWrittenOutList(list *syntax.Expr) bool {
	_, isTuple := syntax.Unwrap(list.Node()).(*hclsyntax.TupleConsExpr)
	_, isLoop := syntax.Unwrap(list.Node()).(*hclsyntax.ForExpr)
	return isTuple || isLoop
}

func (s *Scope) addCall(b *textBuilder, call *syntax.Expr) bool {
	name, args := Call(call)
	if name == "" {
		return false
	}
	switch first, firstKnown := s.String(args[0]); {
	case name == "templatefile" && len(args) == 2:
		template, inner := s.Template(s.Value(args[0]), s.Value(args[1]))
		if template == nil {
			return false
		}
		inner.addText(b, template)
	case name == "join" && firstKnown && len(args) == 2 && (first == "" || isWrittenOutList(args[1])):
		s.addElements(b, args[1], first)
	case name == "format" && firstKnown:
		return s.addFormatted(b, first, args[1:])
	case name == "chomp" || name == "tostring":
		s.addText(b, args[0])
	default:
		return false
	}
	return true
}

// addFormatted handles a format whose verbs all insert their argument as it is.
func (s *Scope) addFormatted(b *textBuilder, format string, args []*syntax.Expr) bool {
	literals := strings.Split(strings.NewReplacer("%d", "%s", "%v", "%s").Replace(format), "%s")
	if len(literals) != len(args)+1 || strings.Contains(strings.Join(literals, ""), "%") {
		return false
	}
	for i, literal := range literals {
		b.addKnown(literal)
		if i < len(args) {
			s.addText(b, args[i])
		}
	}
	return true
}
