package docs_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tfwire/tfwire/docs"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/tools"
	"github.com/tfwire/tfwire/rules"
)

var update = flag.Bool("update", false, "write what the examples print into their pages")

var (
	// An example's file is a code block after a line that holds only its name.
	exampleFile = regexp.MustCompile("(?ms)^`([^`\n]+)`\n\n```\\w*\n(.*?)^```$")
	// committedFile is an example's file as it was before a change.
	committedFile = regexp.MustCompile("(?ms)^`([^`\n]+)` in the last commit\n\n```\\w*\n(.*?)^```$")
	// A transcript is a console block that starts with a command, or a picture after a comment that names one.
	transcript = regexp.MustCompile("(?ms)^(?:```console\n\\$ (?:tfwire|go run \\.) ([^\n]*)|<!-- tfwire ([^\n]*) -->\n```mermaid)\n(.*?)^```$")
	// commitName differs from run to run.
	commitName = regexp.MustCompile(`merge base [0-9a-f]{7}`)
	link       = regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`)
)

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func unpackExample(t *testing.T, page string) string {
	tree := cases.Tree{}
	for _, file := range exampleFile.FindAllStringSubmatch(page, -1) {
		tree[file[1]] = file[2]
	}
	committed := committedFile.FindAllStringSubmatch(page, -1)
	if committed == nil {
		return cases.Unpack(t, tree)
	}
	before := maps.Clone(tree)
	for _, file := range committed {
		before[file[1]] = file[2]
	}
	return cases.UnpackChange(t, before, tree)
}

// replay runs each transcript of a page in dir, and returns all that the commands printed.
func replay(t *testing.T, path, dir string) string {
	t.Helper()
	current, printed := replayText(t, read(t, path), dir)
	mustHold(t, path, current)
	return printed
}

// replayText returns a text with the output that its commands give now, and that output alone.
func replayText(t *testing.T, page, dir string) (current, printed string) {
	t.Helper()
	current = transcript.ReplaceAllStringFunc(page, func(block string) string {
		parts := transcript.FindStringSubmatch(block)
		command := exec.Command(tools.Tfwire(t), strings.Fields(parts[1]+parts[2])...)
		command.Dir = dir
		output, err := command.Output()
		if exit := new(exec.ExitError); err != nil && (!errors.As(err, &exit) || exit.ExitCode() != 1) {
			t.Fatalf("%s: %v", command, err)
		}
		output = commitName.ReplaceAll(output, []byte("merge base 1a2b3c4"))
		printed += string(output)
		return strings.TrimSuffix(block, parts[3]+"```") + strings.TrimRight(string(output), "\n") + "\n```"
	})
	return current, printed
}

func mustHold(t *testing.T, path, current string) {
	t.Helper()
	if page := read(t, path); current != page && *update {
		if err := os.WriteFile(path, []byte(current), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if current != page {
		t.Errorf("%s is out of date; run go test ./docs -update\n%s", path, udiff.Unified(path, path, page, current))
	}
}

func TestTheListHasEveryRule(t *testing.T) {
	const path, ruler = "rules/README.md", "|---|---|---|---|\n"
	head, _, _ := strings.Cut(read(t, path), ruler)
	list := head + ruler
	for _, rule := range rules.All() {
		fixes := map[bool]string{true: "yes", false: "no"}[rule.Fixable]
		list += fmt.Sprintf("| [%[1]s](%[1]s.md) | %s | %s | %s |\n", rule.Name, rule.Summary, rule.Gravest, fixes)
	}
	mustHold(t, path, list)
}

func TestEachRuleHasAPageWhoseExampleDrawsIt(t *testing.T) {
	for _, rule := range rules.All() {
		t.Run(string(rule.Name), func(t *testing.T) {
			t.Parallel()
			if printed := replay(t, "rules/"+string(rule.Name)+".md", unpackExample(t, docs.RulePage(rule.Name))); !strings.Contains(printed, string(rule.Name)) {
				t.Errorf("the example does not draw the rule:\n%s", printed)
			}
		})
	}
}

// checkoutWithChange returns a repository that has the examples in its commit, and their patch applied.
func checkoutWithChange(t *testing.T) string {
	tree := cases.Tree{}
	for name, content := range cases.ReadTree(t, "../examples") {
		tree["examples/"+name] = content
	}
	dir := cases.UnpackChange(t, tree, tree)
	cases.Git(t, dir, "apply", "examples/change.patch")
	return dir
}

func TestReadmeShowsRealOutput(t *testing.T) {
	printed := replay(t, "../README.md", checkoutWithChange(t))
	for _, rule := range []string{"tfwire_misplaced_resource", "tfwire_relocated_resource", "tfwire_implicit_namespace"} {
		if !strings.Contains(printed, rule) {
			t.Errorf("the README does not show %s:\n%s", rule, printed)
		}
	}
}

func TestChangesPageShowsRealOutput(t *testing.T) {
	if printed := replay(t, "changes.md", checkoutWithChange(t)); !strings.Contains(printed, "1 resource relocated") {
		t.Errorf("the page shows no change:\n%s", printed)
	}
}

// Each recipe runs on a tree of its own: its files, or those at the top of the page if it shows none.
func TestRecipesShowRealOutput(t *testing.T) {
	const path, heading = "recipes.md", "\n## "
	sections := strings.Split(read(t, path), heading)
	for i, section := range sections[1:] {
		files := section
		if !exampleFile.MatchString(section) {
			files = sections[0]
		}
		current, printed := replayText(t, section, unpackExample(t, files))
		if printed == "" {
			t.Errorf("this recipe shows no output:\n%s", section)
		}
		sections[i+1] = current
	}
	mustHold(t, path, strings.Join(sections, heading))
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, pattern := range []string{"../*.md", "*.md", "rules/*.md"} {
		pages, _ := filepath.Glob(pattern)
		for _, page := range pages {
			for _, target := range link.FindAllStringSubmatch(read(t, page), -1) {
				if _, err := os.Stat(filepath.Join(filepath.Dir(page), target[1])); err != nil {
					t.Errorf("%s: %v", page, err)
				}
			}
		}
	}
}

func TestGraphPageShowsRealOutput(t *testing.T) {
	if printed := replay(t, "graph.md", unpackExample(t, read(t, "graph.md"))); !strings.Contains(printed, "flowchart") {
		t.Errorf("the page shows no picture:\n%s", printed)
	}
}
