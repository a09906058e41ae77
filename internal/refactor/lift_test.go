package refactor_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

// calling returns a root that calls a module with some arguments.
func calling(source, arguments string) string {
	return "module \"m\" {\n  source = \"" + source + "\"\n" + arguments + "\n}\n"
}

func configuring(settings string) string {
	return "provider \"aws\" {\n" + settings + "\n}\nresource \"aws_vpc\" \"a\" {}\n"
}

func declaring(variable string) string { return "variable \"v\" {\n" + variable + "\n}\n" }

func liftIn(t *testing.T, dir string) string {
	t.Helper()
	return oneLine(check(t, dir, cases.Terraform, "--only", "child_configuration", "--fix", "--unsafe-fixes"))
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

func TestLiftWritesSettingsInTheCallersTerms(t *testing.T) {
	const optional = `type = object({ a = string, b = optional(string, "B"), c = optional(string) })`
	for name, c := range map[string]struct{ variable, argument, settings, want string }{
		"argument":              {``, `v = local.x`, `a = var.v`, `a = local.x`},
		"default":               {`default = "d"`, ``, `a = "${var.v}"`, `a = "d"`},
		"null stays":            {`default = "d"`, `v = null`, `a = var.v`, `a = null`},
		"null, not nullable":    {"default = \"d\"\nnullable = false", `v = null`, `a = var.v`, `a = "d"`},
		"may be null":           {"default = \"d\"\nnullable = false", `v = local.x`, `a = var.v`, `a = local.x != null ? local.x : "d"`},
		"text in a template":    {``, `v = "x-${local.x}"`, `a = "<${var.v}>"`, `a = "<x-${local.x}>"`},
		"half an interpolation": {``, `v = "$"`, `a = "${var.v}{x}"`, `a = "${"$"}{x}"`},
		"escaped interpolation": {``, `v = "$${x}"`, `a = var.v`, `a = "$${x}"`},
		"text in a heredoc":     {``, `v = "a\"b"`, "a = <<E\n${var.v}!\nE", `${"a\"b"}!`},
		"heredoc as operand":    {``, "v = <<E\n${local.x}\nE", `a = trimspace(var.v)`, `a = trimspace((<<E ${local.x} E ))`},
		"precedence":            {``, `v = local.x || local.y`, `a = !var.v`, `a = !(local.x || local.y)`},
		"step after a splat":    {``, `v = local.x[*].id`, `a = var.v[0]`, `a = (local.x[*].id)[0]`},
		"constant converted":    {`type = number`, `v = "007"`, `a = "n${var.v}"`, `a = "n${7}"`},
		"compared":              {`type = bool`, `v = local.x`, `a = var.v == true`, `a = tobool(local.x) == true`},
		"compared with nothing": {`type = string`, `v = local.x`, `a = var.v != ""`, `a = local.x != ""`},
		"attribute compared":    {`type = object({ n = string })`, `v = local.x`, `a = var.v.n == "1"`, `a = tostring(local.x.n) == "1"`},
		"one attribute of many": {optional, `v = { a = local.x, c = each.key }`, `a = var.v.a`, `a = local.x`},
		"optional attributes":   {optional, `v = { a = local.x }`, `a = [var.v.b, var.v["c"]]`, `a = ["B", null]`},
		"required attribute":    {optional, `v = local.x`, `a = var.v.a`, `a = local.x.a`},
		"set in a dynamic block": {
			`type = set(string)`, `v = local.x`, "dynamic \"b\" {\nfor_each = var.v\niterator = it\ncontent {\na = it.key\n}\n}",
			`for_each = toset(local.x) iterator = it content { a = it.key }`,
		},
		"loop":    {``, `v = local.x`, `a = [for s in var.v : upper(s)]`, `a = [for s in local.x : upper(s)]`},
		"locals":  {``, `v = local.x`, "a = local.o.p\n}\nlocals {\no = { p = local.q, r = aws_vpc.a.id }\nq = lower(var.v)", `a = lower(local.x)`},
		"paths":   {``, ``, `a = [file("${path.module}/k"), path.root, terraform.workspace]`, `[file("${path.module}/child/k"), path.root, terraform.workspace]`},
		"comment": {``, `v = 1`, "# why\na = var.v # how", `# why a = 1 # how`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := cases.Unpack(t, cases.Tree{
				"main.tf": calling("./child", c.argument), "child/main.tf": declaring(c.variable) + configuring(c.settings),
			})
			report := liftIn(t, dir)
			if got := cases.ReadTree(t, dir)["providers.tf"]; !strings.Contains(oneLine(got), c.want) {
				t.Errorf("providers.tf lacks %s:\n%s\n%s", c.want, got, report)
			}
		})
	}
}

func TestLiftSaysWhyItIsNotOffered(t *testing.T) {
	const credential = `secret_key = "` + "q7Zr2LmX9vTb4KpW" + "8dHs3NcY6fJg1AeU5oRi0BxM" + `"`
	root, plain := calling("../child", ""), configuring(`region = "r"`)
	withV := func(variable string) string { return declaring(variable) + configuring("region = var.v") }
	for want, files := range map[string]cases.Tree{
		"depends on aws_vpc.a, which":     {"child/main.tf": configuring("region = aws_vpc.a.id")},
		"depends on data.aws_region.r,":   {"child/main.tf": configuring("region = local.r") + "locals {\n  r = data.aws_region.r.name\n}\n"},
		`only in the module in "wrapper"`: {"live/main.tf": calling("../wrapper", ""), "wrapper/main.tf": calling("../child", "v = aws_vpc.b.id"), "child/main.tf": withV("")},
		"sets v from each.key":            {"live/main.tf": calling("../child", "for_each = {}\nv = each.key"), "child/main.tf": withV("")},
		"does not set v":                  {"child/main.tf": withV("")},
		"does not fit its type":           {"live/main.tf": calling("../child", "v = []"), "child/main.tf": withV("type = string")},
		"cannot be written out":           {"live/main.tf": calling("../child", "v = local.x"), "child/main.tf": withV(`type = object({ a = optional(string, "A") })`)},
		"form a loop":                     {"child/main.tf": configuring("region = local.a") + "locals {\n  a = [local.b, local.b]\n  b = [local.a, local.a]\n}\n"},
		"would hide local.x":              {"live/main.tf": calling("../child", "v = local.x"), "child/main.tf": declaring("") + configuring("a = [for local in [1] : var.v]")},
		"provider's function":             {"child/main.tf": configuring(`region = provider::aws::arn_parse("a").region`)},
		"an override file":                {"live/override.tf": "module \"m\" {\n  v = 1\n}\n"},
		"callers that cannot be seen":     {"any/main.tf": calling("../${var.name}", "")},
		"only examples call":              {"live/main.tf": "", "examples/a/main.tf": calling("../../child", "")},
		"which is no root":                {"modules/wrapper/main.tf": calling("../../child", "")},
		"a test runs":                     {"child/a.tftest.hcl": "run \"a\" {}\n"},
		"before 0.13":                     {"old/main.tf": "terraform {\n  required_version = \"~> 0.12.0\"\n}\n" + root},
		"the other engine":                {"live/main.tofu": root},
		"may be an argument or a block":   {"child/main.tf": "", "child/main.tf.json": `{"provider": {"aws": {"assume_role": {"role_arn": "a"}}}}`},
		"means another provider":          {"live/versions.tf": "terraform {\n  required_providers {\n    aws = { source = \"acme/cloud\" }\n  }\n}\n"},
		"which is excluded":               {".tfwire.hcl": `rule "tfwire_child_configuration" { exclude = ["live"] }`},
		"looks like a credential":         {"child/main.tf": configuring(credential)},
		`in the root "fixtures"`:          {"fixtures/main.tf": root},
		`aws.x from "child" in the root ".ci"`: {
			"child/main.tf": configuring("alias = \"x\"\nregion = \"r\""),
			".ci/main.tf":   root + "provider \"aws\" {\n  alias  = \"x\"\n  region = \"other\"\n}\n",
		},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			tree := cases.Tree{"live/main.tf": root, "child/main.tf": plain}
			maps.Copy(tree, files)
			dir := cases.Unpack(t, tree)
			if report := liftIn(t, dir); !strings.Contains(report, want) {
				t.Errorf("the report lacks the reason: %s", report)
			}
			if !maps.Equal(cases.ReadTree(t, dir), tree) {
				t.Error("a file was changed")
			}
		})
	}
}

func TestLiftLeavesALinkedCallAlone(t *testing.T) {
	dir := cases.Unpack(t, cases.Tree{"a/main.tf": calling("../child", ""), "b/own.tf": "", "child/main.tf": configuring(`region = "r"`)})
	if err := os.Symlink("../a/main.tf", filepath.Join(dir, "b", "main.tf")); err != nil {
		t.Skip(err)
	}
	if report := liftIn(t, dir); !strings.Contains(report, "a/main.tf is shared through a link") {
		t.Error(report)
	}
}
