package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/tools"
)

// A checkout is a Git repository in which the real git and pre-commit run.
type checkout struct {
	*testing.T
	dir string
	env []string
}

func newCheckout(t *testing.T, env []string) checkout {
	c := checkout{T: t, dir: t.TempDir(), env: env}
	c.must("git", "init", "-q")
	return c
}

func (c checkout) run(tool string, args ...string) (output string, passed bool) {
	command := exec.Command(tools.Need(c.T, tool), args...)
	command.Dir, command.Env = c.dir, c.env
	combined, err := command.CombinedOutput()
	return string(combined), err == nil
}

func (c checkout) must(tool string, args ...string) string {
	c.Helper()
	output, passed := c.run(tool, args...)
	if !passed {
		c.Fatalf("%s %s:\n%s", tool, args, output)
	}
	return strings.TrimSpace(output)
}

func (c checkout) write(name, content string) {
	c.Helper()
	path := filepath.Join(c.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
		c.Fatal(err)
	}
}

// commit stages everything and commits it through the hook.
func (c checkout) commit() (output string, passed bool) {
	c.must("git", "add", "-A")
	return c.run("git", "commit", "-qm", "change")
}

// reports checks that a run failed with one finding in each of the files and no other.
func (c checkout) reports(files ...string) func(output string, passed bool) {
	return func(output string, passed bool) {
		c.Helper()
		fits := passed == (len(files) == 0) && strings.Count(output, "-->") == len(files)
		for _, file := range files {
			fits = fits && strings.Contains(output, "--> "+file+":")
		}
		if !fits {
			c.Errorf("want findings in %q; passed is %v:\n%s", files, passed, output)
		}
	}
}

// publish commits the working tree, as it is, to a repository from which pre-commit builds the hook.
func publish(t *testing.T, env []string) (url, revision string) {
	home := newCheckout(t, env)
	home.must("git", "--work-tree", tools.Root(t), "add", "-A")
	home.must("git", "commit", "-qm", "tfwire")
	return "file://" + filepath.ToSlash(home.dir), home.must("git", "rev-parse", "HEAD")
}

// hookEnv lets pre-commit, which sets a GOPATH of its own, build offline from the modules at hand.
func hookEnv(t *testing.T) []string {
	modules, err := exec.Command("go", "env", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	return append(os.Environ(), "PRE_COMMIT_HOME="+t.TempDir(), "GOMODCACHE="+strings.TrimSpace(string(modules)), "GOPROXY=off",
		"PATH="+tools.SearchPath(t, "pre-commit"), "GIT_CONFIG_GLOBAL="+os.DevNull,
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com")
}

const (
	declaresOpenStack = "terraform {\n  required_providers {\n    openstack = { source = \"terraform-provider-openstack/openstack\" }\n  }\n}\n"
	usesOpenStack     = "resource \"openstack_networking_network_v2\" \"net\" {}\n"
	callsNet          = "module \"net\" {\n  source = \"../modules/net\"\n}\n"
)

func TestRealPreCommit(t *testing.T) {
	if testing.Short() {
		t.Skip("pre-commit builds tfwire")
	}
	env := hookEnv(t)
	url, revision := publish(t, env)
	// Each scene starts from a sound root with a child, and an unrelated tree with an old fault.
	scene := func(name, hook string, play func(checkout)) {
		t.Run(name, func(t *testing.T) {
			c := newCheckout(t, env)
			c.write(".pre-commit-config.yaml", fmt.Sprintf("repos:\n- repo: %s\n  rev: %s\n  hooks:\n  - id: %s\n", url, revision, hook))
			c.write(".terraform-version", "latest")
			c.write("app/main.tf", declaresOpenStack+callsNet)
			c.write("modules/net/main.tf", usesOpenStack)
			c.write("modules/net/versions.tf", declaresOpenStack)
			c.write("old/main.tf", "resource \"hcloud_server\" \"a\" {}\n")
			c.commit()
			c.must("pre-commit", "install", "--install-hooks")
			play(c)
		})
	}
	scene("a change in a child rechecks its callers", "tfwire", func(c checkout) {
		c.write("modules/net/versions.tf", strings.Replace(declaresOpenStack, `" }`, `", configuration_aliases = [openstack.edge] }`, 1))
		c.reports("app/main.tf")(c.commit())
	})
	scene("a commit that only deletes is checked", "tfwire", func(c checkout) {
		c.must("git", "rm", "-q", "modules/net/versions.tf")
		c.reports("modules/net/main.tf")(c.commit())
		c.must("git", "rm", "-qr", "modules")
		c.reports("app/main.tf")(c.commit())
		c.must("git", "commit", "-qnm", "unchecked")
		c.reports("app/main.tf")(c.run("pre-commit", "run", "--from-ref=HEAD~", "--to-ref=HEAD"))
	})
	scene("an old finding in an unrelated tree blocks nothing", "tfwire", func(c checkout) {
		c.write("modules/net/main.tf", "# A comment.\n"+usesOpenStack)
		c.reports()(c.commit())
		c.write("README.md", "No module.\n")
		c.write("old/compose.yaml", "services: {}\n")
		c.write("app/testdata/broken/main.tf", "{")
		c.reports()(c.commit())
	})
	scene("all files report each finding once", "tfwire", func(c checkout) {
		c.must("git", "rm", "-q", "modules/net/versions.tf")
		c.must("git", "commit", "-qnm", "unchecked")
		c.reports("modules/net/main.tf", "old/main.tf")(c.run("pre-commit", "run", "--all-files"))

		// These names are too long for one command, so the caller and its child land in different batches.
		for i := range 700 {
			c.write(fmt.Sprintf("app/z%s%d.tf", strings.Repeat("x", 200), i), "")
		}
		c.must("git", "add", "-A")
		c.must("git", "commit", "-qnm", "unchecked")
		output, passed := c.run("pre-commit", "run", "--all-files")
		c.reports("modules/net/main.tf", "old/main.tf")(output, passed)
		if batches := strings.Count(output, "judged for"); batches != 2 {
			c.Errorf("%d batches:\n%s", batches, output)
		}
		c.reports("modules/net/main.tf")(c.run("pre-commit", "run", "--files", "app/main.tf"))
	})
	scene("a version file is checked, but not what the user excludes", "tfwire\n    args: [--fail-on=error]\n    exclude: |\n      (?x)^(\n        old/  # later\n      )", func(c checkout) {
		c.write("old/extra.tf", "")
		c.write("dns/main.tf", "resource \"cloudflare_zone\" \"site\" {}\n")
		c.write("dns/.opentofu-version", "1.11.5")
		c.reports()(c.commit())
		c.must("git", "rm", "-q", "old/extra.tf")
		c.write(".terraform-version", "1.15.5")
		c.reports()(c.commit())
		c.must("git", "mv", "dns/.opentofu-version", "dns/.terraform-version")
		c.reports("dns/main.tf")(c.commit())
	})
	scene("only what a commit or a push adds is new, also in a shallow clone", "tfwire-new", func(c checkout) {
		c.must("git", "branch", "start")
		c.write("old/main.tf", "# A comment.\nresource \"hcloud_server\" \"a\" {}\n")
		c.reports()(c.commit())
		c.write("old/more.tf", usesOpenStack)
		c.reports("old/more.tf")(c.commit())
		c.must("git", "commit", "-qnm", "unchecked")
		c.reports("old/more.tf")(c.run("pre-commit", "run", "--hook-stage=pre-push", "--from-ref=start", "--to-ref=HEAD"))

		clone := checkout{T: c.T, dir: c.TempDir(), env: env}
		clone.must("git", "clone", "-q", "--depth=1", "--no-single-branch", "file://"+filepath.ToSlash(c.dir), ".")
		clone.reports("old/more.tf")(clone.run("pre-commit", "run", "--from-ref=origin/start", "--to-ref=HEAD"))
	})
	scene("a fix that only creates a file stops the commit", "tfwire-fix", func(c checkout) {
		c.must("git", "rm", "-q", "modules/net/versions.tf")
		if output, passed := c.commit(); passed || !strings.Contains(output, "modules/net/versions.tf (new)") {
			c.Fatalf("passed is %v:\n%s", passed, output)
		}
		c.reports()(c.commit())
	})
}
