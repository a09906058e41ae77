package terragrunt_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfwire/tfwire/internal/load/terragrunt"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/vfs"
)

func component(kind, name, source string, more ...string) string {
	return fmt.Sprintf("%s %q {\n  source = %s\n  path = %q\n%s}\n", kind, name, source, name, strings.Join(append(more, ""), "\n"))
}

// outline gives each unit's directory, and why it is not seen in full.
func outline(top string, units []*terragrunt.Unit) (lines []string) {
	for _, unit := range units {
		lines = append(lines, strings.TrimSuffix(relative(top, unit.Dir)+": "+unit.WhyPartial(), ": "))
	}
	return lines
}

func TestWhatAStackLeavesUnseen(t *testing.T) {
	const (
		file  = "live/terragrunt.stack.hcl"
		copyA = `live/.terragrunt-stack/a: unit "a" of ` + file + ": "
	)
	app, autoinclude := `"../catalog/app"`, "autoinclude {\n"+generating("q", "q.tf", "overwrite", `""`)+"}"
	for name, c := range map[string]struct {
		stack string
		want  []string
	}{
		"an unknown value that is not used": {
			component("unit", "a", app, `values = { alias = "west", other = run_cmd("x") }`), []string{"live/.terragrunt-stack/a"},
		},
		"an unknown value that is used": {
			component("unit", "a", app, `values = { other = run_cmd("x"), alias = get_env("A") }`),
			[]string{copyA + `the generate block "p" depends on get_env() (` + file + ":4)"},
		},
		"a disabled unit": {component("unit", "a", app, "enabled = false"), []string{"catalog/app"}},
		"a missing source": {
			component("unit", "a", `"../none"`), []string{"catalog/app", copyA + "the source is not in this checkout (" + file + ":2)"},
		},
		"one path twice": {
			component("unit", "a", app) + component("unit", "a", app),
			[]string{"live/.terragrunt-stack/a", `live/.terragrunt-stack: unit "a" of ` + file + ": another block has the same path (" + file + ":7)"},
		},
		"an autoinclude that may reach a unit": {
			component("unit", "a", `"${get_env("CATALOG")}/app"`, autoinclude),
			[]string{
				"catalog/app: a stack may add to it with autoinclude (" + file + ":4)",
				copyA + "the source depends on get_env() (" + file + ":2)",
			},
		},
		"a missing include": {
			`include "more" { path = "more.hcl" }` + "\n" + component("unit", "a", app),
			[]string{"live/.terragrunt-stack/a", "live/.terragrunt-stack: an include names no other file of the repository (" + file + ":1)"},
		},
		"a syntax error": {"unit {", []string{"catalog/app", "live/.terragrunt-stack: the file cannot be read or parsed (" + file + ":1)"}},
	} {
		top, units := load(t, cases.Tree{
			file: c.stack, "catalog/app/terragrunt.values.hcl": "alias = \"east\"\n",
			"catalog/app/terragrunt.hcl": generating("p", "p.tf", "overwrite", `"provider \"a\" { alias = \"${values.alias}\" }"`),
		})
		if diff := cmp.Diff(c.want, outline(top, units)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestAutoincludeReplacesTheUnitsOfANestedStack(t *testing.T) {
	app := `"../../../catalog/app"`
	top, units := load(t, cases.Tree{
		"live/terragrunt.stack.hcl":        component("stack", "s", `"../catalog/env"`, "autoinclude {", component("unit", "a", app), component("unit", "c", app), "}"),
		"catalog/env/terragrunt.stack.hcl": component("unit", "a", `"../none"`) + component("unit", "b", app),
		"catalog/app/terragrunt.hcl":       "", "catalog/app/main.tf": "",
	})
	const inner = "live/.terragrunt-stack/s/.terragrunt-stack/"
	if diff := cmp.Diff([]string{inner + "a", inner + "c", inner + "b"}, outline(top, units)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestStackLimits(t *testing.T) {
	// levels gives stacks that each copy the next one several times.
	levels := func(depth, width int) cases.Tree {
		tree := cases.Tree{".git/HEAD": "", "app/terragrunt.hcl": "", "app/main.tf": ""}
		for level := range depth {
			kind, source := "stack", fmt.Sprint("s", level+1)
			if level == depth-1 {
				kind, source = "unit", "app"
			}
			for i := range width {
				tree[fmt.Sprintf("s%d/terragrunt.stack.hcl", level)] += component(kind, fmt.Sprint("n", i), `"${get_repo_root()}/`+source+`"`)
			}
		}
		return tree
	}
	loop := cases.Tree{".git/HEAD": "", "s0/terragrunt.stack.hcl": component("stack", "again", `"${get_repo_root()}/s0"`)}
	for name, c := range map[string]struct {
		tree  cases.Tree
		limit string
	}{
		"deepest":     {levels(terragrunt.MaxStackDepth, 1), ""},
		"too deep":    {levels(terragrunt.MaxStackDepth+1, 1), "limit of 10 stacks"},
		"a loop":      {loop, "limit of 10 stacks"},
		"widest":      {levels(1, terragrunt.MaxStackBlocks), ""},
		"too wide":    {levels(1, terragrunt.MaxStackBlocks+1), "limit of 2000 units"},
		"exponential": {levels(9, 9), "limit of 2000 units"},
	} {
		top, units := load(t, c.tree)
		why := "no unit of s0"
		for _, unit := range units {
			if unit.Stack == filepath.Join(top, "s0") {
				why = unit.WhyPartial()
			}
		}
		if !strings.Contains(why, c.limit) || c.limit == "" && why != "" {
			t.Errorf("%s: got %q, want %q", name, why, c.limit)
		}
	}
}

func FuzzStack(f *testing.F) {
	f.Add(component("unit", "a", `"../app"`, `values = { a = "west" }`), sourced("values.a"))
	f.Add(component("stack", "s", `"."`)+component("unit", "a", `"../app"`, "values = 1"), generating("p", "p.tf", "overwrite", "values.a"))
	f.Add("locals {\n  a = local.a\n}\n"+component("unit", "a", `"../app"`, "autoinclude {", sourced(`get_env("A") == "" ? local.a : "."`), "}"), "")
	f.Add(component("unit", "a", `get_env("A", "../app")`)+component("unit", "b", "null"), "terraform {\n  before_hook \"h\" {}\n}\n")
	top, disk := cases.Unpack(f, cases.Tree{"app/main.tf": "", "live/README": ""}), vfs.NewStore()
	live, app := filepath.Join(top, "live"), filepath.Join(top, "app")
	f.Fuzz(func(t *testing.T, stack, unit string) {
		overlay := vfs.Overlay{}
		for path, content := range map[string]string{filepath.Join(live, "terragrunt.stack.hcl"): stack, filepath.Join(app, "terragrunt.hcl"): unit} {
			overlay[path] = vfs.NewFile(path, []byte(content))
		}
		for _, u := range new(terragrunt.Cache).Load(disk.With(overlay), top, []string{app, live}, nil) {
			if u.Stack != "" && !vfs.Within(live, u.Dir) {
				t.Errorf("the copy %s leaves the stack", u.Dir)
			}
			if u.Partial && !u.Remote && u.WhyPartial() == "" || u.ModuleDir == "" && !u.Partial {
				t.Errorf("no reason is given for what is not seen: %+v", u)
			}
		}
	})
}
