package configs

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// native returns a reference as native code of its own, so that JSON's escapes do not shift its parts.
func native(r *ProviderConfigRef) *syntax.Expr {
	spelt, isString := r.Expr.String()
	switch file := (&text.File{Bytes: []byte(spelt)}); {
	case !r.Expr.IsJSON() || !isString:
		return r.Expr
	case strings.Contains(spelt, "${") && r.Form != Bare:
		return syntax.ParseTemplate(file)
	default:
		return syntax.ParseExpression(file)
	}
}

// Unwrapped returns the code inside the parentheses or the "${...}" of a reference.
func Unwrapped(r *ProviderConfigRef) string {
	expr := native(r)
	return strings.TrimSpace(expr.Part(syntax.Unwrap(expr.Node())).Range.Text())
}

// StartsWithAlias reports whether a reference is a bare NAME.ALIAS, whatever constant steps follow.
func StartsWithAlias(r *ProviderConfigRef) bool {
	node, ok := r.Expr.Code().Node().(*hclsyntax.ScopeTraversalExpr)
	if !ok || len(node.Traversal) < 2 {
		return false
	}
	_, ok = node.Traversal[1].(hcl.TraverseAttr)
	return ok
}

const identifier = `([\pL_][\pL\pN_-]*)`

var (
	keyInText       = lazily(`^` + identifier + `\.` + identifier + `\[(.+)\]$`)
	keyInterpolated = lazily(`^` + identifier + `\.` + identifier + `(?:\["?` + eval.Hole + `"?\]|\.` + eval.Hole + `)$`)
	keyAsStep       = lazily(`^` + identifier + `\.` + identifier + `\.` + identifier + `$`)
	plain           = lazily(`^` + identifier + `(?:\.` + identifier + `)?$`)
	leadingName     = lazily(`^` + identifier + `[.\[]`)
)

// lazily spares every start of the program the cost of compiling Unicode classes.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// outline returns the text of a string with a hole for each interpolation, or else the code itself.
func outline(r *ProviderConfigRef) eval.Text {
	expr := native(r)
	switch node := syntax.Unwrap(expr.Node()).(type) {
	case *hclsyntax.TemplateExpr:
		return eval.New(eval.Env{}).Text(expr.Part(node))
	default:
		return eval.Text{Value: expr.Part(node).Range.Text()}
	}
}

// MeantInstance reads "aws.by[each.key]", "aws.by[${each.key}]" and aws.by.blue as a configuration and the code of a key.
func MeantInstance(r *ProviderConfigRef) (configuration addrs.LocalProviderConfig, key string, ok bool) {
	written := outline(r)
	if m := keyInterpolated().FindStringSubmatch(written.Value); m != nil && len(written.Holes) == 1 {
		configuration, key = addrs.LocalProviderConfig{Name: m[1], Alias: m[2]}, written.Holes[0].Range.Text()
	} else if m := keyInText().FindStringSubmatch(written.Value); m != nil && written.Known() {
		configuration, key = addrs.LocalProviderConfig{Name: m[1], Alias: m[2]}, m[3]
	} else if m := keyAsStep().FindStringSubmatch(written.Value); m != nil {
		configuration, key = addrs.LocalProviderConfig{Name: m[1], Alias: m[2]}, `"`+m[3]+`"`
	}
	parsed, isLiteral := syntax.ParseExpression(&text.File{Bytes: []byte(key)}).Node().(*hclsyntax.LiteralValueExpr)
	return configuration, key, !isLiteral || parsed.Val.IsKnown()
}

// MeantProviderConfig returns the configuration that a reference would name if the engines evaluated it in the scope.
// The held configurations stand for their own names, so that aws[each.key] and a conditional have a value.
func MeantProviderConfig(r *ProviderConfigRef, scope *eval.Scope, inScope []addrs.LocalProviderConfig) (addrs.LocalProviderConfig, bool) {
	code := native(r)
	for {
		choice, isChoice := syntax.Unwrap(code.Node()).(*hclsyntax.ConditionalExpr)
		if !isChoice {
			break
		}
		holds, known := scope.Bool(code.Part(choice.Condition))
		if !known {
			return addrs.LocalProviderConfig{}, false
		}
		branch := choice.FalseResult
		if holds {
			branch = choice.TrueResult
		}
		// A default configuration has no value that could stand for it.
		if code = code.Part(branch); slices.Contains(inScope, addrs.LocalProviderConfig{Name: code.Range.Text()}) {
			return addrs.LocalProviderConfig{Name: code.Range.Text()}, true
		}
	}
	aliases := map[string]map[string]cty.Value{}
	for _, local := range inScope {
		if local.Alias == "" || local.Name == "local" {
			continue
		}
		if aliases[local.Name] == nil {
			aliases[local.Name] = map[string]cty.Value{}
		}
		aliases[local.Name][local.Alias] = cty.StringVal(local.String())
	}
	for name, values := range aliases {
		scope = scope.With(name, cty.ObjectVal(values))
	}
	spelt, _ := scope.String(code)
	m := plain().FindStringSubmatch(spelt)
	if m == nil {
		return addrs.LocalProviderConfig{}, false
	}
	return addrs.LocalProviderConfig{Name: m[1], Alias: m[2]}, true
}

// LeadingName returns the local name that a reference starts with, or "".
func LeadingName(r *ProviderConfigRef) string {
	if m := leadingName().FindStringSubmatch(outline(r).Value); m != nil {
		return m[1]
	}
	return ""
}

// RootNames returns the first name of everything that a reference refers to, each once.
func RootNames(r *ProviderConfigRef) []string {
	var roots []string
	for _, traversal := range native(r).Node().Variables() {
		if root := traversal.RootName(); !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	return roots
}

// A RefShape is the kind of expression that stands in the place of a reference, worded to follow "is".
type RefShape string

// The shapes.
const (
	TemplateShape    RefShape = "built from a template"
	ConditionalShape RefShape = "chosen by a condition"
	LookupShape      RefShape = "looked up in a value"
	MalformedShape   RefShape = "not of the form NAME or NAME.ALIAS"
)

// ShapeOf classifies a reference that names no configuration.
func ShapeOf(r *ProviderConfigRef) RefShape {
	switch node := syntax.Unwrap(native(r).Node()).(type) {
	case *hclsyntax.TemplateExpr:
		if !node.IsStringLiteral() {
			return TemplateShape
		}
	case *hclsyntax.ConditionalExpr:
		return ConditionalShape
	case *hclsyntax.FunctionCallExpr, *hclsyntax.IndexExpr, *hclsyntax.RelativeTraversalExpr:
		return LookupShape
	case *hclsyntax.ScopeTraversalExpr:
		if slices.Contains([]string{"var", "local", "each", "count", "data", "module"}, node.Traversal.RootName()) {
			return LookupShape
		}
	}
	return MalformedShape
}

// IsMalformed reports whether a reference that names no configuration is not even an attempt to compute one.
func (r *ProviderConfigRef) IsMalformed() bool {
	return ShapeOf(r) == MalformedShape && r.InstanceKey == nil
}

// Unquoted returns a reference of the form Quoted without its quotes.
func (r *ProviderConfigRef) Unquoted() string {
	inside, _ := r.Expr.String()
	return strings.TrimSpace(inside)
}

// Excerpt returns an expression on one short line.
func Excerpt(expr *syntax.Expr) string {
	const most = 60
	code := []rune(strings.Join(strings.Fields(expr.Range.Text()), " "))
	if len(code) > most {
		return string(code[:most]) + "..."
	}
	return string(code)
}

// NativeExcerpt is Excerpt for an example in native syntax: it takes an expression of JSON out of its string.
func NativeExcerpt(expr *syntax.Expr) string {
	if expr.IsJSON() && !strings.Contains(expr.Range.Text(), `\`) {
		return Excerpt(expr.Part(syntax.Unwrap(expr.Node())))
	}
	return Excerpt(expr)
}
