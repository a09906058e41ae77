package shapes

import "github.com/tfwire/tfwire/internal/testkit/cases"

var commands = []Shape{
	{"list_roots", 100, pinnedRoots, "list", `hashicorp/aws.*\b@N roots`},
	{"list_library", 100, rootsShareLibrary, "list --format json", `"r@N"`},
	{"list_providers", 200, missingEntries, "list", `example/p@N\b`},
	{"graph_calls", 200, callsPassAliases, "graph", `module.m@N\b`},
	{"why_resource", 200, callsPassAliases, "why module.m@N.aws_s3_bucket.b1", `aws.a@N\b`},
	{"why_alias", 200, callsShareAlias, "why aws.a1", `module.m1\b`},
	{"why_version", 100, pinnedRoots, "why aws@6.0", `~> 5.1\b`},
	{"why_version_library", 100, rootsShareLibrary, "why aws@6.0", `r@N/main.tf`},
	{"rename_alias", 100, callersShareAlias, "rename aws.a1 aws.main", `Renamed`},
	{"rename_calls", 200, callsShareAlias, "rename aws.a1 aws.main", `Renamed`},
	{"rename_local_name", 100, pinnedRoots, "rename aws amazon", `Renamed`},
	{"rename_resources", 500, manyResources, "rename aws amazon", `Renamed`},
	{"rename_units", 50, unitsShareAlias, "rename aws.main aws.primary", `Renamed`},
	{"replace_roots", 100, pinnedRoots, "replace-provider hashicorp/aws acme/aws", `r@N\b.*state replace-provider`},
	{"replace_library", 50, rootsShareLibrary, "replace-provider hashicorp/aws acme/aws", `r@N\b.*state replace-provider`},
}

// formats has a shape for each format, with N findings and their fixes in one file.
func formats() (all []Shape) {
	for _, format := range []string{"text", "json", "sarif", "github", "gitlab", "junit", "checkstyle"} {
		all = append(all, Shape{"format_" + format, 500, quoted, "check --format " + format, `quoted_reference.*\b@N warnings`})
	}
	return all
}

func pinnedRoots(n int) cases.Tree {
	return join(library(3), many(n, "r@N/main.tf", aws(`version = "~> 5.@N"`)+provider(ireland)+call("lib", "../lib")))
}

func manyResources(n int) cases.Tree {
	return file("main.tf", aws()+provider(ireland)+each(n, "resource \"aws_s3_bucket\" \"b@N\" {\n  bucket = \"b@N\"\n}\n"))
}

func callsPassAliases(n int) cases.Tree {
	calls := each(n, alias("a@N", ireland)+call("m@N", "./lib", passes("    aws.a1 = aws.a@N\n")))
	return cases.Tree{"main.tf": aws() + calls, "lib/main.tf": needsAliases(1)}
}

func callsShareAlias(n int) cases.Tree {
	calls := each(n, call("m@N", "./lib", passes("    aws.a1 = aws.a1\n")))
	return cases.Tree{"main.tf": aws() + alias("a1", ireland) + calls, "lib/main.tf": needsAliases(1)}
}

func callersShareAlias(n int) cases.Tree {
	root := aws() + alias("a1", ireland) + call("m@N", "../lib", passes("    aws.a1 = aws.a1\n"))
	return join(many(n, "r@N/main.tf", root), file("lib/main.tf", needsAliases(1)))
}

func unitsShareAlias(n int) cases.Tree {
	return join(units(n, "{}", `"main"`), file("root.hcl", generates(alias("main", ireland))))
}
