package applied

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/changegen"
	"github.com/tfwire/tfwire/internal/testkit/engines"
)

var (
	firstSeed     = flag.Uint64("first-seed", 1, "the first seed")
	seedCount     = flag.Uint64("seeds", 12, "how many seeds to try with each engine")
	verdicts      = flag.String("verdicts", "", "a `directory` that keeps the engines' verdicts between runs")
	disagreements = flag.String("disagreements", "", "a `directory` for the files of each disagreement")
	binary        = flag.String("tfwire", "", "the absolute `path` of a binary to test, in place of building one")
)

// A trial is the test of one seed with one engine.
type trial struct {
	*testing.T
	*tally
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
		counts := &tally{counts: map[string]int{}}
		t.Cleanup(func() { t.Logf("%s:\n%s", version, counts.summary()) })
		for seed := *firstSeed; seed < *firstSeed+*seedCount; seed++ {
			t.Run(fmt.Sprintf("%s/%d", engine, seed), func(t *testing.T) {
				t.Parallel()
				counts.count("changes")
				test(trial{t, counts, changegen.Generate(seed, engine), seed, engine, version})
			})
		}
	}
}

type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (c *tally) count(what string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.counts[what]++
}

func (c *tally) summary() string {
	var lines []string
	for _, what := range slices.Sorted(maps.Keys(c.counts)) {
		lines = append(lines, fmt.Sprintf("%5d %s", c.counts[what], what))
	}
	return strings.Join(lines, "\n")
}

// disagree fails the test, and keeps both trees.
func (t trial) disagree(kind string, after cases.Tree, account string) {
	t.Helper()
	t.count(kind)
	account = fmt.Sprintf("%s; edits: %s\n%s\n", kind, strings.Join(t.Edits, ", "), account)
	t.Error(account)
	if *disagreements == "" {
		return
	}
	files := cases.Tree{}
	for side, tree := range map[string]cases.Tree{"before/": t.Before, "after/": after} {
		for name, text := range tree {
			files[side+name] = text
		}
	}
	words := strings.Fields(strings.ReplaceAll(fmt.Sprintln(kind, t.engine, t.seed), ":", ""))
	cases.WriteTree(t, *disagreements, cases.Tree{strings.Join(words, "-") + ".txtar": string(files.Archive(account))})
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
	if *verdicts == "" {
		return run()
	}
	question := append(t.Before.Archive(t.version), after.Archive("after")...)
	name := fmt.Sprintf("%s-%x.json", t.engine, sha256.Sum256(question))
	// A file that an interrupted run left half written does not decode, and is written again.
	data, err := os.ReadFile(filepath.Join(*verdicts, name))
	if err == nil && json.Unmarshal(data, &outcome) == nil {
		return outcome
	}
	outcome = run()
	data, err = json.Marshal(outcome)
	if err != nil {
		t.Fatal(err)
	}
	cases.WriteTree(t, *verdicts, cases.Tree{name: string(data)})
	return outcome
}
