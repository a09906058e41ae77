package rename

import (
	"fmt"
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
	if written.Text() != generated.Text() || !around.Written().Contains(written) {
		return e, false
	}
	if !strings.ContainsAny(e.Text, "\"\n") {
		return text.Replace(written, e.Text), true
	}
	// New code needs no escapes if the line stands as it is in a heredoc or a file. A heredoc may indent it further.
	line := generated.File.Line(generated.StartPosition().Line)
	writtenLine := written.File.Line(written.StartPosition().Line)
	indent, isSameLine := strings.CutSuffix(writtenLine.Text(), line.Text())
	lines := strings.SplitAfter(strings.ReplaceAll(e.Text, "\r\n", "\n"), "\n")
	atLineStart := generated.Start == line.Start
	for i, added := range lines {
		isLast := i == len(lines)-1
		if (i > 0 || atLineStart) && added != "\n" && (added != "" || isLast && !atLineStart) {
			lines[i] = indent + added
		}
	}
	if atLineStart {
		written.Start = writtenLine.Start
		if generated.End == generated.File.Line(generated.EndPosition().Line).Start {
			written.End = written.Start
			if generated.End > generated.Start {
				written.End = written.File.Line(written.StartPosition().Line + strings.Count(generated.Text(), "\n")).Start
			}
		}
	}
	code := strings.ReplaceAll(strings.Join(lines, ""), "\n", written.File.LineEnd())
	return text.Replace(written, code), isSameLine && strings.TrimSpace(indent) == ""
}
