package check_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/rules"
)

func TestOnlyNew(t *testing.T) {
	const (
		west     = "provider \"aws\" {\n  alias  = \"west\"\n  region = \"us-west-2\"\n}\n"
		call     = "module \"m\" {\n  source = \"../m\"\n}\n"
		stranded = `{"version": 4, "terraform_version": "1.9.0", "serial": 1, "lineage": "x", "resources": [{"mode": "managed",
			"type": "aws_vpc", "name": "a", "provider": "provider[\"registry.terraform.io/hashicorp/aws\"].west", "instances": [{}]}]}`
	)
	// vpc has a provider argument on its second line.
	vpc := func(name, provider string) string {
		return fmt.Sprintf("resource \"aws_vpc\" %q {\n  provider = %s\n}\n", name, provider)
	}
	a, b, mendedA := vpc("a", `"aws.west"`), vpc("b", `"aws.west"`), vpc("a", "aws.west")
	requires := func(version string) string {
		return fmt.Sprintf("terraform {\n  required_providers {\n    aws = { source = \"hashicorp/aws\", version = %q }\n  }\n}\n", version)
	}
	blocker, blocked, fits := requires("~> 5.0"), requires("~> 6.0")+call, requires("~> 5.1")+call
	type tree = cases.Tree
	oneBlocked := tree{"m/main.tf": blocker, "x/main.tf": blocked, "y/main.tf": fits}
	one := tree{"x/main.tf": west + a}
	tests := []struct {
		name          string
		before, after tree
		// path is what to check, if not all.
		path    string
		want    []string
		leftOut int
		unseen  string
	}{
		{name: "no change", before: one, after: one, leftOut: 1},
		{name: "lines move", before: one, after: tree{"x/main.tf": "\n\n" + a + west}, leftOut: 1},
		{name: "line ends change", before: one, after: tree{"x/main.tf": strings.ReplaceAll(west+a, "\n", "\r\n")}, leftOut: 1},
		{name: "a block is renamed", before: one, after: tree{"x/main.tf": west + b}, leftOut: 1},
		{name: "a block moves to a new file", before: one, after: tree{"x/main.tf": west, "x/net.tf": a}, leftOut: 1},
		{name: "a file is renamed", before: one, after: tree{"x/net.tf": west + a}, leftOut: 1},
		{name: "a directory is renamed", before: one, after: tree{"live/y/main.tf": west + a}, leftOut: 1},
		{name: "only the renamed file is checked", before: one, after: tree{"y/main.tf": west + b}, path: "y/main.tf", leftOut: 1},
		{name: "a second of a kind comes first", before: one, after: tree{"x/main.tf": west + b + a}, want: []string{"x/main.tf:6"}, leftOut: 1},
		{
			name: "a second of a kind in a renamed directory", before: one, after: tree{"y/main.tf": west + b + a},
			want: []string{"y/main.tf:6"}, leftOut: 1,
		},
		{name: "mended and made again", before: one, after: tree{"x/main.tf": west + mendedA + b}, want: []string{"x/main.tf:9"}},
		{
			name: "a copy", before: one, after: tree{"x/main.tf": west + a, "copy/main.tf": west + a},
			want: []string{"copy/main.tf:6"}, leftOut: 1,
		},
		{
			name: "a copy of a file that is renamed too", before: one, after: tree{"x/net.tf": west + a, "copy/main.tf": west + a},
			path: "copy", want: []string{"copy/main.tf:6"},
		},
		{
			name: "another use of an undefined alias comes first", before: tree{"x/main.tf": mendedA},
			after: tree{"x/main.tf": vpc("b", "aws.west") + mendedA}, leftOut: 1,
		},
		{
			name: "a new call reaches an old finding", before: tree{"m/main.tf": vpc("a", `"aws"`)},
			after: tree{"m/main.tf": vpc("a", `"aws"`), "x/main.tf": call}, path: "x", leftOut: 1,
		},
		{name: "a shared blocker stays", before: oneBlocked, after: oneBlocked, leftOut: 1},
		{
			name: "a new root meets an old blocker", before: oneBlocked, path: "z", want: []string{"m/main.tf:3"},
			after: tree{"m/main.tf": blocker, "x/main.tf": blocked, "y/main.tf": fits, "z/main.tf": blocked},
		},
		{
			name: "one root is mended and another meets the blocker", before: oneBlocked, want: []string{"m/main.tf:3"},
			after: tree{"m/main.tf": blocker, "x/main.tf": fits, "y/main.tf": blocked},
		},
		{
			name: "a blocked root moves", before: oneBlocked, leftOut: 1,
			after: tree{"m/main.tf": blocker, "z/main.tf": blocked, "y/main.tf": fits},
		},
		{
			name:   "a warning becomes an error",
			before: tree{"x/main.tf": west + a, "x/.tfwire.hcl": "rule \"tfwire_quoted_reference\" { severity = \"warning\" }\n"},
			after:  tree{"x/main.tf": west + a, ".tfwire.hcl": "rule \"tfwire_quoted_reference\" { severity = \"error\" }\n"},
			want:   []string{"x/main.tf:6"},
		},
		{
			name:   "a rule is turned on",
			before: tree{"x/main.tf": west + a, ".tfwire.hcl": "rule \"tfwire_quoted_reference\" { enabled = false }\n"},
			after:  tree{"x/main.tf": west + a, ".tfwire.hcl": "base = \"none\"\n"}, leftOut: 1,
		},
		{name: "faulty settings are deleted", before: tree{"x/main.tf": west + a, ".tfwire.hcl": "?"}, after: one, leftOut: 1},
		{
			name: "an ignore comment is deleted", after: one, want: []string{"x/main.tf:6"},
			before: tree{"x/main.tf": "# tflint-ignore-file: tfwire_quoted_reference\n" + west + a},
		},
		{
			name: "the base does not parse", before: tree{"x/main.tf": west + a + "}"}, after: one,
			want: []string{"x/main.tf:6"}, unseen: "it does not parse in the base",
		},
		{name: "a syntax error stays", before: tree{"x/main.tf": west + "}"}, after: tree{"x/main.tf": "\n" + west + "}"}, leftOut: 1},
		{
			name: "a syntax error is made again", before: tree{"x/a.tf": "locals {}\n]", "x/b.tf": west},
			after: tree{"x/a.tf": "locals {}\n", "x/b.tf": west + "]"}, want: []string{"x/b.tf:5"},
		},
		{
			name: "a file that Git ignores", before: tree{".gitignore": "local.tf", "x/main.tf": west},
			after: tree{".gitignore": "local.tf", "x/main.tf": west, "x/local.tf": a}, leftOut: 1,
		},
		{
			name: "stranded before", before: tree{"x/main.tf": "locals {}\n"},
			after: tree{"x/main.tf": "locals {}\n", "x/terraform.tfstate": stranded}, leftOut: 1,
		},
		{
			name: "stranded by the change", before: tree{"x/main.tf": "locals {}\n" + west + mendedA},
			after: tree{"x/main.tf": "locals {}\n", "x/terraform.tfstate": stranded}, want: []string{"x/main.tf:1"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			dir := cases.UnpackChange(t, test.before, test.after)
			result, err := check.NewSession().Check(check.Request{
				WorkDir: dir, Paths: []string{filepath.Join(dir, test.path)}, OnlyNew: true,
				ReadSettings: settings.ReaderFor(rules.Names()),
			})
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, f := range result.Findings {
				name := filepath.ToSlash(f.Range.File.Path[len(dir)+1:])
				got = append(got, fmt.Sprintf("%s:%d", name, f.Range.StartPosition().Line))
			}
			if !slices.Equal(got, test.want) || result.LeftOut != test.leftOut {
				t.Errorf("got %q and %d left out, want %q and %d", got, result.LeftOut, test.want, test.leftOut)
			}
			if !strings.Contains(fmt.Sprint(result.Skipped), test.unseen) {
				t.Errorf("no %q in %v", test.unseen, result.Skipped)
			}
		})
	}
}

// The findings of every rule must outlast a move of the whole tree.
func TestOnlyNewAfterEachCaseIsMoved(t *testing.T) {
	if testing.Short() {
		t.Skip("it checks every case twice")
	}
	tree := cases.Tree{}
	for i, c := range cases.All(t) {
		for name, content := range c.Files {
			tree[fmt.Sprintf("old/c%d/%s", i, name)] = content
		}
	}
	dir := cases.UnpackChange(t, tree, tree)
	if err := os.Rename(filepath.Join(dir, "old"), filepath.Join(dir, "new")); err != nil {
		t.Fatal(err)
	}
	result, err := check.NewSession().Check(check.Request{WorkDir: dir, Paths: []string{dir}, OnlyNew: true, Unverified: true})
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range result.Findings {
		t.Errorf("%s is new: %s [%s]", f.Range.File.Path[len(dir):], f.Message, f.Rule)
	}
	if result.LeftOut == 0 {
		t.Error("no finding was left out")
	}
}
