package check_test

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/engines"
	"github.com/tfwire/tfwire/internal/testkit/treegen"
	"github.com/tfwire/tfwire/internal/text"
)

var (
	seeds       = flag.Uint64("seeds", 150, "how many generated trees of each engine the properties of fixes are held against")
	engineSeeds = flag.Uint64("engine-seeds", 20, "how many of them a real engine judges after the fix")
)

// eachSample runs a trial on generated trees. Every third shows notices too, so that their fixes take part.
func eachSample(t *testing.T, count uint64, trial func(t *testing.T, e cases.Engine, sample treegen.Sample, open func(cases.Tree) *checkout)) {
	if testing.Short() {
		count /= 10
	}
	for _, e := range []cases.Engine{cases.Terraform, cases.OpenTofu} {
		for seed := range count {
			t.Run(fmt.Sprintf("%s-%d", e, seed+1), func(t *testing.T) {
				t.Parallel()
				trial(t, e, treegen.Generate(seed+1, e), func(files cases.Tree) *checkout {
					tree := open(t, files, e)
					if seed%3 == 0 {
						tree.Settings.Preset = settings.All
					}
					return tree
				})
			})
		}
	}
}

func TestOneRunReachesTheFixedPointAndAddsNoError(t *testing.T) {
	eachSample(t, *seeds, func(t *testing.T, _ cases.Engine, sample treegen.Sample, open func(cases.Tree) *checkout) {
		for _, unsafe := range []bool{false, true} {
			tree := open(sample.Files)
			repair := tree.fix(unsafe)
			if countErrors(repair.After.Findings) > countErrors(repair.Before.Findings) {
				t.Errorf("had %q, has %q", tree.spots(repair.Before.Findings), tree.spots(repair.After.Findings))
			}
			tree.expect(tree.spots(repair.After.Findings)...)
			if again := tree.fix(unsafe); len(again.Changes) > 0 {
				t.Errorf("unsafe=%t: a second run applies %q", unsafe, tree.spots(again.Applied))
			}
		}
	})
}

var comment = regexp.MustCompile(`note \d+`)

func comments(tree cases.Tree) []string {
	var all []string
	for _, content := range tree {
		all = append(all, comment.FindAllString(content, -1)...)
	}
	return slices.Sorted(slices.Values(all))
}

func TestSafeFixesKeepComments(t *testing.T) {
	eachSample(t, *seeds, func(t *testing.T, _ cases.Engine, sample treegen.Sample, open func(cases.Tree) *checkout) {
		tree := open(sample.Files)
		if tree.fix(false); !slices.Equal(comments(tree.tree()), comments(sample.Files)) {
			t.Errorf("comments changed:\n%s", tree.tree().Archive(""))
		}
	})
}

func TestFixesKeepFormatting(t *testing.T) {
	eachSample(t, *seeds, func(t *testing.T, _ cases.Engine, sample treegen.Sample, open func(cases.Tree) *checkout) {
		for _, change := range open(sample.Files).fix(true).Changes {
			if after := change.After(); isNative(change.Path()) && !bytes.Equal(hclwrite.Format(after), after) {
				t.Errorf("%s is no longer formatted:\n%s", change.Path(), after)
			}
		}
	})
}

func TestFixesKeepOtherBytesLineEndsAndModes(t *testing.T) {
	const untidy, mode = "locals   {\r\n\tunaligned=  1\r\n}  # stays as it is\r\n", 0o640
	eachSample(t, *seeds, func(t *testing.T, _ cases.Engine, sample treegen.Sample, open func(cases.Tree) *checkout) {
		files := respelt(sample.Files, func(s string) string { return text.BOM + untidy + respellings["crlf"](s) })
		tree := open(files)
		for name := range files {
			if err := os.Chmod(tree.path(name), mode); err != nil {
				t.Fatal(err)
			}
		}
		changes := tree.fix(true).Changes
		for name, content := range tree.tree() {
			before, old := files[name]
			if info, err := os.Stat(tree.path(name)); err != nil || old && info.Mode().Perm() != mode {
				t.Errorf("%s lost its mode: %v", name, err)
			}
			if old && isNative(name) && (!strings.HasPrefix(content, text.BOM+untidy) || strings.Count(content, "\n") != strings.Count(content, "\r\n")) {
				t.Errorf("%s lost its start or its line ends: %q", name, content)
			}
			for _, change := range changes {
				if change.Path() == tree.path(name) {
					before = string(change.After())
				}
			}
			if content != before {
				t.Errorf("%s differs outside the edits", name)
			}
		}
	})
}

// bindings walks every path of a result's trees, as the fixer itself does not.
func bindings(result *check.Result) map[string]string {
	bound := map[string]string{}
	for _, root := range result.Graph.Roots {
		for _, b := range boundResources(root) {
			bound[root.Dir+" "+b.address] = fmt.Sprint(b.Module.Dir, b.Key)
		}
	}
	return bound
}

func TestSafeFixesRebindNothingInATreeThatWorked(t *testing.T) {
	eachSample(t, *seeds, func(t *testing.T, _ cases.Engine, sample treegen.Sample, open func(cases.Tree) *checkout) {
		repair := open(sample.Files).fix(false)
		if countErrors(repair.Before.Findings) > 0 {
			return
		}
		if before, after := bindings(repair.Before), bindings(repair.After); !maps.Equal(before, after) {
			t.Errorf("had %v, has %v", before, after)
		}
	})
}

func TestEnginesAcceptAFixedTreeThatHasNoErrorLeft(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the real engines")
	}
	eachSample(t, *engineSeeds, func(t *testing.T, e cases.Engine, sample treegen.Sample, open func(cases.Tree) *checkout) {
		tree := open(sample.Files)
		repair := tree.fix(true)
		// Of two names for one provider, the engine prefers one at random.
		namesCompete := slices.ContainsFunc(repair.After.Findings, func(f finding.Finding) bool { return f.Rule == "tfwire_duplicate_requirement" })
		if sample.Undecided || namesCompete || len(repair.Changes) == 0 || countErrors(repair.After.Findings) > 0 {
			return
		}
		if verdict := engines.Ask(t, e, tree.tree(), "."); !verdict.Accepted {
			t.Errorf("%s\n%s", verdict, tree.tree().Archive(""))
		}
	})
}
