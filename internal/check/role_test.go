package check_test

import (
	"slices"
	"testing"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/testkit/cases"
)

func TestEachDirectoryGetsItsRoleFromItsFiles(t *testing.T) {
	const (
		queue   = "resource \"aws_sqs_queue\" \"jobs\" {}\n"
		others  = "resource \"aws_vpc\" \"a\" {}\nresource \"aws_vpc\" \"b\" {}\n"
		backend = "terraform {\n  backend \"local\" {}\n}\n"
		lock    = "provider \"registry.terraform.io/hashicorp/aws\" {\n  version = \"6.0.0\"\n}\n"
		remote  = "module \"vpc\" {\n  source = \"acme/vpc/aws\"\n  cidr = var.cidr\n}\n"
	)
	for _, c := range []struct {
		name, dir string
		files     cases.Tree
		want      load.Role
	}{
		{"state under modules", "modules/a", cases.Tree{"main.tf": queue, "terraform.tfstate": "{}"}, load.RootRole},
		{"empty lock file under modules", "modules/a", cases.Tree{"main.tf": queue, ".terraform.lock.hcl": ""}, load.ModuleRole},
		{"example under modules", "modules/a/examples/b", cases.Tree{"main.tf": queue}, load.RootRole},
		{"Terramate stack", "modules/a", cases.Tree{"main.tf": queue, "stack.tm.hcl": "stack {}\n"}, load.RootRole},
		{"README that calls it", "a", cases.Tree{"main.tf": `variable "cidr" {}`, "README.md": remote}, load.ModuleRole},
		{"README that shows its call", "a", cases.Tree{"main.tf": remote + `variable "cidr" {}`, "README.md": remote}, load.RootRole},
		{"root named golden", "envs/golden", cases.Tree{"main.tf": backend}, load.RootRole},
		{"golden image", "golden-image/a", cases.Tree{"main.tf": queue}, load.RootRole},
		{"golden output with a backend", "golden/a", cases.Tree{"main.tf": backend}, load.SnippetsRole},
		{"golden with a lock file", "golden/a", cases.Tree{"main.tf": backend, ".terraform.lock.hcl": lock}, load.RootRole},
		{"numbered listing", "listing4.2", cases.Tree{"main.tf": queue}, load.SnippetsRole},
		{"service named listings", "listings", cases.Tree{"main.tf": queue}, load.RootRole},
		{"examples of no provider", "examples/resources/a", cases.Tree{"main.tf": queue}, load.RootRole},
		{"documentation fragment", "examples/resources/a", cases.Tree{"resource.tf": queue}, load.SnippetsRole},
		{"alternatives", "a", cases.Tree{"a.tf": queue, "b.tf": queue}, load.SnippetsRole},
		{"one resource pasted twice", "a", cases.Tree{"a.tf": queue + others, "b.tf": queue}, load.RootRole},
		{"alternatives with a backend", "a", cases.Tree{"a.tf": queue + backend, "b.tf": queue}, load.RootRole},
		{"override", "a", cases.Tree{"a.tf": queue, "a_override.tf": queue}, load.RootRole},
		{"file to copy", "a", cases.Tree{"a.tf": "module \"m\" {\n  source = \"./gone\"\n  a = var.a\n}\n"}, load.SnippetsRole},
		{"missing module", "a", cases.Tree{"a.tf": calling("./gone")}, load.RootRole},
	} {
		t.Run(c.name, func(t *testing.T) {
			files := cases.Tree{}
			for name, content := range c.files {
				files[c.dir+"/"+name] = content
			}
			if got := open(t, files, cases.Terraform).check().Graph.Roots[0].Purpose; got.Role != c.want {
				t.Errorf("got %v, want %s", got, c.want)
			}
		})
	}
}

func TestOneSlipDoesNotMakeATreeOld(t *testing.T) {
	const (
		comma      = "resource \"aws_sqs_queue\" \"a\" {\n  name = \"${var.a}\",\n}\n"
		quotedType = "variable \"a\" {\n  type = \"string\"\n}\n"
		bare       = "output \"a\" {\n  value = var.a\n}\n"
		columns    = "locals {\n  a = { type = \"string\" }\n  b = { type = \"string\" }\n}\n"
		current    = "terraform {\n  required_version = \">= 1.6\"\n}\n"
	)
	for _, c := range []struct {
		name  string
		files cases.Tree
		old   bool
	}{
		{"comma among old values", cases.Tree{"a.tf": comma}, false},
		{"comma in a file with keys named type", cases.Tree{"a.tf": comma + columns}, false},
		{"one quoted type beside newer syntax", cases.Tree{"a.tf": quotedType, "b.tf": bare}, false},
		{"comma hides the newer syntax", cases.Tree{"a.tf": quotedType, "b.tf": bare + comma}, false},
		{"comma hides required_version", cases.Tree{"a.tf": quotedType + quotedType, "b.tf": current + comma}, false},
		{"quoted types under a current version", cases.Tree{"a.tf": quotedType + quotedType + current}, false},
		{"two quoted types", cases.Tree{"a.tf": quotedType + quotedType, "b.tf": bare}, true},
		{"commas in two files", cases.Tree{"a.tf": comma, "b.tf": comma}, true},
		{"quoted name among old values", cases.Tree{"a.tf": "locals {\n  \"a.b\" = \"${var.a}\"\n}\n"}, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			kinds := skippedKinds(open(t, c.files, cases.Terraform).check())
			if slices.Contains(kinds, finding.SkippedLegacy) != c.old {
				t.Errorf("skipped %v", kinds)
			}
		})
	}
}
