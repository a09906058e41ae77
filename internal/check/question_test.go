package check_test

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfwire/tfwire/internal/check"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/settings"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/treegen"
)

// findingsIn describes the findings in the files of one directory, with their fixes.
func (c *checkout) findingsIn(result *check.Result, dir string) (lines []string) {
	for _, f := range result.Findings {
		if filepath.Dir(f.Range.File.Path) != dir {
			continue
		}
		line := fmt.Sprintf("%s: %s %s: %s", c.span(f.Range), f.Severity, f.Rule, f.Message)
		if f.Fix != nil {
			line += fmt.Sprintf(" (fix: %s, safe: %t)", f.Fix.Title, f.Fix.Safe)
		}
		lines = append(lines, line)
	}
	return lines
}

// askEveryWay checks the whole tree, and then each module by one of its files and each root by its directory.
func askEveryWay(t *testing.T, files cases.Tree, e cases.Engine) {
	tree, session := open(t, files, e), check.NewSession()
	tree.Settings.Preset = settings.All
	ask := func(path string) *check.Result {
		tree.Paths = []string{path}
		result, err := session.Check(tree.Request)
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
	whole := ask(tree.dir)
	dirOf, asked := map[string]string{}, map[string]bool{}
	for _, name := range files.Names() {
		dir, base := filepath.Dir(tree.path(name)), path.Base(name)
		if whole.Graph.Scope[dir] && !asked[dir] && (configs.IsConfigFile(base) || base == "terragrunt.hcl") {
			dirOf[tree.path(name)], asked[dir] = dir, true
		}
	}
	for _, root := range whole.Graph.Roots {
		if root.Dir != tree.dir {
			dirOf[root.Dir] = root.Dir
		}
	}
	for path, dir := range dirOf {
		if strings.Contains(path, ".terraform") {
			continue // an installed module is checked only through its call
		}
		if diff := cmp.Diff(tree.findingsIn(whole, dir), tree.findingsIn(ask(path), dir)); diff != "" {
			t.Errorf("-whole +%s:\n%s", tree.relative(path), diff)
		}
	}
}

// The fixes agree for these seeds, but need not for all: a check of one file rightly withholds a fix
// that is harmless only together with fixes in modules that it does not select.
func TestAFileARootAndTheWholeAgreeInGeneratedTrees(t *testing.T) {
	const treesPerRepository = 3
	count := uint64(30)
	if testing.Short() {
		count = 9
	}
	for _, e := range []cases.Engine{cases.Terraform, cases.OpenTofu} {
		for first := uint64(1); first <= count; first += treesPerRepository {
			t.Run(fmt.Sprintf("%s-%d", e, first), func(t *testing.T) {
				t.Parallel()
				files := cases.Tree{}
				for seed := first; seed < first+treesPerRepository; seed++ {
					for name, content := range treegen.Generate(seed, e).Files {
						files[fmt.Sprintf("seed%d/%s", seed, name)] = content
					}
				}
				askEveryWay(t, files, e)
			})
		}
	}
}

func TestAFileARootAndTheWholeAgreeInEveryCase(t *testing.T) {
	for _, c := range cases.All(t) {
		t.Run(c.String(), func(t *testing.T) {
			t.Parallel()
			askEveryWay(t, c.Files, c.Engine)
		})
	}
}

func TestACallerIsFoundHoweverItsSourceIsWritten(t *testing.T) {
	const passesNothing = "module \"m\" {\n  source%s\n}\n"
	generates := "generate \"g\" {\n  path = \"g.tf\"\n  if_exists = \"overwrite\"\n  contents = %q\n}\n"
	for name, caller := range map[string][2]string{
		"comment before":  {"main.tf", fmt.Sprintf(passesNothing, ` /* a */ = /* b */ "../child"`)},
		"parentheses":     {"main.tf", fmt.Sprintf(passesNothing, " = (\n# a\n\"../child\")")},
		"escape":          {"main.tf", fmt.Sprintf(passesNothing, ` = "\u002e./child"`)},
		"template":        {"main.tf", fmt.Sprintf(passesNothing, ` = "${".."}/child"`)},
		"condition":       {"main.tf", fmt.Sprintf(passesNothing, ` = "a" == "a" ? "../child" : "./other"`)},
		"function":        {"main.tf", fmt.Sprintf(passesNothing, ` = join("/", ["..", "child"])`)},
		"byte order mark": {"main.tf", "\ufeff" + calling("../child")},
		"after a comment": {"main.tf", "/* a */ " + calling("../child")},
		"one line":        {"main.tf", `module "m" { source = "../child" }`},
		"JSON":            {"main.tf.json", `{"module": {"m": {"source"` + "\n" + `: "..\/child"}}}`},
		"JSON key escape": {"main.tf.json", `{"m\u006fdule": {"m": {"s\u006furce": "../child"}}}`},
		"generated":       {"terragrunt.hcl", fmt.Sprintf(generates, calling("../child"))},
	} {
		t.Run(name, func(t *testing.T) {
			tree := open(t, cases.Tree{"live/" + caller[0]: caller[1], "child/main.tf": needsTwo}, cases.Terraform)
			whole := tree.spots(tree.check().Findings)
			if !strings.Contains(strings.Join(whole, "\n"), "missing_alias") {
				t.Fatalf("the call is not seen at all: %q", whole)
			}
			tree.selecting("child/main.tf").expect(whole...)
		})
	}
}
