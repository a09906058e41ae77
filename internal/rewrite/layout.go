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
	whiteSpace = " \t\r\n"
)

func dialectOf(expr *syntax.Expr) syntax.Dialect {
	if expr.IsJSON() {
		return syntax.JSON
	}
	return syntax.Native
}

// lineAt returns the line that has an offset, without its line end.
func lineAt(file *text.File, offset int) text.Range { return file.Line(file.Position(offset).Line) }

// nextLineStart returns the start of the line after that of an offset, or the end of the file.
func nextLineStart(file *text.File, offset int) int {
	return file.Line(file.Position(offset).Line + 1).Start
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, blanks))] }

// indentAt returns the indentation of the line that has an offset.
func indentAt(file *text.File, offset int) string { return indentOf(lineAt(file, offset).Text()) }

// startsLine reports whether only white space stands before an offset on its line.
func startsLine(file *text.File, offset int) bool {
	return lineAt(file, offset).Start+len(indentAt(file, offset)) >= offset
}

// restOfLine returns what follows an offset on its line, without white space round it.
func restOfLine(file *text.File, offset int) string {
	return strings.Trim(string(file.Bytes[offset:nextLineStart(file, offset)]), whiteSpace)
}

// indentUnit returns one level of the file's indentation: that of the first line after an opening brace.
func indentUnit(file *text.File) string {
	opened := false
	for raw := range bytes.Lines(file.Bytes) {
		line := string(raw)
		content := strings.Trim(line, whiteSpace)
		if indent := indentOf(line); opened && content != "" && indent != "" {
			return indent
		}
		opened = strings.HasSuffix(content, "{") && !strings.HasPrefix(content, "#")
	}
	return "  "
}

// layOut joins lines with the file's line ends, and turns their leading tabs into its unit of indentation.
// The first line gets no indent and the last no line end.
func layOut(file *text.File, indent string, lines []string) string {
	unit, laid := indentUnit(file), make([]string, len(lines))
	for i, line := range lines {
		content := strings.TrimLeft(line, "\t")
		laid[i] = strings.Repeat(unit, len(line)-len(content)) + content
		if i > 0 && line != "" {
			laid[i] = indent + laid[i]
		}
	}
	return strings.Join(laid, file.LineEnd())
}

// BlockText returns a native top-level block with a file's indentation and line ends, and no final line end.
func BlockText(file *text.File, block Item) string {
	return layOut(file, "", itemLines([]Item{block}, syntax.Native))
}

// oneLine joins lines of JSON for a file that keeps them on one.
func oneLine(lines []string) string { return strings.ReplaceAll(strings.Join(lines, " "), "\t", "") }

// trimmed returns the range without white space at either end. A blank range shrinks to its start.
func trimmed(r text.Range) text.Range {
	r.End = r.Start + len(bytes.TrimRight(r.Bytes(), whiteSpace))
	r.Start = r.End - len(bytes.TrimLeft(r.Bytes(), whiteSpace))
	return r
}

// inside returns what lies between a pair of brackets.
func inside(brackets text.Range) text.Range {
	return brackets.File.Range(brackets.Start+1, brackets.End-1)
}

// Comments returns the comments in native code.
func Comments(r text.Range) []string {
	var comments []string
	tokens, _ := hclsyntax.LexConfig(r.Bytes(), "", hcl.InitialPos)
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComment {
			comments = append(comments, strings.TrimRight(string(token.Bytes), whiteSpace))
		}
	}
	return comments
}

// HasCommentBeside reports whether a comment ends the line above a range of native code, or is on the range's own lines.
// A comment that follows other code on the line above belongs to that code.
func HasCommentBeside(r text.Range) bool {
	first := r.StartPosition().Line
	own := r.File.Range(r.Start, lineAt(r.File, r.End).End)
	above := ""
	if first > 1 {
		above = strings.TrimPrefix(trimmed(r.File.Line(first-1)).Text(), text.BOM)
	}
	isComment := strings.HasPrefix(above, "#") || strings.HasPrefix(above, "//") || strings.HasSuffix(above, "*/")
	return isComment || len(Comments(own)) > 0
}
