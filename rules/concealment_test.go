package rules_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/tools"
)

// Each credential has "0ttr" in it and a name that gives nothing away, and shares its line, or a patch's context, with another fault.
const leaky = `variable "a" { default = "first-0ttr-Kq" }
resource "aws_vpc" "a" { provider = "aws.west" }
locals { b = ["second-0ttr-Kq", provider::gone::f()] }

provider "aws" {
  alias      = "west"
  version    = "~> 6.0"
  secret_key = var.a
  token      = local.b[0]
}

# tflint-ignore: tfwire_literal_secret
provider "google" {
  credentials = <<-END
    {"private_key":
      "third-0ttr-Kq"}
  END
  version     = "~> 7.0"
}

provider "vault" {
  address = "http://localhost:8200"
  token   = "fourth-0ttr-Kq"
  version = "~> 5.0"
}

module "remote" { source = "git::https://first-0ttr-Kq@example.com/a.git" }
-- json/main.tf.json --
{"provider": {"hcloud": {"token": "${try(var.a[\"b\"][\"c\"][\"d\"], \"fifth-Kq-0ttr\")}"}}}
-- a.tftest.hcl --
provider "azurerm" {
  oidc_token = "sixth-0ttr-Kq"
  alias      = "bad alias"
}
-- unit/terragrunt.hcl --
locals { a = "seventh-0ttr-Kq" }
generate "a" {
  path      = "a.tf"
  if_exists = "overwrite"
  contents  = "provider \"datadog\" { app_key = \"${local.a}\" } # seventh-0ttr-Kq"
}
`

func TestNoOutputShowsACredential(t *testing.T) {
	tfwire, plugins := tools.Tfwire(t), t.TempDir()
	if err := os.Symlink(tfwire, filepath.Join(plugins, "tflint-ruleset-tfwire")); err != nil {
		t.Fatal(err)
	}
	for name, enabled := range map[string]bool{"enabled": true, "disabled": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tree := treeOf(leaky)
			tree[".tfwire.hcl"] = fmt.Sprintf("preset = \"all\"\nrule %q { enabled = %t }\n", secretRule, enabled)
			dir := cases.Unpack(t, tree)
			run := func(shows, program string, args ...string) string {
				command := exec.CommandContext(t.Context(), program, args...)
				command.Dir, command.Env = dir, append(os.Environ(), "TFLINT_PLUGIN_DIR="+plugins, "TFLINT_DISABLE_VERSION_CHECK=1")
				output, _ := command.CombinedOutput() // the status tells of the findings
				if printed := string(output); strings.Contains(printed, "0ttr") || !strings.Contains(printed, shows) {
					t.Errorf("%s must show %q and no credential:\n%s", args, shows, printed)
				}
				return string(output)
			}
			for _, format := range []string{"text", "compact", "json", "sarif", "github"} {
				if printed := run("aws.west", tfwire, "check", "--format", format); strings.Contains(printed, "its secret_key and token") != enabled {
					t.Errorf("%s:\n%s", format, printed)
				}
			}
			run("diff --git", tfwire, "check", "--diff", "--unsafe-fixes")
			for _, format := range []string{"text", "json", "mermaid", "dot"} {
				run("west", tfwire, "graph", "--format", format)
			}
			for _, subject := range []string{"aws_vpc.a", "aws", "google", "module.remote"} {
				run(subject, tfwire, "why", subject)
			}
			run("tfwire_", tools.Need(t, "tflint"), "--enable-plugin=tfwire", "--recursive", "--only=tfwire_quoted_reference", "--only=tfwire_implicit_namespace", "--only="+secretRule)
			run("tfwire_", tools.Need(t, "tflint"), "--enable-plugin=tfwire", "--only=tfwire_invalid_requirement", "--only="+secretRule)
			run("tfwire_", tfwire, "check", "--fix", "--unsafe-fixes")
		})
	}
}
