package check_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/check"
)

func lockOf(dir, host string) string {
	return "-- " + dir + "/.terraform.lock.hcl --\nprovider \"" + host + "/hashicorp/aws\" {\n  version = \"5.0.0\"\n}\n"
}

// enginesOf names the engines of the root in live, each with "?" if it is a guess.
func enginesOf(result *check.Result) string {
	var names []string
	for _, root := range result.Graph.Roots {
		if filepath.Base(root.Dir) == "live" {
			names = append(names, string(root.Engine())+map[bool]string{true: "?"}[root.EngineGuessed])
		}
	}
	return strings.Join(names, " ")
}

func TestTheEngineIsChosenByTheBestSign(t *testing.T) {
	const (
		repeated   = "-- live/aws.tf --\nprovider \"aws\" {\n  alias = \"a\"\n  for_each = {}\n}\n"
		encrypted  = "-- live/state.tf --\nterraform {\n  encryption {}\n}\n"
		namesBoth  = "-- .tool-versions --\nterraform 1.5.7\nopentofu 1.11.5\n"
		twoForTofu = "-- a/main.tofu --\n-- b/main.tofu --\n"
	)
	terraformLock := lockOf("live", "registry.terraform.io")
	for _, c := range []struct{ signs, want string }{
		{"", "terraform?"},
		{lockOf("live", "registry.opentofu.org") + "-- .terraform-version --\n", "opentofu"},
		{terraformLock + repeated, "terraform"},
		{terraformLock + encrypted, "opentofu"},
		{terraformLock + "# This file is maintained automatically by \"tofu init\".\n", "opentofu"},
		{"-- .opentofu-version --\n", "opentofu"},
		{"-- live/.terraform-version --\n-- .opentofu-version --\n-- live/a.tofu --\n", "terraform"},
		{"-- live/.tool-versions --\nterraform-docs 0.17.0\n# terraform 1.5.7\n-- .opentofu-version --\n", "opentofu"},
		{"-- .tool-versions --\n\ufeffopentofu\t1.11.5\r\n", "opentofu"},
		{"-- .config/mise/config.toml --\n[tools]\n\"aqua:opentofu/opentofu\" = { version = \"1\" }\n", "opentofu"},
		{"-- .mise.toml --\ntools.terraform = [\"1.9\"]\n[tasks]\nopentofu = \"tofu plan\"\n", "terraform"},
		{"-- mise.toml --\n[tools\nopentofu = \"1\"\n", "terraform?"},
		{namesBoth, "terraform? opentofu?"},
		{namesBoth + repeated, "opentofu"},
		{namesBoth + twoForTofu, "opentofu?"},
		{"-- live/a.tofu --\n", "opentofu"},
		{"-- live/main.tofu --\n", "terraform opentofu"},
		{"-- live/a.tftest.hcl --\n-- live/a.tofutest.hcl --\n", "terraform opentofu"},
		{repeated, "opentofu"},
		{repeated + "terraform {\n  required_version = \"~> 1.3.0\"\n}\n", "terraform"},
		{repeated + "terraform {\n  cloud {\n    organization = \"acme\"\n  }\n}\n", "terraform"},
		{"terraform {\n  cloud {\n    hostname = \"example.com\"\n    organization = \"acme\"\n  }\n}\n", "terraform?"},
		{"action \"aws_lambda_invoke\" \"a\" {}\n" + twoForTofu, "terraform"},
		{"-- live/a.tfquery.hcl --\n", "terraform"},
		{"-- live/a.tf.json --\n{\"terraform\": {\"encryption\": {}}}\n", "opentofu"},
		{"resource \"aws_x\" \"a\" {\n  encryption {}\n  enabled = true\n} # oci://, registry.opentofu.org/\n", "terraform?"},
		{"module \"m\" {\n  source = \"../m\"\n}\n-- m/a.tf --\ndata \"a\" \"b\" {\n  lifecycle {\n    enabled = true\n  }\n}\n", "opentofu"},
		{"module \"m\" {\n  source = \"registry.opentofu.org/a/b/aws\"\n}\n", "opentofu"},
		{"-- live/.terraform/providers/registry.terraform.io/a --\n" + twoForTofu, "terraform"},
		{"-- live/terraform.tfstate --\n" + `{"provider": "provider[\"registry.opentofu.org/hashicorp/aws\"]"}`, "opentofu"},
		{"-- atlantis.yaml --\nprojects:\n- dir: ./live\n  terraform_distribution: opentofu\n", "opentofu"},
		{"-- atlantis.yaml --\nprojects:\n- dir: .\n  terraform_distribution: opentofu\n", "terraform?"},
		{"-- atmos.yaml --\ncomponents:\n  terraform:\n    command: /usr/bin/tofu\n", "opentofu"},
		{"-- live/terragrunt.hcl --\nengine {\n  source = \"/opt/terragrunt-iac-engine-terraform_rpc\"\n}\n", "terraform"},

		// The other roots decide only if they are more than half of all. What they call is no root.
		{"-- a/main.tofu --\n", "terraform?"},
		{twoForTofu, "opentofu?"},
		{twoForTofu + "-- c/main.tf --\n", "terraform?"},
		{twoForTofu + "module \"c\" {\n  source = \"../c\"\n}\n-- c/main.tf --\n", "opentofu?"},
		{"-- a/main.tf --\nmodule \"b\" {\n  source = \"../b\"\n}\n-- b/main.tofu --\n", "terraform?"},
		{"-- a/main.tf --\nlanguage {}\n-- b/main.tf --\nterraform {\n  encryption {}\n}\n", "opentofu?"},
	} {
		tree := openArchive(t, "-- live/main.tf --\n"+c.signs)
		whole := enginesOf(tree.check())
		if alone := enginesOf(tree.selecting("live/main.tf").check()); alone != c.want || whole != c.want {
			t.Errorf("got %q for one file and %q for all, want %q for\n%s", alone, whole, c.want, c.signs)
		}
	}
}

func TestAVersionFileRulesOutFeatures(t *testing.T) {
	const required = "terraform {\n  required_version = %q\n}\n"
	for _, c := range []struct{ files, want string }{
		{"", ""},
		{"-- .terraform-version --\n1.3.7\n", ".terraform-version"},
		{"-- .terraform-version --\n# pinned\r\nv1.6.0-beta1\r\n", ".terraform-version"},
		{"-- .terraform-version --\nlatest:^1\\.3\n", ".terraform-version"},
		{"-- .terraform-version --\n~> 1.3.0\n", ".terraform-version"},
		{"-- .terraform-version --\nlatest\n", ""},
		{"-- .terraform-version --\n1.3.7\n-- live/.tool-versions --\nterraform 1.7.0 1.3.7\n", ""},
		{"-- .tool-versions --\nterraform 1.6.6\n-- live/.tool-versions --\nnodejs 22\n", ".tool-versions"},
		{"-- mise.toml --\n[tools]\nopentofu = \"1.6\"\n", "mise.toml"},
		{"-- mise.toml --\n[tools]\nterraform = \"1\"\n", ""},
		{lockOf("live", "registry.opentofu.org") + "-- .terraform-version --\n1.3.7\n", ""},
		{fmt.Sprintf(required, "< 1.7"), "required_version"},
		{fmt.Sprintf(required, ">= 1.0") + "-- .terraform-version --\n1.3.7\n", ".terraform-version"},
		{fmt.Sprintf(required, ">= 1.8") + "-- .terraform-version --\n1.3.7\n", ""},
	} {
		root := openArchive(t, "-- live/main.tf --\n"+c.files).check().Graph.Roots[0]
		if got := root.RootModule.RuledOutBy(addrs.RemovedBlocks); got != c.want {
			t.Errorf("got %q, want %q for\n%s", got, c.want, c.files)
		}
	}
}

func TestAVendoredProviderExistsOnlyForItsRoot(t *testing.T) {
	const (
		call     = "module \"m\" {\n  source = \"../m\"\n}\n"
		vendored = "-- a/terraform.d/plugins/registry.terraform.io/hashicorp/inhouse/terraform-provider-inhouse_1.0.0_linux_amd64.zip --\n"
		files    = vendored + "-- m/main.tf --\nresource \"inhouse_badge\" \"a\" {}\n-- a/main.tf --\n" + call
	)
	openArchive(t, files).expect()
	openArchive(t, files+"-- b/main.tf --\n"+call).expect("m/main.tf:1 error implicit_namespace")
}
