package terragrunt_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
)

func TestConditionsChooseSources(t *testing.T) {
	const a, b = `"../../modules/a"`, `"../../modules/b"`
	include := "include {\n  path = find_in_parent_folders(\"root.hcl\")\n}\n"
	for name, c := range map[string]struct{ own, shared, want string }{
		"the environment":            {own: `get_env("A") == "" ? ` + a + " : " + b, want: "modules/a modules/b"},
		"a feature in a shared file": {shared: "feature.next.value ? " + a + " : " + b, want: "modules/a modules/b"},
		"a command":                  {own: `run_cmd("pick") == "a" ? ` + a + " : " + b, want: "modules/a modules/b"},
		"a command in a shared file": {shared: `run_cmd("pick") == "a" ? ` + a + " : " + b, want: "?"},
		"a function that is missing": {own: `md5("a") == "a" ? ` + a + " : " + b, want: "?"},
		"a condition that is known":  {own: `get_env("A") == "" && false ? ` + a + " : " + b, want: "modules/b"},
		"one source twice":           {own: `get_env("A") == "" ? ` + a + " : " + a, want: "modules/a"},
		"a checkout that is missing": {own: `get_env("A") == "" ? ` + a + ` : "../../modules/mine"`, want: "modules/a ?"},
		"a default":                  {own: `"${get_env("BASE", "../../modules")}//a"`, want: "modules/a ?"},
		"one condition twice": {
			own:  `"../../${get_env("A") == "" ? "modules" : "next"}/${get_env("A") == "" ? "a" : "b"}"`,
			want: "modules/a next/b",
		},
		"two conditions that may be one": {
			own:  `"../../${get_env("A") == "" ? "modules" : "next"}/${get_env("A") != "" ? "b" : "a"}"`,
			want: "? ?",
		},
	} {
		tree := cases.Tree{"modules/a/main.tf": "", "modules/b/main.tf": "", "next/b/main.tf": "", "live/app/terragrunt.hcl": sourced(c.own)}
		if c.shared != "" {
			tree["live/app/terragrunt.hcl"], tree["live/root.hcl"] = include, sourced(c.shared)
		}
		top, units := load(t, tree)
		var got []string
		for i, unit := range units {
			if got = append(got, "?"); unit.ModuleDir != "" {
				got[i] = relative(top, unit.ModuleDir)
			}
			if unit.Branch != i || len(unit.Faults) > 0 {
				t.Errorf("%s: %+v", name, unit)
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestObstacles(t *testing.T) {
	const own = " (live/app/terragrunt.hcl:"
	hook := func(execute string) string {
		return "terraform {\n  source = \"../../modules/app\"\n  before_hook \"h\" {\n    commands = [\"plan\"]\n    execute = " + execute + "\n  }\n}\n"
	}
	provider := "<<EOT\nprovider \"a\" {\n  region = \"${get_env(\"R\")}\"\n  alias = \"${local.common.locals.alias}\"\n}\nEOT"
	for name, c := range map[string]struct{ config, want string }{
		"the hole that matters, in another file": {
			localSource + "locals {\n  common = read_terragrunt_config(\"../common.hcl\")\n}\n" + generating("p", "p.tf", "overwrite", provider),
			`the generate block "p" depends on run_cmd() (live/common.hcl:2)`,
		},
		"a directive": {
			localSource + generating("p", "p.tf", "overwrite", `"%{ if dependency.a.outputs.b }x = 1%{ endif }"`),
			`the generate block "p" depends on dependency.a` + own + "7)",
		},
		"a ref":                     {sourced(`"git::https://example.com/a.git?ref=${run_cmd("x")}"`), "the remote source depends on run_cmd()" + own + "2)"},
		"a missing parent":          {localSource + "include {\n  path = find_in_parent_folders(\"none.hcl\")\n}\n", "the path of an include depends on find_in_parent_folders(), which finds no such file in the repository" + own + "5)"},
		"a shell that logs":         {hook(`["sh", "-c", "echo ${get_env("A")} >> log.txt && terraform version"]`), ""},
		"a shell that writes code":  {hook(`["sh", "-c", "echo a > a.tf"]`), `the before_hook "h" may write files` + own + "3)"},
		"a shell that runs another": {hook(`["sh", "-c", "echo $(./write.sh)"]`), `the before_hook "h" may write files` + own + "3)"},
		"a shell's unknown command": {hook(`["sh", "-c", "${get_env("A")}"]`), `the before_hook "h" may write files` + own + "3)"},
	} {
		_, unit := loadApp(t, c.config, cases.Tree{"live/common.hcl": "locals {\n  alias = lower(run_cmd(\"x\"))\n}\n"})
		if got := unit.WhyPartial(); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// Units share a large local only if all that goes into it is the same.
func TestSharedLocalsKeepUnitsApart(t *testing.T) {
	padding := strings.Repeat("x", 4<<10)
	for name, table := range map[string]string{
		"a file above":         `yamldecode(file(find_in_parent_folders("table.yaml")))`,
		"another local":        `merge(local.padding, { name = local.name })`,
		"a path":               `merge(local.padding, { name = basename(dirname(get_terragrunt_dir())) })`,
		"a relative path":      `read_terragrunt_config("../table.hcl").locals`,
		"a file that asks":     `read_terragrunt_config(find_in_parent_folders("asks.hcl")).locals`,
		"a loop over the file": `[for name in ["table.yaml"] : yamldecode(file(find_in_parent_folders(name)))][0]`,
	} {
		tree := cases.Tree{
			"root.hcl": fmt.Sprintf("locals {\n  name = basename(dirname(get_terragrunt_dir()))\n  padding = { padding = %q }\n  table = %s\n}\n", padding, table) +
				generating("p", "p.tf", "overwrite", `"# ${local.table.name}"`),
			"asks.hcl": fmt.Sprintf("locals {\n  name = basename(dirname(get_original_terragrunt_dir()))\n  padding = %q\n}\n", padding),
		}
		for _, env := range []string{"dev", "prod"} {
			include := "include {\n  path = find_in_parent_folders(\"root.hcl\")\n}\n"
			maps.Copy(tree, cases.Tree{
				env + "/table.yaml":       fmt.Sprintf("name: %s\npadding: %s\n", env, padding),
				env + "/table.hcl":        fmt.Sprintf("locals {\n  name = %q\n  padding = %q\n}\n", env, padding),
				env + "/a/terragrunt.hcl": include, env + "/b/terragrunt.hcl": include,
			})
		}
		top, units := load(t, tree)
		for i, unit := range units {
			env, _, _ := strings.Cut(relative(top, unit.Dir), "/")
			if got := string(unit.Generated[0].File.Bytes); got != signatureLine+"# "+env || len(unit.Reads) != len(units[i^1].Reads) {
				t.Errorf("%s: %s generates %q from %q", name, relative(top, unit.Dir), got, unit.Reads)
			}
		}
	}
}
