package rename

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/text"
)

// asWritten turns the edits of text that Terragrunt generates into edits of the code that generates it.
func asWritten(edits []text.Edit) ([]text.Edit, error) {
	written := make([]text.Edit, len(edits))
	for i, e := range edits {
		if e.Range.Generated() {
			var ok bool
			if e, ok = inGenerator(e); !ok {
				return nil, fmt.Errorf("%s generates the text that must change, but does not write it out; edit it by hand", position(edits[i].Range))
			}
		}
		written[i] = e
	}
	return written, nil
}

// inGenerator takes an edit to where its text is written out, together with what stands round it.
// A value that is interpolated there may have other uses, so it is left alone.
func inGenerator(e text.Edit) (text.Edit, bool) {
	generated, written := e.Range, e.Range.Written()
	around := generated.File.Range(max(generated.Start-1, 0), min(generated.End+1, len(generated.File.Bytes)))
	if !around.Written().Contains(written) {
		return e, false
	}
	if !strings.ContainsAny(e.Text+generated.Text(), "\"\n") {
		return text.Replace(written, e.Text), written.Text() == generated.Text()
	}
	start, indent, startsPlainly := inHeredoc(generated.Head())
	end, _, endsPlainly := inHeredoc(generated.Tail())
	if !startsPlainly || !endsPlainly || start.File != end.File || start.Start > end.Start {
		return e, false
	}
	written = start.To(end)
	lines := strings.Split(strings.ReplaceAll(e.Text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		startsLine := i > 0 || start.StartPosition().Column == 1
		goesOn := i == len(lines)-1 && end.StartPosition().Column > 1
		if startsLine && (line != "" || goesOn) {
			lines[i] = indent + line
		}
	}
	isSameCode := slices.Equal(strings.Fields(written.Text()), strings.Fields(generated.Text()))
	return text.Replace(written, strings.Join(lines, written.File.LineEnd())), isSameCode
}

// inHeredoc finds a point of generated text in a heredoc or a file, where new code needs no escapes, and returns
// the indentation that the heredoc strips. The start of a line stays one. It fails in a quoted string.
func inHeredoc(point text.Range) (written text.Range, indent string, ok bool) {
	written = point.Written().Head()
	line, writtenLine := point.File.Line(point.StartPosition().Line), written.File.Line(written.StartPosition().Line)
	before := line.Head().To(point).Text()
	indent, _ = strings.CutSuffix(indentOf(writtenLine.Text()), indentOf(line.Text()))
	ok = strings.TrimSpace(writtenLine.Head().To(written).Text()) == strings.TrimSpace(before) &&
		strings.HasPrefix(writtenLine.Text(), indent+before)
	at := writtenLine.Start
	if before != "" {
		at += len(indent + before)
	}
	return written.File.Range(at, at), indent, ok
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }
