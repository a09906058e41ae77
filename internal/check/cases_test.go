package check_test

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/engines"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/rules"
)

func eachCase(t *testing.T, trial func(t *testing.T, c cases.Case, tree *checkout)) {
	for _, c := range cases.All(t) {
		t.Run(c.String(), func(t *testing.T) {
			t.Parallel()
			trial(t, c, open(t, c.Files, c.Engine))
		})
	}
}

func TestCasesDrawTheirFindingAtItsCause(t *testing.T) {
	const mostFindings = 4
	eachCase(t, func(t *testing.T, c cases.Case, tree *checkout) {
		found := tree.check().Findings
		if c.Quiet() && len(found) > 0 || c.Expect == cases.Risky && countErrors(found) > 0 {
			t.Fatalf("false alarm: %q", tree.spots(found))
		}
		if len(found) > max(mostFindings, len(c.Causes)) {
			t.Errorf("one fault drew %q", tree.spots(found))
		}
		if c.Expect == cases.Advice {
			tree.Settings.Preset = settings.All
			found = tree.check().Findings
		}
		atCause := func(f finding.Finding) bool {
			return f.Severity.String() == c.Expect.Severity() && (slices.Contains(c.Causes, tree.place(f.Range)) ||
				slices.ContainsFunc(f.Related, func(r finding.Related) bool { return slices.Contains(c.Causes, tree.place(r.Range)) }))
		}
		if c.Expect != cases.Clean && !slices.ContainsFunc(found, atCause) {
			t.Errorf("no %s at %v; got %q", c.Expect.Severity(), c.Causes, tree.spots(found))
		}
	})
}

func TestRulesKeepToWhatTheyDeclare(t *testing.T) {
	declared := map[finding.RuleName]*rules.Rule{}
	for _, rule := range rules.All() {
		declared[rule.Name] = rule
	}
	eachCase(t, func(t *testing.T, _ cases.Case, tree *checkout) {
		tree.Settings.Preset = settings.All
		for _, f := range tree.check().Findings {
			if rule := declared[f.Rule]; f.Severity > rule.Gravest || f.Message == "" || f.Fix != nil && (!rule.Fixable || f.Fix.Title == "") {
				t.Errorf("%s gives %+v", rule.Name, f)
			}
		}
	})
}

// respellings are ways in which editors save the same file. None moves a line.
var respellings = map[string]func(string) string{
	"crlf":             func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
	"bom":              func(s string) string { return text.BOM + s },
	"no final newline": func(s string) string { return strings.TrimRight(s, "\n") },
	"tabs":             func(s string) string { return strings.ReplaceAll(s, "\n  ", "\n\t") },
}

func isNative(name string) bool { return path.Ext(name) == ".tf" || path.Ext(name) == ".tofu" }

func respelt(files cases.Tree, respell func(string) string) cases.Tree {
	tree := maps.Clone(files)
	for name, content := range tree {
		if isNative(name) {
			tree[name] = respell(content)
		}
	}
	return tree
}

func TestCasesAreFoundAndFixedHoweverTheyAreSaved(t *testing.T) {
	eachCase(t, func(t *testing.T, c cases.Case, plain *checkout) {
		found := plain.spots(plain.check().Findings)
		left := len(plain.fix(true).After.Findings)
		for name, respell := range respellings {
			tree := open(t, respelt(c.Files, respell), c.Engine)
			tree.expect(found...)
			if got := tree.fix(true).After.Findings; len(got) != left {
				t.Errorf("%s: the fix leaves %q", name, tree.spots(got))
			}
			for file, content := range tree.tree() {
				if _, old := c.Files[file]; name == "crlf" && old && isNative(file) && strings.Count(content, "\n") != strings.Count(content, "\r\n") {
					t.Errorf("%s has mixed line ends: %q", file, content)
				}
			}
		}
	})
}

var keptBlock = regexp.MustCompile(`(?m)^\s*(resource|removed|data|module) ["{]`)

func countKeptBlocks(tree cases.Tree) int {
	count := 0
	for _, content := range tree {
		count += len(keptBlock.FindAllString(content, -1))
	}
	return count
}

func TestFixesRepairCasesAndHarmNone(t *testing.T) {
	eachCase(t, func(t *testing.T, c cases.Case, tree *checkout) {
		mustBeAccepted := func(when string) {
			if c.Engine == cases.Terragrunt || testing.Short() {
				return
			}
			if verdict := engines.Ask(t, c.Engine, tree.tree(), c.Root); !verdict.Accepted {
				t.Errorf("%s: %s\n%s", when, verdict, tree.tree().Archive(""))
			}
		}
		safe := tree.fix(false)
		if len(safe.Changes) > 0 && c.Expect != cases.Broken {
			mustBeAccepted("after the safe fixes")
		}
		all := tree.fix(true)
		changed, left := len(safe.Changes)+len(all.Changes) > 0, all.After.Findings
		if c.Fixable && (!changed || len(left) > 0) || c.Quiet() && changed {
			t.Fatalf("changed: %t; left: %q", changed, tree.spots(left))
		}
		if again := tree.fix(true); len(again.Changes) > 0 {
			t.Errorf("a second run changes %s", again.Changes[0].Path())
		}
		if countKeptBlocks(tree.tree()) < countKeptBlocks(c.Files) {
			t.Errorf("a block is lost:\n%s", tree.tree().Archive(""))
		}
		if changed && countErrors(left) == 0 && (len(all.Changes) > 0 || c.Expect == cases.Broken) {
			mustBeAccepted("after all fixes")
		}
	})
}
