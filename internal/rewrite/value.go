package rewrite

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/hcl/eval"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// AddCall makes an expression the argument of a function.
func (p *Plan) AddCall(expr *syntax.Expr, function string) *Plan {
	inner := eval.Inner(expr).Range
	if expr.IsJSON() {
		// Escapes shift the places within a JSON string, so the braces are found in its text.
		if code := expr.Range.Text(); !strings.HasPrefix(code, `"${`) || !strings.HasSuffix(code, `}"`) {
			return p.Abandon()
		}
		inner = expr.Range.File.Range(expr.Range.Start+len(`"${`), expr.Range.End-len(`}"`))
	}
	return p.Add(text.Replace(inner, function+"("+inner.Text()+")"))
}

// RemoveCall puts the only argument of a call in its place.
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

// SetArguments is SetArgument for several arguments, which may all be new.
func (p *Plan) SetArguments(block *syntax.Block, members ...Item) *Plan {
	var absent []Item
	for _, member := range members {
		if argument := block.Attribute(member.Key); argument != nil {
			p.Set(&argument.Value, member.Value)
		} else {
			absent = append(absent, member)
		}
	}
	if len(absent) == 0 {
		return p
	}
	return p.Prepend(block, absent...)
}

// PrependLine gives a string a new first line, which must need no escape.
func (p *Plan) PrependLine(expr *syntax.Expr, line string) *Plan {
	r, code := expr.Range, expr.Range.Text()
	_, isTemplate := expr.Node().(*hclsyntax.TemplateExpr)
	_, isInterpolation := expr.Node().(*hclsyntax.TemplateWrapExpr)
	switch {
	case expr.IsJSON() || (isTemplate || isInterpolation) && strings.HasPrefix(code, `"`):
		return p.Add(text.Replace(r.File.Range(r.Start+1, r.Start+1), line+`\n`))
	case (isTemplate || isInterpolation) && strings.HasPrefix(code, "<<"):
		body := r.File.Range(nextLineStart(r.File, r.Start), lineAt(r.File, r.End).Start)
		return p.Add(text.Replace(body.Head(), leastIndent(body.Text())+line+r.File.LineEnd()))
	}
	return p.Add(text.Replace(r, `"`+line+`\n${`+code+`}"`))
}

// leastIndent returns what a heredoc takes off each of its lines.
func leastIndent(body string) (least string) {
	seen := false
	for line := range strings.Lines(body) {
		indent := line[:len(line)-len(strings.TrimLeft(line, blanks))]
		if strings.Trim(line, WhiteSpace) != "" && (!seen || len(indent) < len(least)) {
			least, seen = indent, true
		}
	}
	return least
}
