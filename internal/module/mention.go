package module

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// A Mention is a named value that an expression refers to.
type Mention struct {
	// Root is "var", "local", "module", a resource's type, "data.TYPE" and so on.
	Root, Name string
	// Output is set when just one output of a module is meant.
	Output string
	Range  text.Range
}

// Address returns the name of the value, without the output.
func (m Mention) Address() string { return m.Root + "." + m.Name }

// Mentions returns the named values that an argument refers to.
func Mentions(argument *syntax.Attribute) []Mention {
	if !argument.Value.IsJSON() || argument.Name != "depends_on" && argument.Name != "replace_triggered_by" {
		return slices.DeleteFunc(MentionsIn(&argument.Value), func(m Mention) bool { return argument.Value.InComment(m.Range) })
	}
	var mentions []Mention
	elements, _ := argument.Value.Elements()
	for _, element := range elements {
		mentions = append(mentions, MentionsIn(element.Code())...)
	}
	return mentions
}

// MentionsIn returns the named values that an expression refers to.
func MentionsIn(expr *syntax.Expr) []Mention {
	if !bytes.ContainsAny(expr.Range.Bytes(), ".[") {
		return nil
	}
	var mentions []Mention
	for _, traversal := range expr.Node().Variables() {
		if mention := readMention(traversal); mention.Name != "" {
			mention.Range = expr.Part(&hclsyntax.LiteralValueExpr{SrcRange: traversal.SourceRange()}).Range
			mentions = append(mentions, mention)
		}
	}
	return mentions
}

func readMention(traversal hcl.Traversal) Mention {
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
		return Mention{Root: root + "." + attribute(1), Name: attribute(2)}
	case string(Managed):
		return Mention{Root: attribute(1), Name: attribute(2)}
	case "module":
		mention := Mention{Root: root, Name: attribute(1), Output: attribute(2)}
		if mention.Output == "" {
			mention.Output = attribute(3) // after a constant key
		}
		return mention
	default:
		return Mention{Root: root, Name: attribute(1)}
	}
}

// Spelling returns an expression without what does not change its meaning: blanks, comments and parentheses.
func Spelling(expr *syntax.Expr) string {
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

// Origin returns an expression's value as it is written, following locals that only pass it on.
func (m *Module) Origin(expr *syntax.Expr) *syntax.Expr {
	for range len(m.Locals) {
		name, isLocal := strings.CutPrefix(expr.Range.Text(), "local.")
		if !isLocal || m.Locals[name] == nil {
			break
		}
		expr = &m.Locals[name].Value
	}
	return expr
}

// Calls reports whether an expression is a call of one of the functions.
func Calls(expr *syntax.Expr, functions ...string) bool {
	call, ok := syntax.Unwrap(expr.Node()).(*hclsyntax.FunctionCallExpr)
	return ok && slices.Contains(functions, call.Name)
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
	return Calls(expr, listFunctions...)
}

// Chooses reports whether an expression is a conditional that refers to something. Its type comes from both results,
// so the one that is taken does not show it.
func Chooses(expr *syntax.Expr) bool {
	choice, ok := syntax.Unwrap(expr.Node()).(*hclsyntax.ConditionalExpr)
	return ok && len(choice.TrueResult.Variables())+len(choice.FalseResult.Variables()) > 0
}
