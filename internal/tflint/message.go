package tflint

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/text"
)

// message puts on one line all that a reader needs, since tflint shows nothing else of a finding.
func (l location) message(from *check.Result, f finding.Finding, tflintCanFix bool) string {
	const mostRelated = 3 // more would drown the message
	var sentences, related []string
	for _, other := range f.FewRelated() {
		at := l.line(other.Range)
		if at != l.line(f.Range) && !slices.Contains(related, at) && len(related) < mostRelated {
			related = append(related, at)
		}
	}
	if len(related) > 0 {
		f.Message += " (see " + strings.Join(related, ", ") + ")"
	}
	// Where a safe fix does the work, instructions for doing it by hand are noise.
	if f.Help != "" && (f.Fix == nil || !f.Fix.Safe) {
		sentences = append(sentences, flatten(f.Help))
	}
	if f.Fix != nil && !tflintCanFix {
		command := report.FixCommand(from, f.Fix.Safe)
		if dir := l.name(f.Dir); !filepath.IsLocal(dir) {
			command += " " + filepath.ToSlash(dir)
		}
		sentences = append(sentences, fmt.Sprintf("Run `%s` to %s.", command, f.Fix.Title))
	}
	sentences = append(sentences, report.FixNotes(f)...)
	if tflintCanFix && f.Fix != nil {
		for _, task := range f.Fix.ByHand {
			if task.Command != "" {
				sentences = append(sentences, fmt.Sprintf("After the fix, run `%s` in %s.", task.Command, filepath.ToSlash(l.name(task.Root))))
			}
		}
	}
	if len(sentences) == 0 {
		return f.Message
	}
	return f.Message + ". " + strings.Join(sentences, " ")
}

func (l location) line(r text.Range) string {
	return fmt.Sprintf("%s:%d", filepath.ToSlash(l.name(r.File.Path)), r.StartPosition().Line)
}

// flatten joins the lines of a finding's help. Each block or statement of code goes between backticks.
func flatten(help string) string {
	var parts []string
	var code string
	for line := range strings.Lines(help) {
		words := strings.Join(strings.Fields(line), " ")
		switch {
		case words == "":
			continue
		case !strings.HasPrefix(line, "  "):
			parts = append(parts, words)
			continue
		case code == "":
			code = words
		case strings.ContainsAny(code[len(code)-1:], "{[,") || strings.ContainsAny(words[:1], "}]"):
			code += " " + words
		default:
			code += ", " + words
		}
		if strings.Count(code, "{") <= strings.Count(code, "}") {
			parts, code = append(parts, "`"+code+"`"), ""
		}
	}
	if code != "" {
		parts = append(parts, "`"+code+"`")
	}
	return strings.Join(parts, " ")
}
