package check_test

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/testkit/cases"
)

// fuzzTrees mutates the cases, as archives.
func fuzzTrees(f *testing.F, trial func(t *testing.T, tree *checkout)) {
	for _, c := range cases.All(f) {
		if c.Engine != cases.OpenTofu {
			f.Add(string(c.Files.Archive("")), false)
		} else if c.Fixable {
			f.Add(string(c.Files.Archive("")), true)
		}
	}
	f.Fuzz(func(t *testing.T, archive string, openTofu bool) {
		if strings.Contains(archive, "-- --") {
			t.Skip("the txtar library panics on that marker")
		}
		files, e := cases.ParseTree(archive), cases.Terragrunt
		if !writable(files) {
			t.Skip()
		}
		if openTofu {
			e = cases.OpenTofu
		}
		tree := open(t, files, e)
		tree.Settings.Preset = settings.All
		trial(t, tree)
	})
}

// writable reports whether a file system can hold the tree.
func writable(files cases.Tree) bool {
	for name := range files {
		if !fs.ValidPath(name) || name == "." || len(name) > 200 || strings.Contains(name, "\x00") || strings.HasPrefix(name+"/", ".git/") {
			return false
		}
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if _, isFile := files[dir]; isFile {
				return false
			}
		}
	}
	return true
}

func FuzzCheck(f *testing.F) {
	fuzzTrees(f, func(t *testing.T, tree *checkout) {
		tree.Unverified = true
		found := tree.check().Findings
		for _, f := range found {
			if r := f.Range; r.Start > r.End || r.End > len(r.File.Bytes) || r.Generated() || strings.Contains(f.Message, "gave up") {
				t.Errorf("%s: %q at %d to %d", f.Rule, f.Message, r.Start, r.End)
			}
		}
		tree.expect(tree.spots(found)...)
	})
}

func FuzzFix(f *testing.F) {
	unparsed := func(findings []finding.Finding) int {
		return len(slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return !strings.Contains(f.Message, "does not parse") }))
	}
	fuzzTrees(f, func(t *testing.T, tree *checkout) {
		repair := tree.fix(true)
		if len(repair.Changes) == 0 {
			return
		}
		before, after := repair.Before.Findings, repair.After.Findings
		if unparsed(after) > unparsed(before) || countErrors(before) == 0 && countErrors(after) > 0 {
			t.Errorf("had %q, has %q:\n%s", tree.spots(before), tree.spots(after), tree.tree().Archive(""))
		}
		if again := tree.fix(true); len(again.Changes) > 0 {
			t.Errorf("a second run applies %q", tree.spots(again.Applied))
		}
	})
}
