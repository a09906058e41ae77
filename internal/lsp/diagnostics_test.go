package lsp

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/project"
)

const declaresOpenStack = `terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}
`

// undeclared has a child that lacks the source which its caller declares.
const undeclared = `
-- app/main.tf --
` + declaresOpenStack + `
module "net" {
  source = "../modules/net"
}
-- modules/net/main.tf --
resource "openstack_networking_network_v2" "net" {}
`

// passed is sound: an alias goes down two levels under changing names.
const passed = `
-- main.tf --
provider "aws" {}

provider "aws" {
  alias = "west"
}

provider "google" {
  alias = "eu"
}

module "site" {
  source    = "./site"
  providers = { aws.edge = aws.west }
}
-- site/main.tf --
terraform {
  required_providers {
    aws = { source = "hashicorp/aws", configuration_aliases = [aws.edge] }
  }
}

resource "aws_s3_bucket" "logs" {
  provider = aws.edge
}

module "cdn" {
  source    = "./cdn"
  providers = { aws = aws.edge }
}
-- site/cdn/main.tf --
terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

resource "aws_cloudfront_distribution" "cdn" {}
`

const childsFault = "modules/net/main.tf:1 implicit_namespace"

func TestOpeningOnlyAChildShowsBothEndsOfItsFault(t *testing.T) {
	e := connect(t, cases.Unpack(t, cases.ParseTree(undeclared)), newServer(unhurried))
	ask[initializeResult](e, "initialize", object{"rootUri": nil, "capabilities": json.RawMessage(modern)})
	e.open("modules/net/main.tf")
	e.expect(childsFault)

	d := e.published("modules/net/main.tf").Diagnostics[0]
	same(t, []string{d.Source, d.CodeDescription.Href}, "tfwire", project.Home+"/blob/main/docs/rules/tfwire_implicit_namespace.md")
	same(t, []int{d.Severity}, 1)
	contains(t, d.Message, "hashicorp/openstack")
	same(t, []string{e.quote(location{e.uri("modules/net/main.tf"), d.Range}), e.quote(d.RelatedInformation[0].Location)},
		`modules/net/main.tf: "openstack_networking_network_v2"`, `app/main.tf: "terraform-provider-openstack/openstack"`)
}

func TestUnsavedTextAtEitherEndUpdatesBoth(t *testing.T) {
	e := start(t, passed)
	e.replace("site/main.tf", "[aws.edge]", "[aws.edge, aws.dns]")
	e.expect("main.tf:11 missing_alias")
	e.replace("main.tf", "aws.edge = aws.west", "aws.edge = aws.west, aws.dns = aws")
	e.expect()
	e.close("site/main.tf")
	e.expect("main.tf:13 undeclared_alias")
	e.close("main.tf")
	e.expect()
}

func TestAFileThatWasNeverSavedJoinsItsModule(t *testing.T) {
	e := start(t, undeclared)
	e.expect(childsFault)
	e.set("modules/net/versions.tf", declaresOpenStack)
	e.expect()
	e.close("modules/net/versions.tf")
	e.expect(childsFault)
}

func TestPositionsCountAsTheClientDoes(t *testing.T) {
	const written = "provider \"aws\" {\r\n  alias = \"west\"\r\n}\r\n\r\nresource \"aws_vpc\" \"é\" { /* 😀 日本 */ provider = \"aws.west\" }\r\n"
	for encoding, capabilities := range map[string]string{"utf-16": basic, "utf-8": `{"general": {"positionEncodings": ["utf-8", "utf-16"]}, ` + basic[1:]} {
		t.Run(encoding, func(t *testing.T) {
			const name = "un café/main.tf"
			e := connect(t, cases.Unpack(t, cases.Tree{name: written}), newServer(unhurried)).initialize(capabilities)
			e.expect(name + ":5 quoted_reference")
			same(t, []bool{e.inBytes}, encoding == "utf-8")
			same(t, []string{e.quote(location{e.uri(name), e.published(name).Diagnostics[0].Range})}, name+`: "aws.west"`)
			same(t, e.definitions(name, `= "‸aws.west`), name+`: provider "aws"`)
			e.choose(e.actions(name, `= "‸aws.west`), "Remove the quotes")
			same(t, []string{e.text(name)}, strings.Replace(written, `"aws.west"`, "aws.west", 1))
		})
	}
}

func TestAByteOrderMarkOnDiskTakesNoColumn(t *testing.T) {
	e := start(t, "-- main.tf --\n\uFEFFresource \"hcloud_server\" \"a\" {}\n")
	e.expect("main.tf:1 implicit_namespace")
	same(t, []position{e.published("main.tf").Diagnostics[0].Range.Start}, position{0, len("resource ")})
}

func TestAChangeMayBeARange(t *testing.T) {
	e := start(t, "-- main.tf --\n/* 😀 */ resource \"aws_vpc\" \"a\" {}\n")
	e.open("main.tf")
	change := object{"range": span{e.find("main.tf", "aws"), e.find("main.tf", "_vpc")}, "text": "hcloud"}
	e.notify("textDocument/didChange", object{"textDocument": object{"uri": e.uri("main.tf"), "version": 2}, "contentChanges": []object{change}})
	e.expect("main.tf:1 implicit_namespace")
	contains(t, e.published("main.tf").Diagnostics[0].Message, `"hcloud"`)
}

// Each file is typed again from its start, so the files round it see every state in between.
func TestHalfTypedFilesCauseNoFlood(t *testing.T) {
	tree := cases.ParseTree(passed)
	for _, name := range tree.Names() {
		e := start(t, passed)
		for end := range len(tree[name]) + 1 {
			e.set(name, tree[name][:end])
			cursor := object{"textDocument": object{"uri": e.uri(name)}, "position": position{strings.Count(e.text(name), "\n"), 999}}
			ask[*hover](e, "textDocument/hover", cursor)
			ask[[]completionItem](e, "textDocument/completion", cursor)
			if problems := e.problems(); len(problems) > 2 {
				t.Fatalf("%q after typing:\n%s", problems, e.text(name))
			}
		}
		e.expect()
	}
}

func TestAFileThatDoesNotParseGivesOneProblemAndHidesNoOther(t *testing.T) {
	e := start(t, passed+"-- other/main.tf --\nresource \"hcloud_server\" \"a\" {}\n")
	e.replace("site/main.tf", "provider = aws.edge", "provider = aws.")
	e.expect("other/main.tf:1 implicit_namespace", "site/main.tf:8 syntax")
}

func TestChangesOnDiskAreNoticedWithoutBeingAnnounced(t *testing.T) {
	e := connect(t, cases.Unpack(t, cases.ParseTree(undeclared)), newServer(Options{Poll: time.Millisecond})).initialize(`{}`)
	e.expect(childsFault)
	e.save("modules/net/versions.tf", declaresOpenStack)
	e.expect()
	e.save("new/main.tf", "resource \"hcloud_server\" \"a\" {}\n")
	e.expect("new/main.tf:1 implicit_namespace")
	e.must(os.RemoveAll(e.path("new")))
	e.must(os.Remove(e.path("modules/net/versions.tf")))
	e.expect(childsFault)
	e.save(".tfwire.hcl", `exclude = ["modules/**"]`)
	e.expect()
	e.save(".tfwire.hcl", `exclude = []`)
	e.expect(childsFault)
}

func TestAClientThatCanWatchFilesIsAskedTo(t *testing.T) {
	e := connect(t, cases.Unpack(t, cases.ParseTree(undeclared)), newServer(unhurried))
	e.initialize(`{"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}}`).expect(childsFault)
	contains(t, e.log(), "client/registerCapability", "**/*.{tf,tofu,hcl}")
	e.save("modules/net/versions.tf", declaresOpenStack)
	e.announceDisk()
	e.expect()
}

func TestSettingsApplyAsTheyAreTypedAndTheLastGoodOnesOutliveAFault(t *testing.T) {
	e := start(t, undeclared+"-- .tfwire.hcl --\n")
	e.expect(childsFault)
	e.set(".tfwire.hcl", `rule "tfwire_implicit_namespace" { enabled = false }`)
	e.expect()
	e.set(".tfwire.hcl", "\npresets = \"all\"")
	e.expect(".tfwire.hcl:2 settings")
	contains(t, e.published(".tfwire.hcl").Diagnostics[0].Message, `did you mean "preset"?`)
	e.set(".tfwire.hcl", `rule "tfwire_implicit_namespace" { severity = "warning" }`)
	e.expect(childsFault)
	same(t, []int{e.published("modules/net/main.tf").Diagnostics[0].Severity}, 2)
}

func TestAModuleFollowsItsNearestSettingsWhetherItIsOpenOrNot(t *testing.T) {
	// This finding is not below the settings file. Waiting for it also shows that the first check has run.
	const outside = "other/main.tf:1 implicit_namespace"
	e := start(t, undeclared+"-- other/main.tf --\nresource \"openstack_thing\" \"a\" {}\n"+
		"-- modules/.tfwire.hcl --\nmirrored = [\"hashicorp/openstack\"]\nrule \"tfwire_implicit_namespace\" { enabled = false }\n")
	e.expect(outside)
	e.open("modules/net/main.tf")
	e.expect(outside)
	e.set("modules/.tfwire.hcl", "presets = 1")
	e.expect("modules/.tfwire.hcl:1 settings", outside)
	e.set("modules/.tfwire.hcl", "")
	e.expect(childsFault, outside)
}

func TestFoldersComeAndGo(t *testing.T) {
	e := start(t, undeclared)
	e.expect(childsFault)
	folders := []object{{"uri": uriOf(e.dir), "name": "top"}}
	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"removed": folders}})
	e.expect()
	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": folders}})
	e.expect(childsFault)
}

func TestFilesKeepTheSpellingOfAWorkspaceBehindALink(t *testing.T) {
	link := t.TempDir() + "/link"
	if err := os.Symlink(cases.Unpack(t, cases.ParseTree(undeclared)), link); err != nil {
		t.Skip(err)
	}
	e := connect(t, link, newServer(unhurried)).initialize(modern)
	e.expect(childsFault)
	e.choose(e.actions("modules/net/main.tf", "openstack"), "modules/net/versions.tf")
	e.expect()
}
