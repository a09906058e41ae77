package shapes

import (
	"strings"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

const (
	base    = check + " --base HEAD"
	onlyNew = base + " --only-new"
	diff    = "diff HEAD --engine terraform"
	state   = check + " --state pulled.json"
)

var changes = []Shape{
	{"base_roots", 100, rootsRelocate, base, `relocated_resource.*\b@N warnings`},
	{"base_aliases", 200, aliasesRelocate, base, `relocated_resource.*\b@N warnings`},
	{"base_stranded", 200, aliasesGo, base, `stranded_resource.*\b@N warnings`},
	{"base_calls_go", 100, callsGo, base, `stranded_resource`},
	{"base_moved", 200, resourcesMove, base, `relocated_resource`},
	{"base_arguments", 500, argumentsChange, base, `\b@N resources.*relocated_resource`},
	{"base_calls", 100, callsRelocate, base, `relocated_resource`},
	{"base_units", 50, unitsRelocate, base, `relocated_resource`},
	{"base_deep_calls", 50, chainRelocates, base, `relocated_resource`},
	{"base_library", 50, libraryChanges, base, `relocated_resource.*\b1 warning`},
	{"only_new_in_a_file", 500, oneMoreQuoted, onlyNew, `\b1 warning.*Left out @N findings`},
	{"only_new_in_roots", 100, oneMoreInEachRoot, onlyNew, `\b@N warnings.*Left out @N findings`},
	{"only_new_after_a_move", 100, rootsMove, onlyNew, `Left out @N findings`},
	{"diff_roots", 100, rootsRelocate, diff, `In @N of @N roots`},
	{"diff_aliases", 200, aliasesRelocate, diff + " --format markdown", `\b@N resources relocated`},
	{"diff_library", 50, libraryChanges, diff + " --format json", `"relocated"`},
	{"state_resources", 500, stateOfResources, state, `stranded_resource.*\b1 warning`},
	{"state_aliases", 200, stateOfAliases, state, `stranded_resource.*\b@N warnings`},
	{"state_calls", 200, stateOfCalls, state, `stranded_resource`},
	{"state_instances", 500, stateOfInstances, state, `stranded_resource.*\b1 warning`},
	{"state_in_each_root", 100, localStates, check, `stranded_resource.*\b@N warnings`},
	{"state_megabytes", 10, stateOfMegabytes, state, `stranded_resource.*\b1 warning`},
}

// relocating has files that name Ohio, and named Ireland in the base.
func relocating(build func(region string) cases.Tree) cases.Tree {
	tree := build(ohio)
	for name, text := range build(ireland) {
		tree["@base/"+name] = text
	}
	return tree
}

func rootsRelocate(n int) cases.Tree {
	return join(library(3), relocating(func(region string) cases.Tree {
		return many(n, "r@N/main.tf", aws()+provider(region)+bucket("b@N", "aws")+call("lib", "../lib"))
	}))
}

func aliasesRelocate(n int) cases.Tree {
	return relocating(func(region string) cases.Tree {
		return file("main.tf", aws()+each(n, alias("a@N", region)+bucket("b@N", "aws.a@N")))
	})
}

func aliasesGo(n int) cases.Tree {
	kept := aws() + provider(ireland) + bucket("b", "aws")
	return cases.Tree{"main.tf": kept, "@base/main.tf": kept + each(n, alias("a@N", ireland)+bucket("b@N", "aws.a@N"))}
}

// callsGo deletes N calls of a module that has its own provider block.
func callsGo(n int) cases.Tree {
	kept := aws() + provider(ireland) + bucket("b", "aws")
	calls := each(n, call("m@N", "./modules/lib", "  region = "+ohio+"\n"))
	return cases.Tree{"main.tf": kept, "@base/main.tf": kept + calls, "modules/lib/main.tf": configuresItself}
}

func resourcesMove(n int) cases.Tree {
	moved := "moved {\n  from = aws_s3_bucket.b@N\n  to   = aws_s3_bucket.c@N\n}\n"
	providers := aws() + provider(ireland) + alias("ohio", ohio)
	return cases.Tree{"main.tf": providers + each(n, bucket("c@N", "aws.ohio")+moved), "@base/main.tf": providers + each(n, bucket("b@N", "aws"))}
}

func argumentsChange(n int) cases.Tree {
	providers := aws() + provider(ireland) + alias("ohio", ohio)
	return cases.Tree{"main.tf": providers + each(n, bucket("b@N", "aws.ohio")), "@base/main.tf": providers + each(n, bucket("b@N", "aws"))}
}

func callsRelocate(n int) cases.Tree {
	return join(library(n), relocating(func(region string) cases.Tree {
		return file("app/main.tf", aws()+provider(region)+call("lib", "../lib"))
	}))
}

func unitsRelocate(n int) cases.Tree {
	return join(units(n, "{}", `"main"`), relocating(func(region string) cases.Tree { return file("root.hcl", generates(alias("main", region))) }))
}

func chainRelocates(n int) cases.Tree {
	return join(chain(n), relocating(func(region string) cases.Tree { return file("app/main.tf", chainRoot(n, region)) }))
}

// libraryChanges has an edit in a library of N modules that N roots call, and one of those relocates.
func libraryChanges(n int) cases.Tree {
	root := func(region string) string { return aws() + provider(region) + call("lib", "../lib") }
	return join(library(n), many(n, "r@N/main.tf", root(ireland)), file("@base/lib/c1/main.tf", aws()+bucket("b1", "aws")),
		relocating(func(region string) cases.Tree { return file("r1/main.tf", root(region)) }))
}

func oneMoreQuoted(n int) cases.Tree {
	return join(quoted(n+1), file("@base/main.tf", quoted(n)["main.tf"]))
}

func oneMoreInEachRoot(n int) cases.Tree {
	old := aws() + alias("west", ireland) + bucket("b@N", `"aws.west"`)
	return join(many(n, "r@N/main.tf", old+bucket("new", `"aws.west"`)), many(n, "@base/r@N/main.tf", old))
}

func rootsMove(n int) cases.Tree {
	root := aws() + alias("west", ireland) + bucket("b@N", `"aws.west"`)
	return join(many(n, "@new/live/r@N/main.tf", root), many(n, "@base/envs/r@N/main.tf", root))
}

// stored is a bucket in a state, followed by a comma.
func stored(module, name, aliasName, policy string) string {
	configuration := strings.TrimSuffix(`provider[\"registry.terraform.io/hashicorp/aws\"].`+aliasName, ".")
	return `{"module": "` + module + `", "mode": "managed", "type": "aws_s3_bucket", "name": "` + name + `", "provider": "` + configuration +
		`", "instances": [{"schema_version": 0, "attributes": {"id": "@H", "policy": "` + policy + `"}}]},` + "\n"
}

// withState returns a root with a default configuration, and its state.
func withState(blocks, resources string) cases.Tree {
	return cases.Tree{
		"main.tf":     aws() + provider(ireland) + blocks,
		"pulled.json": `{"version": 4, "terraform_version": "1.9.0", "serial": 1, "resources": [` + strings.TrimSuffix(resources, ",\n") + "]}\n",
	}
}

func stateOfResources(n int) cases.Tree {
	return withState(each(n, bucket("b@N", "aws")), each(n, stored("", "b@N", "", "")+stored("", "old@N", "gone", "")))
}

func stateOfAliases(n int) cases.Tree {
	return withState(each(n, alias("a@N", ireland)+bucket("b@N", "aws.a@N")), each(n, stored("", "b@N", "a@N", "")+stored("", "old@N", "gone@N", "")))
}

func stateOfCalls(n int) cases.Tree {
	resources := each(n, stored("module.m@N", "b", "", "")+stored("module.old@N", "b", "gone", ""))
	return join(withState(each(n, call("m@N", "./c")), resources), file("c/main.tf", aws()+bucket("b", "aws")))
}

// stateOfInstances has one resource with N instances.
func stateOfInstances(n int) cases.Tree {
	block := "resource \"aws_s3_bucket\" \"b\" {\n  for_each = toset([" + each(n, `"k@N", `) + "])\n}\n"
	instances := strings.Replace(stored("", "b", "", ""), `"instances": [{`, `"instances": [`+each(n, `{"index_key": "k@N"}, `)+`{"index_key": "k0", `, 1)
	return withState(block, instances+stored("", "old", "gone", ""))
}

func localStates(n int) cases.Tree {
	root := stateOfResources(1)
	return join(many(n, "r@N/main.tf", root["main.tf"]), many(n, "r@N/terraform.tfstate", root["pulled.json"]))
}

// stateOfMegabytes has a state of N megabytes, with a thousand resources in each.
func stateOfMegabytes(n int) cases.Tree {
	return withState(bucket("b", "aws"), each(1000*n, stored("", "old@N", "gone", strings.Repeat("x", 770))))
}
