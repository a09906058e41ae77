package configs

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// A Reference is a named value that an expression refers to.
type Reference struct {
	// Root is "var", "local", "module", a resource's type, "data.TYPE" and so on.
	Root, Name string
	// Output is set when just one output of a module is meant.
	Output string
	Range  text.Range
}

// Address returns the name of the value, without the output.
func (m Reference) Address() string { return m.Root + "." + m.Name }

// References returns the named values that an argument refers to.
func References(argument *syntax.Attribute) []Reference {
	if !argument.Value.IsJSON() || argument.Name != "depends_on" && argument.Name != "replace_triggered_by" {
		return slices.DeleteFunc(ReferencesIn(&argument.Value), func(m Reference) bool { return argument.Value.InComment(m.Range) })
	}
	var references []Reference
	elements, _ := argument.Value.Elements()
	for _, element := range elements {
		references = append(references, ReferencesIn(element.Code())...)
	}
	return references
}

// ReferencesIn returns the named values that an expression refers to.
func ReferencesIn(expr *syntax.Expr) []Reference {
	if !bytes.ContainsAny(expr.Range.Bytes(), ".[") {
		return nil
	}
	var references []Reference
	for _, traversal := range expr.Node().Variables() {
		if reference := readReference(traversal); reference.Name != "" {
			reference.Range = expr.Part(&hclsyntax.LiteralValueExpr{SrcRange: traversal.SourceRange()}).Range
			references = append(references, reference)
		}
	}
	return references
}

func readReference(traversal hcl.Traversal) Reference {
	attribute := func(index int) string {
		if index < len(traversal) {
			if step, ok := traversal[index].(hcl.TraverseAttr); ok {
				return step.Name
			}
		}
		return ""
	}
	switch root := traversal.RootName(); root {
	case string(Data), string(Ephemeral), string(Action):
		return Reference{Root: root + "." + attribute(1), Name: attribute(2)}
	case string(Managed):
		return Reference{Root: attribute(1), Name: attribute(2)}
	case "module":
		reference := Reference{Root: root, Name: attribute(1), Output: attribute(2)}
		if reference.Output == "" {
			reference.Output = attribute(3) // after a constant key
		}
		return reference
	default:
		return Reference{Root: root, Name: attribute(1)}
	}
}

// Canonical returns an expression without what does not change its meaning: blanks, comments and parentheses.
func Canonical(expr *syntax.Expr) string {
	tokens, _ := hclsyntax.LexExpression(expr.Range.Bytes(), "", hcl.InitialPos)
	var spelling []byte
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOParen, hclsyntax.TokenCParen, hclsyntax.TokenNewline, hclsyntax.TokenComment, hclsyntax.TokenComma:
		default:
			spelling = append(append(spelling, token.Bytes...), ' ')
		}
	}
	return string(spelling)
}

// listFunctions give a list whatever their arguments are.
var listFunctions = []string{"compact", "concat", "distinct", "flatten", "formatlist", "keys", "range", "sort", "split", "tolist", "values"}

// FollowLocals returns an expression's value as it is written, following locals that only pass it on.
func (m *Module) FollowLocals(expr *syntax.Expr) *syntax.Expr {
	for range len(m.Locals) {
		name, isLocal := strings.CutPrefix(expr.Range.Text(), "local.")
		if !isLocal || m.Locals[name] == nil {
			break
		}
		expr = &m.Locals[name].Value
	}
	return expr
}

// CallsFunction reports whether an expression is a call of one of the functions.
func CallsFunction(expr *syntax.Expr, functions ...string) bool {
	call, ok := syntax.Unwrap(expr.Node()).(*hclsyntax.FunctionCallExpr)
	return ok && slices.Contains(functions, call.Name)
}

// SoleArgument returns the argument of an expression that calls one of the functions with just one, or nil.
func SoleArgument(expr *syntax.Expr, functions ...string) *syntax.Expr {
	call, ok := syntax.Unwrap(expr.Node()).(*hclsyntax.FunctionCallExpr)
	if !ok || len(call.Args) != 1 || !slices.Contains(functions, call.Name) {
		return nil
	}
	return expr.Part(call.Args[0])
}

// MakesList reports whether an expression's form shows that its value is a list.
func MakesList(expr *syntax.Expr) bool {
	switch node := syntax.Unwrap(expr.Node()).(type) {
	case *hclsyntax.ForExpr:
		return node.KeyExpr == nil
	case *hclsyntax.TupleConsExpr:
		return true
	case *hclsyntax.ConditionalExpr:
		return MakesList(expr.Part(node.TrueResult)) && MakesList(expr.Part(node.FalseResult))
	}
	return CallsFunction(expr, listFunctions...)
}

// IsConditional reports whether an expression is a conditional that refers to something. Its type comes from both results,
// so the one that is taken does not show it.
func IsConditional(expr *syntax.Expr) bool {
	choice, ok := syntax.Unwrap(expr.Node()).(*hclsyntax.ConditionalExpr)
	return ok && len(choice.TrueResult.Variables())+len(choice.FalseResult.Variables()) > 0
}
