package refactor_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/load/terragrunt"
	"github.com/tfwire/tfwire/internal/refactor"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/vfs"
)

func TestGenerateAsOverride(t *testing.T) {
	requiring := func(entry string) string {
		return "terraform {\n  required_providers {\n    " + entry + "\n  }\n}\n"
	}
	pins, loose := requiring(`aws = { source = "hashicorp/aws", version = "~> 6.0" }`), requiring(`aws = { version = ">= 5.0" }`)
	const none, safe, unsafe = "", `safe "pins_override.tf"`, `unsafe "pins_override.tf"`
	for name, c := range map[string]struct{ path, generated, moduleFile, module, want string }{
		"a tighter pin":             {"pins.tf", pins, "versions.tf", loose, safe},
		"a name turned round":       {"override_pins.tf", pins, "versions.tf", loose, safe},
		"a default provider":        {"pins.tf", pins + `provider "aws" {}`, "versions.tf", loose, safe},
		"a looser pin":              {"pins.tf", loose, "versions.tf", pins, unsafe},
		"a looser engine version":   {"pins.tf", pins + `terraform { required_version = ">= 1.0" }`, "versions.tf", loose + `terraform { required_version = ">= 1.6" }`, unsafe},
		"a provider with a base":    {"pins.tf", pins + `provider "aws" {}`, "versions.tf", loose + `provider "aws" {}`, none},
		"an aliased provider":       {"pins.tf", pins + `provider "aws" { alias = "a" }`, "versions.tf", loose, none},
		"a variable":                {"pins.tf", pins + `variable "a" {}`, "versions.tf", loose, none},
		"a source that is dropped":  {"pins.tf", loose, "versions.tf", requiring(`aws = { source = "acme/aws" }`), none},
		"aliases that are dropped":  {"pins.tf", pins, "versions.tf", requiring(`aws = { configuration_aliases = [aws.a] }`), none},
		"two blocks in the file":    {"pins.tf", pins + loose, "main.tf", "", none},
		"a file that it replaces":   {"pins.tf", pins, "pins.tf", loose, none},
		"a name that is taken":      {"pins.tf", pins, "pins_override.tf", "", none},
		"an entry of an override":   {"pins.tf", pins, "override.tf", loose, none},
		"a path that is a template": {`${lower("pins")}.tf`, pins, "versions.tf", loose, none},
	} {
		top, store := cases.Unpack(t, cases.Tree{
			"app/terragrunt.hcl":  fmt.Sprintf("generate \"a\" {\n  path = \"%s\"\n  if_exists = \"overwrite\"\n  contents = <<EOT\n%s\nEOT\n}\n", c.path, c.generated),
			"app/" + c.moduleFile: c.module,
		}), vfs.NewStore()
		unit := new(terragrunt.Cache).Load(store, top, []string{filepath.Join(top, "app")}, nil)[0]
		got := none
		if fix := refactor.GenerateAsOverride(unit, configs.NewModule(unit.Dir, unit.Files(store), addrs.Terraform), unit.Generated[0].File.File); fix != nil {
			got = map[bool]string{true: "safe ", false: "unsafe "}[fix.Safe] + fix.Edits[0].Text
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
