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

// Reaches reports whether a range starts where the comment applies: its own line and the next, or the whole file.
func (c IgnoreComment) Reaches(r text.Range) bool {
	if r.File.Path != c.Range.File.Path {
		return false
	}
	distance := r.StartPosition().Line - c.Range.StartPosition().Line
	return c.WholeFile || distance == 0 || distance == 1
}

// Covers reports whether the comment silences a finding.
func (c IgnoreComment) Covers(f Finding) bool {
	namesRule := func(r IgnoredRule) bool { return r.Name == f.Rule || r.Name == everyRule }
	return c.Reaches(f.Range) && slices.ContainsFunc(c.Rules, namesRule)
}
