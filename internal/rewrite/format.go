package rewrite

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/text"
)

// Tidy adds to a change the white space that keeps the changed blocks as terraform fmt would leave them.
// The document is the file before the change. A block that was not formatted before is left as it is.
func Tidy(doc *syntax.Document, change text.Change) text.Change {
	after := &text.File{Path: change.Path(), Bytes: change.After()}
	spacing := text.Change{Before: after}
	// A comment after a closing brace is aligned with comments on other lines, so the whole file is formatted.
	if slices.ContainsFunc(doc.Blocks, commentFollows) && isFormatted(withoutBOM(doc.File)) {
		spacing.Edits = respace(withoutBOM(after))
	} else {
		spacing.Edits = respaceBlocks(doc, change, after)
	}
	if len(spacing.Edits) == 0 {
		return change
	}
	return change.Then(spacing)
}

func commentFollows(block *syntax.Block) bool {
	rest := bytes.TrimLeft(block.Braces.File.Bytes[block.Braces.End:], " \t")
	return len(rest) > 0 && (rest[0] == '#' || rest[0] == '/')
}

func withoutBOM(file *text.File) text.Range { return file.Range(file.Line(1).Start, len(file.Bytes)) }

func isFormatted(r text.Range) bool { return bytes.Equal(hclwrite.Format(r.Bytes()), r.Bytes()) }

// respaceBlocks returns the edits that format each changed block that was formatted.
func respaceBlocks(doc *syntax.Document, change text.Change, after *text.File) []text.Edit {
	var edits []text.Edit
	next, grown := 0, 0
	skipTo := func(limit int) {
		for ; next < len(change.Edits) && change.Edits[next].Range.Start < limit; next++ {
			e := change.Edits[next]
			grown += len(e.Text) - (e.Range.End - e.Range.Start)
		}
	}
	for _, block := range doc.Blocks {
		whole := block.Range()
		skipTo(whole.Start)
		first, start := next, whole.Start+grown
		overlapsStart := first > 0 && change.Edits[first-1].Range.End > whole.Start
		skipTo(whole.End)
		if next == first || overlapsStart || change.Edits[next-1].Range.End > whole.End || !isFormatted(whole) {
			continue
		}
		edits = append(edits, respace(after.Range(start, whole.End+grown))...)
	}
	return edits
}

// respace returns the edits that format a range, each a run of blanks.
func respace(r text.Range) []text.Edit {
	var edits []text.Edit
	have, want := r.Bytes(), hclwrite.Format(r.Bytes())
	for len(have) > 0 || len(want) > 0 {
		haveRest, wantRest := bytes.TrimLeft(have, blanks), bytes.TrimLeft(want, blanks)
		if run := want[:len(want)-len(wantRest)]; !bytes.Equal(have[:len(have)-len(haveRest)], run) {
			edits = append(edits, text.Replace(r.File.Range(r.End-len(have), r.End-len(haveRest)), string(run)))
		}
		if len(haveRest) == 0 && len(wantRest) == 0 {
			break
		}
		if len(haveRest) == 0 || len(wantRest) == 0 || haveRest[0] != wantRest[0] {
			return nil // the formatter changed more than blanks
		}
		have, want = haveRest[1:], wantRest[1:]
	}
	return edits
}

// Format returns a whole document as a person would commit it: formatted, and with one final line end.
func Format(doc *syntax.Document) string {
	code := doc.File.Bytes
	var indented bytes.Buffer
	if doc.Dialect == syntax.Native {
		code = hclwrite.Format(code)
	} else if isOneLine(doc.File) && json.Indent(&indented, code, "", "  ") == nil {
		code = indented.Bytes()
	}
	return strings.Trim(string(code), whiteSpace) + doc.File.LineEnd()
}
