package tflint_test

import (
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

const (
	// silentTwin is a fault only beside a caller that declares oracle/oci.
	silentTwin  = "terraform {\n  required_providers {\n    oci = { source = \"hashicorp/oci\" }\n  }\n}\nresource \"oci_core_vcn\" \"v\" {}\n"
	declaresOCI = "terraform {\n  required_providers {\n    oci = { source = \"oracle/oci\" }\n  }\n}\nprovider \"oci\" {\n  region = \"eu-frankfurt-1\"\n}\n"
	// configures is a fault only in a module that is called.
	configures = "provider \"aws\" {\n  region = \"eu-west-1\"\n}\n"
	// usesWest is a fault unless something else defines aws.west.
	usesWest = "resource \"aws_vpc\" \"main\" {\n  provider = aws.west\n}\n"

	ansibleHost  = "terraform {\n  required_providers {\n    ansible = { source = \"ansible/ansible\" }\n  }\n}\nresource \"ansible_host\" \"web\" {\n  name = \"web\"\n}\n"
	badInventory = "plugin: cloud.terraform.terraform_provider\nterraform_state_files: [prod.tfstate]\n"
)

func TestRecursivePrintsEachFindingOnce(t *testing.T) {
	needsProcessArguments(t)
	twoCallers := cases.Tree{
		"envs/a/main.tf": declares + calls("../../modules/web"), "envs/b/main.tf": declares + calls("../../modules/web"),
		"modules/web/main.tf": uses,
	}
	for name, test := range map[string]struct {
		tree        cases.Tree
		flags, want []string
	}{
		"two callers":            {tree: twoCallers, want: []string{inChild}},
		"child outside the walk": {tree: twoCallers, flags: []string{"--chdir=envs"}, want: []string{inChild}},
		"callers outside":        {tree: twoCallers, flags: []string{"--chdir=modules"}, want: []string{inChild}},
		"filtered":               {tree: twoCallers, flags: []string{"--filter=main.tf"}, want: []string{inChild}},
		"hidden child": {
			tree: cases.Tree{"a/main.tf": declares + calls("../.shared"), "b/main.tf": declares + calls("../.shared"), ".shared/main.tf": uses},
			want: []string{".shared/main.tf:1 error implicit_namespace"},
		},
		"fixtures, called or not": {
			tree: cases.Tree{"z/main.tf": declares + calls("../fixtures/called"), "fixtures/called/main.tf": uses, "fixtures/bad/main.tf": uses},
			want: []string{"fixtures/called/main.tf:1 error implicit_namespace"},
		},
		"files of OpenTofu": {
			tree: cases.Tree{
				"a/main.tf": declares + calls("../only", "../mixed"), "b/main.tf": declares + calls("../only", "../mixed"),
				"only/main.tofu": uses, "mixed/main.tf": "", "mixed/web.tofu": uses,
			},
			want: []string{"only/main.tofu:1 warning implicit_namespace", "mixed/web.tofu:1 warning implicit_namespace"},
		},
		"YAML beside a root and apart from it": {
			tree: cases.Tree{
				"a/main.tf": "", "b/main.tf": ansibleHost, "c/main.tf": ansibleHost, "requirements.yml": "collections:\n  - name: cloud.terraform\n",
				"b/inventory.yml": badInventory, "ansible/inventory.yml": badInventory + "project_path: [../b, ../c]\n",
			},
			want: []string{"b/inventory.yml:2 warning ansible_inventory", "ansible/inventory.yml:2 warning ansible_inventory"},
		},
		"shown only by callers": {
			tree: cases.Tree{
				"a/main.tf": declaresOCI + calls("../twin", "../own"), "b/main.tf": declaresOCI + calls("../twin", "../own"),
				"twin/main.tf": silentTwin, "own/main.tf": configures,
			},
			want: []string{"twin/main.tf:3 warning source_mismatch", "own/main.tf:1 warning child_configuration"},
		},
		"shown by callers and alone": {
			tree: cases.Tree{"a/main.tf": declares + calls("../own"), "own/main.tf": configures + uses},
			want: []string{"own/main.tf:1 warning child_configuration", "own/main.tf:4 error implicit_namespace"},
		},
		"Terragrunt supplies what the module lacks": {tree: cases.Tree{
			"a/main.tf": "", "modules/vpc/main.tf": usesWest,
			"live/terragrunt.hcl": "terraform {\n  source = \"../modules/vpc\"\n}\n" +
				"generate \"p\" {\n  path = \"p.tf\"\n  if_exists = \"overwrite\"\n  contents = <<EOF\n" + west + "EOF\n}\n",
		}},
		"Terragrunt does not": {
			tree: cases.Tree{"a/main.tf": "", "modules/vpc/main.tf": usesWest, "live/terragrunt.hcl": "terraform {\n  source = \"../modules/vpc\"\n}\n"},
			want: []string{"modules/vpc/main.tf:2 error undefined_configuration"},
		},
		"a directory has settings of its own": {
			tree: cases.Tree{
				"a/main.tf": declares + calls("../off", "../on"), "off/main.tf": uses, "on/main.tf": configures,
				"off/.tfwire.hcl": `rule "tfwire_implicit_namespace" { enabled = false }`,
				"on/.tfwire.hcl":  `rule "tfwire_child_configuration" { severity = "error" }`,
			},
			want: []string{"on/main.tf:1 error child_configuration"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			open(t, alone, test.tree).tflint(append(test.flags, "--recursive")...).expect(test.want...)
		})
	}
}

func TestACalledModuleFollowsItsOwnSettings(t *testing.T) {
	t.Parallel()
	c := open(t, alone, cases.Tree{
		"main.tf": declares + calls("./off", "./on"), "off/main.tf": uses, "on/main.tf": configures,
		"off/.tfwire.hcl": `rule "tfwire_implicit_namespace" { enabled = false }`,
		"on/.tfwire.hcl":  `rule "tfwire_child_configuration" { severity = "error" }`,
	})
	c.tflint().expect("on/main.tf:1 error child_configuration")
}

func TestRecursivePrintsOnceWhatIsInALinkedFile(t *testing.T) {
	needsProcessArguments(t)
	t.Parallel()
	c := open(t, alone, cases.Tree{"a/main.tf": west, "b/main.tf": west, "shared/vpc.tf": quoted + uses, "shared/own.tf": west + declares})
	c.link("a/vpc.tf", "../shared/vpc.tf")
	c.link("b/vpc.tf", "../shared/vpc.tf")
	const inAll, inLinkers = "shared/vpc.tf:2 warning quoted_reference", "shared/vpc.tf:4 error implicit_namespace"
	c.tflint("--recursive").expect(inAll, inLinkers)
	c.write(cases.Tree{"shared/.tfwire.hcl": ""})
	c.tflint("--recursive").expect(inAll, inLinkers)
}

func TestRecursiveCoversDirectoriesWhereThePluginIsOff(t *testing.T) {
	needsProcessArguments(t)
	t.Parallel()
	c := open(t, "", cases.Tree{".tflint.hcl": alone, "main.tf": ""})
	c.write(estate)
	c.tflint("--recursive").expect(inRoot, inChild)
}

func TestRecursiveCoversDirectoriesWhereTFLintFails(t *testing.T) {
	needsProcessArguments(t)
	t.Parallel()
	c := open(t, beside, cases.Tree{
		"a/main.tf": declares + calls("../missing", "../own"), "b/main.tf": interpolated, "b/web/main.tf": takesAWS, "own/main.tf": configures,
		"c/main.tf": strings.Replace(takesAWS, "hashicorp/aws", "hashicorp/terraform-provider-aws", 1),
	})
	o := c.tflint("--recursive")
	o.expectFailure("missing", "would abort this run", "(tfwire_dynamic_reference)")
	o.Errors = nil
	o.expect("a/main.tf:7 error syntax", "b/main.tf:4 error dynamic_reference", "c/main.tf:3 error invalid_requirement", "own/main.tf:1 warning child_configuration")
}
