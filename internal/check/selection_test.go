package check_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/testkit/cases"
)

const (
	faulty   = "resource \"ansible_host\" \"web\" {}\n"
	needsTwo = "terraform {\n  required_providers {\n    aws = { source = \"hashicorp/aws\", configuration_aliases = [aws.two] }\n  }\n}\n"
)

func implied(file string) string { return file + ":1 error implicit_namespace" }

func calling(source string) string { return "module \"m\" {\n  source = \"" + source + "\"\n}\n" }

func (c *checkout) selecting(names ...string) *checkout {
	c.Paths = nil
	for _, name := range names {
		c.Paths = append(c.Paths, c.path(name))
	}
	return c
}

func skippedKinds(result *check.Result) []finding.SkipKind {
	var kinds []finding.SkipKind
	for _, skipped := range result.Skipped {
		kinds = append(kinds, skipped.Kind)
	}
	return kinds
}

func TestAPathStandsForItsModuleWhatThatCallsAndWhatItCauses(t *testing.T) {
	tree := open(t, cases.Tree{
		"live/main.tf":    calling("../.hidden") + faulty,
		".hidden/a.tf":    calling(`..\\child`),
		"child/main.tf":   needsTwo + calling("./deep"),
		"child/deep/a.tf": faulty,
		"other/main.tf":   faulty,
	}, cases.Terraform)
	want := []string{".hidden/a.tf:1 error missing_alias", implied("child/deep/a.tf")}
	for _, path := range []string{"child", "child/main.tf", "child/deleted.tf", "child/templates/deleted.tftpl"} {
		tree.selecting(path).expect(want...)
	}
	tree.selecting("other/main.tf").expect(implied("other/main.tf"))
	if _, err := check.NewSession().Check(tree.selecting("mistyped").Request); err == nil || !strings.Contains(err.Error(), "mistyped") {
		t.Errorf("got %v", err)
	}
}

func TestAPathFindsACallerWhoseSourceIsComputed(t *testing.T) {
	tree := open(t, cases.Tree{
		"live/main.tf":   calling("${local.modules}/child"),
		"live/locals.tf": "locals {\n  modules = \"..\"\n}\n",
		"child/main.tf":  needsTwo,
	}, cases.Terraform)
	tree.selecting("child").expect("live/main.tf:1 error missing_alias")
}

func TestTheWalkSkipsWhatIsNotTheRepositorysOwn(t *testing.T) {
	tree := open(t, cases.Tree{
		".gitignore": "build/\n*.tmp\n/top\nvendor/*\n!vendor/ours\n", "a/.gitignore": "[x-y]ray\n",
		"build/a.tf": faulty, "a/old.tmp/a.tf": faulty, "top/a.tf": faulty, "vendor/theirs/a.tf": faulty, "a/xray/a.tf": faulty,
		"fixtures/a.tf": faulty, "a/testdata/a.tf": faulty, ".terraform/a.tf": faulty, "{{cookiecutter.name}}/a.tf": "{% if %}",
		"a/top/a.tf": faulty, "vendor/ours/a.tf": faulty, "xray/a.tf": faulty,
		"live/a.tf": calling("../build/called"), "build/called/a.tf": faulty,
	}, cases.Terraform)
	tree.expect(implied("a/top/a.tf"), implied("build/called/a.tf"), implied("vendor/ours/a.tf"), implied("xray/a.tf"))
	tree.selecting("fixtures").expect(implied("fixtures/a.tf"))
}

func TestWhatIsExcludedIsNamedAsSkipped(t *testing.T) {
	tree := open(t, cases.Tree{"mixins/a/a.tf": faulty, "live/a.tf": faulty}, cases.Terraform)
	tree.Settings.Exclude = []string{tree.path("mixins") + "/**"}
	if kinds := skippedKinds(tree.expect(implied("live/a.tf"))); !slices.Equal(kinds, []finding.SkipKind{finding.SkippedExcluded}) {
		t.Errorf("skipped %v", kinds)
	}
}

func TestIgnoreCommentsWorkInChildren(t *testing.T) {
	open(t, cases.Tree{
		"main.tf":    calling("./child"),
		"child/a.tf": "# tflint-ignore: other, tfwire_implicit_namespace\n" + faulty,
		"child/b.tf": "# tflint-ignore-file: all\n\n\nresource \"hcloud_server\" \"web\" {}\n",
		"child/c.tf": "# tflint-ignore: tfwire_implicit_namespace\n\nresource \"libvirt_domain\" \"web\" {}\n",
		"child/d.tf": "\n# tflint-ignore-file: all\n\nresource \"linode_instance\" \"web\" {}\n",
	}, cases.Terraform).expect("child/c.tf:3 error implicit_namespace", "child/d.tf:4 error implicit_namespace")
}

func TestEqualFilesAreJudgedAndFixedEachInItsOwnPlace(t *testing.T) {
	const quoted = "provider \"aws\" {\n  alias = \"a\"\n}\nresource \"aws_vpc\" \"a\" {\n  provider = \"aws.a\"\n}\n"
	tree := open(t, cases.Tree{"a/main.tf": quoted, "b/main.tf": quoted}, cases.Terraform)
	tree.expect("a/main.tf:5 warning quoted_reference", "b/main.tf:5 warning quoted_reference")
	tree.selecting("b").fix(false)
	tree.selecting(".").expect("a/main.tf:5 warning quoted_reference")
}

func TestAnyLettersInPathsChangeNothing(t *testing.T) {
	const child = "módulos/red 网络"
	tree := open(t, cases.Tree{
		"my root/main.tf":     "terraform {\n  required_providers {\n    ansible = { source = \"ansible/ansible\" }\n  }\n}\n" + calling("../"+child),
		child + "/máquina.tf": faulty,
	}, cases.Terraform)
	tree.selecting(child + "/máquina.tf").expect(implied(child + "/máquina.tf"))
	tree.fix(false)
	if tree.expect(); !strings.Contains(tree.tree()[child+"/versions.tf"], "ansible/ansible") {
		t.Errorf("got %v", tree.tree())
	}
}

func TestARemoteModuleCountsOnceInstalledAndIsNeverEdited(t *testing.T) {
	files := cases.Tree{"main.tf": "\nmodule \"m\" {\n  source  = \"acme/web/aws\"\n  version = \"~> 1.0\"\n}\n", ".terraform/modules/m/main.tf": faulty}
	for version, want := range map[string][]string{"1.2.0": {"main.tf:2 error implicit_namespace"}, "0.9.0": nil} {
		files[".terraform/modules/modules.json"] = `{"Modules": [{"Key": "m", "Source": "registry.terraform.io/acme/web/aws", "Version": "` + version + `", "Dir": ".terraform/modules/m"}]}`
		tree := open(t, files, cases.Terraform)
		if result := tree.expect(want...); slices.Contains(skippedKinds(result), finding.SkippedRemote) != (want == nil) {
			t.Errorf("%s: skipped %v", version, result.Skipped)
		}
		if changes := tree.fix(true).Changes; len(changes) > 0 {
			t.Errorf("changed %s", changes[0].Path())
		}
	}
}

func TestATreeFromBefore013IsSkippedWhole(t *testing.T) {
	for _, sign := range []string{`terraform { required_version = "~> 0.12.0" }`, `variable "a" { type = "map" }`, `variable "a" { default { "b" = 1 } }`} {
		tree := open(t, cases.Tree{"main.tf": calling("./child") + sign + "\n", "child/main.tf": faulty}, cases.Terraform)
		if kinds := skippedKinds(tree.expect()); !slices.Equal(kinds, []finding.SkipKind{finding.SkippedLegacy}) {
			t.Errorf("%s: skipped %v", sign, kinds)
		}
	}
}
