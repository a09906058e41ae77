package differential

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
	"github.com/tfwire/tfwire/internal/testkit/treegen"
)

var (
	firstSeed     = flag.Uint64("first-seed", 1, "the first seed")
	seedCount     = flag.Uint64("seeds", 40, "how many seeds to try with each engine")
	verdicts      = flag.String("verdicts", "", "a `directory` that keeps the engines' verdicts between runs")
	disagreements = flag.String("disagreements", "", "a `directory` for the files of each disagreement")
	binary        = flag.String("tfwire", "", "the absolute `path` of a binary to test, in place of building one")
)

// A trial is one test on the repository of one seed.
type trial struct {
	*testing.T
	*oracle
	*tally
	seed       uint64
	repository treegen.Repository
}

// eachSeed runs a test for every seed and both engines, and logs what it has counted.
func eachSeed(t *testing.T, test func(trial)) {
	if testing.Short() {
		t.Skip("runs the engines many times")
	}
	for _, engine := range []cases.Engine{cases.Terraform, cases.OpenTofu} {
		o, counts := newOracle(t, engine, *verdicts), &tally{counts: map[string]int{}}
		t.Cleanup(func() { t.Logf("%s: %s", o.version, counts.summary()) })
		for seed := *firstSeed; seed < *firstSeed+*seedCount; seed++ {
			t.Run(fmt.Sprintf("%s/%d", engine, seed), func(t *testing.T) {
				t.Parallel()
				counts.count("repositories")
				test(trial{t, o, counts, seed, treegen.GenerateRepository(seed, engine)})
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
	var parts []string
	for _, what := range slices.Sorted(maps.Keys(c.counts)) {
		parts = append(parts, fmt.Sprintf("%s: %d", what, c.counts[what]))
	}
	return strings.Join(parts, "; ")
}

// disagree fails the test, and keeps the files that show why as the draft of a case.
func (t trial) disagree(kind string, root treegen.Root, files cases.Tree, account string) {
	t.Helper()
	t.count(kind)
	account = fmt.Sprintf("%s in %s; mutations: %v; links: %v\n%s\n", kind, root.Dir, t.repository.Mutations, t.repository.Links, account)
	t.Error(account)
	if *disagreements == "" {
		return
	}
	header := fmt.Sprintf("about: The generated repository of seed %d.\nengine: %s\nroot: %s\n", t.seed, t.engine, root.Dir)
	for line := range strings.Lines(account) {
		header += "# " + line
	}
	words := strings.NewReplacer("/", " ", ".", " ").Replace(fmt.Sprintln(kind, t.engine, t.seed, root.Dir))
	name := strings.Join(strings.Fields(words), "-") + ".txtar"
	cases.WriteTree(t, *disagreements, cases.Tree{name: string(files.Archive(header))})
}

// check runs tfwire check in a directory, and returns its standard output.
func (t trial) check(dir string, args ...string) []byte {
	t.Helper()
	program := *binary
	if program == "" {
		program = tools.Tfwire(t)
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, append([]string{"check", "--engine=" + t.engine.Flag()}, args...)...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, environment(), &stderr
	output, err := cmd.Output()
	if status := cmd.ProcessState.ExitCode(); status != 0 && status != 1 {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return output
}

// git runs a Git command that must succeed, and returns what it printed.
func (t trial) git(dir string, args ...string) string {
	t.Helper()
	settings := []string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "maintenance.auto=false"}
	cmd := exec.CommandContext(t.Context(), tools.Need(t, "git"), append(settings, args...)...)
	cmd.Dir, cmd.Env = dir, environment()
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return string(output)
}

// environment keeps the user's Git settings away, and the variables that Git sets for a hook.
func environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "GIT_") })
	return append(env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "XDG_CONFIG_HOME="+os.DevNull)
}

// checkout returns a Git repository in which all files are written, and those that are not ignored are staged.
func (t trial) checkout() string {
	t.Helper()
	dir := t.repository.Unpack(t)
	t.git(dir, "init", "--quiet", "--template=")
	t.git(dir, "add", "--all")
	for _, forced := range t.repository.Forced {
		t.git(dir, "add", "--force", forced)
	}
	return dir
}
