package check_test

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/tools"
	"github.com/tfwire/tfwire/internal/text"
)

var update = flag.Bool("update", false, "write what each case gives into its .golden file")

func TestCasesGiveTheirGoldenFindingsAndFixes(t *testing.T) {
	byName := map[string][]cases.Case{}
	for _, c := range cases.All(t) {
		name := c.Folder + "/" + c.Name
		byName[name] = append(byName[name], c)
	}
	for name, byEngine := range byName {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(tools.Root(t), "testdata", "cases", name+".golden")
			got := golden(t, byEngine)
			if *update {
				if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			want, err := os.ReadFile(path)
			if err != nil || string(want) != got {
				t.Errorf("if this is right, run with -update:\n%s", udiff.Unified(path, "now", string(want), got))
			}
		})
	}
}

// golden records a case under each of its engines, or once where they agree.
func golden(t *testing.T, byEngine []cases.Case) string {
	var records []string
	for _, c := range byEngine {
		records = append(records, record(t, c))
	}
	if len(records) == 2 && records[0] == records[1] {
		return "== both engines\n" + records[0]
	}
	for i, c := range byEngine {
		records[i] = fmt.Sprintf("== %s\n%s", c.Engine, records[i])
	}
	return strings.Join(records, "")
}

// record returns the findings of every rule, what is not seen, and what the safe and then the unsafe fixes change.
func record(t *testing.T, c cases.Case) string {
	var out strings.Builder
	tree := open(t, c.Files, c.Engine)
	tree.Settings.Preset = settings.All
	result := tree.check()
	for _, f := range result.Findings {
		out.WriteString(tree.describe(f))
	}
	for _, skipped := range result.Skipped {
		fmt.Fprintf(&out, "not seen: %s: %s\n", tree.relative(skipped.Path), skipped.Reason)
	}
	tree.Settings.Preset = ""
	if c.Expect == cases.Advice {
		tree.Settings.Preset = settings.All
	}
	for _, flags := range []string{"--fix", "--fix --unsafe-fixes"} {
		before := tree.tree()
		tree.fix(flags != "--fix")
		if changes := diff(before, tree.tree()); changes != "" {
			fmt.Fprintf(&out, "-- %s\n%s", flags, changes)
		}
	}
	return out.String()
}

func (c *checkout) describe(f finding.Finding) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s %s: %s\n", c.span(f.Range), f.Severity, f.Rule, f.Message)
	if f.Label != "" {
		fmt.Fprintf(&out, "  label: %s\n", f.Label)
	}
	for _, related := range f.Related {
		fmt.Fprintf(&out, "  %s: %s\n", c.span(related.Range), related.Message)
	}
	for line := range strings.Lines(f.Help) {
		fmt.Fprintf(&out, "  help: %s\n", strings.TrimSuffix(line, "\n"))
	}
	if f.Fix != nil {
		fmt.Fprintf(&out, "  %s fix: %s\n", map[bool]string{true: "safe", false: "unsafe"}[f.Fix.Safe], f.Fix.Title)
		for _, task := range f.Fix.ByHand {
			fmt.Fprintf(&out, "  by hand in %s: %s\n", c.relative(task.Root), cmp.Or(strings.TrimPrefix(strings.TrimPrefix(task.Command, "tofu "), "terraform "), task.Reason))
		}
	}
	if f.FixNote != "" {
		fmt.Fprintf(&out, "  note: %s\n", f.FixNote)
	}
	return out.String()
}

func (c *checkout) span(r text.Range) string {
	start, end := r.StartPosition(), r.EndPosition()
	return fmt.Sprintf("%s:%d:%d-%d:%d", c.relative(r.File.Path), start.Line, start.Column, end.Line, end.Column)
}

func diff(before, after cases.Tree) string {
	both := maps.Clone(before)
	maps.Copy(both, after)
	var patches []string
	for _, name := range both.Names() {
		patches = append(patches, udiff.Unified(name, name, before[name], after[name]))
	}
	return strings.Join(slices.Compact(patches), "")
}
