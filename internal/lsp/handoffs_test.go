package lsp

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestInventoryIsCheckedAndFixedAsItIsTyped(t *testing.T) {
	e := start(t, `
-- terraform/main.tf --
resource "aws_instance" "web" {}
-- ansible/inventory.yml --
plugin: cloud.terraform.terraform_provider
-- ansible/requirements.yml --
collections: []
`)
	e.open("ansible/inventory.yml")
	e.expect("ansible/inventory.yml:1 ansible_inventory")
	e.choose(e.actions("ansible/inventory.yml", "cloud.terraform", "quickfix"), "Add cloud.terraform")
	e.expect()
	e.set("ansible/inventory.yml", e.text("ansible/inventory.yml")+"terraform_state_files: []\n")
	e.expect("ansible/inventory.yml:2 ansible_inventory")
}

func TestCredentialStaysConcealedWhenItsRuleIsOff(t *testing.T) {
	const secret = "q7Zr4Lw9Xk2Vb8Nc5Tm1"
	e := start(t, `
-- .tfwire.hcl --
rule "tfwire_literal_secret" { enabled = false }
-- main.tf --
variable "a" { default = "`+secret+`" }
provider "aws" { secret_key = var.a }
module "remote" {
  source    = "git::https://`+secret+`@example.com/a.git"
  providers = { aws = "aws" }
}
`)
	e.open("main.tf")
	e.expect("main.tf:5 quoted_reference")
	said, err := json.Marshal([]any{
		e.hover("main.tf", "provider"), e.hover("main.tf", "remote"), e.hover("main.tf", "aws = "), e.hover("main.tf", secret),
		e.actions("main.tf", "aws = "), e.published("main.tf"), e.log(),
	})
	if err != nil || strings.Contains(string(said), secret) {
		t.Errorf("%v: %s", err, said)
	}
}
