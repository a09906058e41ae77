package shapes

import (
	"strings"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

const check = "check --engine terraform --format compact"

var checks = []Shape{
	{"units_share_yaml", 50, unitsShareYAML, check, `undefined_configuration.*1 error`},
	{"units_share_hcl", 100, unitsShareHCL, check, `undefined_configuration.*1 error`},
	{"stack", 100, stack, check, `undefined_configuration.*1 error`},
	{"stacks", 50, stacks, check, `undefined_configuration.*1 error`},
	{"json_on_one_line", 100, jsonOnOneLine, check, `undefined_configuration.*\b@N errors`},
	{"version_conflict", 100, versionConflict, check, `version_conflict`},
	{"aliases_unpassed", 100, aliasesUnpassed, check, `missing_alias`},
	{"alias_typos", 100, aliasTypos, check, `undefined_configuration.*\b@N errors`},
	{"cycle", 100, cycle, check, `provider_cycle`},
	{"secrets", 300, secrets, check, `literal_secret.*\b@N warnings`},
	{"roots_share_library", 100, rootsShareLibrary, check, `version_conflict`},
	{"roots_share_parts", 50, rootsShareParts, check, `misplaced_resource.*\b1 warning`},
	{"quoted", 800, quoted, check, `quoted_reference.*\b@N warnings`},
	{"ignore_comments", 500, ignoreComments, check, `quoted_reference.*\b1 warning`},
	{"unused_ignore_comments", 500, unusedIgnoreComments, check + " --preset all", `unused_ignore.*\b@N notices`},
	{"many_paths", 100, quotedRoots, check + " ... r@N/main.tf", `quoted_reference.*\b@N warnings`},
	{"many_settings", 100, rootsWithSettings, check, `quoted_reference.*\b@N errors`},
	{"deep_calls", 100, deepCalls, check, `undefined_configuration.*1 error`},
}

func unitsShareYAML(n int) cases.Tree {
	table := each(n-1, "u@N:\n  id: \"@N\"\n  alias: main\n") + numbered("u@N:\n  alias: other\n", n)
	read := `yamldecode(file(find_in_parent_folders("accounts.yaml")))`
	return join(file("accounts.yaml", table), units(n, read, "local.accounts[basename(get_terragrunt_dir())].alias"))
}

func unitsShareHCL(n int) cases.Tree {
	table := each(n-1, "    u@N = { id = \"@N\", alias = \"main\" }\n") + numbered("    u@N = { id = \"0\", alias = \"other\" }\n", n)
	read := `read_terragrunt_config(find_in_parent_folders("accounts.hcl"))`
	return join(
		file("accounts.hcl", "locals {\n  all = {\n"+table+"  }\n}\n"),
		units(n, read, "local.accounts.locals.all[basename(get_terragrunt_dir())].alias"))
}

// catalog has a unit for stacks to copy. Its module uses aws.main.
var catalog = cases.Tree{
	"catalog/app/terragrunt.hcl": "terraform {\n  source = \"${get_repo_root()}/lib\"\n}\n" + generates(alias("${values.alias}", ireland)),
	"lib/main.tf":                aws() + bucket("b", "aws.main"),
}

func stackUnit(name, aliasName string) string {
	return "unit \"" + name + "\" {\n  source = \"../../catalog/app\"\n  path = \"" + name + "\"\n  values = { alias = \"" + aliasName + "\" }\n}\n"
}

func stack(n int) cases.Tree {
	return join(catalog, file("live/prod/terragrunt.stack.hcl", each(n, stackUnit("u@N", "main"))+stackUnit("last", "other")))
}

func stacks(n int) cases.Tree {
	return join(stack(1), many(n, "live/s@N/terragrunt.stack.hcl", each(3, stackUnit("u@N", "main"))))
}

func jsonOnOneLine(n int) cases.Tree {
	buckets := strings.TrimSuffix(each(n, `"b@N": {"provider": "aws.gone@N"}, `), ", ")
	return file("main.tf.json", `{"resource": {"aws_s3_bucket": {`+buckets+`}}}`)
}

func versionConflict(n int) cases.Tree {
	return join(
		file("main.tf", aws(`version = "~> 5.0"`)+each(n, call("m@N", "./c@N"))),
		many(n, "c@N/main.tf", aws(`version = "~> 4.@N"`)+bucket("b", "aws")))
}

// needsAliases is a module that declares and uses the aliases a1 to aN.
func needsAliases(n int) string {
	return aws("configuration_aliases = ["+each(n, "aws.a@N, ")+"]") + each(n, bucket("b@N", "aws.a@N"))
}

func aliasesUnpassed(n int) cases.Tree {
	return cases.Tree{"main.tf": aws() + each(n, alias("a@N", ireland)) + call("c", "./c"), "c/main.tf": needsAliases(n)}
}

func aliasTypos(n int) cases.Tree {
	return file("main.tf", aws()+each(n, alias("account_@H", ireland)+bucket("b@N", "aws.acount_@H")))
}

// cycle has a chain in which each alias is configured from a resource of the one before, and a short loop beside it.
func cycle(n int) cases.Tree {
	chain := bucket("b0", "aws") + each(n, alias("a@N", "aws_s3_bucket.b@P.region")+bucket("b@N", "aws.a@N"))
	return file("main.tf", aws()+chain+alias("loop", "aws_s3_bucket.loop.region")+bucket("loop", "aws.loop"))
}

func secrets(n int) cases.Tree {
	root := requires("    hcloud = { source = \"hetznercloud/hcloud\" }\n") + "provider \"hcloud\" {\n  token = \"@H@H@H\"\n}\n"
	return many(n, "r@N/main.tf", root+"resource \"hcloud_server\" \"web\" {}\n")
}

// library is a module that calls N others.
func library(n int) cases.Tree {
	return join(
		file("lib/main.tf", aws()+each(n, call("m@N", "./c@N"))),
		many(n, "lib/c@N/main.tf", aws()+each(3, bucket("b@N", "aws"))))
}

// rootsShareLibrary has N roots that call the library. The last root and the last child disagree on the version.
func rootsShareLibrary(n int) cases.Tree {
	return join(library(n), many(n, "r@N/main.tf", aws()+call("lib", "../lib")),
		file(numbered("lib/c@N/main.tf", n), aws(`version = ">= 5.0"`)),
		file(numbered("r@N/main.tf", n), aws(`version = "~> 4.0"`)+call("lib", "../lib")))
}

// rootsShareParts has N roots that each pass a bucket to the same N modules. One more root gives them the wrong region.
func rootsShareParts(n int) cases.Tree {
	root := func(passed string) string {
		return aws() + provider(ohio) + alias("logs", ireland) + bucket("b", "aws.logs") +
			call("lib", "../lib", "  bucket = aws_s3_bucket.b.id\n", passes("    aws = "+passed+"\n"))
	}
	child := aws() + "variable \"bucket\" {}\n"
	return join(many(n, "r@N/main.tf", root("aws.logs")), file("z/main.tf", root("aws")),
		file("lib/main.tf", child+each(n, call("m@N", "./c@N", "  bucket = var.bucket\n"))),
		many(n, "lib/c@N/main.tf", child+"resource \"aws_s3_object\" \"o@N\" {\n  bucket = var.bucket\n}\n"))
}

func quoted(n int) cases.Tree {
	return file("main.tf", aws()+alias("west", ireland)+each(n, bucket("b@N", `"aws.west"`)))
}

func ignoreComments(n int) cases.Tree {
	ignored := bucket("b@N", `"aws.west" # tflint-ignore: tfwire_quoted_reference`)
	return file("main.tf", aws()+alias("west", ireland)+each(n, ignored)+bucket("last", `"aws.west"`))
}

func unusedIgnoreComments(n int) cases.Tree {
	blocks := bucket("b@N", `aws.west # tflint-ignore: tfwire_quoted_reference`) + bucket("c@N", `"aws.west"`)
	return file("main.tf", aws(`version = "~> 5.0"`)+alias("west", ireland)+each(n, blocks))
}

func rootsWithSettings(n int) cases.Tree {
	return join(quotedRoots(n), many(n, "r@N/.tfwire.hcl", "rule \"tfwire_quoted_reference\" {\n  severity = \"error\"\n}\n"))
}

// chain has the modules m1 to mN, each of which calls the one before.
func chain(n int) cases.Tree {
	return join(many(n, "m@N/main.tf", aws()+bucket("b", "aws")+call("next", "../m@P")), file("m0/main.tf", aws()+bucket("b", "aws")))
}

func chainRoot(n int, region string) string {
	return aws() + provider(region) + call("next", numbered("../m@N", n))
}

func deepCalls(n int) cases.Tree {
	return join(chain(n), file("app/main.tf", chainRoot(n, ireland)), file("m0/main.tf", aws()+bucket("b", "aws.gone")))
}
