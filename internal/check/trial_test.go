package check_test

import (
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/testkit/cases"
)

const (
	configuresAWS = "provider \"aws\" {\n  region = \"eu-west-1\"\n}\n"
	emptyBlock    = "provider \"aws\" {}\n"
	usesAWS       = "resource \"aws_vpc\" \"a\" {}\n"
	passesAWS     = "module \"m\" {\n  source    = \"../child\"\n  providers = { aws = aws }\n}\n"
)

// fixOf returns the one finding of a rule.
func (c *checkout) fixOf(rule finding.RuleName) finding.Finding {
	c.t.Helper()
	found := finding.Filter(c.check().Findings, func(f finding.Finding) bool { return f.Rule == "tfwire_"+rule })
	if len(found) != 1 {
		c.t.Fatalf("want one finding of %s, got %q", rule, c.spots(found))
	}
	return found[0]
}

func (c *checkout) git(args ...string) {
	c.t.Helper()
	if output, err := exec.Command("git", append([]string{"-C", c.dir}, args...)...).CombinedOutput(); err != nil {
		c.t.Fatalf("%v: %s", err, output)
	}
}

func TestAFixIsUnsafeIfAnyReaderWouldGetAnotherConfiguration(t *testing.T) {
	inherits := configuresAWS + calling("../child")
	for name, c := range map[string]struct {
		files cases.Tree
		note  string
	}{
		"no other reader":  {nil, ""},
		"hidden directory": {cases.Tree{".ci/main.tf": inherits}, `root ".ci"`},
		"JSON in testdata": {cases.Tree{"testdata/main.tf.json": `{"module": {"m": {"source": "../child"}}}`}, `root "testdata"`},
		"tracked, matched": {cases.Tree{"old/main.tf": inherits, ".gitignore": "old/\n"}, `root "old"`},
		"a unit in fixtures": {cases.Tree{
			"fixtures/terragrunt.hcl": "", "fixtures/main.tf": inherits,
		}, `root "fixtures"`},
		"does not parse":  {cases.Tree{"draft/main.tf": inherits + "}"}, "cannot be seen"},
		"computed source": {cases.Tree{"any/main.tf": calling("../${var.name}")}, "cannot be seen"},
		"fresh clone": {cases.Tree{
			".gitignore": "override.tf\n", "dev/main.tf": inherits,
			"dev/override.tf": "module \"m\" {\n  providers = { aws = aws }\n}\n",
		}, "in a fresh clone"},
		"old root in fixtures": {cases.Tree{
			"fixtures/main.tf": "terraform {\n  required_version = \"~> 0.12.0\"\n}\n" + passesAWS,
		}, "before 0.13"},
	} {
		t.Run(name, func(t *testing.T) {
			files := cases.Tree{"live/main.tf": configuresAWS + passesAWS, "child/main.tf": emptyBlock + usesAWS}
			maps.Copy(files, c.files)
			tree := open(t, files, cases.Terraform)
			tree.git("init", "-q")
			if files["old/main.tf"] != "" {
				tree.git("add", "-f", "old")
			}
			f := tree.fixOf("child_configuration")
			if f.Fix == nil || f.Fix.Safe != (c.note == "") || !strings.Contains(f.FixNote, c.note) {
				t.Errorf("got %+v and the note %q", f.Fix, f.FixNote)
			}
			if applied := len(tree.fix(false).Applied) > 0; applied != (c.note == "") {
				t.Errorf("applied: %t", applied)
			}
		})
	}
}

func TestAnEmptyBlockStaysAboveARemoteModuleThatMayInheritIt(t *testing.T) {
	tree := open(t, cases.Tree{
		"live/main.tf":     configuresAWS + passesAWS,
		"fixtures/main.tf": configuresAWS + calling("../child"),
		"child/main.tf":    emptyBlock + calling("acme/vpc/aws"),
	}, cases.Terraform)
	if f := tree.fixOf("child_configuration"); f.Fix.Safe {
		t.Error("the fix is safe")
	}
}

func TestOneHarmfulFixAmongManyInARootHoldsBackNoOther(t *testing.T) {
	files := cases.Tree{"fixtures/main.tf": calling("../m7"), "live/main.tf": configuresAWS}
	for i := range 12 {
		files[fmt.Sprintf("m%d/main.tf", i)] = emptyBlock + usesAWS
		files["live/main.tf"] += strings.NewReplacer(`"m"`, fmt.Sprintf(`"m%d"`, i), "child", fmt.Sprintf("m%d", i)).Replace(passesAWS)
	}
	tree := open(t, files, cases.Terraform)
	safe := tree.spots(finding.Filter(tree.check().Findings, func(f finding.Finding) bool { return f.Fix.Safe }))
	repair := tree.fix(false)
	if applied := slices.Sorted(slices.Values(tree.spots(repair.Applied))); len(safe) != 11 || !slices.Equal(safe, applied) {
		t.Errorf("called safe %q, applied %q", safe, applied)
	}
	tree.expect("m7/main.tf:1 warning child_configuration")
}

func TestAFixOfAnErrorMayNotTakeSettingsFromAResourceThatHadThem(t *testing.T) {
	tree := open(t, cases.Tree{
		"live/main.tf": declaring("github", "integrations/github") + calling("../old") +
			"module \"new\" {\n  source    = \"../child\"\n  providers = { github = github }\n}\n",
		"old/main.tf":   "provider \"github\" {\n  owner = \"a\"\n}\n" + calling("../child"),
		"child/main.tf": "resource \"github_team\" \"a\" {}\n",
	}, cases.Terraform)
	found := finding.Filter(tree.check().Findings, func(f finding.Finding) bool { return f.Severity == finding.Error })
	if len(found) != 1 || found[0].Fix.Safe || !strings.Contains(found[0].FixNote, "module.m.module.m.github_team.a") {
		t.Errorf("got %+v", found)
	}
}

func TestWhatIsLeftByHandCoversRootsThatAreNotSelected(t *testing.T) {
	root := declaring("oci", "oracle/oci") + calling("../child")
	tree := open(t, cases.Tree{
		"a/main.tf": root, "b/main.tf": root, "child/main.tf": "resource \"oci_core_vcn\" \"a\" {}\n",
	}, cases.Terraform)
	var roots []string
	for _, task := range tree.selecting("a").fix(true).After.ByHand {
		roots = append(roots, tree.relative(task.Root)+": "+task.Command)
	}
	const command = ": terraform state replace-provider registry.terraform.io/hashicorp/oci registry.terraform.io/oracle/oci"
	if !slices.Equal(roots, []string{"a" + command, "b" + command}) {
		t.Errorf("got %q", roots)
	}
}

func TestAFixSaysIfItNeedsMoreThanRequiredVersionAsks(t *testing.T) {
	for bound, want := range map[string]int{">= 0.14": 1, ">= 1.0": 0} {
		tree := open(t, cases.Tree{
			"live/main.tf": fmt.Sprintf("terraform {\n  required_version = %q\n}\n", bound) +
				"provider \"aws\" {\n  alias  = \"x\"\n  region = \"a\"\n}\n" + strings.ReplaceAll(passesAWS, "aws", "aws.x"),
			"child/main.tf": "provider \"aws\" {\n  alias = \"x\"\n}\nresource \"aws_vpc\" \"a\" {\n  provider = aws.x\n}\n",
		}, cases.Terraform)
		tasks := tree.fixOf("child_configuration").Fix.ByHand
		if len(tasks) != want || want > 0 && !strings.Contains(tasks[0].Reason, "Terraform 0.15.0") {
			t.Errorf("%s: got %v", bound, tasks)
		}
	}
}

func TestUnderAGuessedEngineAFixIsSafeOnlyIfTheOtherEngineCannotBeRunningTheRoot(t *testing.T) {
	const block, own = "provider \"cloudflare\" {\n  retries = 1\n}\n", "resource \"cloudflare_zone\" \"own\" {}\n"
	for extra, safe := range map[string]bool{"": false, block: true, block + own: false} {
		tree := openArchive(t, "-- main.tf --\n"+declaring("cloudflare", "cloudflare/cloudflare")+calling("./child")+extra+
			"-- child/main.tf --\nresource \"cloudflare_zone\" \"a\" {}\n")
		if f := tree.fixOf("implicit_namespace"); f.Fix.Safe != safe {
			t.Errorf("with %q: safe is %t; %s", extra, f.Fix.Safe, f.FixNote)
		}
	}
}

func TestNoConstraintReachesAnotherRootThroughALinkEvenIfItsOwnImpliesIt(t *testing.T) {
	tree := open(t, cases.Tree{
		"prod/versions.tf": "terraform {\n  required_providers {\n    aws = { version = \"5.1.0\" }\n  }\n}\n",
		"prod/main.tf":     usesAWS,
		"dev/main.tf":      "provider \"aws\" {\n  version = \">= 4.0\"\n}\n",
	}, cases.Terraform)
	tree.link("../prod/versions.tf", "dev/versions.tf")
	if f := tree.fixOf("legacy_requirement"); f.Fix.Safe || !strings.Contains(f.FixNote, `in the root "prod"`) {
		t.Errorf("safe is %t; %s", f.Fix.Safe, f.FixNote)
	}
}
