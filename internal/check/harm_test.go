package check_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

func declaring(name, source string) string {
	return "terraform {\n  required_providers {\n    " + name + " = { source = \"" + source + "\" }\n  }\n}\n"
}

func (c *checkout) link(target, name string) {
	c.t.Helper()
	if err := os.Symlink(target, c.path(name)); err != nil {
		c.t.Skip(err)
	}
}

func TestAFixIsDroppedIfItBreaksARootThatIsNotSelected(t *testing.T) {
	passing := "provider \"dns\" {}\nmodule \"m\" {\n  source    = \"../child\"\n  providers = { dns = dns }\n}\n"
	files := cases.Tree{
		"broken/main.tf": declaring("dns", "acme/dns") + passing,
		"works/main.tf":  declaring("dns", "hashicorp/dns") + passing,
		"child/main.tf":  "resource \"dns_record\" \"a\" {}\n",
	}
	for _, excluded := range []bool{false, true} {
		tree := open(t, files, cases.Terraform)
		if excluded {
			tree.Settings.Exclude = []string{tree.path("works")}
		} else {
			tree.selecting("broken")
		}
		if fix := tree.expect(implied("child/main.tf")).Findings[0].Fix; fix != nil {
			t.Errorf("excluded=%t: offers to %s", excluded, fix.Title)
		}
		tree.fix(true)
		tree.Settings.Exclude = nil
		if left := tree.selecting("works").check().Findings; countErrors(left) > 0 {
			t.Errorf("excluded=%t: left %q", excluded, tree.spots(left))
		}
	}
}

func TestALinkedFileIsJudgedInEachModuleAndEditedOnce(t *testing.T) {
	const alias = "provider \"aws\" {\n  alias = \"a\"\n}\n"
	tree := open(t, cases.Tree{".shared/vpc.tf": "resource \"aws_vpc\" \"a\" {\n  provider = \"aws.a\"\n}\n", "a/main.tf": alias, "b/main.tf": alias, "c/main.tf": ""}, cases.Terraform)
	for _, dir := range []string{"a", "b", "c"} {
		tree.link("../.shared/vpc.tf", dir+"/vpc.tf")
	}
	tree.selecting(".shared/vpc.tf").expect(".shared/vpc.tf:2 warning quoted_reference", ".shared/vpc.tf:2 error undefined_configuration")
	tree.selecting("a").fix(false)
	if info, err := os.Lstat(tree.path("a/vpc.tf")); err != nil || info.Mode().IsRegular() || !strings.Contains(tree.tree()[".shared/vpc.tf"], "= aws.a\n") {
		t.Errorf("%v; got\n%s", err, tree.tree().Archive(""))
	}
}

func TestNoFixWritesThroughALinkThatLeadsOut(t *testing.T) {
	files := cases.Tree{"module/main.tf": faulty, "file.tf": "terraform {}\n"}
	outside := cases.Unpack(t, files)
	tree := open(t, cases.Tree{
		"main.tf":       declaring("ansible", "ansible/ansible") + calling("./linked"),
		"file/main.tf":  faulty,
		"ghost/main.tf": faulty,
	}, cases.Terraform)
	tree.link(filepath.Join(outside, "module"), "linked")
	tree.link(filepath.Join(outside, "file.tf"), "file/versions.tf")
	tree.link(filepath.Join(outside, "new.tf"), "ghost/versions.tf")
	if left := tree.fix(true).After.Findings; len(left) == 0 || !maps.Equal(cases.ReadTree(t, outside), files) {
		t.Errorf("left %q, and outside:\n%s", tree.spots(left), cases.ReadTree(t, outside).Archive(""))
	}
}
