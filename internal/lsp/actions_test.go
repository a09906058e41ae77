package lsp

import (
	"os"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

// pinsTerraform makes the fix of childsFault safe. OpenTofu accepts the files as they are.
const pinsTerraform = "-- .terraform-version --\n1.15.5\n"

func TestAQuickFixShowsWhatIsLeftToDoByHand(t *testing.T) {
	e := start(t, undeclared+"-- .opentofu-version --\n1.11.5\n")
	e.expect(childsFault)
	e.choose(e.actions("modules/net/main.tf", "openstack", "quickfix"), "modules/net/versions.tf")
	e.expect()
	contains(t, e.log(), "tofu state replace-provider")
}

func TestAQuickFixCreatesAFileAndLeavesWritingToTheEditor(t *testing.T) {
	e := start(t, undeclared+pinsTerraform)
	e.expect(childsFault)
	actions := e.actions("modules/net/main.tf", "openstack", "quickfix")
	if _, err := os.Stat(e.path("modules/net/versions.tf")); err == nil {
		t.Error("asking wrote the file")
	}
	fix := e.choose(actions, "modules/net/versions.tf")
	if !fix.IsPreferred || fix.Command != nil || strings.Contains(fix.Title, "unsafe") || len(fix.Diagnostics) != 1 {
		t.Errorf("got %+v", fix)
	}
	contains(t, e.text("modules/net/versions.tf"), `source = "terraform-provider-openstack/openstack"`)
	e.expect()
}

func TestTheServerCreatesTheFileForAClientThatCannotAndOnlyOnce(t *testing.T) {
	e := connect(t, cases.Unpack(t, cases.ParseTree(undeclared)), newServer(unhurried)).initialize(basic)
	e.expect(childsFault)
	fix := e.choose(e.actions("modules/net/main.tf", "openstack"), "modules/net/versions.tf")
	e.expect()
	same(t, []int64{e.refusal("workspace/executeCommand", fix.Command)}, codeRequestFailed)
}

func TestTheServerDoesNotWriteOverAFileThatHasAppeared(t *testing.T) {
	e := connect(t, cases.Unpack(t, cases.ParseTree(undeclared)), newServer(unhurried)).initialize(basic)
	fix := e.actions("modules/net/main.tf", "openstack")[0]
	e.save("modules/net/versions.tf", "# mine\n")
	same(t, []int64{e.refusal("workspace/executeCommand", fix.Command)}, codeRequestFailed)
	same(t, []string{e.text("modules/net/versions.tf")}, "# mine\n")
}

func TestAnUnsafeFixIsMarkedAndEditsTheUnsavedTextOfAnotherModule(t *testing.T) {
	e := start(t, passed)
	e.replace("main.tf", `provider "aws" {}`, "# Not saved.\nprovider \"aws\" {}")
	e.replace("site/main.tf", "provider = aws.edge", "provider = aws.west")
	e.expect("site/main.tf:8 undefined_configuration")
	actions := e.actions("site/main.tf", "aws.west")
	if fix := e.choose(actions, "(unsafe"); fix.IsPreferred {
		t.Error("an unsafe fix is preferred")
	}
	same(t, titles(actions[1:]), "Ignore tfwire_undefined_configuration here")
	contains(t, e.text("main.tf"), "# Not saved.", "aws.west = aws.west")
	e.expect()
}

const quotedTwice = `
-- quoted/main.tf --
provider "aws" {
  alias = "west"
}

resource "aws_vpc" "a" {
  provider = "aws.west"
}

resource "aws_vpc" "b" {
  provider = "aws.west"
}

resource "hcloud_server" "needs_a_review" {}
`

func TestFixAllTakesOnlySafeFixesAndOnSavingOnlyThoseOfTheFile(t *testing.T) {
	const unsafeOne = "quoted/main.tf:13 implicit_namespace"
	e := start(t, quotedTwice+undeclared+pinsTerraform)
	e.expect(childsFault, "quoted/main.tf:6 quoted_reference", "quoted/main.tf:10 quoted_reference", unsafeOne)
	onSave := e.actions("quoted/main.tf", "provider", "source.fixAll")
	same(t, titles(onSave), "Apply all safe tfwire fixes for this file")
	e.choose(onSave, "this file")
	e.expect(childsFault, unsafeOne)
	e.choose(e.actions("quoted/main.tf", "provider"), "in the workspace")
	e.expect(unsafeOne)
	same(t, titles(e.actions("quoted/main.tf", "provider")))
}

func TestAQuickFixMendsOnlyItsOwnFinding(t *testing.T) {
	e := start(t, quotedTwice)
	e.choose(e.actions("quoted/main.tf", `"aws.west"`, "quickfix"), "Remove the quotes")
	e.expect("quoted/main.tf:10 quoted_reference", "quoted/main.tf:13 implicit_namespace")
}

func TestIgnoringWritesACommentOrJoinsOne(t *testing.T) {
	e := start(t, strings.Replace(quotedTwice, "resource \"hcloud", "# tflint-ignore: other_rule\nresource \"hcloud", 1))
	e.choose(e.actions("quoted/main.tf", `"aws.west"`), "Ignore tfwire_quoted_reference")
	e.choose(e.actions("quoted/main.tf", "hcloud"), "Ignore tfwire_implicit_namespace")
	contains(t, e.text("quoted/main.tf"),
		"\"a\" {\n  # tflint-ignore: tfwire_quoted_reference\n  provider", "# tflint-ignore: other_rule, tfwire_implicit_namespace\n")
	e.expect("quoted/main.tf:11 quoted_reference")
}

func TestIgnoringIsNotOfferedWhereACommentCannotStand(t *testing.T) {
	e := start(t, `
-- json/main.tf.json --
{"resource": {"nobody_thing": {"a": {}}}}
-- unit/main.tf --
-- unit/terragrunt.hcl --
generate "more" {
  path      = "more.tf"
  if_exists = "overwrite"
  contents  = <<EOT
resource "nobody_thing" "a" {}
EOT
}
`)
	e.expect("json/main.tf.json:1 implicit_namespace", "unit/terragrunt.hcl:5 implicit_namespace")
	same(t, titles(e.actions("json/main.tf.json", "nobody")))
	same(t, titles(e.actions("unit/terragrunt.hcl", "nobody")))
}

func TestAFixFitsAFileThatHasJustChangedOnDisk(t *testing.T) {
	e := start(t, undeclared+"-- modules/net/versions.tf --\nterraform {\n}\n")
	e.expect(childsFault)
	e.save("modules/net/versions.tf", "# One.\n# Two.\nterraform {\n}\n")
	e.choose(e.actions("modules/net/main.tf", "openstack"), "modules/net/versions.tf")
	contains(t, e.text("modules/net/versions.tf"), "# Two.\nterraform {\n  required_providers {")
	e.expect()
}
