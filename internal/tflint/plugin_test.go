package tflint_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/engines"
	"github.com/tfwire/tfwire/internal/testkit/tools"
)

// estate has an error in a child and a warning in the root.
var estate = cases.Tree{
	".terraform-version":  "latest",
	"env/main.tf":         quoted + west + calls("../modules/web"),
	"env/versions.tf":     declares,
	"modules/web/main.tf": uses,
}

const (
	inRoot  = "env/main.tf:2 warning quoted_reference"
	inChild = "modules/web/main.tf:1 error implicit_namespace"
)

func TestChildrenAreReportedAndInitPassesOnceTheyAreFixed(t *testing.T) {
	for _, engine := range []cases.Engine{cases.Terraform, cases.OpenTofu} {
		t.Run(string(engine), func(t *testing.T) {
			t.Parallel()
			c := open(t, "", cases.Tree{
				".terraform-version":      "latest",
				"main.tf":                 calls("./modules/compute", "./modules/keys", "./modules/network", "./modules/storage"),
				"providers.tf":            declares + "provider \"openstack\" {}\n",
				"modules/compute/main.tf": "resource \"openstack_compute_instance_v2\" \"web\" {\n  name = \"web\"\n}\n",
				"modules/keys/main.tf":    "\nresource \"openstack_compute_keypair_v2\" \"deploy\" {\n  name = \"deploy\"\n}\n",
				"modules/network/main.tf": "\n\nresource \"openstack_networking_network_v2\" \"main\" {}\n",
				"modules/storage/main.tf": "\n\n\nresource \"openstack_blockstorage_volume_v3\" \"data\" {\n  size = 1\n}\n",
			})
			found := c.tflint("--enable-plugin=tfwire").expect(
				"modules/compute/main.tf:1 error implicit_namespace", "modules/keys/main.tf:2 error implicit_namespace",
				"modules/network/main.tf:3 error implicit_namespace", "modules/storage/main.tf:4 error implicit_namespace",
			)
			for _, i := range found.Issues {
				expectText(t, i.Message, openStack, "providers.tf:3", "Run `tfwire check --fix`")
				expectText(t, i.Rule.Link, "docs/rules/tfwire_implicit_namespace.md")
			}

			session := engines.Open(t, engine, c.dir, openStack)
			if output, status := session.Try("init"); status == 0 || !strings.Contains(output, "hashicorp/openstack") {
				t.Fatalf("init ends with status %d before the fix:\n%s", status, output)
			}
			// OpenTofu's init leaves a sign of that engine. Its real registry serves hashicorp/openstack,
			// so a state may use that, and the fix is then unsafe.
			unsafe := fmt.Sprintf("--unsafe-fixes=%t", engine == cases.OpenTofu)
			if _, stderr, status := c.run(tools.Tfwire(t), "check", "--fix", unsafe); status != 0 {
				t.Fatal(stderr)
			}
			session.Run("init")
			session.Run("validate")
			c.tflint("--enable-plugin=tfwire").expect()
		})
	}
}

func TestFilesAreNamedFromWhereTheUserStands(t *testing.T) {
	t.Parallel()
	c := open(t, alone, estate)
	if o := c.tflint("--chdir=env").expect(inRoot, inChild); o.status != 2 {
		t.Errorf("exit status %d", o.status)
	}
	expectText(t, c.console("--chdir=env"), `2:   provider = "aws.west"`, "1: "+uses)

	fromChild := c.tflint("--chdir=modules/web").expect(inChild)
	expectText(t, fromChild.Issues[0].Message, "env/versions.tf:3")

	c.link("current", "env")
	c.tflint("--chdir=current").expect(inRoot, inChild)

	c.dir = filepath.Join(c.dir, "env")
	fromRoot := c.tflint().expect("main.tf:2 warning quoted_reference", "../"+inChild)
	expectText(t, fromRoot.Issues[0].Message, "`tfwire check --fix ../modules/web`")
}

func TestChildIsReportedOnceHoweverManyInstancesItHas(t *testing.T) {
	t.Parallel()
	for _, count := range []string{"0", "3"} {
		c := open(t, alone, cases.Tree{
			"main.tf":             declares + "module \"web\" {\n  source = \"./modules/web\"\n  count  = " + count + "\n}\n",
			"modules/web/main.tf": uses,
		})
		c.tflint().expect(inChild)
	}
}

func TestIgnoreCommentsWorkInChildren(t *testing.T) {
	t.Parallel()
	c := open(t, alone, cases.Tree{
		"main.tf":       declares + calls("./line", "./file", "./other"),
		"own.tf":        west + "resource \"aws_vpc\" \"main\" {\n  provider = \"aws.west\" # tflint-ignore: tfwire_quoted_reference\n}\n",
		"line/main.tf":  "# tflint-ignore: tfwire_implicit_namespace\n" + uses,
		"file/main.tf":  "# tflint-ignore-file: all\n\n" + uses,
		"other/main.tf": "# tflint-ignore: tfwire_syntax\n" + uses,
	})
	c.tflint().expect("other/main.tf:2 error implicit_namespace")
	c.tflint("--recursive").expect("other/main.tf:2 error implicit_namespace")
}

func TestNoFindingShowsACredentialOrAnEscape(t *testing.T) {
	t.Parallel()
	const secret = "Zq8vN3xT7kLw0pRb"
	c := open(t, alone, cases.Tree{
		"main.tf.json":   `{"provider": {"openstack": {"password": "` + secret + `"}}, "module": {"m": {"source": "./child"}}}`,
		"aws.tf":         "provider \"aws\" {\n  access_key = \"AKIA2M7QX4TZB6RN5WJD\"\n  secret_key = \"" + secret + "\"\n}\n",
		"inline.tf":      "provider \"hcloud\" { token = \"" + secret + "\" }\n",
		"west.tf":        west + "resource \"aws_vpc\" \"main\" {\n  provider = \"aws.west\" # \x1b[2J\n}\n",
		"child/main.tf":  "resource \"openstack_db_user_v1\" \"u\" { password = \"" + secret + "\" }\n",
		"child/other.tf": "resource \"aws_vpc\" \"v\" {\n  provider = aws.nowhere\n}\n",
	})
	for _, flag := range []string{"--format=default", "--recursive", "--format=sarif", "--format=junit", "--fix"} {
		printed := c.console(flag)
		expectText(t, printed, "tfwire_literal_secret", "aws.tf", "inline.tf", "main.tf.json", "west.tf", "child/main.tf")
		if strings.Contains(printed, secret) || strings.Contains(printed, "\x1b") {
			t.Errorf("%s:\n%q", flag, printed)
		}
	}
	expectText(t, c.console(), "provider = aws.nowhere")
}
