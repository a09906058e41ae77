package rules_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

const (
	secretRule = "tfwire_literal_secret"
	credential = "amber-otter-counts-31-bells"
	quoted     = `"` + credential + `"`
	pem        = `-----BEGIN PRIVATE KEY-----\n` + credential + `\n-----END PRIVATE KEY-----\n`
)

func provider(name, body string) string { return fmt.Sprintf("provider %q {\n  %s\n}\n", name, body) }

func TestLiteralSecret(t *testing.T) {
	aws := func(rest string) string { return provider("aws", "secret_key = "+quoted+"\n  "+rest) }
	vault := func(value string) string { return provider("vault", "token = "+value) }
	const header = "main.tf:1: "
	play(t, secretRule, []scenario{
		{name: "two arguments", files: aws(`token = "cedar-mole-hums-58-tunes"`), want: header + `provider "aws" has a credential typed in as its secret_key and token`},
		{name: "locals", files: vault(`"${local.a}"`) + "locals {\n  a = sensitive(local.b.token)\n  b = { token = " + quoted + " }\n}\n", want: header},
		{name: "map of stages", files: vault("local.a[terraform.workspace]") + "locals {\n  a = { prod = " + quoted + " }\n}\n", want: header},
		{name: "fallback", files: vault(`var.a != "" ? var.a : ` + quoted), want: header},
		{name: "default, once for two blocks", files: vault("var.a") + provider("vault", "alias = \"b\"\n  token = var.a") + "variable \"a\" { default = " + quoted + " }\n", want: header},
		{name: "caller", files: "module \"m\" {\n  source = \"./m0\"\n  a = " + quoted + "\n}\n" + diamond("a = var.a", "", vault("var.a")), want: "m40/main.tf:1:"},
		{name: "overridden", files: vault(quoted) + "-- override.tf --\n" + vault("var.a"), want: header},
		{name: "nested block", files: provider("helm", "kubernetes {\n    token = "+quoted+"\n  }"), want: "kubernetes.token"},
		{name: "nested object", files: provider("helm", "registries = [{ url = \"oci://a\", password = "+quoted+" }]"), want: "registries.password"},
		{name: "key", files: provider("github", "app_auth {\n    pem_file = \""+pem+"\"\n  }"), want: "app_auth.pem_file"},
		{name: "key file", files: provider("google", "credentials = <<END\n{\"client_email\": \"a@example.com\", \"private_key\": \""+pem+"\"}\nEND"), want: "credentials"},
		{name: "encoded key file", files: provider("google-beta", `credentials = jsonencode({ private_key = "`+pem+`" })`), want: "credentials"},
		{name: "local name", files: provider("cloud", "token = "+quoted) + "terraform {\n  required_providers {\n    cloud = { source = \"hetznercloud/hcloud\" }\n  }\n}\n", want: header},
		{name: "JSON", files: "-- main.tf.json --\n" + `{"provider": {"helm": {"kubernetes": [{"token": "${var.a}"}]}}, "variable": {"a": {"default": ` + quoted + "}}}", want: "kubernetes.token"},
		{name: "Terragrunt", files: "-- terragrunt.hcl --\ngenerate \"a\" {\n  path = \"a.tf\"\n  if_exists = \"overwrite\"\n  contents = <<END\n" + vault(quoted) + "END\n}\n", want: "terragrunt.hcl:5:"},
		{name: "real key that is not validated", files: aws("access_key = \"AKIA7Q2M\"\n  skip_credentials_validation = true"), want: header},
		{name: "local proxy", files: aws(`http_proxy = "http://127.0.0.1:3128"`), want: header},

		{name: "variable", files: vault("var.a") + "variable \"a\" { default = null }\n"},
		{name: "template", files: vault(`"Bearer ${var.a}"`)},
		{name: "file", files: vault(`file("token")`) + "-- token --\n" + credential},
		{name: "key of a lookup", files: vault(`lookup(var.a, "production-eu")`)},
		{name: "locals in a loop", files: vault("local.a") + "locals {\n  a = local.b.c\n  b = try(local.a.d, local.a.e)\n}\n"},
		{name: "identifiers", files: provider("azurerm", "client_id = "+quoted+"\n  client_certificate_path = "+quoted)},
		{name: "name of a key file", files: provider("google", `credentials = "deployer"`)},
		{name: "federation settings", files: provider("google", `credentials = "{\"type\": \"external_account\"}"`)},
		{name: "another provider of that name", files: vault(quoted) + requiring("acme/vault")},
		{name: "loopback", files: provider("vault", "address = local.a\n  token = "+quoted) + "locals { a = \"http://127.0.0.1:8200\" }\n"},
		{name: "loopback host", files: provider("postgresql", "host = \"localhost\"\n  password = "+quoted) + requiring("cyrilgdn/postgresql")},
		{name: "LocalStack", files: aws("endpoints {\n    s3 = \"http://localstack:${var.port}\"\n  }")},
		{name: "no account", files: aws("access_key = \"mock_access_key\"\n  skip_credentials_validation = true")},
		{name: "test file", files: "-- main.tf --\n-- a.tftest.hcl --\n" + vault(quoted)},
	})
}

func TestPlaceholdersAndPathsAreNoCredentials(t *testing.T) {
	var silent, flagged, want string
	for i, value := range []string{
		"", "test", "fake", "mock_secret_key", "my-secret-key", "asecretkey", "<client-secret>", "[PRIVATE KEY]", "{{ token }}", "__TOKEN__",
		"wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY", "...", "xxx", "00000000-0000-0000", "ghp_xxxxxxxx", "Dummy1", "SAMPLE", "placeholder", "CHANGE_ME",
		"replace-this", "REDACTED", "yourtoken", "token", "VAULT_TOKEN", "$VAULT_TOKEN", "anonymous", "~/.token", "./token", "/run/secrets/a", `C:\token`, "key.pem",
		"not-yet-created", "undefined", "set-in-terraform-cloud", "TF_VAR_token", "my-vault-token-here", "service_principal_password",
		"SEA_TOKEN", "my_team_token", "Team API key",
	} {
		silent += provider("vault", fmt.Sprintf("alias = \"a%d\"\n  token = %q", i, value))
	}
	for i, value := range []string{credential, "hunter2", "P@ssw0rd!", "/K7mQ/9zRfiC+Lp2", "a<b>c$D9", "admin:s3cr3t", "q7Vn2xLp9Rk4_token", "Q7VN2XLP_KEY"} {
		flagged += provider("vault", fmt.Sprintf("alias = \"b%d\"\n  token = %s", i, strconv.Quote(value)))
		want += fmt.Sprintf("vault.b%d | ", i)
	}
	expect(t, secretRule, requestFor(cases.Unpack(t, treeOf(silent+flagged)), "."), want)
}

func TestHelpNamesTheEnvironmentVariable(t *testing.T) {
	for source, row := range map[string][2]string{
		"hashicorp/aws": {"secret_key", "AWS_SECRET_ACCESS_KEY"}, "hashicorp/azuread": {"client_secret", "ARM_CLIENT_SECRET"},
		"DataDog/datadog": {"app_key", "DD_APP_KEY"}, "hashicorp/github": {"token", "GITHUB_TOKEN"}, "cyrilgdn/postgresql": {"password", "PGPASSWORD"},
		"registry.opentofu.org/opentofu/vault": {"token", "VAULT_TOKEN"},
	} {
		dir := cases.Unpack(t, treeOf(provider(source[strings.LastIndex(source, "/")+1:], row[0]+" = "+quoted)+requiring(source)))
		if help := expect(t, secretRule, requestFor(dir, "."), row[0])[0].Help; !strings.Contains(help, row[1]) {
			t.Errorf("%s: %s", source, help)
		}
	}
}
