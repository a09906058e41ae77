package lsp

import (
	"bytes"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/text"
)

// ignoring returns the change that silences a finding. It adds the rule to an ignore comment that applies there,
// or else writes a new comment above. It reports false if the file cannot have a comment there, or is generated.
func ignoring(doc *document, f finding.Finding) (text.Change, bool) {
	file, native := doc.file.File, isNative(doc.path)
	isYAML := slices.Contains([]string{".yml", ".yaml"}, filepath.Ext(doc.path))
	generated := configs.IsGenerated(file) || filepath.Base(doc.path) == configs.LockFileName
	if !native && !isYAML || generated || len(file.Bytes) > mostLexed || !doc.isValid() {
		return text.Change{}, false
	}
	insert := func(at text.Range, content string) text.Change {
		return text.Change{Before: file, Edits: []text.Edit{text.Replace(at, content)}}
	}
	for _, comment := range finding.IgnoreComments(file) {
		if !comment.WholeFile && len(comment.Rules) > 0 && slices.Contains(comment.Lines(), f.Range.StartPosition().Line) {
			return insert(comment.Range.Tail(), ", "+string(f.Rule)), true
		}
	}
	line := file.Line(f.Range.StartPosition().Line)
	code := bytes.TrimLeft(line.Bytes(), " \t")
	// A comment would become part of a heredoc, or displace a first line such as #cloud-config.
	isHeader := line.StartPosition().Line == 1 && bytes.HasPrefix(code, []byte("#"))
	if isHeader || native && withinText(file, line.Start) {
		return text.Change{}, false
	}
	indent := line.Text()[:len(line.Bytes())-len(code)]
	change := insert(line.Head(), indent+"# tflint-ignore: "+string(f.Rule)+file.LineEnd())
	if native {
		change = rewrite.Tidy(doc.file.Parse(syntax.Native), change)
	}
	return change, true
}

// withinText reports whether the start of a line lies in a heredoc or a block comment.
func withinText(file *text.File, offset int) bool {
	heredocs := 0
	for _, token := range tokensOf(file.Bytes) {
		switch {
		case token.Range.Start.Byte >= offset:
			return heredocs > 0
		case token.Type == hclsyntax.TokenComment && token.Range.End.Byte > offset:
			return true
		case token.Type == hclsyntax.TokenOHeredoc:
			heredocs++
		case token.Type == hclsyntax.TokenCHeredoc:
			heredocs--
		}
	}
	return false
}
