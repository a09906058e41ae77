package check

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/hcl/syntax"
	"github.com/tfwire/tfwire/internal/rewrite"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

// A draft is the files in memory after some fixes, with their analysis.
type draft struct {
	*analysis
	// changes turns the files as they were read into the draft.
	changes map[string]text.Change
	applied []finding.Finding
}

// with returns the draft after one more batch of fixes, and a store of its files. It is not yet analysed.
func (d *draft) with(batch []finding.Finding) (*draft, *vfs.Store) {
	next := &draft{changes: maps.Clone(d.changes), applied: slices.Concat(d.applied, batch)}
	var edits text.EditSet
	for _, f := range batch {
		edits.Add(f.Fix.Edits)
	}
	overlay := vfs.Overlay{}
	for _, change := range tidy(d.graph.Store, edits.All) {
		path := change.Path()
		overlay[path] = vfs.NewFile(path, change.After())
		if earlier, changed := next.changes[path]; changed {
			change = earlier.Then(change)
		}
		next.changes[path] = change
	}
	return next, d.graph.Store.With(overlay)
}

// tidy groups edits by file and keeps formatted HCL formatted.
func tidy(store *vfs.Store, edits []text.Edit) []text.Change {
	changes := text.Changes(edits)
	for i, change := range changes {
		path := change.Path()
		extension := filepath.Ext(path)
		native := extension == ".hcl" || extension != ".json" && configs.IsConfigFile(filepath.Base(path))
		if file, err := store.Read(path); err == nil && native {
			changes[i] = rewrite.Tidy(file.Parse(syntax.Native), change)
		}
	}
	return changes
}

// pickBatch returns the wanted findings whose fixes can be applied together.
func pickBatch(findings []finding.Finding, wanted func(finding.Finding) bool) []finding.Finding {
	var batch []finding.Finding
	var edits text.EditSet
	for _, f := range findings {
		if f.Fix != nil && wanted(f) && edits.Add(f.Fix.Edits) {
			batch = append(batch, f)
		}
	}
	return batch
}
