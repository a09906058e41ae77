package shapes

import "github.com/tfwire/tfwire/internal/testkit/cases"

// Each finding needs the files of a fetched module.
var remote = []Shape{
	{"fetched_packages", 100, fetchedPackages, check, `missing_alias.*\b@N errors`},
	{"fetched_by_roots", 100, fetchedByRoots, check, `missing_alias.*\b@N errors`},
	{"fetched_by_units", 50, fetchedByUnits, check, `undefined_configuration`},
	{"fetched_library", 50, fetchedLibrary, check, `missing_alias.*\b1 error`},
}

func fetchedCall(name string, more ...string) string {
	return call(name, "acme/"+name+"/aws", append(more, "  version = \"1.0.0\"\n")...)
}

func fetchedPackages(n int) cases.Tree {
	return join(file("main.tf", aws()+alias("a1", ireland)+each(n, fetchedCall("p@N"))), many(n, "@cache/p@N/main.tf", needsAliases(1)))
}

func fetchedByRoots(n int) cases.Tree {
	return join(many(n, "r@N/main.tf", aws()+alias("a1", ireland)+fetchedCall("net")), file("@cache/net/main.tf", needsAliases(1)))
}

func fetchedByUnits(n int) cases.Tree {
	return join(
		file("root.hcl", generates(alias("main", ireland))),
		many(n, "live/u@N/terragrunt.hcl", unit("tfr:///acme/net/aws?version=1.0.0")),
		file("@cache/net/main.tf", aws()+bucket("b", "aws.other")))
}

// fetchedLibrary has N roots that call a package of N modules. One more root passes it no alias.
func fetchedLibrary(n int) cases.Tree {
	root := aws() + provider(ireland) + alias("a1", ireland)
	return join(
		many(n, "r@N/main.tf", root+fetchedCall("lib", passes("    aws = aws\n    aws.a1 = aws.a1\n"))),
		file("last/main.tf", root+fetchedCall("lib")),
		file("@cache/lib/main.tf", needsAliases(1)+each(n, call("m@N", "./c@N"))),
		many(n, "@cache/lib/c@N/main.tf", aws()+bucket("b@N", "aws")))
}
