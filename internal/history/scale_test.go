package history_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/testkit/cases"
)

// ladder has 40 levels that each call the next twice, with an argument that differs on every path.
func ladder(root, deepest string) cases.Tree {
	tree := cases.Tree{"main.tf": root, "m40/main.tf": "variable \"name\" {}\n" + deepest}
	for level := range 40 {
		code := "variable \"name\" {}\n"
		for _, call := range []string{"a", "b"} {
			code += fmt.Sprintf("module %q {\n  source = \"../m%d\"\n  name = \"${var.name}%[1]s\"\n}\n", call, level+1)
		}
		tree[fmt.Sprintf("m%d/main.tf", level)] = code
	}
	return tree
}

func TestWorkDoesNotGrowWithPaths(t *testing.T) {
	const (
		alias  = "provider \"aws\" {\n  alias = \"x\"\n  region = \"eu-west-1\"\n}\n"
		call   = "module \"top\" {\n  source = \"./m0\"\n  name = \"\"\n  providers = { aws = aws.x }\n}\n"
		bucket = "resource \"aws_s3_bucket\" \"b\" {\n  count = var.name == \"none\" ? 0 : 1\n}\n"
		own    = "provider \"aws\" {\n  region = \"eu-west-1\"\n}\n"
	)
	for name, change := range map[string][2]cases.Tree{
		"relocated": {ladder(alias+call, bucket), ladder(strings.Replace(alias, "eu-west-1", "us-east-1", 1)+call, bucket)},
		"stranded":  {ladder(alias+call, bucket), ladder("", bucket)},
		"own block": {ladder(alias+call, own+bucket), ladder(alias, own+bucket)},
	} {
		t.Run(name, func(t *testing.T) {
			request := requestFor(cases.UnpackChange(t, change[0], change[1]))
			request.Unverified = true
			findings := run(t, request).Findings
			if len(findings) != 1 || !strings.Contains(findings[0].Message, fmt.Sprint(1<<40, " resources")) {
				t.Errorf("want one finding for 2^40 resources, got %v", findings)
			}
		})
	}
}

func TestOnlyReachedRootsAreResolvedAgainAndFilesAreShared(t *testing.T) {
	before := cases.Tree{"a/main.tf": "module \"m\" { source = \"../m\" }\n", "b/main.tf": "", "m/main.tf": ""}
	after := maps.Clone(before)
	after["m/main.tf"] = "# edited\n"
	roots := run(t, requestFor(cases.UnpackChange(t, before, after))).History.Roots
	if len(roots) != 1 || filepath.Base(roots[0].After.Dir) != "a" || len(roots[0].Before.RootModule.Graph.Roots) != 1 {
		t.Fatalf("want only a, got %v", roots)
	}
	if roots[0].Before.RootModule.Files[0].Doc != roots[0].After.RootModule.Files[0].Doc {
		t.Error("an unchanged file is parsed twice")
	}
}

func TestASessionKeepsItsBaseUntilTheRepositoryChanges(t *testing.T) {
	const block = "provider \"aws\" { region = %q }\nresource \"aws_vpc\" \"v\" {}\n"
	dir := cases.UnpackChange(t, cases.Tree{"main.tf": fmt.Sprintf(block, "eu-west-1")}, cases.Tree{"main.tf": fmt.Sprintf(block, "us-east-1")})
	session := check.NewSession()
	next := func() *check.Result {
		result, err := session.Check(requestFor(dir))
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
	first := next()
	if session.Refresh() || verdict(first) != "relocated" || next().History.Roots[0].Before != first.History.Roots[0].Before {
		t.Error("the base is not kept")
	}
	cases.Git(t, dir, "commit", "-qam", "after")
	if !session.Refresh() || verdict(next()) != "quiet" {
		t.Error("the commit is not noticed")
	}
}
