package shapes

import "github.com/tfwire/tfwire/internal/testkit/cases"

const (
	fix       = check + " --fix"
	unsafeFix = fix + " --unsafe-fixes"
)

// A plain check tries its fixes too.
var fixes = []Shape{
	{"fixes_beside_units", 2, fixesBesideUnits, check, `undeclared_alias.*\b@N warnings`},
	{"expand_calls", 20, expandCalls, check, `dynamic_reference.*\b@N errors`},
	{"fix_aliases", 20, aliasesUndeclared, fix, `Applied @N `},
	{"fix_entries", 30, missingEntries, fix, `Applied @N `},
	{"fix_quoted", 500, quoted, fix, `Applied @N `},
	{"fix_roots", 100, quotedRoots, fix, `Applied @N `},
	{"fix_callers", 100, callersPassNothing, fix, `Applied @N `},
	{"fix_calls", 100, callsPassNothing, fix, `Applied @N `},
	{"fix_typos", 100, aliasTypos, unsafeFix, `Applied @N `},
	{"fix_legacy_entries", 100, legacyEntries, unsafeFix + " --only legacy_requirement", `Applied @N `},
	{"fix_locked_roots", 50, lockedRoots, unsafeFix, `Applied @N .*terraform init`},
	{"lift_to_roots", 100, liftToRoots, unsafeFix, `Applied 1 .*terraform apply`},
	{"lift_from_modules", 20, liftFromModules, unsafeFix, `Applied @N .*terraform apply`},
	{"lift_into_one_root", 20, liftIntoOneRoot, unsafeFix, `Applied @N .*terraform apply`},
	{"patch", 500, quoted, check + " --diff", `"b@N" \{\n-  provider = "aws.west"\n\+  provider = aws.west`},
}

func aliasesUndeclared(n int) cases.Tree {
	return cases.Tree{
		"app/main.tf":   aws() + each(n, alias("a@N", ireland)) + call("c", "./c", passes(each(n, "    aws.a@N = aws.a@N\n"))),
		"app/c/main.tf": aws() + each(n, bucket("b@N", "aws.a@N")),
	}
}

func fixesBesideUnits(n int) cases.Tree {
	return join(aliasesUndeclared(n), units(50*n, "{}", `"main"`))
}

func expandCalls(n int) cases.Tree {
	loop := "  for_each = toset([\"a1\", \"a2\", \"a3\"])\n  providers = { aws = \"aws.${each.key}\" }\n"
	return cases.Tree{
		"main.tf":   aws() + each(3, alias("a@N", ireland)) + each(n, call("m@N", "./c", loop)),
		"c/main.tf": aws() + bucket("b", "aws"),
	}
}

func missingEntries(n int) cases.Tree {
	return cases.Tree{
		"main.tf":   requires(each(n, "    p@N = { source = \"example/p@N\" }\n")) + call("c", "./c"),
		"c/main.tf": each(n, "resource \"p@N_item\" \"main\" {}\n"),
	}
}

func quotedRoots(n int) cases.Tree {
	return many(n, "r@N/main.tf", aws()+alias("west", ireland)+bucket("b@N", `"aws.west"`))
}

func callersPassNothing(n int) cases.Tree {
	return join(many(n, "r@N/main.tf", aws()+alias("a1", ireland)+call("m@N", "../lib")), file("lib/main.tf", needsAliases(1)))
}

func callsPassNothing(n int) cases.Tree {
	return cases.Tree{"main.tf": aws() + alias("a1", ireland) + each(n, call("m@N", "./lib")), "lib/main.tf": needsAliases(1)}
}

// legacyEntries has the versions in the provider blocks.
func legacyEntries(n int) cases.Tree {
	entries := requires(each(n, "    p@N = { source = \"example/p@N\" }\n"))
	return file("main.tf", entries+each(n, "provider \"p@N\" {\n  version = \"~> 1.0\"\n}\n"))
}

// lockedRoots has roots that each need another source, which their lock file lacks. So each fix leaves something to do by hand.
func lockedRoots(n int) cases.Tree {
	return join(
		many(n, "r@N/main.tf", aws()+provider(ireland)+bucket("b@N", "aws")+"resource \"hcloud_server\" \"web\" {}\n"),
		many(n, "r@N/.terraform.lock.hcl", "provider \"registry.terraform.io/hashicorp/aws\" {\n  version = \"5.0.0\"\n}\n"))
}

// configuresItself is a module with a provider block of its own.
var configuresItself = aws() + "variable \"region\" {}\n" + provider("var.region") + bucket("b", "aws")

func liftToRoots(n int) cases.Tree {
	return join(many(n, "r@N/main.tf", call("m@N", "../lib", "  region = "+ireland+"\n")), file("lib/main.tf", configuresItself))
}

func liftIntoOneRoot(n int) cases.Tree {
	calls := each(n, call("m@N", "./modules/m@N", "  region = \"region-@N\"\n"))
	return join(file("main.tf", aws()+provider(ireland)+calls), many(n, "modules/m@N/main.tf", configuresItself))
}

func liftFromModules(n int) cases.Tree {
	return join(
		many(n, "r@N/main.tf", call("m", "../modules/m@N", "  region = "+ireland+"\n")),
		many(n, "modules/m@N/main.tf", configuresItself))
}
