package project

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/tools"
)

func TestWorkflowsAndTheManualsExamplePassActionlint(t *testing.T) {
	workflows, err := filepath.Glob(filepath.Join(tools.Root(t), ".github", "workflows", "*.yml"))
	if err != nil || len(workflows) == 0 {
		t.Fatalf("no workflows (%v)", err)
	}
	page, err := os.ReadFile(filepath.Join(tools.Root(t), "docs", "ci.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "## GitHub Actions")
	_, block, _ := strings.Cut(section, "```yaml\n")
	example, _, _ := strings.Cut(block, "```")

	for _, args := range [][]string{workflows, {"-"}} {
		command := exec.Command(tools.Need(t, "actionlint"), args...)
		command.Dir, command.Stdin = tools.Root(t), strings.NewReader(example)
		if output, err := command.CombinedOutput(); err != nil {
			t.Errorf("actionlint %s: %v\n%s", args, err, output)
		}
	}
}
