package differential

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/engines"
	"github.com/tfwire/tfwire/internal/testkit/treegen"
)

// A finding does not say which roots it holds for. So each root is checked in a copy that has its files only,
// and the findings for the whole repository are matched to the roots by the files that they point at.
func TestErrorExactlyWhenTheEngineRefuses(t *testing.T) {
	eachSeed(t, func(t trial) {
		top, paths := t.checkout(), []string{"."}
		for _, root := range t.repository.Roots {
			paths = append(paths, root.Dir)
		}
		all := t.errors(top, paths...)
		unexplained := slices.Clone(all)

		for _, root := range t.repository.Roots {
			files := filesOf(t, top, root)
			inRoot := func(f finding) bool { return t.pointsAt(f, top, files) }
			if root.Undecided {
				t.Count("roots left out as decided at random")
				unexplained = slices.DeleteFunc(unexplained, inRoot)
				continue
			}
			verdict := t.ask(t, root, files, engines.VersionsFor(files))
			alone := t.errors(cases.Unpack(t, files), ".", root.Dir)
			if verdict.Accepted {
				t.Count("roots accepted")
			} else {
				t.Count("roots refused")
			}
			switch {
			case verdict.Accepted && len(alone) == 0:
				continue
			case verdict.Accepted:
				t.disagree("false error", root, files, fmt.Sprintln(verdict, alone))
			case len(alone) == 0:
				t.disagree("missed error", root, files, verdict.String())
			case !slices.ContainsFunc(all, inRoot):
				t.disagree("missed error beside other roots", root, t.repository.Files, fmt.Sprintln(verdict, alone))
			}
			unexplained = slices.DeleteFunc(unexplained, inRoot)
		}
		if len(unexplained) > 0 {
			t.disagree("false error beside other roots", treegen.Root{Dir: "."}, t.repository.Files, fmt.Sprint(unexplained))
		}
	})
}

type finding struct {
	Rule, Severity, Message string
	Range                   place
	Related                 []struct{ Range place }
}

type place struct {
	File  string
	Start struct{ Line int }
}

func (f finding) String() string {
	return fmt.Sprintf("tfwire %s:%d: %s: %s\n", f.Range.File, f.Range.Start.Line, f.Rule, f.Message)
}

// errors returns the errors that tfwire reports in a directory.
func (t trial) errors(dir string, paths ...string) []finding {
	t.Helper()
	output := t.check(dir, append([]string{"--format=json"}, paths...)...)
	var report struct{ Findings []finding }
	if err := json.Unmarshal(output, &report); err != nil {
		t.Fatalf("tfwire's report: %v\n%s", err, output)
	}
	return slices.DeleteFunc(report.Findings, func(f finding) bool { return f.Severity != "error" })
}

// pointsAt reports whether a finding or one of its related ranges lies in one of the files, by any path.
func (t trial) pointsAt(f finding, top string, files cases.Tree) bool {
	t.Helper()
	resolve := func(name string) string {
		resolved, err := filepath.EvalSymlinks(filepath.Join(top, filepath.FromSlash(name)))
		if err != nil {
			t.Fatal(err)
		}
		return resolved
	}
	places := []string{resolve(f.Range.File)}
	for _, related := range f.Related {
		places = append(places, resolve(related.Range.File))
	}
	return slices.ContainsFunc(files.Names(), func(name string) bool { return slices.Contains(places, resolve(name)) })
}
