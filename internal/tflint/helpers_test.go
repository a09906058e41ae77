package tflint_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/tools"
)

const (
	// alone is tflint's settings with tfwire as the only ruleset, and beside those with the bundled one as it comes.
	alone  = beside + "plugin \"terraform\" { enabled = false }\n"
	beside = "plugin \"tfwire\" { enabled = true }\n"

	openStack = "terraform-provider-openstack/openstack"
	declares  = "terraform {\n  required_providers {\n    openstack = { source = \"" + openStack + "\" }\n  }\n}\n"
	uses      = "resource \"openstack_compute_instance_v2\" \"web\" {}\n"
	// west defines aws.west, and quoted names it on its second line.
	west   = "provider \"aws\" {\n  alias  = \"west\"\n  region = \"us-west-2\"\n}\n"
	quoted = "resource \"aws_vpc\" \"main\" {\n  provider = \"aws.west\"\n}\n"

	// hangLimit only ends a hung tflint; a loaded machine stays far below it.
	hangLimit = 3 * time.Minute
)

// calls returns a module block for each source.
func calls(sources ...string) string {
	var blocks string
	for i, source := range sources {
		blocks += fmt.Sprintf("module \"m%d\" {\n  source = %q\n}\n", i, source)
	}
	return blocks
}

// A checkout is a repository, and a user who has installed the plugin.
type checkout struct {
	*testing.T
	dir string
	env []string
}

// open unpacks a tree. Settings that are not empty apply to tflint in every directory.
func open(t *testing.T, settings string, tree cases.Tree) *checkout {
	t.Helper()
	home := t.TempDir()
	if err := os.Symlink(tools.Tfwire(t), filepath.Join(home, "tflint-ruleset-tfwire")); err != nil {
		t.Fatal(err)
	}
	if settings != "" {
		cases.WriteTree(t, home, cases.Tree{".tflint.hcl": settings})
	}
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "TFLINT_") })
	env = append(env, "HOME="+home, "TFLINT_PLUGIN_DIR="+home, "TFLINT_DISABLE_VERSION_CHECK=1")
	return &checkout{T: t, dir: cases.Unpack(t, tree), env: env}
}

// needsProcessArguments skips a test of what the plugin learns from tflint's command line.
func needsProcessArguments(t *testing.T) {
	if runtime.GOOS != "linux" && runtime.GOOS != "darwin" {
		t.Skip("this system does not show the arguments of another process")
	}
}

func (c *checkout) tree() cases.Tree { return cases.ReadTree(c, c.dir) }

func (c *checkout) write(tree cases.Tree) { cases.WriteTree(c, c.dir, tree) }

func (c *checkout) link(name, target string) {
	if err := os.Symlink(target, filepath.Join(c.dir, name)); err != nil {
		c.Fatal(err)
	}
}

func (c *checkout) expectTree(want cases.Tree) {
	c.Helper()
	if got := c.tree(); !maps.Equal(got, want) {
		c.Errorf("got:\n%s\nwant:\n%s", got.Archive(""), want.Archive(""))
	}
}

func (c *checkout) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(c.Context(), hangLimit)
	c.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = c.dir, c.env
	return cmd
}

func (c *checkout) run(program string, args ...string) (stdout, stderr string, status int) {
	c.Helper()
	var out, log strings.Builder
	cmd := c.command(program, args...)
	cmd.Stdout, cmd.Stderr = &out, &log
	if err := cmd.Run(); cmd.ProcessState == nil || !cmd.ProcessState.Exited() {
		c.Fatalf("%s did not run to its end: %v\n%s", cmd, err, &log)
	}
	return out.String(), log.String(), cmd.ProcessState.ExitCode()
}

// console returns what tflint shows a person.
func (c *checkout) console(args ...string) string {
	c.Helper()
	stdout, stderr, _ := c.run(tools.Need(c, "tflint"), append(args, "--no-color")...)
	return stdout + stderr
}

type issue struct {
	Rule    struct{ Name, Severity, Link string }
	Message string
	Range   struct {
		Filename string
		Start    struct{ Line int }
	}
	Fixable, Fixed bool
}

// An outcome is one run of tflint. Issues holds only tfwire's.
type outcome struct {
	t      *testing.T
	Issues []issue
	Errors []struct{ Message string }
	log    string
	status int
}

func (c *checkout) tflint(args ...string) outcome {
	c.Helper()
	stdout, stderr, status := c.run(tools.Need(c, "tflint"), append(args, "--format=json")...)
	o := outcome{t: c.T, log: stderr, status: status}
	if err := json.Unmarshal([]byte(stdout), &o); err != nil {
		c.Fatalf("tflint %q: %v\n%s%s", args, err, stdout, stderr)
	}
	o.Issues = slices.DeleteFunc(o.Issues, func(i issue) bool { return !strings.HasPrefix(i.Rule.Name, "tfwire") })
	return o
}

func spot(file string, line int, severity, rule string) string {
	return fmt.Sprintf("%s:%d %s %s", filepath.ToSlash(file), line, severity, strings.TrimPrefix(rule, "tfwire_"))
}

func (o outcome) spots() []string {
	var spots []string
	for _, i := range o.Issues {
		s := spot(i.Range.Filename, i.Range.Start.Line, strings.Replace(i.Rule.Severity, "info", "notice", 1), i.Rule.Name)
		if i.Fixed {
			s += " fixed"
		}
		spots = append(spots, s)
	}
	slices.Sort(spots)
	return spots
}

func (o outcome) failure() string {
	var messages []string
	for _, e := range o.Errors {
		messages = append(messages, e.Message)
	}
	return strings.Join(messages, "\n")
}

// expect wants a run that ends with exactly these issues, each as "FILE:LINE SEVERITY RULE".
func (o outcome) expect(want ...string) outcome {
	o.t.Helper()
	if got := o.spots(); len(o.Errors) > 0 || !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		o.t.Fatalf("got  %q\nwant %q\n%s", got, want, o.failure())
	}
	return o
}

func (o outcome) expectFailure(parts ...string) {
	o.t.Helper()
	if o.status != 1 {
		o.t.Errorf("exit status %d, with %q", o.status, o.spots())
	}
	expectText(o.t, o.failure(), parts...)
}

func expectText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

// commandLine returns the spots of what tfwire check finds.
func (c *checkout) commandLine(args ...string) []string {
	c.Helper()
	stdout, stderr, _ := c.run(tools.Tfwire(c), append([]string{"check", "--format=json"}, args...)...)
	var report struct {
		Findings []struct {
			Rule, Severity string
			Range          struct {
				File  string
				Start struct{ Line int }
			}
		}
	}
	if err := json.Unmarshal([]byte(stdout), &report); err != nil {
		c.Fatalf("tfwire check: %v\n%s", err, stderr)
	}
	var spots []string
	for _, f := range report.Findings {
		spots = append(spots, spot(f.Range.File, f.Range.Start.Line, f.Severity, f.Rule))
	}
	return spots
}
