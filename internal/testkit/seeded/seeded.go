// Package seeded has what the tests share that hold tfwire against the real engines on generated trees.
package seeded

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/tools"
)

// Flags has the flags of such a test.
type Flags struct {
	FirstSeed, Seeds        uint64
	Verdicts, Disagreements string
	binary                  string
}

// NewFlags adds the flags to the test binary, which tries so many seeds by default.
func NewFlags(seeds uint64) *Flags {
	f := &Flags{}
	flag.Uint64Var(&f.FirstSeed, "first-seed", 1, "the first seed")
	flag.Uint64Var(&f.Seeds, "seeds", seeds, "how many seeds to try with each engine")
	flag.StringVar(&f.Verdicts, "verdicts", "", "a `directory` that keeps the engines' verdicts between runs")
	flag.StringVar(&f.Disagreements, "disagreements", "", "a `directory` for the files of each disagreement")
	flag.StringVar(&f.binary, "tfwire", "", "the absolute `path` of a binary to test, in place of building one")
	return f
}

// EachSeed runs a parallel subtest for every seed, and logs what they have counted under the engine's version.
func (f *Flags) EachSeed(t *testing.T, engine cases.Engine, version string, test func(t *testing.T, seed uint64, tally *Tally)) {
	tally := &Tally{counts: map[string]int{}}
	t.Cleanup(func() { t.Logf("%s:\n%s", version, tally.summary()) })
	for seed := f.FirstSeed; seed < f.FirstSeed+f.Seeds; seed++ {
		t.Run(fmt.Sprintf("%s/%d", engine, seed), func(t *testing.T) {
			t.Parallel()
			test(t, seed, tally)
		})
	}
}

// Check runs tfwire check in a directory, and returns its standard output.
func (f *Flags) Check(t testing.TB, engine cases.Engine, dir string, args ...string) []byte {
	t.Helper()
	program := f.binary
	if program == "" {
		program = tools.Tfwire(t)
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, append([]string{"check", "--engine=" + engine.Flag()}, args...)...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, Environment(), &stderr
	output, err := cmd.Output()
	if status := cmd.ProcessState.ExitCode(); status != 0 && status != 1 {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return output
}

// Environment keeps the user's Git settings away, and the variables that Git sets for a hook.
func Environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "GIT_") })
	return append(env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "XDG_CONFIG_HOME="+os.DevNull)
}

// A Tally counts what the subtests of one engine have seen.
type Tally struct {
	mutex  sync.Mutex
	counts map[string]int
}

// Count adds one to a count.
func (c *Tally) Count(what string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.counts[what]++
}

func (c *Tally) summary() string {
	var lines []string
	for _, what := range slices.Sorted(maps.Keys(c.counts)) {
		lines = append(lines, fmt.Sprintf("%5d %s", c.counts[what], what))
	}
	return strings.Join(lines, "\n")
}
