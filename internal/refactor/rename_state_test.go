package refactor_test

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/engines"
	"github.com/tfwire/tfwire/internal/testkit/tools"
)

const nestedPets = `
-- main.tf --
terraform {
  required_providers {
    random = { source = "hashicorp/random" }
  }
}
provider "random" {}
provider "random" { alias = "old" }
resource "random_pet" "default" {}
resource "random_pet" "aliased" { provider = random.old }
module "pair" {
  source    = "./pair"
  providers = { random = random, random.old = random.old }
}
-- pair/main.tf --
terraform {
  required_providers {
    random = { source = "hashicorp/random", configuration_aliases = [random.old] }
  }
}
resource "random_pet" "aliased" { provider = random.old }
module "implied" { source = "./implied" }
-- pair/implied/main.tf.json --
{"resource": {"random_pet": {"this": {"length": 3}}}}
-- import.tf --
import {
  to = random_integer.imported
  id = "2,1,3"
}
resource "random_integer" "imported" {
  min = 1
  max = 3
}
-- pets.tftest.hcl --
provider "random" {}
provider "random" { alias = "old" }
run "plan" {
  command   = plan
  providers = { random = random, random.old = random.old }
}
`

var printedStep = regexp.MustCompile(`(?m)^    (?:terraform|tofu|terragrunt) (.*)$`)

// tfwire runs a command that must succeed, and returns the arguments of each step that it prints.
func (d *deployment) tfwire(args ...string) (steps [][]string) {
	d.t.Helper()
	command := exec.CommandContext(d.t.Context(), tools.Tfwire(d.t), append(args, "--engine", d.engine.Flag())...)
	command.Dir = d.dir
	output, err := command.CombinedOutput()
	if err != nil {
		d.t.Fatalf("%s: %v\n%s", command, err, output)
	}
	for _, step := range printedStep.FindAllStringSubmatch(string(output), -1) {
		steps = append(steps, strings.Fields(step[1]))
	}
	return steps
}

// follow runs printed steps, and answers yes where the engine would ask.
func (d *deployment) follow(steps [][]string) {
	d.t.Helper()
	d.Setenv("TF_CLI_ARGS_apply", "-auto-approve")
	d.Setenv("TF_CLI_ARGS_state_replace_provider", "-auto-approve")
	for _, step := range steps {
		d.Run(step...)
	}
}

func TestRenameKeepsTheState(t *testing.T) {
	onBothEngines(t, func(t *testing.T, engine cases.Engine) {
		d := deploy(t, engine, nestedPets)
		steps := d.tfwire("rename", "random.old", "random.new")
		d.Run("plan", "-detailed-exitcode")
		d.follow(steps)
		if state := cases.ReadTree(t, d.dir)["terraform.tfstate"]; strings.Contains(state, "].old") || !strings.Contains(state, "].new") {
			t.Errorf("after the steps %q the state is:\n%s", steps, state)
		}
		if steps := d.tfwire("rename", "random", "dice"); len(steps) > 0 {
			t.Errorf("a local name needs the steps %q", steps)
		}
		d.Run("plan", "-detailed-exitcode")
		d.Run("test")
	})
}

func TestReplaceProviderAndItsStepsKeepTheState(t *testing.T) {
	onBothEngines(t, func(t *testing.T, engine cases.Engine) {
		d := deploy(t, engine, nestedPets)
		steps := d.tfwire("replace-provider", "hashicorp/random", "acme/random")
		d.Session = engines.Open(t, engine, d.dir, "acme/random") // the old provider can no longer be installed
		d.follow(steps)
		d.Run("plan", "-detailed-exitcode")
		for name, content := range cases.ReadTree(t, d.dir) {
			if strings.Contains(content, "hashicorp/random") && !strings.HasSuffix(name, ".backup") {
				t.Errorf("after the steps %q, %s has the old source", steps, name)
			}
		}
	})
}

func TestBothKeepTheStateOfATerragruntUnit(t *testing.T) {
	t.Parallel()
	dir := cases.Unpack(t, cases.ParseTree(`
-- terragrunt.hcl --
terraform_binary = "tofu"
generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite"
  contents  = <<-EOT
    terraform {
      required_providers {
        random = { source = "hashicorp/random" }
      }
      backend "local" { path = "${get_terragrunt_dir()}/unit.state" }
    }
    provider "random" { alias = "old" }
  EOT
}
-- main.tf --
resource "random_pet" "this" { provider = random.old }
`))
	d := &deployment{t, dir, cases.OpenTofu, engines.Open(t, cases.OpenTofu, dir, "hashicorp/random", "acme/random")}
	terragrunt := func(args ...string) {
		t.Helper()
		command := exec.CommandContext(t.Context(), tools.Need(t, "terragrunt"), args...)
		command.Dir, command.Env = dir, append(d.Env(), "TG_TF_PATH="+engines.Program(t, cases.OpenTofu), "TG_NON_INTERACTIVE=true",
			"TF_CLI_ARGS_apply=-auto-approve", "TF_CLI_ARGS_state_replace_provider=-auto-approve")
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", command, err, output)
		}
	}
	terragrunt("run", "--", "apply")
	d.tfwire("rename", "random.old", "random.new")
	for _, step := range d.tfwire("replace-provider", "hashicorp/random", "acme/random") {
		terragrunt(step...)
	}
	terragrunt("run", "--", "plan", "-detailed-exitcode")
	if state := cases.ReadTree(t, dir)["unit.state"]; !strings.Contains(state, "acme/random") || strings.Contains(state, "hashicorp/random") {
		t.Errorf("after the steps the state is:\n%s", state)
	}
}
