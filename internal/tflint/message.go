package tflint

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/text"
)

// message puts on one line all that a reader needs, since tflint shows nothing else of a finding.
func (p place) message(f finding.Finding, hostFixes bool) string {
	var sentences []string
	if places := p.relatedPlaces(f); len(places) > 0 {
		f.Message += " (see " + strings.Join(places, ", ") + ")"
	}
	// Where a safe fix does the work, instructions for doing it by hand are noise.
	if f.Help != "" && (f.Fix == nil || !f.Fix.Safe) {
		sentences = append(sentences, flatten(f.Help))
	}
	if f.Fix != nil && !hostFixes {
		command := report.FixCommand(f.Fix.Safe)
		if dir := p.name(f.Dir); !filepath.IsLocal(dir) {
			command += " " + filepath.ToSlash(dir)
		}
		sentences = append(sentences, fmt.Sprintf("Run `%s` to %s.", command, f.Fix.Title))
	}
	if len(sentences) == 0 {
		return f.Message
	}
	return f.Message + ". " + strings.Join(sentences, " ")
}

func (p place) relatedPlaces(f finding.Finding) []string {
	const most = 3
	var places []string
	for _, related := range f.FewRelated() {
		if at := p.line(related.Range); at != p.line(f.Range) && !slices.Contains(places, at) && len(places) < most {
			places = append(places, at)
		}
	}
	return places
}

func (p place) line(r text.Range) string {
	return fmt.Sprintf("%s:%d", filepath.ToSlash(p.name(r.File.Path)), r.StartPosition().Line)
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
