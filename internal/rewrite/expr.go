package rewrite

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// Set gives an expression a new value.
func (p *Plan) Set(expr *syntax.Expr, value Value) *Plan {
	file, lines := expr.Range.File, value.lines(dialectOf(expr))
	if expr.IsJSON() && isOneLine(file) {
		return p.Replace(expr.Range, oneLine(lines))
	}
	return p.Replace(expr.Range, layOut(file, indentAt(file, expr.Range.Start), lines))
}

// SetArguments gives arguments of a block new values. Those that are absent are added at its start.
func (p *Plan) SetArguments(block *syntax.Block, items ...Item) *Plan {
	var absent []Item
	for _, item := range items {
		if argument := block.Attribute(item.Key); argument != nil {
			p.Set(&argument.Value, item.Value)
		} else {
			absent = append(absent, item)
		}
	}
	if len(absent) == 0 {
		return p
	}
	return p.Add(bodyOf(block).prepend(itemLines(absent, block.Dialect))...)
}

// WrapInCall makes a whole expression the argument of a function: "${x}" becomes f("${x}").
func (p *Plan) WrapInCall(expr *syntax.Expr, function string) *Plan {
	if !expr.IsJSON() {
		return p.Add(text.Replace(expr.Range.Head(), function+"("), text.Replace(expr.Range.Tail(), ")"))
	}
	if content, isString := expr.String(); isString {
		template := syntax.ParseTemplate(&text.File{Bytes: []byte(content)})
		return p.Set(expr, Expression(function+"("+template.Part(syntax.Unwrap(template.Node())).Range.Text()+")"))
	}
	// JSON without escapes or interpolations is native code too.
	if code := expr.Range.Text(); !strings.ContainsAny(code, `\$%`) {
		return p.Set(expr, Expression(function+"("+lineBreak.ReplaceAllString(code, "")+")"))
	}
	return p.Abandon()
}

var lineBreak = regexp.MustCompile(`\s*\n\s*`)

// AddCall is WrapInCall inside any interpolation or parentheses: "${x}" becomes "${f(x)}".
func (p *Plan) AddCall(expr *syntax.Expr, function string) *Plan {
	inner := eval.Inner(expr).Range
	if bytes.HasPrefix(inner.Bytes(), []byte("<<")) { // the closing word of a heredoc needs a line of its own
		end := inner.File.Line(inner.EndPosition().Line).Tail()
		return p.Add(text.Replace(inner.Head(), function+"("), text.Replace(end, inner.File.LineEnd()+")"))
	}
	if _, hasParts := eval.Inner(expr).Node().(*hclsyntax.TemplateExpr); hasParts && expr.IsJSON() {
		return p.Abandon()
	}
	if expr.IsJSON() {
		// Escapes shift the offsets within a JSON string, so the braces are found in its text.
		if code := expr.Range.Text(); !strings.HasPrefix(code, `"${`) || !strings.HasSuffix(code, `}"`) {
			return p.Abandon()
		}
		inner = expr.Range.File.Range(expr.Range.Start+len(`"${`), expr.Range.End-len(`}"`))
	}
	return p.Add(text.Replace(inner, function+"("+inner.Text()+")"))
}

// RemoveCall replaces a function call with its only argument.
func (p *Plan) RemoveCall(call, argument *syntax.Expr, function string) *Plan {
	code := call.Range.Text()
	if !strings.HasPrefix(code, function) || !strings.HasSuffix(code, ")") || strings.Contains(code, `\`) {
		return p.Abandon()
	}
	if strings.Contains(argument.Range.Text(), "\n") {
		return p.Replace(call.Range, "("+argument.Range.Text()+")")
	}
	return p.Replace(call.Range, argument.Range.Text())
}

// PrependLine gives a string a new first line. The line must have no character that needs escaping.
func (p *Plan) PrependLine(expr *syntax.Expr, line string) *Plan {
	r, code := expr.Range, expr.Range.Text()
	_, isTemplate := expr.Node().(*hclsyntax.TemplateExpr)
	_, isInterpolation := expr.Node().(*hclsyntax.TemplateWrapExpr)
	switch isString := isTemplate || isInterpolation; {
	case expr.IsJSON(), isString && strings.HasPrefix(code, `"`):
		return p.Add(text.Replace(r.File.Range(r.Start+1, r.Start+1), line+`\n`))
	case isString && strings.HasPrefix(code, "<<"):
		body := r.File.Range(nextLineStart(r.File, r.Start), lineAt(r.File, r.End).Start)
		return p.Add(text.Replace(body.Head(), leastIndent(body.Text())+line+r.File.LineEnd()))
	}
	return p.Add(text.Replace(r, `"`+line+`\n${`+code+`}"`))
}

// leastIndent returns the indentation that all the lines of a heredoc share, blank ones aside.
func leastIndent(body string) (least string) {
	seen := false
	for line := range strings.Lines(body) {
		if strings.Trim(line, whiteSpace) != "" && (!seen || len(indentOf(line)) < len(least)) {
			least, seen = indentOf(line), true
		}
	}
	return least
}

// A StringSyntax parses the content of a JSON string: syntax.ParseTemplate, or syntax.ParseExpression for a reference.
type StringSyntax func(*text.File) *syntax.Expr

// EditCode calls edit for the native code of an expression, with the plan that is to take the changes.
// In JSON that is each string: it is decoded, edited and encoded again, because escapes shift its offsets.
func (p *Plan) EditCode(expr *syntax.Expr, parse StringSyntax, edit func(*Plan, *syntax.Expr) error) error {
	if !expr.IsJSON() {
		return edit(p, expr)
	}
	if content, isString := expr.String(); isString {
		inner, code := new(Plan), parse(&text.File{Bytes: []byte(content)})
		err := edit(inner, code)
		if len(inner.edits) > 0 {
			p.Add(text.Replace(expr.Range, jsonString(inner.Apply(code.Range))))
		}
		return err
	}
	for _, part := range partsOf(expr) {
		if part.key != nil {
			if err := p.EditCode(part.key, parse, edit); err != nil {
				return err
			}
		}
		if err := p.EditCode(part.value, parse, edit); err != nil {
			return err
		}
	}
	return nil
}
