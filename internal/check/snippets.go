package check

import (
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/text"
)

// fixesSnippets reports whether a finding's fix would edit snippets, which nobody runs as they stand.
// A file of theirs that the finding's module has through a link counts as that module's.
func (a *analysis) fixesSnippets(f finding.Finding) bool {
	snippets := a.graph.Snippets
	return snippets[f.Dir] != nil || slices.ContainsFunc(f.Fix.Edits, func(e text.Edit) bool {
		return snippets[filepath.Dir(e.Path())] != nil && e.Path() != f.Range.File.Path
	})
}

// oneForAlternatives keeps only the gravest finding of a directory whose files are used one at a time.
// The rules have read those files together, so most of their findings say the same.
func (a *analysis) oneForAlternatives(findings []finding.Finding) (kept []finding.Finding) {
	indexOf := map[string]int{}
	for _, f := range findings {
		if snippets := a.graph.Snippets[f.Dir]; snippets == nil || !snippets.Alternatives() {
			kept = append(kept, f)
			continue
		}
		i, seen := indexOf[f.Dir]
		if seen && kept[i].Severity >= f.Severity {
			continue
		}
		if !seen {
			i, kept = len(kept), append(kept, f)
		}
		f.Help = "The files of this directory repeat one another, so they seem to be used one at a time. " +
			"If they are one module, list it in the setting roots to see all its findings."
		indexOf[f.Dir], kept[i] = i, f
	}
	return kept
}
