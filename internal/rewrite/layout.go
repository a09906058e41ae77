package rewrite

import (
	"bytes"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

const (
	blanks     = " \t"
	WhiteSpace = " \t\r\n"
)

func DialectOf(expr *syntax.Expr) syntax.Dialect {
	if expr.IsJSON() {
		return syntax.JSON
	}
	return syntax.Native
}

// lineAt returns the line that holds an offset, without its line end.
func lineAt(file *text.File, offset int) text.Range { return file.Line(file.Position(offset).Line) }

// nextLineStart returns the offset after the line end that follows an offset.
func nextLineStart(file *text.File, offset int) int {
	if i := bytes.IndexByte(file.Bytes[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(file.Bytes)
}

// IndentAt returns the white space that starts the line of an offset.
func IndentAt(file *text.File, offset int) string {
	line := lineAt(file, offset).Text()
	return line[:len(line)-len(strings.TrimLeft(line, blanks))]
}

// StartsLine reports whether only white space stands before an offset on its line.
func StartsLine(file *text.File, offset int) bool {
	return lineAt(file, offset).Start+len(IndentAt(file, offset)) >= offset
}

// restOfLine returns what follows an offset on its line, without white space round it.
func restOfLine(file *text.File, offset int) string {
	return strings.Trim(string(file.Bytes[offset:nextLineStart(file, offset)]), WhiteSpace)
}

// IndentUnit returns one level of the file's indentation: that of the first line after an opening brace.
func IndentUnit(file *text.File) string {
	opened := false
	for line := range strings.Lines(string(file.Bytes)) {
		content := strings.Trim(line, WhiteSpace)
		if indent := line[:len(line)-len(strings.TrimLeft(line, blanks))]; opened && content != "" && indent != "" {
			return indent
		}
		opened = strings.HasSuffix(content, "{") && !strings.HasPrefix(content, "#")
	}
	return "  "
}

// LayOut joins lines in the manner of a file. The first gets no indentation and the last no line end.
func LayOut(file *text.File, indent string, lines []string) string {
	unit, laid := IndentUnit(file), make([]string, len(lines))
	for i, line := range lines {
		content := strings.TrimLeft(line, "\t")
		if laid[i] = strings.Repeat(unit, len(line)-len(content)) + content; i > 0 && line != "" {
			laid[i] = indent + laid[i]
		}
	}
	return strings.Join(laid, file.LineEnd())
}

// NativeBlock returns a top-level block in the manner of a file, without its last line end.
func NativeBlock(file *text.File, block Item) string {
	return LayOut(file, "", ItemLines([]Item{block}, syntax.Native))
}

// oneLine joins lines of JSON for a file that keeps them on one.
func oneLine(lines []string) string { return strings.ReplaceAll(strings.Join(lines, " "), "\t", "") }

// Trimmed returns the range without white space at either end. A blank range shrinks to its start.
func Trimmed(r text.Range) text.Range {
	r.End = r.Start + len(bytes.TrimRight(r.Bytes(), WhiteSpace))
	r.Start = r.End - len(bytes.TrimLeft(r.Bytes(), WhiteSpace))
	return r
}

// Inside returns what lies between a pair of brackets.
func Inside(brackets text.Range) text.Range {
	return brackets.File.Range(brackets.Start+1, brackets.End-1)
}

// HasComment reports whether native code holds a comment.
func HasComment(r text.Range) bool {
	tokens, _ := hclsyntax.LexConfig(r.Bytes(), "", hcl.InitialPos)
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComment {
			return true
		}
	}
	return false
}
