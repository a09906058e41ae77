package rewrite

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// AddEquals turns a block that was meant as an argument into one.
func (p *Plan) AddEquals(name text.Range) *Plan { return p.Add(text.Replace(name.Tail(), " =")) }

// DropEquals turns an argument that was meant as a block into one.
func (p *Plan) DropEquals(block *syntax.Block) *Plan {
	file := block.Header.File
	for _, argument := range block.Attributes {
		if end := argument.Value.Range.End; file.Bytes[end] == ',' {
			p.Replace(file.Range(end, end+1), "")
		}
	}
	return p.Replace(file.Range(block.Header.End, block.Braces.Start), " ")
}

var lineBreak = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\s*\n\s*`) })

// WrapInCall makes an expression the argument of a function.
func (p *Plan) WrapInCall(expr *syntax.Expr, function string) *Plan {
	if !expr.IsJSON() {
		return p.Add(text.Replace(expr.Range.Head(), function+"("), text.Replace(expr.Range.Tail(), ")"))
	}
	if spelt, isString := expr.String(); isString {
		template := syntax.ParseTemplate(&text.File{Bytes: []byte(spelt)})
		return p.Set(expr, Expression(function+"("+template.Part(syntax.Unwrap(template.Node())).Range.Text()+")"))
	}
	// JSON without escapes or interpolations is native code too.
	if code := expr.Range.Text(); !strings.ContainsAny(code, `\$%`) {
		return p.Set(expr, Expression(function+"("+lineBreak().ReplaceAllString(code, "")+")"))
	}
	return p.Abandon()
}

// ReplaceWord replaces the first occurrence of a word in a range.
func (p *Plan) ReplaceWord(r text.Range, old, with string) *Plan {
	at := bytes.Index(r.Bytes(), []byte(old))
	if at < 0 {
		return p.Abandon()
	}
	return p.Replace(r.File.Range(r.Start+at, r.Start+at+len(old)), with)
}
