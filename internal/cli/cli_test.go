package cli

import (
	"errors"
	"flag"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/tools"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/rules"
)

var update = flag.Bool("update", false, "write what the commands print into the scripts' expected files")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"tfwire": func() { os.Exit(Run(os.Args[1:])) }})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", UpdateScripts: *update,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status},
	})
}

// status is the script command "status N PROGRAM ARG...": exec, for one exit status.
func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

func TestPanicEndsWithStatusTwoAndSaysWhoseFaultItIs(t *testing.T) {
	var stderr strings.Builder
	root := newRoot()
	root.AddCommand(&cobra.Command{Use: "break", Run: func(*cobra.Command, []string) { panic("\x1b[2J") }})
	root.SetArgs([]string{"break"})
	root.SetErr(&stderr)
	if got := execute(root); got != statusFailed || !strings.HasPrefix(stderr.String(), "tfwire: internal error: \\x1b[2J\nThis is a fault in tfwire") {
		t.Errorf("status %d:\n%s", got, stderr.String())
	}
}

func TestHelpFitsEightyColumns(t *testing.T) {
	root := newRoot()
	for _, command := range append(root.Commands(), root) {
		var help strings.Builder
		command.SetOut(&help)
		if err := command.Help(); err != nil {
			t.Fatal(err)
		}
		if slices.ContainsFunc(strings.Split(help.String(), "\n"), func(line string) bool { return len(line) > 80 }) {
			t.Errorf("too wide:\n%s", help.String())
		}
	}
}

func TestManualsSettingsLoad(t *testing.T) {
	page, err := os.ReadFile(tools.Root(t) + "/docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	_, block, _ := strings.Cut(string(page), "```hcl\n")
	example, _, _ := strings.Cut(block, "```")
	loaded, err := settings.Parse(&text.File{Path: "/" + settings.FileName, Bytes: []byte(example)}, rules.Names())
	if err != nil || len(loaded.Rules) == 0 {
		t.Errorf("got %+v, %v", loaded, err)
	}
}

func TestManualNamesEveryCommandAndEveryFlagOfCheck(t *testing.T) {
	page, err := os.ReadFile(tools.Root(t) + "/docs/command-line.md")
	if err != nil {
		t.Fatal(err)
	}
	row := func(start string) {
		if !strings.Contains(string(page), "\n| `"+start) {
			t.Errorf("no row for %s", start)
		}
	}
	for _, command := range newRoot().Commands() {
		if command.Name() != "help" {
			row("tfwire " + command.Name())
		}
	}
	checkCommand().Flags().VisitAll(func(flag *pflag.Flag) { row("--" + flag.Name) })
}

func TestARuleThatBreaksDownCostsNoOtherFindingAndFixesNothing(t *testing.T) {
	tree := cases.Tree{"app/main.tf": declaresOpenStack + callsNet, "modules/net/main.tf": usesOpenStack, ".terraform-version": "1.15.5"}
	t.Chdir(cases.Unpack(t, tree))
	always := func(*rules.Pass) { panic("oops") }
	onceFixed := func(p *rules.Pass) {
		if p.Store.Exists(filepath.Join(p.Repository, "modules", "net", "versions.tf")) {
			always(p)
		}
	}
	for _, c := range []struct {
		check       func(*rules.Pass)
		flag, shown string
	}{
		{always, "--fail-on=error", "--> modules/net/main.tf:1:10"},
		{always, "--format=sarif", `"executionSuccessful": false`},
		{always, "--fix", "nothing was fixed"},
		{onceFixed, "--fix", "--> modules/net/main.tf:1:10"},
	} {
		var output strings.Builder
		root := &cobra.Command{SilenceErrors: true, SilenceUsage: true}
		addColorFlag(root)
		root.AddCommand(checkCommand(&rules.Rule{Name: "tfwire_broken", Gravest: finding.Error, Check: c.check}))
		root.SetArgs([]string{"check", c.flag})
		root.SetOut(&output)
		root.SetErr(&output)
		status := execute(root)
		for _, want := range []string{c.shown, "tfwire_broken broke down: oops", "This is a fault in tfwire"} {
			if status != statusFailed || !strings.Contains(output.String(), want) {
				t.Errorf("%s: status %d, want %q in:\n%s", c.flag, status, want, output.String())
			}
		}
		if !maps.Equal(cases.ReadTree(t, "."), tree) {
			t.Fatalf("%s changed a file", c.flag)
		}
	}
}
