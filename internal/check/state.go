package check

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A state is the files after some fixes, in memory.
type state struct {
	*analysis
	// changes leads from the files as they were read to this state.
	changes map[string]text.Change
	applied []finding.Finding
}

// with returns the files after one more round of edits. The result is not yet analysed.
func (s *state) with(batch []finding.Finding) (*state, *vfs.Store) {
	next := &state{changes: maps.Clone(s.changes), applied: slices.Concat(s.applied, batch)}
	var edits []text.Edit
	byPath := map[string][]text.Edit{}
	for _, f := range batch {
		for _, e := range f.Fix.Edits {
			if !slices.ContainsFunc(byPath[e.Path()], e.Equal) {
				edits, byPath[e.Path()] = append(edits, e), append(byPath[e.Path()], e)
			}
		}
	}
	overlay := vfs.Overlay{}
	for _, change := range tidy(s.graph.Store, edits) {
		path := change.Path()
		if overlay[path] = nil; !change.Deletes() {
			overlay[path] = vfs.NewFile(path, change.After())
		}
		if earlier, changed := next.changes[path]; changed {
			change = earlier.Then(change)
		}
		if next.changes[path] = change; len(change.Edits) == 0 {
			delete(next.changes, path)
		}
	}
	return next, s.graph.Store.With(overlay)
}

// tidy groups edits by file and keeps formatted HCL formatted.
func tidy(store *vfs.Store, edits []text.Edit) []text.Change {
	changes := text.Changes(edits)
	for i, change := range changes {
		path := change.Path()
		native := strings.HasSuffix(path, ".hcl") || configs.IsConfigFile(filepath.Base(path)) && !strings.HasSuffix(path, ".json")
		if file, err := store.Read(path); err == nil && native && !change.Deletes() {
			changes[i] = rewrite.Tidy(file.Parse(syntax.Native), change)
		}
	}
	return changes
}

// pickBatch returns the wanted findings whose fixes can be applied together.
func pickBatch(findings []finding.Finding, wanted func(finding.Finding) bool) []finding.Finding {
	var batch []finding.Finding
	taken := map[string][]text.Edit{}
	for _, f := range findings {
		if f.Fix == nil || !wanted(f) || slices.ContainsFunc(f.Fix.Edits, func(e text.Edit) bool {
			return !slices.ContainsFunc(taken[e.Path()], e.Equal) && slices.ContainsFunc(taken[e.Path()], e.Touches)
		}) {
			continue
		}
		batch = append(batch, f)
		for _, e := range f.Fix.Edits {
			taken[e.Path()] = append(taken[e.Path()], e)
		}
	}
	return batch
}
