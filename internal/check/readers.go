package check

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/wiring"
	"github.com/tfwire/tfwire/rules"
)

// A rootKey finds the same root in two analyses.
type rootKey struct {
	dir    string
	engine addrs.Engine
	branch int
}

func rootKeyOf(root *wiring.Root) rootKey { return rootKey{root.Dir, root.Engine(), root.Branch()} }

// A rootIndex answers what a trial asks about the roots of one analysis.
type rootIndex struct {
	byKey map[rootKey]*wiring.Root
	// byPath holds the roots that read a file, or the files of a directory.
	byPath map[string][]rootKey
	// errors holds every error of each root, also those that the request does not show.
	errors map[rootKey]map[finding.Occurrence]*finding.Finding
	// broken holds the roots that have an error, by its ID and by the editsKey of its fix.
	broken map[any]map[rootKey]bool
	// editsKeys serves the errors that share one fix.
	editsKeys map[*finding.Fix]string
}

func (a *analysis) roots() *rootIndex {
	if a.index == nil {
		a.index = &rootIndex{
			byKey: map[rootKey]*wiring.Root{}, byPath: map[string][]rootKey{},
			errors: map[rootKey]map[finding.Occurrence]*finding.Finding{}, broken: map[any]map[rootKey]bool{},
			editsKeys: map[*finding.Fix]string{},
		}
		for _, root := range a.graph.Roots {
			a.index.addRoot(root)
		}
		for i, v := range a.outcome.Verdicts {
			if v.Severity == finding.Error {
				a.index.addError(&a.outcome.Verdicts[i])
			}
		}
	}
	return a.index
}

func (x *rootIndex) addRoot(root *wiring.Root) {
	key := rootKeyOf(root)
	x.byKey[key], x.errors[key] = root, map[finding.Occurrence]*finding.Finding{}
	add := func(path string) { x.byPath[path] = append(x.byPath[path], key) }
	add(root.Dir)
	if root.Unit != nil {
		add(root.Unit.OwnDir)
		for _, path := range root.Unit.Reads {
			add(path)
		}
	}
	for _, m := range root.Modules {
		add(m.Dir)
		for _, file := range m.AllFiles() {
			if path := file.Doc.File.Path; filepath.Dir(path) != m.Dir {
				add(path)
			}
		}
	}
}

func (x *rootIndex) addError(v *rules.Verdict) {
	names := []any{v.ID()}
	if v.Fix != nil {
		if x.editsKeys[v.Fix] == "" {
			x.editsKeys[v.Fix] = editsKey(v.Fix)
		}
		names = append(names, x.editsKeys[v.Fix])
	}
	for _, root := range v.Roots {
		key := rootKeyOf(root)
		x.errors[key][v.Occurrence()] = &v.Finding
		for _, name := range names {
			if x.broken[name] == nil {
				x.broken[name] = map[rootKey]bool{}
			}
			x.broken[name][key] = true
		}
	}
}

// editsKey is the same for two fixes that make the same edits.
func editsKey(fix *finding.Fix) string {
	var key strings.Builder
	for _, e := range fix.Edits {
		fmt.Fprintf(&key, "%q %d %d %q", e.Path(), e.Range.Start, e.Range.End, e.Text)
	}
	return key.String()
}

// readers returns the roots that read a file of a finding's fix. The value says whether the finding breaks that root.
// So does another error with the same fix, as when two callers each need one entry in their child.
func (x *rootIndex) readers(f finding.Finding) map[rootKey]bool {
	readers, byID, byEdits := map[rootKey]bool{}, x.broken[f.ID()], x.broken[editsKey(f.Fix)]
	for _, e := range f.Fix.Edits {
		for _, key := range slices.Concat(x.byPath[e.Path()], x.byPath[filepath.Dir(e.Path())]) {
			readers[key] = byID[key] || byEdits[key]
		}
	}
	return readers
}
