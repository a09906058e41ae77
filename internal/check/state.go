package check

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/edit"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/module"
	"github.com/tfwire/tfwire/internal/repair"
	"github.com/tfwire/tfwire/internal/source"
	"github.com/tfwire/tfwire/internal/syntax"
)

// A state is the files after some fixes, in memory.
type state struct {
	*analysis
	// changes leads from the files as they were read to this state.
	changes map[string]edit.Change
	applied []finding.Finding
}

// with returns the files after one more round of edits. The result is not yet analysed.
func (s *state) with(batch []finding.Finding) (*state, *source.Store) {
	next := &state{changes: maps.Clone(s.changes), applied: slices.Concat(s.applied, batch)}
	var edits []edit.Edit
	byPath := map[string][]edit.Edit{}
	for _, f := range batch {
		for _, e := range f.Fix.Edits {
			if !slices.ContainsFunc(byPath[e.Path()], e.Equal) {
				edits, byPath[e.Path()] = append(edits, e), append(byPath[e.Path()], e)
			}
		}
	}
	overlay := source.Overlay{}
	for _, change := range tidy(s.graph.Store, edits) {
		path := change.Path()
		if overlay[path] = nil; !change.Deletes() {
			overlay[path] = source.NewFile(path, change.After())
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
func tidy(store *source.Store, edits []edit.Edit) []edit.Change {
	changes := edit.Changes(edits)
	for i, change := range changes {
		path := change.Path()
		native := strings.HasSuffix(path, ".hcl") || module.IsConfigFile(filepath.Base(path)) && !strings.HasSuffix(path, ".json")
		if file, err := store.Read(path); err == nil && native && !change.Deletes() {
			changes[i] = repair.Tidy(file.Parse(syntax.Native), change)
		}
	}
	return changes
}

// pickBatch returns the wanted findings whose fixes can be applied together.
func pickBatch(findings []finding.Finding, wanted func(finding.Finding) bool) []finding.Finding {
	var batch []finding.Finding
	taken := map[string][]edit.Edit{}
	for _, f := range findings {
		if f.Fix == nil || !wanted(f) || slices.ContainsFunc(f.Fix.Edits, func(e edit.Edit) bool {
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
