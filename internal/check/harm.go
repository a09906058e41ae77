package check

import (
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/wiring"
)

// An identity names a fault across edits, which move its place.
type identity struct {
	rule          finding.RuleName
	path, subject string
}

func identityOf(f finding.Finding) identity { return identity{f.Rule, f.Range.File.Path, f.Subject} }

func countIdentities(findings []finding.Finding) map[identity]int {
	counts := map[identity]int{}
	for _, f := range findings {
		counts[identityOf(f)]++
	}
	return counts
}

type rootKey struct {
	dir    string
	engine addrs.Engine
}

func keyOf(root *wiring.Root) rootKey { return rootKey{root.Dir, root.Engine()} }

// errorsByRoot counts every error, also those that the request does not show.
func (a *analysis) errorsByRoot() map[rootKey]int {
	type fault struct {
		occurrence
		root rootKey
	}
	counts, seen := map[rootKey]int{}, map[fault]bool{}
	for _, v := range a.outcome.Verdicts {
		for _, root := range v.Roots {
			if key := (fault{occurrenceOf(v.Finding), keyOf(root)}); v.Severity == finding.Error && !seen[key] {
				seen[key] = true
				counts[key.root]++
			}
		}
	}
	return counts
}

// A harm is a root that a change has left worse off.
type harm struct {
	root *wiring.Root
	// rebound is set when it has no more errors, but worked and now binds a consumer otherwise.
	rebound bool
}

// harms compares two analyses. Bindings count only if they must stay.
func harms(before, after *analysis, keepBindings bool) []harm {
	had, has := before.errorsByRoot(), after.errorsByRoot()
	earlier := map[rootKey]*wiring.Root{}
	for _, root := range before.graph.Roots {
		earlier[keyOf(root)] = root
	}
	var found []harm
	for _, root := range after.graph.Roots {
		switch key := keyOf(root); {
		case earlier[key] == nil:
		case has[key] > had[key], unparsed(root) > unparsed(earlier[key]):
			found = append(found, harm{root: root})
		case keepBindings && had[key] == 0 && earlier[key].Fingerprint() != root.Fingerprint():
			found = append(found, harm{root: root, rebound: true})
		}
	}
	return found
}

// unparsed counts the files of a root that do not parse. One of them can hide any number of errors.
func unparsed(root *wiring.Root) int {
	count := 0
	for _, m := range root.Modules {
		for _, file := range m.Files {
			if file.Doc.Fault != nil {
				count++
			}
		}
	}
	return count
}

// reaches reports whether a root reads any file that a fix edits.
func reaches(root *wiring.Root, fix *finding.Fix) bool {
	for _, e := range fix.Edits {
		dir := filepath.Dir(e.Path())
		if dir == root.Dir || dir == filepath.Join(root.Dir, "tests") || holdsPath(root, e.Path()) ||
			root.Unit != nil && slices.Contains(root.Unit.Reads, e.Path()) {
			return true
		}
	}
	return false
}

func holdsPath(root *wiring.Root, path string) bool {
	for _, m := range root.Modules {
		if m.Dir == filepath.Dir(path) {
			return true
		}
		for _, file := range m.Files {
			if file.Doc.File.Path == path {
				return true
			}
		}
	}
	return false
}
