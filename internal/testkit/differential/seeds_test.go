package differential

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/seeded"
	"github.com/tfwire/tfwire/internal/testkit/tools"
	"github.com/tfwire/tfwire/internal/testkit/treegen"
)

var flags = seeded.NewFlags(40)

// A trial is one test on the repository of one seed.
type trial struct {
	*testing.T
	*oracle
	*seeded.Tally
	seed       uint64
	repository treegen.Repository
}

// eachSeed runs a test for every seed and both engines, and logs what it has counted.
func eachSeed(t *testing.T, test func(trial)) {
	if testing.Short() {
		t.Skip("runs the engines many times")
	}
	for _, engine := range []cases.Engine{cases.Terraform, cases.OpenTofu} {
		o := newOracle(t, engine, flags.Verdicts)
		flags.EachSeed(t, engine, o.version, func(t *testing.T, seed uint64, tally *seeded.Tally) {
			tally.Count("repositories")
			test(trial{t, o, tally, seed, treegen.GenerateRepository(seed, engine)})
		})
	}
}

// disagree fails the test, and keeps the files that show why as the draft of a case.
func (t trial) disagree(kind string, root treegen.Root, files cases.Tree, account string) {
	t.Helper()
	t.Count(kind)
	account = fmt.Sprintf("%s in %s; mutations: %v; links: %v\n%s\n", kind, root.Dir, t.repository.Mutations, t.repository.Links, account)
	t.Error(account)
	if flags.Disagreements == "" {
		return
	}
	header := fmt.Sprintf("about: The generated repository of seed %d.\nengine: %s\nroot: %s\n", t.seed, t.engine, root.Dir)
	for line := range strings.Lines(account) {
		header += "# " + line
	}
	words := strings.NewReplacer("/", " ", ".", " ").Replace(fmt.Sprintln(kind, t.engine, t.seed, root.Dir))
	name := strings.Join(strings.Fields(words), "-") + ".txtar"
	cases.WriteTree(t, flags.Disagreements, cases.Tree{name: string(files.Archive(header))})
}

// check runs tfwire check in a directory, and returns its standard output.
func (t trial) check(dir string, args ...string) []byte {
	t.Helper()
	return flags.Check(t, t.engine, dir, args...)
}

// git runs a Git command that must succeed, and returns what it printed.
func (t trial) git(dir string, args ...string) string {
	t.Helper()
	settings := []string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "maintenance.auto=false"}
	cmd := exec.CommandContext(t.Context(), tools.Need(t, "git"), append(settings, args...)...)
	cmd.Dir, cmd.Env = dir, seeded.Environment()
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return string(output)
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
