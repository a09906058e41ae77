package engines_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/engines"
)

var both = []cases.Engine{cases.Terraform, cases.OpenTofu}

// The cases are the product's specification, so the engines must agree with them first.
func TestEnginesRefuseExactlyTheBrokenCases(t *testing.T) {
	const shortStride = 25 // odd, so that a short run meets both engines
	for i, c := range cases.All(t) {
		if c.Engine == cases.Terragrunt || testing.Short() && i%shortStride != 0 {
			continue
		}
		t.Run(c.String(), func(t *testing.T) {
			t.Parallel()
			if v := engines.Ask(t, c.Engine, c.Files, c.Root); v.Accepted == (c.Expect == cases.Broken) {
				t.Errorf("the case is marked %s, but %s", c.Expect, v)
			}
		})
	}
}

func TestVerdictNamesStageAndPlace(t *testing.T) {
	tree := cases.Tree{"app/main.tf": "\nresource \"aws_vpc\" \"a\" {\n  provider = google\n}\n"}
	for _, engine := range both {
		v := engines.Ask(t, engine, tree, "app")
		if want := "validate error main.tf:2: Invalid resource type"; v.Accepted || !strings.Contains(v.String(), want) {
			t.Errorf("%s: want %q, but %s", engine, want, v)
		}
	}
}

func TestSessionAppliesWithARealProvider(t *testing.T) {
	tree := cases.ParseTree(`
-- main.tf --
terraform {
  required_providers {
    local = { source = "example/local" }
  }
}

resource "local_file" "greeting" {
  filename = "greeting.txt"
  content  = "hello"
}
`)
	for _, engine := range both {
		t.Run(string(engine), func(t *testing.T) {
			t.Parallel()
			dir := cases.Unpack(t, tree)
			if output, status := engines.Open(t, engine, dir, "hashicorp/local").Try("init"); status == 0 {
				t.Fatalf("init found a provider at an address that is not served:\n%s", output)
			}
			session := engines.Open(t, engine, dir, "example/local")
			session.Run("init")
			session.Run("apply", "-auto-approve")
			session.Run("plan", "-detailed-exitcode")
			if got := cases.ReadTree(t, dir)["greeting.txt"]; got != "hello" {
				t.Errorf("the provider wrote %q", got)
			}
		})
	}
}

func TestVerdictHasVersionsConfigurationsAndSettings(t *testing.T) {
	tree := cases.ParseTree(`
-- main.tf --
provider "aws" {
  alias   = "west"
  region  = "west"
  version = "~> 4.0"
}

resource "random_pet" "name" {}

module "passed" {
  source    = "./child"
  providers = { aws = aws.west }
}

module "bare" {
  source = "./child"
}
-- child/main.tf --
provider "aws" {}

resource "aws_vpc" "first" {}

resource "aws_vpc" "second" {
  name = aws_vpc.first.id
}
`)
	for engine, host := range map[cases.Engine]string{cases.Terraform: "registry.terraform.io", cases.OpenTofu: "registry.opentofu.org"} {
		aws, random := host+"/hashicorp/aws", host+"/hashicorp/random"
		want := engines.Wiring{
			Providers: []string{aws + " 4.0.1 (~> 4.0)", random + " 999.0.0 ()"},
			Resources: []string{
				`module.bare.aws_vpc.first module.bare.provider["` + aws + `"]`,
				`module.bare.aws_vpc.second module.bare.provider["` + aws + `"]`,
				`module.passed.aws_vpc.first provider["` + aws + `"].west`,
				`module.passed.aws_vpc.second provider["` + aws + `"].west`,
				`random_pet.name provider["` + random + `"]`,
			},
			Settings: []string{aws + ` map[region:tftypes.String<"west">]`},
		}
		v := engines.Ask(t, engine, tree, ".")
		if diff := cmp.Diff(want, v.Wiring); diff != "" {
			t.Errorf("%s: %s\n%s", engine, v, diff)
		}
	}
}
