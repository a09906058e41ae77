package lsp

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/tfwire/tfwire/internal/report"
)

// mostChains keeps a hover readable when hundreds of roots call a module.
const mostChains = 4

func (s *server) hover(params positionParams) (*hover, error) {
	m, targets, err := s.targetsAt(params)
	if len(targets) == 0 {
		return nil, err
	}
	kind, quote, stress := "plaintext", func(plain string) string { return plain }, ""
	if s.client.prefersMarkdown() {
		kind, quote, stress = "markdown", escapeMarkdown, "**"
	}
	show := func(words string) string { return quote(report.Escape(s.mask.Text(words))) }
	var paragraphs []string
	seen := map[string]bool{}
	for _, t := range targets {
		for _, route := range t.routes() {
			chain := t.use.Chain(route, m.paths)
			lines := []string{stress + show(chain.Conclusion) + stress, ""}
			for _, step := range chain.Steps {
				if !step.Range.IsZero() {
					step.Text += " (" + m.paths.Line(step.Range) + ")"
				}
				lines = append(lines, "- "+show(step.Text))
			}
			if paragraph := strings.Join(lines, "\n"); !seen[paragraph] {
				seen[paragraph], paragraphs = true, append(paragraphs, paragraph)
			}
		}
	}
	if more := len(paragraphs) - mostChains; more > 0 {
		paragraphs = append(paragraphs[:mostChains], fmt.Sprintf("And %d more, which tfwire why shows.", more))
	}
	return &hover{Contents: markup{kind, strings.Join(paragraphs, "\n\n")}, Range: s.files.span(targets[0].Range)}, nil
}

// markdownActive matches what could start emphasis, code, a link, HTML or a list. An underscore
// inside a word is left alone: it does nothing there, and some editors show the backslash.
var markdownActive = regexp.MustCompile("[\\\\`*\\[\\]<>&~|$@]|\\b_+|_+\\b|://|www\\.|^[-+#]|^\\d+[.)] ")

func escapeMarkdown(plain string) string {
	return markdownActive.ReplaceAllStringFunc(plain, func(active string) string {
		var escaped strings.Builder
		for _, r := range active {
			if r != 'w' && r != ' ' && (r < '0' || r > '9') {
				escaped.WriteByte('\\')
			}
			escaped.WriteRune(r)
		}
		return escaped.String()
	})
}
