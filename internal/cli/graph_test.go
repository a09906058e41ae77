package cli

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/report/graph"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/estate"
)

// printed returns the output of a command that has to end with the given status.
func printed(t *testing.T, status int, args ...string) string {
	t.Helper()
	var output strings.Builder
	root := newRoot()
	root.SetArgs(args)
	root.SetOut(&output)
	root.SetErr(&output)
	if got := execute(root); got != status {
		t.Fatalf("%s: status %d:\n%s", args, got, output.String())
	}
	return output.String()
}

// oddName has what would end a label, or start markup, a link or a command, in one format or another.
const oddName = `a"]|<b>&amp;\N` + "`" + `[x](y)%%;fa:fa-ban` + "\x1b[2J\n::error::\u202e"

func enterOddTree(t *testing.T) {
	quoted, err := json.Marshal(oddName)
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(cases.Unpack(t, cases.Tree{
		"main.tf.json": fmt.Sprintf(`{
			"terraform": {"required_providers": {"aws": {"source": "hashicorp/aws", "version": %[1]s}}},
			"provider": {"aws": {"alias": %[1]s}},
			"module": {%[1]s: {"source": "./a&b#;"}}
		}`, quoted),
		"a&b#;/main.tf": `resource "aws_vpc" "a" {}`,
	}))
}

func TestNoNameSteersATerminalOrARunner(t *testing.T) {
	enterOddTree(t)
	commands := [][]string{{"why", "aws"}, {"why", "aws_vpc.a", "a&b#;"}, {"why", "aws", "--format=json"}, {"graph", "--short"}}
	for _, format := range graph.Formats {
		commands = append(commands, []string{"graph", "--format", string(format)})
	}
	for _, args := range commands {
		output := printed(t, statusClean, args...)
		if !strings.Contains(output, "2J") || regexp.MustCompile("[\x1b\u202e]|(?m)^\\s*::").MatchString(output) {
			t.Errorf("%s:\n%q", args, output)
		}
	}
}

func TestJSONGraphKeepsNamesAsTheyAre(t *testing.T) {
	enterOddTree(t)
	var drawn graph.Diagram
	if err := json.Unmarshal([]byte(printed(t, statusClean, "graph", "--format=json")), &drawn); err != nil || drawn.Modules[0].Calls[0].Name != oddName {
		t.Errorf("%v: %+v", err, drawn)
	}
}

func TestMermaidLabelsHoldNoMarkupButOurOwn(t *testing.T) {
	enterOddTree(t)
	const label = `"([\w .,/=()!?-]|: |#\d+;|</?b>|<br>)+"`
	statement := regexp.MustCompile(`^(flowchart LR|  m\d\[` + label + `\]|  m0 -\.->\|` + label + `\| m1|  (style|linkStyle) [\w #:,]+)\n$`)
	output := printed(t, statusClean, "graph", "--format=mermaid")
	for line := range strings.Lines(output) {
		if !statement.MatchString(line) || strings.Count(line, "<b>") > 1 {
			t.Errorf("odd line %q", line)
		}
	}
}

func TestDOTLabelsHoldNoMarkupButOurOwn(t *testing.T) {
	enterOddTree(t)
	const label = `label=<([^<>&"\\]|&(amp|lt|gt|nbsp|#\d+);|\\\\|</?b>|<br align="left"/>)+>`
	statement := regexp.MustCompile(`^  m\d( -> m\d)? \[(style=dashed, )?` + label + `(, [\w=#"]+)*\]$`)
	lines := strings.Split(printed(t, statusClean, "graph", "--format=dot"), "\n")
	for _, line := range lines[4:7] {
		if !statement.MatchString(line) || strings.Count(line, "<b>") > 1 {
			t.Errorf("odd line %q", line)
		}
	}
	if lines[7] != "}" {
		t.Errorf("got %q", lines)
	}
}

func TestGraphAndWhyShowNoCredential(t *testing.T) {
	const secret = "q7Zr4Lw9Xk2Vb8Nc5Tm1Hs6Jd3Fg0PaYeUiOoRtW"
	t.Chdir(cases.Unpack(t, cases.Tree{"main.tf": fmt.Sprintf(`provider "aws" { secret_key = %[1]q }
		resource "aws_vpc" "a" {}
		module "remote" { source = "git::https://user:%[1]s@example.com/a.git" }`, secret)}))
	for _, args := range [][]string{{"graph"}, {"graph", "--format=json"}, {"why", "aws"}, {"why", "aws_vpc.a"}, {"why", "module.remote"},
		{"graph", "--short"}, {"graph", "--format=dot"}, {"why", "module.remote", "--format=json"}, {"why", "aws@7"}, {"list"}} {
		if output := printed(t, statusClean, args...); strings.Contains(output, secret) {
			t.Errorf("%s:\n%s", args, output)
		}
	}
}

// There are 2⁴⁰ paths to the last level, so a command that walked them would never end.
func TestFortyLevelsThatEachCallTheNextTwiceAreFortyModules(t *testing.T) {
	const levels = 40
	t.Chdir(cases.Unpack(t, estate.Ladder(levels, 2)))
	deepest := strings.Repeat("module.next1.", levels) + "aws_s3_bucket.b"
	for _, args := range [][]string{
		{"graph"}, {"graph", "--format=mermaid"}, {"graph", "--format=dot"}, {"graph", "levels/l40"},
		{"graph", "--provider=aws"}, {"graph", "--module=levels/l40"}, {"graph", "--module=next1"},
		{"graph", "--short"}, {"list"},
		{"why", deepest}, {"why", "module.next0"}, {"why", "aws"}, {"why", "aws_s3_bucket.b", "levels/l40"},
	} {
		if lines := strings.Count(printed(t, statusClean, args...), "\n"); lines < 3 || lines > 20*levels {
			t.Errorf("%s prints %d lines", args, lines)
		}
	}
	var drawn graph.Diagram
	if err := json.Unmarshal([]byte(printed(t, statusClean, "graph", "--format=json")), &drawn); err != nil || len(drawn.Modules) != levels+1 {
		t.Errorf("%d modules (%v)", len(drawn.Modules), err)
	}
	if output := printed(t, statusFailed, "why", deepest+"x"); !strings.Contains(output, fmt.Sprintf("did you mean %q", deepest)) {
		t.Error(output)
	}
}
