package history_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/history"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/state"
	"github.com/tfwire/tfwire/internal/testkit/cases"
)

var bothRules = []finding.RuleName{"tfwire_relocated_resource", "tfwire_stranded_resource"}

func requestFor(dir string) check.Request {
	return check.Request{WorkDir: dir, Paths: []string{dir}, Settings: settings.Settings{Base: "HEAD", Only: bothRules}}
}

func run(t *testing.T, request check.Request) *check.Result {
	t.Helper()
	result, err := check.NewSession().Check(request)
	if err != nil || len(result.Failures) > 0 {
		t.Fatal(err, result)
	}
	return result
}

func verdict(result *check.Result) string {
	var words []string
	for _, f := range result.Findings {
		words = append(words, strings.Split(string(f.Rule), "_")[1])
	}
	if words == nil {
		return "quiet"
	}
	slices.Sort(words)
	return strings.Join(slices.Compact(words), " and ")
}

func below(tree cases.Tree, prefix string) cases.Tree {
	part := cases.Tree{}
	for name, content := range tree {
		if rest, found := strings.CutPrefix(name, prefix); found {
			part[rest] = content
		}
	}
	return part
}

func TestVerdictsAgreeWithWhatTheEnginesDid(t *testing.T) {
	paths, _ := filepath.Glob("../../testdata/changes/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			header, tree := map[string]string{}, cases.ParseTree(string(txtar.Format(archive)))
			for line := range strings.Lines(string(archive.Comment)) {
				key, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
				header[key] = value
			}
			dir := cases.UnpackChange(t, below(tree, "before/"), below(tree, "after/"))
			for _, e := range addrs.Engines {
				request := requestFor(dir)
				request.Settings.Engine = e
				if want := header["with-base"]; want != "" && header[string(e)] != "" {
					if got := verdict(run(t, request)); got != want {
						t.Errorf("%s, with the base: got %s, want %s", e, got, want)
					}
				}
				if want := header["with-state"]; want != "" && header[string(e)] != "" {
					read, err := state.Read(strings.NewReader(tree[string(e)+".tfstate"]))
					if err != nil {
						t.Fatal(err)
					}
					request.State = &history.NamedState{State: read, Name: "the state"}
					for _, base := range []string{settings.NoBase, "HEAD"} {
						request.Settings.Base, request.Settings.Only = base, bothRules[1:]
						if got := verdict(run(t, request)); got != want {
							t.Errorf("%s, with the state and the base %s: got %s, want %s", e, base, got, want)
						}
					}
				}
			}
		})
	}
}
