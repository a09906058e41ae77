package cli

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

func TestAnOutputThatFailsCostsNeitherTheReportNorTheSummary(t *testing.T) {
	reader, closedPipe, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer closedPipe.Close()
	reader.Close()
	readOnly, err := os.Open(os.DevNull)
	if err != nil {
		t.Fatal(err)
	}
	defer readOnly.Close()

	for stdout, want := range map[*os.File]int{closedPipe: statusFindings, readOnly: statusFailed} {
		var stderr strings.Builder
		command := exec.Command("tfwire", "check", "--output", "junit=report.xml") // TestMain has put it on PATH
		command.Dir = cases.Unpack(t, cases.Tree{"main.tf": usesOpenStack})
		command.Stdout, command.Stderr = stdout, &stderr
		err := command.Run()
		if command.ProcessState.ExitCode() != want || !strings.Contains(stderr.String(), "1 error in 1 module") {
			t.Errorf("%s: %v, want status %d:\n%s", stdout.Name(), err, want, stderr.String())
		}
		if report := cases.ReadTree(t, command.Dir)["report.xml"]; !strings.Contains(report, "tfwire_implicit_namespace") {
			t.Errorf("%s: the report is %q", stdout.Name(), report)
		}
	}
}
