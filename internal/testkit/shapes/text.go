package shapes

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

// numbered fills in a template: @N is the number, @P the one before it, and @H a hash of it.
func numbered(template string, i int) string {
	hash := sha256.Sum256([]byte(strconv.Itoa(i)))
	return strings.NewReplacer("@N", strconv.Itoa(i), "@P", strconv.Itoa(i-1), "@H", fmt.Sprintf("%x", hash[:6])).Replace(template)
}

// each repeats a template for the numbers from 1 to n.
func each(n int, template string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(numbered(template, i+1))
	}
	return all.String()
}

// many makes a file for each number from 1 to n.
func many(n int, path, template string) cases.Tree {
	tree := cases.Tree{}
	for i := range n {
		tree[numbered(path, i+1)] = numbered(template, i+1)
	}
	return tree
}

func file(path, text string) cases.Tree { return cases.Tree{path: text} }

// join returns the files of all trees. A later one wins.
func join(trees ...cases.Tree) cases.Tree {
	all := cases.Tree{}
	for _, tree := range trees {
		maps.Copy(all, tree)
	}
	return all
}

func requires(entries string) string {
	return "terraform {\n  required_providers {\n" + entries + "  }\n}\n"
}

// aws requires that provider, with any further arguments of its entry.
func aws(more ...string) string {
	return requires("    aws = { " + strings.Join(append([]string{`source = "hashicorp/aws"`}, more...), ", ") + " }\n")
}

const (
	ireland = `"eu-west-1"`
	ohio    = `"us-east-2"`
)

func provider(region string) string { return "provider \"aws\" {\n  region = " + region + "\n}\n" }

func alias(name, region string) string {
	return fmt.Sprintf("provider \"aws\" {\n  alias  = %q\n  region = %s\n}\n", name, region)
}

func bucket(name, provider string) string {
	return fmt.Sprintf("resource \"aws_s3_bucket\" %q {\n  provider = %s\n}\n", name, provider)
}

func call(name, source string, more ...string) string {
	return fmt.Sprintf("module %q {\n  source = %q\n%s}\n", name, source, strings.Join(more, ""))
}

func passes(entries string) string { return "  providers = {\n" + entries + "  }\n" }

// generates is the part of a Terragrunt file that writes a provider block.
func generates(block string) string {
	return "generate \"provider\" {\n  path = \"provider.tf\"\n  if_exists = \"overwrite_terragrunt\"\n  contents = <<EOT\n" + block + "EOT\n}\n"
}

// unit is a Terragrunt unit that includes root.hcl.
func unit(source string) string {
	return fmt.Sprintf("include \"root\" {\n  path = find_in_parent_folders(\"root.hcl\")\n}\nterraform {\n  source = %q\n}\n", source)
}

// units makes Terragrunt units that each generate an alias. Their module uses aws.main.
func units(n int, accounts, aliasOfUnit string) cases.Tree {
	locals := fmt.Sprintf("locals {\n  accounts = %s\n  alias = %s\n}\n", accounts, aliasOfUnit)
	return join(
		file("root.hcl", locals+generates(alias("${local.alias}", ireland))),
		file("lib/main.tf", aws()+bucket("b1", "aws.main")),
		many(n, "live/u@N/terragrunt.hcl", unit("../../lib")))
}
