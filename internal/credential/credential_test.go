package credential_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/credential"
)

// marked returns the text with ‹ and › round each span.
func marked(text string, find func(string) []credential.Span) string {
	var out strings.Builder
	done := 0
	for _, span := range find(text) {
		out.WriteString(text[done:span.Start] + "‹" + text[span.Start:span.End] + "›")
		done = span.End
	}
	return out.String() + text[done:]
}

func expect(t *testing.T, find func(string) []credential.Span, texts ...string) {
	t.Helper()
	for _, want := range texts {
		text := strings.NewReplacer("‹", "", "›", "").Replace(want)
		if got := marked(text, find); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		got := marked(strings.ReplaceAll(text, "\n", "\r\n"), find)
		if strings.ReplaceAll(got, "\r", "") != want {
			t.Errorf("with CRLF: got %q\nwant %q", got, want)
		}
	}
}

func TestValuesOfSecretNames(t *testing.T) {
	expect(t, credential.InCode,
		`token = "‹reed 7›"`, `db_password_prod="‹reed7›"`, `apiKey: '‹reed7›'`, `token = “‹reed7›”`, `token = ‹reed7›`,
		`token "‹reed7›"`, `token ‹reed7›`, `token: ‹reed7›`, `token := "‹reed7›"`, `token == "‹reed7›"`, `token = ‹reed›,‹7›`,
		`token = "‹reed›"‹7›"`, "token = \"‹reed7›\n}", "token =\n  \"‹reed7›\"", "token = \"‹reed7›\n  ‹moss8\"›\nregion = \"a\"",
		`token = "‹reed\"7›", region = "a"`, `password = ‹12345678›`, `token = ‹hvs.reed-7›`, `token = ‹reed7›"`,
		`token = "${var.a}‹reed7›"`, `token = "${try(var.a["b"], "‹reed7›")}"`, `token = format("%s", "‹reed7›")`,
		`token = var.a != "" ? var.a : "‹reed7›"`, `token = var.a # ‹reed7›`, `token = var.a, // ‹reed7›`,
		"token = join(\"\", [\n  \"‹reed7›\",\n\n  \"‹moss8›\",\n])\nregion = \"a\"",
		"token = <<-END\n  ‹reed7›\n  ‹moss8›${var.a}\n  END\nregion = \"a\"",
		"token = trimspace(<<END\n‹reed7›\nEND\n)\nregion = \"a\"",
		"password: |\n  ‹reed7›\n  ‹moss8›\nregion: a",
		`# token = "‹reed7›"`, `/* password: ‹reed7› */`, `// the old token was ‹reed-7-moss-8›`,
		`{"token": "‹reed7›", "region": "a"}`, `{"token":"${try(var.a[\"b\"], \"‹reed7›\")}","region":"a"}`,
		`{"variable": {"token": {"type": "string", "default": "‹reed7›"}, "b": {"default": "a"}}}`,
		`contents = "provider \"a\" {\ntoken = \"‹reed7›\"\n  region = \"a\"\n}"`,
		"variable \"token\" {\n  description = \"a\"\n  default = \"‹reed7›\"\n}\nvariable \"b\" { default = \"a\" }",
		`tokens = { prod = "‹reed7›", "test" = "‹moss8›" }`, `env = [{ name = "TOKEN", value = "‹reed7›" }, { value = "a" }]`,
		"provider \"openstack\" {\n  key = \"‹reed7›\"\n}\nbackend \"s3\" { key = \"a\" }",
		`command = "PGPASSWORD=‹reed7› psql --token ‹moss8› -H 'Authorization: Bearer ‹fern9›' a"`,
		`module "providers" { token = "‹reed7›" }`, `required_providers { token = "‹reed7›" }`, `{"db.password": "‹reed7›"}`,
		`token = lookup(var.a, "prod", "‹reed7›")`,
		`args = ["--token", "‹reed7›", "a"]`, `a = "Server=a;Password=‹reed7›;Port=1"`,
	)
}

func TestValuesWithAFormOfTheirOwn(t *testing.T) {
	expect(t, credential.InCode,
		`a = "‹ghp_`+strings.Repeat("m0ss", 9)+`›"`,
		"a = <<END\n-----BEGIN RSA PRIVATE KEY-----\n‹reed7\nmoss8›\n-----END RSA PRIVATE KEY-----\nEND",
		`a = "https://deploy:‹reed7›@example.com/a"`, `a = "postgres://deploy:‹re/ed@7›@example.com/a"`,
		`source = "git::https://‹reed7-moss8›@example.com/a.git?ref=v1"`, `a = "https://‹reed7-moss8›:‹x-oauth-basic›@example.com"`,
		`source = "git::ssh://git@example.com/a.git?sshkey=‹cmVlZDc=›&ref=v1"`, `a = "deploy:‹reed7›@tcp(example.com)/a"`,
		`source = "https://example.com/a.zip?sv=1&sig=‹reed%37›&X-Amz-Signature=‹moss8›&private_token=‹fern9›"`,
	)
}

func TestWhatIsNoCredential(t *testing.T) {
	expect(t, credential.InCode,
		`region = 'eu-west-1',`, `token = var.token`, `token = "${var.a}"`, `token = "$${var.a}"`, `token = ""`, `token = null`,
		`token = data.a_b.c[0].token`, `password = random_password.a.result`, `token = var.a["prod"]`, `token = get_env("A")`,
		`credentials = file("${path.module}/a")`, `private_key = "~/.ssh/id_rsa"`, `token_url = "https://example.com"`,
		`secret_name = "a"`, `create_secret = true # for now`, `bypass = "a"`, `key = "prod/state"`, "auth {\n  region = \"a\"\n}",
		`token = lookup(var.a, "prod", null)`, `TOKEN = "/prod/shop/token"`, `Secret must hold a key`,
		`token = var.a # tflint-ignore: a`, `resource "random_password" "token" { length = 20 }`, `# The token is read from Vault.`,
		`onepassword = { source = "1Password/onepassword", version = "~> 2.0" }`, `onepassword = "~> 2.0"`,
		`providers = { aws.secrets = "aws.west", secret = other }`, `aws.secrets = aws.west`, `provider = aws.secrets`,
		`{"resource": {"random_password": {"a": {"provider": "random.b", "keepers": "c"}}}}`,
		`description = "The token: used for a"`, `a = ["token", "region"]`, `a = var.kind == "token" ? "b" : "c"`,
		`source = "git::ssh://git@example.com:22/a.git"`, `source = "git@example.com:a/b.git"`, `a = "https://example.com:8443/a@v1"`,
		`a = "https://x-access-token:${var.a}@example.com"`, `member = "user:jane@example.com"`, `a = "https://${var.a}:${var.port_of_the_server}"`,
		`command = "ansible-playbook --private-key id_rsa -e token=${var.a} --token $TOKEN site.yml"`,
	)
}

func TestInAMessageOnlyAnEqualsSignAssigns(t *testing.T) {
	expect(t, credential.InMessage,
		`in the installed module "secrets": "aws" means hashicorp/aws`, `Remove token, and set the variable`, `token is missing`,
		`write token = "‹reed7›" there`, `write token = ‹reed7› there`, `"https://deploy:‹reed7›@example.com" is no source`,
		`"https://deploy:‹reed7-moss8-fern…›" is no source`,
	)
}

func TestSpansOfAnyTextAreInOrderAndWithinIt(t *testing.T) {
	pieces := strings.Split(`token|--token| |=|:|"|\"|\|'|“|${|{|}|(|)|[|]|,|#|//|<<E|E|a://b:c|@|x7|-----BEGIN PRIVATE KEY-----`+"|\n|\xff", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		var text string
		for range random.IntN(20) {
			text += pieces[random.IntN(len(pieces))]
		}
		done := -1
		for _, span := range credential.InCode(text) {
			if span.Start <= done || span.End <= span.Start || span.End > len(text) {
				t.Fatalf("%q: %v", text, span)
			}
			done = span.End
		}
	}
}

func TestParametersOfSources(t *testing.T) {
	expect(t, credential.InCode,
		`source = "https://example.com/a.zip?k=‹reed7moss8›&archive=tar.tbz2&raw=true"`,
		`{"source": "https://example.com/a.zip?‹reed7moss8›"}`,
		`source = "git::https://example.com/a.git?ref=release-2024&k=${local.key}"`,
		`contents = "source = \"https://example.com/a.zip?k=‹reed7moss8›\""`,
		`link = "https://example.com/a?page=overview"`,
	)
	expect(t, credential.InMessage, `in module "a" (https://example.com/a.zip?sig=***): it fails`)
}
