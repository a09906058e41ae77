package finding

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/text"
)

// An IgnoreComment is one "tflint-ignore:" or "tflint-ignore-file:".
type IgnoreComment struct {
	// Range covers the comment from its marker to its last rule.
	Range text.Range
	// WholeFile is set for tflint-ignore-file, which counts only at the start of a file.
	WholeFile bool
	Rules     []IgnoredRule
}

// An IgnoredRule is one name in a comment.
type IgnoredRule struct {
	Name  RuleName
	Range text.Range
}

const everyRule = "all"

var (
	directive = regexp.MustCompile(`(#|//|/\*)[^\n]*?tflint-ignore(-file)?: ([^\n*/#"]+)`)
	ruleName  = regexp.MustCompile(`(?:^|,)\s*([\w-]+)`)
)

// IgnoreComments returns the ignore comments of a file.
func IgnoreComments(file *text.File) []IgnoreComment {
	if !file.Contains("tflint-ignore") {
		return nil
	}
	var comments []IgnoreComment
	for _, at := range directive.FindAllSubmatchIndex(file.Bytes, -1) {
		comment := IgnoreComment{Range: file.Range(at[0], at[6]), WholeFile: at[4] >= 0}
		for _, name := range ruleName.FindAllSubmatchIndex(file.Bytes[at[6]:at[7]], -1) {
			r := file.Range(at[6]+name[2], at[6]+name[3])
			comment.Rules = append(comment.Rules, IgnoredRule{Name: RuleName(r.Text()), Range: r})
			comment.Range.End = r.End
		}
		if !comment.WholeFile || startsFile(comment.Range) {
			comments = append(comments, comment)
		}
	}
	return comments
}

// startsFile also accepts the "//" key that stands for a comment in JSON.
func startsFile(r text.Range) bool {
	before := bytes.TrimPrefix(r.File.Bytes[:r.Start], []byte(text.BOM))
	return len(before) == 0 || strings.HasSuffix(r.File.Path, ".json") && bytes.HasSuffix(before, []byte(`"`))
}

// A ruleLine is a rule on one line of a file. The line may be anyLine.
type ruleLine struct {
	rule RuleName
	line int
}

const anyLine = 0

// Lines returns where the comment applies: its own line and the next, or anyLine for the whole file.
func (c IgnoreComment) Lines() []int {
	if c.WholeFile {
		return []int{anyLine}
	}
	line := c.Range.StartPosition().Line
	return []int{line, line + 1}
}

// LinesOf is the counterpart of Lines for a range. A comment reaches a range of its file if the two have a line in common.
func LinesOf(r text.Range) []int { return []int{r.StartPosition().Line, anyLine} }

// Ignores holds the rules that the comments of one file silence on each line.
type Ignores map[ruleLine]bool

// IgnoresOf reads the ignore comments of a file.
func IgnoresOf(file *text.File) Ignores {
	ignores := Ignores{}
	for _, comment := range IgnoreComments(file) {
		for _, line := range comment.Lines() {
			for _, rule := range comment.Rules {
				ignores[ruleLine{rule.Name, line}] = true
			}
		}
	}
	return ignores
}

// Covers reports whether a rule's finding at a range of the file is silenced.
func (x Ignores) Covers(rule RuleName, at text.Range) bool {
	return len(x) > 0 && slices.ContainsFunc(LinesOf(at), func(line int) bool {
		return x[ruleLine{rule, line}] || x[ruleLine{everyRule, line}]
	})
}
