package lsp

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

func (e *editor) references(name, words string, withDeclaration bool) (lines []string) {
	e.Helper()
	params := e.at(name, words)
	params["context"] = object{"includeDeclaration": withDeclaration}
	for _, found := range ask[[]location](e, "textDocument/references", params) {
		lines = append(lines, fmt.Sprintf("%d %s", found.Range.Start.Line+1, e.quote(found)))
	}
	return lines
}

// rename applies a rename to the buffers, or returns why there is none.
func (e *editor) rename(name, words, with string) (refusal string) {
	e.Helper()
	params := e.at(name, words)
	params["newName"] = with
	var edit workspaceEdit
	if err := e.call("textDocument/rename", params, &edit); err != nil {
		return err.Error()
	}
	e.choose([]codeAction{{Edit: &edit}}, "")
	return ""
}

func TestReferencesAreThoseOfOneModulesName(t *testing.T) {
	e := start(t, passed)
	edge := []string{"13 main.tf: edge", "3 site/main.tf: edge", "8 site/main.tf: edge", "13 site/main.tf: edge"}
	same(t, e.references("site/main.tf", "provider = aws.ed‸ge", true), edge...)
	same(t, e.references("main.tf", "aws.‸edge", true), edge...)
	same(t, e.references("main.tf", `"we‸st"`, false), "13 main.tf: west")
	same(t, e.references("site/cdn/main.tf", "‸aws = {", true), "3 site/cdn/main.tf: aws", "7 site/cdn/main.tf: aws", "13 site/main.tf: aws")
	same(t, e.references("site/cdn/main.tf", `"a‸ws_cloudfront`, true))
}

func TestPrepareRenameAnswersOnlyOnAName(t *testing.T) {
	e := start(t, passed)
	for words, want := range map[string]string{"= a‸ws.west": "aws", "= aws.w‸est": "west", `"goo‸gle"`: "google"} {
		at := ask[span](e, "textDocument/prepareRename", e.at("main.tf", words))
		same(t, []string{e.quote(location{e.uri("main.tf"), at})}, "main.tf: "+want)
	}
	same(t, []*span{ask[*span](e, "textDocument/prepareRename", e.at("main.tf", `module "si‸te"`))}, nil)
}

func TestRenameEditsUnsavedTextAndSaysWhatIsLeft(t *testing.T) {
	e := start(t, passed)
	e.replace("main.tf", `module "site"`, "resource \"aws_vpc\" \"😀\" { provider = aws.west }\nmodule \"site\"")
	same(t, []string{e.rename("main.tf", `"we‸st"`, "aws.oregon")}, "")
	contains(t, e.text("main.tf"), `alias = "oregon"`, "{ provider = aws.oregon }", "aws.edge = aws.oregon")
	contains(t, e.log(), "terraform apply")

	same(t, []string{e.rename("main.tf", `"goo‸gle"`, "gcp")}, "")
	contains(t, e.text("versions.tf"), "gcp = {", `"hashicorp/google"`)

	contains(t, e.rename("main.tf", `"g‸cp"`, "aws"), "cannot rename gcp to aws: main.tf:1 has aws already")
	contains(t, e.rename("main.tf", `"ore‸gon"`, "a b"), "cannot be an alias")
	contains(t, e.rename("main.tf", `mod‸ule`, "x"), "only the alias or the local name")
}

func TestRenameStartsInAGenerateBlock(t *testing.T) {
	const unit = `
-- app/terragrunt.hcl --
generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite"
  contents  = <<EOT
provider "aws" { alias = "west" }
EOT
}
-- app/main.tf --
resource "aws_vpc" "a" { provider = aws.west }
`
	e := start(t, unit)
	same(t, []string{e.rename("app/terragrunt.hcl", "we‸st", "east")}, "")
	for name, want := range cases.ParseTree(strings.ReplaceAll(unit, "west", "east")) {
		same(t, []string{e.text(name)}, want)
	}
}
