package refactor_test

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/tools"
)

// check runs tfwire check in a directory and returns its report.
func check(t *testing.T, dir string, engine cases.Engine, flags ...string) string {
	t.Helper()
	command := exec.Command(tools.Tfwire(t), append([]string{"check", "--engine", engine.Flag()}, flags...)...)
	command.Dir = dir
	output, err := command.Output()
	if exit := new(exec.ExitError); err != nil && (!errors.As(err, &exit) || exit.ExitCode() != 1) {
		t.Fatalf("%s: %v", command, err)
	}
	return string(output)
}

// fixAll applies every fix and returns the findings that are left.
func fixAll(t *testing.T, dir string, engine cases.Engine) string {
	t.Helper()
	return check(t, dir, engine, "--fix", "--unsafe-fixes", "--format", "compact")
}

func namedCase(t *testing.T, name string) cases.Case {
	t.Helper()
	all := cases.In(t, path.Dir(name))
	i := slices.IndexFunc(all, func(c cases.Case) bool { return c.Name == path.Base(name) })
	if i < 0 {
		t.Fatalf("there is no case %s", name)
	}
	return all[i]
}

// The engines judge only that a fixed case is valid. These say that it is also what was meant.
func TestFixesWriteWhatWasMeant(t *testing.T) {
	for _, c := range []struct{ name, file, want string }{
		{"dynamic_reference/expand-json", "main.tf.json", `"name": "${local.logs_for_each[\"green\"].name}-${upper(\"green\")}"`},
		{"dynamic_reference/expand-json-beside-moved-and-locals", "main.tf.json", `"moved": [{ "from": "module.old"`},
		{"dynamic_reference/expand-uses-of-every-kind", "main.tf", "${module.logs_blue.id} and ${local.logs[each.key].id} and ${module.logs_green.id}\n    module.logs is only text"},
		{"dynamic_reference/expand-each-value-attributes", "main.tf", "name = var.suffix } # the office"},
		{"dynamic_reference/expand-conditional-with-default", "main.tf", "module \"logs_blue\" {\n  source    = \"./logs\"\n  providers = { aws = aws }"},
		{"dynamic_reference/expand-with-override", "main_override.tf", "module \"logs_green\" {\n  name = \"local-green\""},
		{"dynamic_reference/expand-in-both-twins", "main.tofu", `module "logs_green"`},
		{"dynamic_reference/expand-moved-import-and-tests", "tests/logs.tftest.hcl", "target  = module.logs_green"},
		{"generated_provider_file/one-file-for-each-key", "provider_green.tf", "  alias  = \"green\"\n  region = \"eu-west-3\"\n"},
		{"generated_provider_file/generator-is-referred-to", "main.tf", "\"local_file.providers writes ${path.module}/providers.tf\"\n  depends_on = [data.local_file.providers]"},
		{"generated_provider_file/generator-in-json", "main.tf.json", `"after": { "input": "${path.module}/providers.tf" }`},
		{"generated_provider_file/generator-in-both-twins", "main.tofu", "removed {"},
		{"implicit_namespace/misspelt-prefix-in-json-and-tests", "main.tftest.hcl", "azurerm_thing.a.id"},
		{"implicit_namespace/only-the-twin-declares-the-source", "net/main.tf", "hetznercloud/hcloud"},
		{"invalid_requirement/two-blocks-share-an-entry", "versions.tf", `version = ">= 5.0, < 6.0"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			found := namedCase(t, c.name)
			dir := cases.Unpack(t, found.Files)
			fixAll(t, dir, found.Engine)
			if got := cases.ReadTree(t, dir)[c.file]; !strings.Contains(got, c.want) {
				t.Errorf("%s lacks %q:\n%s", c.file, c.want, got)
			}
		})
	}
}

func TestFixesWriteNothingThatThePinnedEngineRefuses(t *testing.T) {
	for _, name := range []string{"child_configuration/empty-proxy-block", "undeclared_alias/passed-alias-undeclared-hashicorp"} {
		tree := maps.Clone(namedCase(t, name).Files)
		tree["engine.tf"] = `terraform { required_version = "~> 0.14.0" }`
		if patch := check(t, cases.Unpack(t, tree), cases.Terraform, "--diff", "--unsafe-fixes"); strings.Contains(patch, "configuration_aliases") {
			t.Errorf("%s:\n%s", name, patch)
		}
	}
}

func TestLinkedFilesAreNotExpanded(t *testing.T) {
	dir := cases.Unpack(t, namedCase(t, "dynamic_reference/expand-indexed-provider").Files)
	cases.WriteTree(t, dir, cases.Tree{"other/outputs.tf": `output "blue" { value = module.logs["blue"].id }`})
	if err := os.Symlink("../main.tf", filepath.Join(dir, "other", "main.tf")); err != nil {
		t.Skip(err)
	}
	if patch := check(t, dir, cases.Terraform, "--diff", "--unsafe-fixes"); patch != "" {
		t.Errorf("the other module's output would break:\n%s", patch)
	}
}

func TestHelpSaysWhyThereIsNoFixAndWhatToDo(t *testing.T) {
	const variable = "dynamic_reference/expand-keys-from-a-variable"
	for _, c := range []struct {
		name    string
		engine  cases.Engine
		version string
		want    []string
	}{
		{variable, cases.Terraform, "", []string{"depends on var.sides", "moved {"}},
		{variable, cases.Terraform, "~> 1.0.0", []string{`terraform state mv 'module.logs["KEY"]' module.logs_KEY`}},
		{variable, cases.OpenTofu, "", []string{"for_each = toset(var.sides)", "aws.by_key[each.key]"}},
		{variable, cases.OpenTofu, "< 1.9", []string{"required_version rules out", "moved {"}},
		{"dynamic_reference/expand-lacks-a-configuration", cases.Terraform, "", []string{"no configuration aws.red"}},
		{"dynamic_reference/expand-would-break-the-twin", cases.Terraform, "", []string{"outputs.tf also serves the other engine"}},
		{"dynamic_reference/expand-indexed-provider", cases.Terraform, "~> 1.0.0", []string{"required_version rules out moved blocks", "state mv"}},
		{"generated_provider_file/sensitive-provider-file", cases.Terraform, "< 1.7", []string{"terraform state rm local_"}},
		{"generated_provider_file/blocks-joined-from-a-local", cases.OpenTofu, "", []string{"the value of local.blocks", "destroy = false", "for_each"}},
		{"generated_provider_file/generated-file-is-ignored", cases.Terraform, "", []string{"Git-ignored"}},
		{"generated_provider_file/sensitive-provider-file", cases.Terraform, "", []string{"sensitive", "removed {"}},
		{"generated_provider_file/generator-content-is-read", cases.Terraform, "", []string{"main.tf:7 refers to the resource"}},
		{"generated_provider_file/stale-file-has-another-provider", cases.Terraform, "", []string{"the state may need them"}},
		{"generated_provider_file/generated-text-waits-for-its-generator", cases.Terraform, "", []string{"the text of calls.tf refers to the resource"}},
		{"generated_provider_file/local-exec-redirects-into-tf", cases.Terraform, "", []string{"a step before init"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			tree := maps.Clone(namedCase(t, c.name).Files)
			if c.version != "" {
				tree["engine.tf"] = `terraform { required_version = "` + c.version + `" }`
			}
			dir := cases.Unpack(t, tree)
			report := strings.Join(strings.Fields(check(t, dir, c.engine, "--fix", "--unsafe-fixes")), " ")
			for _, want := range c.want {
				if !strings.Contains(report, want) {
					t.Errorf("the report lacks %q:\n%s", want, report)
				}
			}
			if !maps.Equal(cases.ReadTree(t, dir), tree) {
				t.Error("a file was changed")
			}
		})
	}
}
