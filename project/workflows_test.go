package project

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/tools"
)

// examplesWith returns the YAML blocks of the page on CI that have some text.
func examplesWith(t *testing.T, words string) (examples []string) {
	page := readFile(t, filepath.Join(tools.Root(t), "docs", "ci.md"))
	for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(page, -1) {
		if strings.Contains(block[1], words) {
			examples = append(examples, block[1])
		}
	}
	if len(examples) == 0 {
		t.Fatalf("no example has %q", words)
	}
	return examples
}

func actionlint(t *testing.T, dir string, files ...string) (output []byte, err error) {
	command := exec.Command(tools.Need(t, "actionlint"), files...)
	command.Dir = dir
	return command.CombinedOutput()
}

func TestWorkflowsPassActionlint(t *testing.T) {
	workflows, err := filepath.Glob(filepath.Join(tools.Root(t), ".github", "workflows", "*.yml"))
	if err != nil || len(workflows) == 0 {
		t.Fatalf("no workflows (%v)", err)
	}
	if output, err := actionlint(t, tools.Root(t), workflows...); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

// The examples are given the action as a local one, so that actionlint checks it and their inputs too.
func TestTheManualsWorkflowsPassActionlint(t *testing.T) {
	lint := func(example string) ([]byte, error) {
		tree := cases.Tree{
			"action.yml":                    readFile(t, filepath.Join(tools.Root(t), "action.yml")),
			".github/workflows/example.yml": strings.ReplaceAll(example, "your-org/tfwire@main", "./"),
		}
		return actionlint(t, cases.UnpackChange(t, tree, tree))
	}
	for _, example := range examplesWith(t, "jobs:") {
		if output, err := lint(example); err != nil {
			t.Errorf("%v\n%s", err, output)
		}
		if _, err := lint(strings.Replace(example, "with:", "with:\n          unknown: x", 1)); err == nil {
			t.Error("actionlint takes any input")
		}
	}
}

func TestTheManualsGitLabJobReportsAChange(t *testing.T) {
	var jobs map[string]struct {
		Script    []string
		Artifacts struct{ Reports struct{ CodeQuality string } }
	}
	if err := yaml.Unmarshal([]byte(examplesWith(t, "codequality:")[0]), &jobs); err != nil {
		t.Fatal(err)
	}
	dir := checkOut(t, hostedRepository(t), topic, 0)
	command := exec.Command(tools.Need(t, "bash"), "-ec", `tfwire() { "$0" "$@"; }; `+strings.Join(jobs[Name].Script, "\n"), tools.Tfwire(t))
	command.Dir = dir
	command.Env = append(os.Environ(), "CI_MERGE_REQUEST_TARGET_BRANCH_SHA=", "CI_MERGE_REQUEST_DIFF_BASE_SHA="+cases.Git(t, dir, "merge-base", "origin/main", "HEAD"))
	output, _ := command.CombinedOutput()
	report := readFile(t, filepath.Join(dir, jobs[Name].Artifacts.Reports.CodeQuality))
	if command.ProcessState.ExitCode() != 1 || !strings.Contains(report, `"check_name": "tfwire_relocated_resource"`) {
		t.Errorf("%s\n%s", output, report)
	}
}
