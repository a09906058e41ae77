package applied

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/changegen"
	"github.com/tfwire/tfwire/internal/testkit/engines"
	"github.com/tfwire/tfwire/internal/testkit/seeded"
)

var flags = seeded.NewFlags(12)

// A trial is the test of one seed with one engine.
type trial struct {
	*testing.T
	*seeded.Tally
	changegen.Change
	seed    uint64
	engine  cases.Engine
	version string
}

// eachSeed runs a test for every seed and both engines, and logs what it has counted.
func eachSeed(t *testing.T, test func(trial)) {
	if testing.Short() {
		t.Skip("runs the engines many times")
	}
	for _, engine := range []cases.Engine{cases.Terraform, cases.OpenTofu} {
		version, _, _ := strings.Cut(engines.Open(t, engine, t.TempDir()).Run("version"), "\n")
		flags.EachSeed(t, engine, version, func(t *testing.T, seed uint64, tally *seeded.Tally) {
			tally.Count("changes")
			test(trial{t, tally, changegen.Generate(seed, engine), seed, engine, version})
		})
	}
}

// disagree fails the test, and keeps both trees.
func (t trial) disagree(kind string, after cases.Tree, account string) {
	t.Helper()
	t.Count(kind)
	account = fmt.Sprintf("%s; edits: %s\n%s\n", kind, strings.Join(t.Edits, ", "), account)
	t.Error(account)
	if flags.Disagreements == "" {
		return
	}
	files := cases.Tree{}
	for side, tree := range map[string]cases.Tree{"before/": t.Before, "after/": after} {
		for name, text := range tree {
			files[side+name] = text
		}
	}
	words := strings.Fields(strings.ReplaceAll(fmt.Sprintln(kind, t.engine, t.seed), ":", ""))
	cases.WriteTree(t, flags.Disagreements, cases.Tree{strings.Join(words, "-") + ".txtar": string(files.Archive(account))})
}

func (t trial) apply() engines.Outcome {
	return t.remember(nil, func() engines.Outcome { return engines.Apply(t, t.engine, t.Before) })
}

func (t trial) plan(after cases.Tree, state string) engines.Outcome {
	return t.remember(after, func() engines.Outcome { return engines.Plan(t, t.engine, after, state) })
}

// remember runs the engine, unless the directory of verdicts has its answer for the two trees.
func (t trial) remember(after cases.Tree, run func() engines.Outcome) (outcome engines.Outcome) {
	t.Helper()
	if flags.Verdicts == "" {
		return run()
	}
	question := append(t.Before.Archive(t.version), after.Archive("after")...)
	name := fmt.Sprintf("%s-%x.json", t.engine, sha256.Sum256(question))
	// A file that an interrupted run left half written does not decode, and is written again.
	data, err := os.ReadFile(filepath.Join(flags.Verdicts, name))
	if err == nil && json.Unmarshal(data, &outcome) == nil {
		return outcome
	}
	outcome = run()
	data, err = json.Marshal(outcome)
	if err != nil {
		t.Fatal(err)
	}
	cases.WriteTree(t, flags.Verdicts, cases.Tree{name: string(data)})
	return outcome
}
