package differential

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/engines"
	"github.com/tfwire/tfwire/internal/testkit/tools"
	"github.com/tfwire/tfwire/internal/testkit/treegen"
)

var (
	firstSeed     = flag.Uint64("first", 1, "the first seed")
	seedCount     = flag.Uint64("seeds", 40, "how many seeds to try with each engine")
	verdicts      = flag.String("verdicts", "", "a `directory` that keeps the engines' verdicts between runs")
	disagreements = flag.String("disagreements", "", "a `directory` for each disagreement, as a draft of a case")
	fillOnly      = flag.Bool("fill", false, "only ask the engines, to fill the -verdicts directory")
)

type tally struct{ accepted, refused, undecided, falseErrors, missedErrors atomic.Int64 }

func (c *tally) String() string {
	counts := fmt.Sprintf("%d accepted, %d refused, %d left out as decided at random", c.accepted.Load(), c.refused.Load(), c.undecided.Load())
	if *fillOnly {
		return counts
	}
	return fmt.Sprintf("%s; tfwire: %d false errors, %d missed", counts, c.falseErrors.Load(), c.missedErrors.Load())
}

func TestErrorExactlyWhenTheEngineRefuses(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the engines many times")
	}
	if *fillOnly && *verdicts == "" {
		t.Fatal("-fill needs -verdicts")
	}
	for _, engine := range []cases.Engine{cases.Terraform, cases.OpenTofu} {
		o, counts := newOracle(t, engine, *verdicts), new(tally)
		t.Cleanup(func() { t.Logf("%s: %s", o.version, counts) })
		for seed := *firstSeed; seed < *firstSeed+*seedCount; seed++ {
			t.Run(fmt.Sprintf("%s/%d", engine, seed), func(t *testing.T) {
				t.Parallel()
				trySeed(t, o, seed, counts)
			})
		}
	}
}

func trySeed(t *testing.T, o oracle, seed uint64, counts *tally) {
	sample := treegen.Generate(seed, o.engine)
	if sample.Undecided {
		counts.undecided.Add(1)
		return
	}
	verdict := o.ask(t, sample.Files)
	seen, wrong, kind := &counts.refused, &counts.missedErrors, "missed"
	if verdict.Accepted {
		seen, wrong, kind = &counts.accepted, &counts.falseErrors, "false"
	}
	seen.Add(1)
	if *fillOnly {
		return
	}
	found := errorFindings(t, o.engine, sample.Files)
	if verdict.Accepted == (len(found) == 0) {
		return
	}
	wrong.Add(1)
	account := fmt.Sprintf("mutations: %v\n%s\n", sample.Mutations, verdict)
	for _, f := range found {
		account += fmt.Sprintf("tfwire %s:%d: %s: %s\n", f.Range.File, f.Range.Start.Line, f.Rule, f.Message)
	}
	t.Errorf("%s error; %s", kind, account)
	if *disagreements != "" {
		draft := sample.Files.Archive(caseHeader(o.engine, seed, verdict, account))
		cases.WriteTree(t, *disagreements, cases.Tree{fmt.Sprintf("%s-%s-%d.txtar", kind, o.engine, seed): string(draft)})
	}
}

func caseHeader(engine cases.Engine, seed uint64, verdict engines.Verdict, remarks string) string {
	expect := cases.Broken
	if verdict.Accepted {
		expect = cases.Clean
	}
	header := fmt.Sprintf("about: The generated tree of seed %d.\nengine: %s\nroot: .\nexpect: %s\n", seed, engine, expect)
	for line := range strings.Lines(remarks) {
		header += "# " + line
	}
	return header
}

type finding struct {
	Rule, Severity, Message string
	Range                   struct {
		File  string
		Start struct{ Line int }
	}
}

func errorFindings(t *testing.T, engine cases.Engine, tree cases.Tree) []finding {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), tools.Tfwire(t), "check", "--format=json", "--engine="+engine.Flag())
	cmd.Dir, cmd.Stderr = cases.Unpack(t, tree), &stderr
	output, err := cmd.Output()
	if status := cmd.ProcessState.ExitCode(); status != 0 && status != 1 {
		t.Fatalf("tfwire: %v\n%s", err, &stderr)
	}
	var report struct{ Findings []finding }
	if err := json.Unmarshal(output, &report); err != nil {
		t.Fatalf("tfwire's report: %v\n%s%s", err, output, &stderr)
	}
	var found []finding
	for _, f := range report.Findings {
		if f.Severity == "error" {
			found = append(found, f)
		}
	}
	return found
}
