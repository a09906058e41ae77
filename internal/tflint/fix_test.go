package tflint_test

import (
	"maps"
	"regexp"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

func TestFixRepairsTheDirectoryAndNamesTheCommandForTheRest(t *testing.T) {
	t.Parallel()
	c := open(t, alone, estate)
	for _, i := range c.tflint("--chdir=env").expect(inRoot, inChild).Issues {
		if namesCommand := strings.Contains(i.Message, "tfwire check --fix"); i.Fixable == namesCommand || i.Fixable != (i.Range.Filename == "env/main.tf") {
			t.Errorf("got %+v", i)
		}
	}
	c.expectTree(estate)

	want := maps.Clone(estate)
	want["env/main.tf"] = strings.Replace(want["env/main.tf"], `"aws.west"`, "aws.west", 1)
	c.tflint("--chdir=env", "--fix").expect(inRoot+" fixed", inChild)
	c.expectTree(want)

	// tflint creates no file, so the block joins one that exists.
	c.tflint("--chdir=modules/web", "--fix").expect(inChild + " fixed")
	fixed := c.tree()
	expectText(t, fixed["modules/web/main.tf"], uses, openStack)
	c.tflint("--chdir=env", "--fix").expect()
	c.expectTree(fixed)
}

func TestRecursiveFixRepairsEveryDirectory(t *testing.T) {
	needsProcessArguments(t)
	t.Parallel()
	c := open(t, alone, estate)
	c.write(cases.Tree{"env/more.tf": strings.Replace(quoted, "main", "more", 1) + "module \"own\" {\n  source = \"../own\"\n}\n", "own/main.tf": configures})
	const unfixable = "own/main.tf:1 warning child_configuration"
	c.tflint("--recursive", "--fix").expect(inRoot+" fixed", "env/more.tf:2 warning quoted_reference fixed", inChild+" fixed", unfixable)
	c.tflint("--recursive").expect(unfixable)
}

func TestFixLeavesAloneWhatIsUnsafeIgnoredOrNotTFLints(t *testing.T) {
	t.Parallel()
	tree := cases.Tree{
		"main.tf":    uses + west,
		"ignored.tf": "# tflint-ignore-file: tfwire_quoted_reference\n" + quoted,
		"more.tofu":  strings.Replace(quoted, "main", "more", 1),
	}
	c := open(t, alone, tree)
	o := c.tflint("--fix").expect("main.tf:1 warning implicit_namespace", "more.tofu:2 warning quoted_reference")
	expectText(t, o.Issues[0].Message, "`tfwire check --fix --unsafe-fixes`")
	expectText(t, o.Issues[1].Message, "`tfwire check --fix`")
	c.expectTree(tree)
}

func TestFilteredFixIsNeverWrittenInPart(t *testing.T) {
	needsProcessArguments(t)
	t.Parallel()
	tree := cases.Tree{"main.tf": "provider \"aws\" {\n  version = \"~> 5.0\"\n}\n", "versions.tf": declares}
	const moves = "main.tf:2 warning legacy_requirement"
	c := open(t, alone, tree)
	c.tflint("--fix", "--filter=main.tf").expect(moves)
	c.expectTree(tree)
	c.tflint("--fix", "--filter=*.tf").expect(moves + " fixed")
	expectText(t, c.tree()["versions.tf"], "~> 5.0")
}

// firstCheck finds in tflint's log the program that is first asked to check. tflint is its own bundled ruleset.
var firstCheck = regexp.MustCompile(`(tflint[\w-]*): .*method=/proto\.RuleSet/Check`)

// inBothOrders runs tflint --fix on fresh checkouts until each ruleset has come first, which tflint leaves to chance.
func inBothOrders(t *testing.T, prepare func() *checkout, flags []string, judge func(*checkout, outcome)) {
	const mostRuns = 300 // the rarer order has a chance of about one in eight
	seen := map[string]bool{}
	for run := 0; len(seen) < 2 && !t.Failed(); run++ {
		c := prepare()
		c.env = append(c.env, "TFLINT_LOG=trace")
		o := c.tflint(append(flags, "--fix")...)
		first := firstCheck.FindStringSubmatch(o.log)
		if first == nil || run == mostRuns {
			t.Fatalf("after %d runs the first rulesets are %v:\n%s", run, seen, o.log)
		}
		seen[first[1]] = true
		judge(c, o)
	}
}

// spare is harmless work for the bundled ruleset, which deletes its two lines.
const spare = "locals {\n  spare1 = 1\n  spare2 = 2\n}\n"

func TestBundledFixesEndWellInEitherOrder(t *testing.T) {
	entry := func(value string) string {
		return "terraform {\n  required_providers {\n    openstack = " + value + "\n  }\n}\n"
	}
	for name, test := range map[string]struct {
		main string
		want []string
	}{
		"quoted argument":  {west + quoted, []string{west, "provider = aws.west"}},
		"quoted passing":   {west + passing(`{ aws = "aws.west" }`), []string{west, "{ aws = aws.west }"}},
		"entry, no source": {entry(`{ version = "~> 1.0" }`) + uses, []string{openStack, "~> 1.0"}},
		"string entry":     {entry(`"~> 1.0"`) + uses, []string{openStack, "~> 1.0"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tree := cases.Tree{"app/main.tf": test.main + spare, "app/web/main.tf": "", ".terraform-version": "latest"}
			tree[".tfwire.hcl"] = `sources = { openstack = "` + openStack + `" }`
			inBothOrders(t, func() *checkout { return open(t, beside, tree) }, []string{"--chdir=app"}, func(c *checkout, o outcome) {
				fixed := c.tree()["app/main.tf"]
				expectText(t, fixed, test.want...)
				if o.status != 2 || strings.Contains(fixed, "hashicorp/openstack") || strings.Contains(fixed, "spare") {
					t.Errorf("exit status %d: %s\n%s", o.status, o.failure(), fixed)
				}
			})
		})
	}
}

func TestBundledFixesThatCannotEndWellFailTheRun(t *testing.T) {
	const deletes = "deletes the provider block aws.west"
	for name, test := range map[string]struct {
		tree  cases.Tree
		flags []string
		want  string
	}{
		"source is only a guess": {
			tree: cases.Tree{"main.tf": "terraform {\n  required_providers {\n    openstack = {}\n  }\n}\n" + uses},
			want: `writes source = "hashicorp/openstack"`,
		},
		"reference in a file of OpenTofu":     {tree: cases.Tree{"main.tf": west, "vpc.tofu": usesWest}, want: deletes},
		"ignore comment that a fix has moved": {tree: cases.Tree{"main.tf": spare + "# tflint-ignore: all\n" + west}, want: deletes},
		"only state could need it":            {tree: cases.Tree{"main.tf": west + spare}, want: deletes},
		"reference is computed": {
			tree: cases.Tree{"main.tf": interpolated, "web/main.tf": ""}, flags: []string{"--disable-rule=terraform_required_providers"}, want: deletes,
		},
		"no rule of tfwire runs": {tree: cases.Tree{"main.tf": west + quoted}, flags: []string{"--only=terraform_unused_declarations"}, want: deletes},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			inBothOrders(t, func() *checkout { return open(t, beside, test.tree) }, test.flags, func(c *checkout, o outcome) {
				o.expectFailure("nothing was written", test.want)
				c.expectTree(test.tree)
			})
		})
	}
}

func TestHarmlessBundledFixesAreLeftAlone(t *testing.T) {
	t.Parallel()
	c := open(t, beside, cases.Tree{"main.tf": "terraform {\n  required_providers {\n    aws = \"~> 5.0\"\n  }\n}\nprovider \"aws\" {}\n" + spare})
	c.tflint("--fix").expect()
	if fixed := c.tree()["main.tf"]; !strings.Contains(fixed, "hashicorp/aws") || strings.Contains(fixed, "spare") {
		t.Errorf("got:\n%s", fixed)
	}
}

func TestOwnFixMayReplaceAnEmptyBlock(t *testing.T) {
	t.Parallel()
	tree := cases.Tree{
		"main.tf":     west + "module \"web\" {\n  source    = \"./web\"\n  providers = { aws = aws.west }\n}\n",
		"web/main.tf": takesAWS + "provider \"aws\" {}\nresource \"aws_vpc\" \"main\" {}\n" + spare,
	}
	inBothOrders(t, func() *checkout { return open(t, beside, tree) }, []string{"--chdir=web"}, func(c *checkout, o outcome) {
		o.expect("web/main.tf:6 warning child_configuration fixed")
		if fixed := c.tree()["web/main.tf"]; strings.Contains(fixed, `provider "aws"`) {
			t.Errorf("the block is still there:\n%s", fixed)
		}
	})
}
