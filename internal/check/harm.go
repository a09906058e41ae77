package check

import (
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/wiring"
	"github.com/tfwire/tfwire/rules"
)

// A rootKey finds the same root in two analyses.
type rootKey struct {
	dir    string
	engine addrs.Engine
}

func rootKeyOf(root *wiring.Root) rootKey { return rootKey{root.Dir, root.Engine()} }

// errorsByRoot returns every error of each root, also those that the request does not show.
func (a *analysis) errorsByRoot() map[rootKey]map[finding.Occurrence]bool {
	found := map[rootKey]map[finding.Occurrence]bool{}
	for _, root := range a.graph.Roots {
		found[rootKeyOf(root)] = map[finding.Occurrence]bool{}
	}
	for _, v := range a.outcome.Verdicts {
		for _, root := range v.Roots {
			if errors := found[rootKeyOf(root)]; errors != nil && v.Severity == finding.Error {
				errors[v.Occurrence()] = true
			}
		}
	}
	return found
}

// hasNewError reports whether there is an error after a change that was not there before it.
func hasNewError(before, after *analysis) bool {
	had := map[finding.ID]bool{}
	for _, v := range before.outcome.Verdicts {
		had[v.ID()] = had[v.ID()] || v.Severity == finding.Error
	}
	return slices.ContainsFunc(after.outcome.Verdicts, func(v rules.Verdict) bool {
		return v.Severity == finding.Error && !had[v.ID()]
	})
}

// A harm is a root that a change has left worse off.
type harm struct {
	root *wiring.Root
	// moreErrors is false if the only harm is that a resource gets another provider configuration.
	moreErrors bool
}

// harms compares two analyses. With keepConfigs, a root that had no error must also keep the provider
// configuration of every resource.
func harms(before, after *analysis, keepConfigs bool) []harm {
	had, has := before.errorsByRoot(), after.errorsByRoot()
	earlier := map[rootKey]*wiring.Root{}
	for _, root := range before.graph.Roots {
		earlier[rootKeyOf(root)] = root
	}
	var found []harm
	for _, root := range after.graph.Roots {
		switch key := rootKeyOf(root); {
		case earlier[key] == nil:
		case len(has[key]) > len(had[key]), unparsed(root) > unparsed(earlier[key]):
			found = append(found, harm{root: root, moreErrors: true})
		case keepConfigs && len(had[key]) == 0 && earlier[key].Fingerprint() != root.Fingerprint():
			found = append(found, harm{root: root})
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
		readByTerragrunt := root.Unit != nil && slices.Contains(root.Unit.Reads, e.Path())
		if dir == root.Dir || dir == filepath.Join(root.Dir, "tests") || readByTerragrunt || holdsPath(root, e.Path()) {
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
