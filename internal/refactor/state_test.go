package refactor_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/engines"
)

// A deployment is a root with real state.
type deployment struct {
	t      *testing.T
	dir    string
	engine cases.Engine
	*engines.Session
}

func onBothEngines(t *testing.T, trial func(t *testing.T, engine cases.Engine)) {
	t.Parallel()
	for _, engine := range []cases.Engine{cases.Terraform, cases.OpenTofu} {
		t.Run(string(engine), func(t *testing.T) {
			t.Parallel()
			trial(t, engine)
		})
	}
}

func deploy(t *testing.T, engine cases.Engine, archive string) *deployment {
	t.Helper()
	dir := cases.Unpack(t, cases.ParseTree(archive))
	d := &deployment{t, dir, engine, engines.Open(t, engine, dir, "hashicorp/local", "hashicorp/random")}
	d.Run("init")
	d.Run("apply", "-auto-approve")
	return d
}

// repair applies all fixes, and wants a plan that changes no output and has exactly these steps.
func (d *deployment) repair(want ...string) {
	d.t.Helper()
	if left := fixAll(d.t, d.dir, d.engine); left != "" {
		d.t.Fatalf("the fix leaves:\n%s", left)
	}
	d.Run("init")
	d.Run("plan", "-out=plan")
	type change struct{ Actions []string }
	var plan struct {
		Resources []struct {
			Address  string
			Previous string `json:"previous_address"`
			Change   change
		} `json:"resource_changes"`
		Outputs map[string]change `json:"output_changes"`
	}
	if err := json.Unmarshal([]byte(d.Run("show", "-json", "plan")), &plan); err != nil {
		d.t.Fatal(err)
	}
	var got []string
	for _, r := range plan.Resources {
		got = append(got, strings.Join(slices.DeleteFunc(append(r.Change.Actions, r.Previous, r.Address), func(s string) bool { return s == "" }), " "))
	}
	for _, name := range slices.Sorted(maps.Keys(plan.Outputs)) {
		if actions := plan.Outputs[name].Actions; actions[0] != "no-op" {
			got = append(got, actions[0]+" output."+name)
		}
	}
	if !slices.Equal(got, want) {
		d.t.Errorf("the plan is %q, want %q", got, want)
	}
}

const pets = `
-- providers.tf --
terraform {
  required_providers {
    random = { source = "hashicorp/random" }
  }
}
provider "random" { alias = "blue" }
provider "random" { alias = "green" }
-- pet/main.tf --
terraform {
  required_providers {
    random = { source = "hashicorp/random" }
  }
}
variable "prefix" {}
resource "random_pet" "this" { prefix = var.prefix }
output "id" { value = random_pet.this.id }
`

func TestExpandKeepsTheState(t *testing.T) {
	const loops = `
-- main.tf --
module "pets" {
  source    = "./pet"
  for_each  = { "a b" = { side = "blue", n = 1 }, "a.b" = { side = "green", n = 2 } }
  prefix    = "${each.key}-${each.value.n}"
  providers = { random = random.blue }
}
resource "random_pet" "friend" {
  for_each   = module.pets
  prefix     = module.pets[each.key].id
  depends_on = [module.pets]
}
output "one" { value = module.pets["a.b"].id }
output "all" { value = [module.pets, module.counted[*].id] }
-- counted.tf.json --
{"module": {"counted": {"source": "./pet", "count": 2, "prefix": "${count.index}", "providers": {"random": "random.green"}}}}
`
	onBothEngines(t, func(t *testing.T, engine cases.Engine) {
		d := deploy(t, engine, loops+pets)
		cases.WriteTree(t, d.dir, cases.ParseTree(strings.NewReplacer(
			"random.blue", `"random.${each.value.side}"`, "random.green", `random.${[\"blue\", \"green\"][count.index]}`,
		).Replace(loops)))
		d.repair(
			`no-op random_pet.friend["a b"]`,
			`no-op random_pet.friend["a.b"]`,
			`no-op module.counted[0].random_pet.this module.counted_0.random_pet.this`,
			`no-op module.counted[1].random_pet.this module.counted_1.random_pet.this`,
			`no-op module.pets["a b"].random_pet.this module.pets_a_b.random_pet.this`,
			`no-op module.pets["a.b"].random_pet.this module.pets_a_b_2.random_pet.this`,
		)
	})
}

func TestExpandContinuesMovesThatAreNotAppliedYet(t *testing.T) {
	onBothEngines(t, func(t *testing.T, engine cases.Engine) {
		d := deploy(t, engine, `
-- main.tf --
module "pets_blue" {
  source    = "./pet"
  prefix    = "blue"
  providers = { random = random.blue }
}
resource "random_pet" "green" {
  provider = random.green
  prefix   = "green"
}`+pets)
		cases.WriteTree(t, d.dir, cases.Tree{"main.tf": `
module "pets" {
  source    = "./pet"
  for_each  = toset(["blue", "green"])
  prefix    = each.value
  providers = { random = "random.${each.key}" }
}
moved {
  from = module.pets_blue
  to   = module.pets["blue"]
}
moved {
  from = random_pet.green
  to   = module.pets["green"].random_pet.this
}`})
		d.repair(
			`no-op module.pets_blue.random_pet.this module.pets_blue_2.random_pet.this`,
			`no-op random_pet.green module.pets_green.random_pet.this`,
		)
	})
}

func TestMaterialiseKeepsTheFiles(t *testing.T) {
	onBothEngines(t, func(t *testing.T, engine cases.Engine) {
		d := deploy(t, engine, `
-- main.tf --
resource "local_file" "providers" {
  for_each = toset(["blue", "green"])
  filename = "${path.module}/${each.key}.tf"
  content  = "provider \"random\" {\nalias = \"${each.key}\"\n}"
}
resource "local_file" "more" {
  filename = "${path.module}/red.tf.json"
  content  = jsonencode({ provider = { random = { alias = "red" } } })
}
resource "random_pet" "this" {
  keepers    = { file = local_file.more.filename }
  depends_on = [local_file.providers]
}`)
		// As in a fresh clone with remote state, one of the files is not there.
		if err := os.Remove(filepath.Join(d.dir, "green.tf")); err != nil {
			t.Fatal(err)
		}
		want := []string{`forget local_file.more`, `forget local_file.providers["blue"]`, `forget local_file.providers["green"]`, `no-op random_pet.this`}
		if engine == cases.OpenTofu {
			want = slices.Delete(want, 2, 3) // it refreshes first, and finds the formatted text to be another file
		}
		d.repair(want...)
		d.Run("apply", "plan")
		for _, name := range []string{"blue.tf", "green.tf", "red.tf.json"} {
			if content, err := os.ReadFile(filepath.Join(d.dir, name)); err != nil || !strings.Contains(string(content), strings.Split(name, ".")[0]) {
				t.Errorf("%s after apply: %q, %v", name, content, err)
			}
		}
		d.Run("plan", "-detailed-exitcode")
	})
}

func TestExpandUnderstandsTheVariablesOfTheLoop(t *testing.T) {
	const working = `
-- main.tf --
locals {
  sides = [{ name = "blue" }, { name = "red" }, { name = "green" }]
}
module "kept" {
  source    = "./pet"
  for_each  = { for i, side in local.sides : "n${i}" => side if side.name != "red" }
  prefix    = "${each.value.name}-${substr(each.key, 1, 1) + 1}"
  providers = { random = random.blue }
}
module "set" {
  source    = "./pet"
  for_each  = toset([for side in local.sides : upper(side.name) if side.name != "red"])
  prefix    = lower(each.key)
  providers = { random = random.green }
}
module "words" {
  source    = "./pet"
  for_each  = { for word in toset(["blue"]) : "the ${word}" => true }
  prefix    = "blue"
  providers = { random = random.green }
}
`
	onBothEngines(t, func(t *testing.T, engine cases.Engine) {
		d := deploy(t, engine, working+pets)
		cases.WriteTree(t, d.dir, cases.ParseTree(strings.NewReplacer(
			"${each.value.name}-${substr(each.key, 1, 1) + 1}", "${side.name}-${i + 1}",
			"random.blue", `"random.${["blue", "", "green"][i]}"`,
			"lower(each.key)\n  providers = { random = random.green }", "side.name\n  providers = { random = random[side.name] }",
			"\"blue\"\n  providers = { random = random.green }", "word\n  providers = { random = \"random.${word}\" }",
		).Replace(working)))
		d.repair(
			`no-op module.kept["n0"].random_pet.this module.kept_n0.random_pet.this`,
			`no-op module.kept["n2"].random_pet.this module.kept_n2.random_pet.this`,
			`no-op module.set["BLUE"].random_pet.this module.set_BLUE.random_pet.this`,
			`no-op module.set["GREEN"].random_pet.this module.set_GREEN.random_pet.this`,
			`no-op module.words["the blue"].random_pet.this module.words_the_blue.random_pet.this`,
		)
	})
}

func TestMaterialiseWithoutRemovedBlocksGivesCommandsThatKeepTheFiles(t *testing.T) {
	onBothEngines(t, func(t *testing.T, engine cases.Engine) {
		d := deploy(t, engine, `
-- .tool-versions --
terraform 1.3.7
opentofu 1.6.2
-- main.tf --
resource "local_file" "providers" {
  for_each = toset(["blue", "green"])
  filename = "${path.module}/${each.key}.tf"
  content  = "provider \"random\" {\n  alias = \"${each.key}\"\n}\n"
}
module "more" { source = "./more" }
-- more/main.tf --
resource "local_file" "red" {
  filename = "${path.root}/red.tf"
  content  = "provider \"random\" {\n  alias = \"red\"\n}\n"
}`)
		var report struct {
			ByHand []struct{ Command string } `json:"by_hand"`
		}
		if err := json.Unmarshal([]byte(check(t, d.dir, engine, "--fix", "--unsafe-fixes", "--format", "json")), &report); err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{"main.tf", "more/main.tf"} {
			if content := cases.ReadTree(t, d.dir)[name]; strings.Contains(content, "removed") || strings.Contains(content, "local_file") {
				t.Errorf("%s after the fix:\n%s", name, content)
			}
		}
		for _, task := range report.ByHand {
			d.Run(strings.Fields(task.Command)[1:]...)
		}
		d.Run("init")
		d.Run("plan", "-detailed-exitcode")
	})
}
