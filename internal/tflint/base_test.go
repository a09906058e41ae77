package tflint_test

import (
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

const (
	east   = "provider \"aws\" {\n  region = \"us-east-1\"\n}\n"
	inWest = "resource \"aws_vpc\" \"main\" {\n  provider = aws.west\n}\n"
)

// withBase returns tflint's settings with a base in the plugin block.
func withBase(revision string) string {
	return strings.Replace(alone, "{ enabled = true }", "{\n  enabled = true\n  base = \""+revision+"\"\n}", 1)
}

// openChange is open for a repository with one commit, and a change that is not yet committed.
func openChange(t *testing.T, settings string, before, after cases.Tree) *checkout {
	c := open(t, settings, nil)
	c.dir = cases.UnpackChange(t, before, after)
	return c
}

func TestADeletedFileIsComparedWithTheBase(t *testing.T) {
	t.Parallel()
	c := openChange(t, alone, cases.Tree{"main.tf": east, "west.tf": west + inWest}, cases.Tree{"main.tf": east})
	c.tflint().expect()
	c.write(cases.Tree{".tfwire.hcl": "base = \"auto\"\n"})
	found := c.tflint("--fix").expect("main.tf:1 warning stranded_resource")
	expectText(t, found.Issues[0].Message, "aws_vpc.main must be destroyed", "`tfwire check --fix --unsafe-fixes --base HEAD`")
	c.write(cases.Tree{".tflint.hcl": withBase("mian")})
	c.tflint().expectFailure(`no revision "mian"; check the name`)
}

func TestRecursiveReportsEachChangeOnce(t *testing.T) {
	t.Parallel()
	needsProcessArguments(t)
	inChild := "resource \"aws_vpc\" \"main\" {}\n"
	c := openChange(t, withBase("HEAD"), cases.Tree{
		"a/main.tf": east + calls("../m"), "a/mended.tf": "}", "b/main.tf": east + calls("../m"),
		"c/main.tf": east, "c/west.tf": west + inWest, "m/main.tf": west + inWest + strings.Replace(inChild, "main", "other", 1),
	}, cases.Tree{
		"a/main.tf": east + calls("../m"), "a/mended.tf": "locals {}\n", "b/main.tf": east + calls("../m"),
		"c/main.tf": east + "resource \"aws_vpc\" \"q\" {\n  provider = \"aws\"\n}\n", "m/main.tf": strings.Replace(inChild, "main", "other", 1),
	})
	want := []string{"c/main.tf:1 warning stranded_resource", "c/main.tf:5 warning quoted_reference", "m/main.tf:1 warning stranded_resource"}
	found := c.tflint("--recursive").expect(append(want, "a/mended.tf:1 notice tfwire")...)
	expectText(t, found.Issues[0].Message, "not compared: in the base")
	c.tflint("--chdir=b").expect("m/main.tf:1 warning stranded_resource")
}

func TestALocalStateIsReadUnasked(t *testing.T) {
	t.Parallel()
	needsProcessArguments(t)
	const state = `{"version": 4, "terraform_version": "1.9.0", "serial": 1, "lineage": "x", "resources": [{"mode": "managed",
		"type": "aws_vpc", "name": "a", "provider": "provider[\"registry.terraform.io/hashicorp/aws\"].west", "instances": [{}]}]}`
	c := open(t, alone, cases.Tree{"a/main.tf": east, "a/terraform.tfstate": state[:90], "b/main.tf": east, "b/terraform.tfstate": state})
	c.tflint("--chdir=b").expect("b/main.tf:1 warning stranded_resource")
	c.tflint("--recursive").expect("b/main.tf:1 warning stranded_resource")
}
