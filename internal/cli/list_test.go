package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/report"
	"github.com/tfwire/tfwire/internal/testkit/cases"
)

const (
	requiresAWS = "terraform {\n  required_providers {\n    aws = { source = \"hashicorp/aws\", version = %q }\n  }\n}\n"
	locksAWS    = "provider \"registry.terraform.io/hashicorp/aws\" {\n  version = %q\n}\n"
)

func TestListFitsAnEstateOnOneScreenAndKeepsMajorVersionsApart(t *testing.T) {
	tree := cases.Tree{}
	for i := range 128 {
		major := 6 - i/120
		tree[fmt.Sprintf("r%03d/main.tf", i)] = fmt.Sprintf(requiresAWS, fmt.Sprintf("~> %d.%d", major, i%3))
		tree[fmt.Sprintf("r%03d/.terraform.lock.hcl", i)] = fmt.Sprintf(locksAWS, fmt.Sprintf("%d.%d.0", major, 10+i%40))
	}
	t.Chdir(cases.Unpack(t, tree))
	output := printed(t, statusClean, "list")
	words := strings.Join(strings.Fields(output), " ")
	for _, want := range []string{"! hashicorp/aws 6.10.0 to 6.49.0 ~> 6.0 and 2 more 120 roots", "5.10.0 to 5.17.0 ~> 5.0 and 2 more 8 roots", "list --provider hashicorp/aws"} {
		if !strings.Contains(words, want) || strings.Count(output, "\n") > 24 {
			t.Fatalf("want %q on one screen:\n%s", want, output)
		}
	}
	if whole := printed(t, statusClean, "list", "--provider=aws"); strings.Count(whole, "\n      r") != 128 {
		t.Errorf("not every root is named:\n%s", whole)
	}
}

// There are 2⁴⁰ paths to the last level.
func TestWhyListsWhatAnAliasServesOnceIfPathsAreTooMany(t *testing.T) {
	const levels, call = 40, "module %q {\n  source = \"../l%d\"\n}\n"
	tree := cases.Tree{
		"main.tf":                          "provider \"aws\" { alias = \"west\" }\nmodule \"top\" {\n  source = \"./l0\"\n  providers = { aws = aws.west }\n}\n",
		fmt.Sprintf("l%d/main.tf", levels): `resource "aws_vpc" "last" {}`,
	}
	for i := range levels {
		tree[fmt.Sprintf("l%d/main.tf", i)] = fmt.Sprintf(call+call, "a", i+1, "b", i+1)
	}
	t.Chdir(cases.Unpack(t, tree))
	output := printed(t, statusClean, "why", "aws.west")
	if strings.Count(output, "aws_vpc.last") != 1 || strings.Count(output, "inherits it, like") != levels || !strings.Contains(output, "or more resources") {
		t.Error(output)
	}
}

func TestWhyWrapsOnlyForATerminal(t *testing.T) {
	name := strings.Repeat("long", 20)
	t.Chdir(cases.Unpack(t, cases.Tree{"main.tf": fmt.Sprintf(`resource "aws_vpc" %q {}`, name)}))
	sentence := "aws_vpc." + name + " gets hashicorp/aws, with an empty default configuration\n"
	if output := printed(t, statusClean, "why", "aws_vpc."+name); !strings.Contains(output, sentence) {
		t.Errorf("in a pipe:\n%s", output)
	}
	trees, err := new(settingsFlags).loadTrees(nil)
	if err != nil {
		t.Fatal(err)
	}
	var output strings.Builder
	if err := trees.Explain(&output, "aws_vpc."+name, report.Text, report.Style{Width: 80}); err != nil || !strings.Contains(output.String(), name+"\n  gets") {
		t.Errorf("in a terminal (%v):\n%s", err, output.String())
	}
}
