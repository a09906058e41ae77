package history_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/testkit/cases"
)

var update = flag.Bool("update", false, "write what tfwire says into the scenarios")

// A scenario has files under before/, after/, both/ and untracked/, and what tfwire must say of the change in "want".
func TestScenariosGiveTheirFindingsAndFixes(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			tree := cases.ParseTree(string(txtar.Format(archive)))
			before, after := below(tree, "both/"), below(tree, "both/")
			maps.Copy(before, below(tree, "before/"))
			maps.Copy(after, below(tree, "after/"))
			dir := cases.UnpackChange(t, before, after)
			cases.Git(t, dir, "add", "-A")
			cases.WriteTree(t, dir, below(tree, "untracked/"))
			got := strings.ReplaceAll(filepath.ToSlash(describe(t, dir)), filepath.ToSlash(dir)+"/", "")
			if *update {
				archive.Files[len(archive.Files)-1].Data = []byte(got)
				err = os.WriteFile(path, txtar.Format(archive), 0o644)
			} else if got != tree["want"] {
				t.Errorf("got\n%swant\n%s", got, tree["want"])
			}
			if err != nil {
				t.Fatal(err)
			}
		})
	}
}

func describe(t *testing.T, dir string) string {
	var out strings.Builder
	result := run(t, requestFor(dir))
	for _, f := range result.Findings {
		line := f.Range.StartPosition().Line
		fmt.Fprintf(&out, "%s:%d: %s\n  at: %s\n", f.Range.File.Path, line, f.Message, strings.TrimSpace(f.Range.File.Line(line).Text()))
	}
	for _, skipped := range result.History.Skipped {
		fmt.Fprintf(&out, "not compared: %s: %s\n", skipped.Path, skipped.Reason)
	}
	repair, err := check.NewSession().Fix(requestFor(dir), check.FixOptions{Unsafe: true})
	if err != nil {
		t.Fatal(err)
	}
	for _, change := range repair.Changes {
		fmt.Fprintf(&out, "fixed %s:\n%s", change.Path(), change.After())
	}
	fmt.Fprintf(&out, "after the fixes: %s\n", verdict(repair.After))
	return out.String()
}
