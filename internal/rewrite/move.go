package rewrite

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

var (
	// lineComment leaves out the last line of a /* */ comment, whatever that starts with.
	lineComment = regexp.MustCompile(`^(#|//)([^*]|\*[^/]|\*$)*$`)
	aboutFile   = regexp.MustCompile(`(?i)copyright|licen[cs]e|tflint-ignore-file`)
)

// CutBlock removes a native top-level block with the comment lines right above it, and returns their text.
// A comment that is about the whole file stays.
func (p *Plan) CutBlock(block *syntax.Block) string {
	file, whole := block.Header.File, block.Range()
	for line := whole.StartPosition().Line - 1; line > 0 && startsLine(file, block.Header.Start); line-- {
		above := trimmed(file.Line(line))
		if !lineComment.Match(above.Bytes()) {
			break
		}
		whole.Start = above.Start
	}
	if aboutFile.Match(file.Bytes[whole.Start:block.Header.Start]) {
		whole = block.Range()
	}
	p.Replace(withSurroundings(whole), "")
	return whole.Text()
}

// InsertCodeAfter adds top-level blocks, which have LF line ends, after a native block and a blank line.
// Their names tell them from the blocks that other fixes add there.
func (p *Plan) InsertCodeAfter(block *syntax.Block, code string, names []string) *Plan {
	file := block.Header.File
	if strings.Contains(restOfLine(file, block.Braces.End), "/*") { // the comment may go on below
		return p.AppendCode(file, code)
	}
	code = strings.ReplaceAll("\n\n"+code, "\n", file.LineEnd())
	return p.Add(text.Edit{Range: lineAt(file, block.Braces.End).Tail(), Text: code, Items: strings.Join(names, " ")})
}

// NativeCode returns an expression of either dialect in native syntax. It fails for JSON that mixes escapes and templates.
func NativeCode(expr *syntax.Expr) (code string, ok bool) {
	code = expr.Range.Text()
	if !expr.IsJSON() || !strings.Contains(code, `\`) {
		return code, true // JSON without escapes is native code too
	}
	if value, diags := expr.Node().Value(nil); !diags.HasErrors() && value.IsWhollyKnown() {
		return string(hclwrite.TokensForValue(value).Bytes()), true
	}
	content, isString := expr.String()
	template := syntax.ParseTemplate(&text.File{Bytes: []byte(content)})
	if wrapped, isOneInterpolation := template.Node().(*hclsyntax.TemplateWrapExpr); isString && isOneInterpolation {
		return template.Part(wrapped.Wrapped).Range.Text(), true
	}
	return "", false
}

// ReplaceOperand puts a native value in the place of a reference, or of its first steps, within a native expression.
// It adds parentheses where they are needed, and joins a string with the template round it.
func (p *Plan) ReplaceOperand(within *syntax.Expr, old text.Range, value *syntax.Expr) *Plan {
	before, after := old.File.Bytes[:old.Start], old.File.Bytes[old.End:]
	isInterpolated := bytes.HasSuffix(before, []byte("${")) && bytes.HasPrefix(after, []byte("}"))
	_, isTemplate := value.Node().(*hclsyntax.TemplateExpr)
	code := value.Range.Text()
	switch {
	case eval.Inner(within).Range == old && (isTemplate && within.Range == old || !strings.Contains(code, "\n")):
		return p.Replace(within.Range, code)
	case isInterpolated && isTemplate && joinsTemplate(within.Range.Text(), code):
		return p.Replace(old.File.Range(old.Start-len("${"), old.End+len("}")), code[1:len(code)-1])
	case isInterpolated:
		return p.Replace(old, Argument(value))
	}
	return p.Replace(old, Operand(value))
}

// notJoinable matches what gives text another meaning in a template: a heredoc, a strip marker, or half of "${" or "%{".
var notJoinable = regexp.MustCompile(`<<|~|[$%]"$|^"\{|^""$|[$%]\$\{`)

// joinsTemplate reports whether the content of a quoted template can stand for an interpolation in another.
func joinsTemplate(outer, inner string) bool {
	return !notJoinable.MatchString(outer) && !notJoinable.MatchString(inner)
}

// Operand returns native code in a form that an operator or a further step can follow.
func Operand(expr *syntax.Expr) string {
	switch expr.Node().(type) {
	case *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr, *hclsyntax.ConditionalExpr, *hclsyntax.SplatExpr:
		return "(" + Argument(expr) + ")"
	}
	if code := expr.Range.Text(); !strings.HasPrefix(code, "<<") {
		return code
	}
	return "(" + Argument(expr) + ")"
}

// Argument returns native code in a form that a closing bracket can follow. The last word of a heredoc needs a line of its own.
func Argument(expr *syntax.Expr) string {
	code := expr.Range.Text()
	if strings.Contains(code, "<<") && strings.Contains(code, "\n") {
		return code + "\n"
	}
	return code
}
