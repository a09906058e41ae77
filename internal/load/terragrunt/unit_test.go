package terragrunt_test

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/load/terragrunt"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

// load unpacks a tree and loads every directory that has a configuration.
func load(t testing.TB, tree cases.Tree) (top string, units []*terragrunt.Unit) {
	t.Helper()
	top = cases.Unpack(t, tree)
	return top, new(terragrunt.Cache).Load(vfs.NewStore(), top, candidates(top, tree), nil)
}

func candidates(top string, tree cases.Tree) (dirs []string) {
	for _, name := range tree.Names() {
		if strings.HasPrefix(path.Base(name), "terragrunt.hcl") || path.Base(name) == "terragrunt.stack.hcl" {
			dirs = append(dirs, filepath.Join(top, path.Dir(name)))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(dirs)))
}

// loadApp loads the unit live/app, which has the given configuration, beside a module modules/app.
func loadApp(t testing.TB, config string, more cases.Tree) (top string, unit *terragrunt.Unit) {
	t.Helper()
	tree := cases.Tree{"live/app/terragrunt.hcl": config, "modules/app/main.tf": "# module\n"}
	for name, content := range more {
		tree[name] = content
	}
	top, units := load(t, tree)
	if len(units) != 1 {
		t.Fatalf("got %d units", len(units))
	}
	return top, units[0]
}

func relative(top, path string) string {
	path, _ = filepath.Rel(top, path)
	return filepath.ToSlash(path)
}

func place(top string, r text.Range) string {
	return fmt.Sprintf("%s:%d", relative(top, r.File.Path), r.StartPosition().Line)
}

func sourced(address string) string { return "terraform {\n  source = " + address + "\n}\n" }

func generating(label, path, ifExists, contents string) string {
	return fmt.Sprintf("generate %q {\n  path = \"%s\"\n  if_exists = %q\n  contents = %s\n}\n", label, path, ifExists, contents)
}

var localSource = sourced(`"../../modules/app"`)

func TestOnlyWhatRunsIsAUnit(t *testing.T) {
	provider := generating("p", "p.tf", "overwrite", `"# p"`)
	top, units := load(t, cases.Tree{
		"live/terragrunt.hcl":           provider + sourced(`"${get_repo_root()}/modules/app"`),
		"live/app/terragrunt.hcl":       "include {\n  path = find_in_parent_folders()\n}\n",
		"childless/terragrunt.hcl":      provider + "inputs = { key = path_relative_to_include() }\n",
		"empty/terragrunt.hcl":          "inputs = {}\n",
		"generated/terragrunt.hcl":      provider,
		"both/terragrunt.hcl":           "",
		"both/main.tf":                  "",
		"both/inner/terragrunt.hcl":     "include {\n  path = \"../terragrunt.hcl\"\n}\n" + sourced(`"tfr:///a/b/c"`),
		"broken/terragrunt.hcl":         "{",
		"modules/app/main.tf":           "",
		"json/terragrunt.hcl.json":      `{"terraform": {"source": "../modules/app"}}`,
		"no-config/terragrunt.hcl.orig": "",
	})
	var got []string
	for _, unit := range units {
		got = append(got, relative(top, unit.Dir))
	}
	if want := []string{"both", "both/inner", "broken", "generated", "json", "live/app"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSourcesThatAreNotOnDisk(t *testing.T) {
	for _, c := range []struct {
		address     string
		remote      bool
		may, mayNot string
	}{
		{`"git::https://example.com/infra.git//modules/app?ref=v1"`, true, "modules/app", "modules/webapp"},
		{`"git@example.com:team/infra.git//app?ref=${get_env("REF")}"`, false, "modules/app", "modules/webapp"},
		{`"github.com/team/app?ref=v1"`, true, "app", "modules"},
		{`"tfr:///team/net/aws//modules/vpc?version=1.0.0"`, true, "modules/vpc", "modules/app"},
		{`"${get_env("BASE")}//modules/app"`, false, "x/modules/app", "app"},
		{`"../../modules/${run_cmd("pick")}"`, false, "modules/app", "other/app"},
		{`"${dependency.a.outputs.dir}/../app"`, false, "modules/app", "modules/net"},
		{`values.source`, false, "anything", ""},
		{`"/outside/the/repository/app"`, false, "outside/the/repository/app", "modules/app"},
	} {
		top, unit := loadApp(t, sourced(c.address), nil)
		if unit.Remote != c.remote || !unit.Partial || unit.ModuleDir != "" || len(unit.Faults) > 0 {
			t.Errorf("%s: %+v", c.address, unit)
		}
		if !unit.MaySource(filepath.Join(top, c.may)) || c.mayNot != "" && unit.MaySource(filepath.Join(top, c.mayNot)) {
			t.Errorf("%s should match %s and not %q", c.address, c.may, c.mayNot)
		}
	}
}

func TestBrokenUnitCastsDoubtOnlyIfItMayHaveASource(t *testing.T) {
	for config, want := range map[string]bool{"inputs = {": false, localSource + "inputs = {": true} {
		if top, unit := loadApp(t, config, nil); unit.MaySource(filepath.Join(top, "modules", "app")) != want {
			t.Errorf("%q: MaySource is not %v", config, want)
		}
	}
}

func TestPartial(t *testing.T) {
	hook := func(kind, command, program string) string {
		return fmt.Sprintf("terraform {\n  source = \"../../modules/app\"\n  %s \"h\" {\n    commands = [%q]\n    execute = [%q]\n  }\n}\n", kind, command, program)
	}
	for name, c := range map[string]struct {
		config string
		more   cases.Tree
		want   bool
	}{
		"all known":          {localSource + "inputs = { a = run_cmd(\"x\") }\n", nil, false},
		"a script":           {hook("before_hook", "plan", "./make.sh"), nil, true},
		"a linter":           {hook("before_hook", "plan", "tflint"), nil, false},
		"after apply":        {hook("after_hook", "apply", "./tell.sh"), nil, false},
		"after the copy":     {hook("after_hook", "init-from-module", "cp"), nil, true},
		"autoinclude":        {localSource, cases.Tree{"live/app/terragrunt.autoinclude.hcl": ""}, true},
		"missing include":    {localSource + "include {\n  path = find_in_parent_folders(\"none.hcl\")\n}\n", nil, true},
		"unknown path":       {localSource + generating("a", `${get_env("A")}`, "overwrite", `""`), nil, true},
		"unknown map":        {localSource + "generate = dependency.a.outputs.b\n", nil, true},
		"unknown other file": {localSource + generating("a", "a.tfvars", "overwrite", `run_cmd("x")`), nil, false},
		"a child's file":     {localSource + generating("a", "child/a.tf", "overwrite", `""`), nil, true},
		"a file that reads itself": {
			localSource + generating("a", "a.tf", "overwrite", `read_terragrunt_config("a.hcl").locals.a`),
			cases.Tree{"live/app/a.hcl": "locals {\n  a = read_terragrunt_config(\"a.hcl\").locals.a\n}\n"}, true,
		},
	} {
		if _, unit := loadApp(t, c.config, c.more); unit.Partial != c.want || len(unit.Faults) > 0 {
			t.Errorf("%s: Partial = %v, faults %v", name, unit.Partial, unit.Faults)
		}
	}
}

func TestFaults(t *testing.T) {
	const at = " live/app/terragrunt.hcl:"
	sibling := cases.Tree{"modules/app/main.tf": "module \"b\" {\n  source = \"../b\"\n}\n", "modules/b/main.tf": ""}
	for name, c := range map[string]struct {
		config string
		more   cases.Tree
		want   string
	}{
		"signed JSON":          {localSource + generating("a", "a.tf.json", "overwrite", `"{}"`), nil, "error" + at + "5"},
		"one path":             {localSource + generating("a", "a.tf", "overwrite", `"# a"`) + generating("b", "./a.tf", "overwrite", `"# b"`), nil, "warning" + at + "5"},
		"one path, one text":   {localSource + generating("a", "a.tf", "overwrite", `"# a"`) + generating("b", "a.tf", "overwrite", `"# a"`), nil, ""},
		"second run":           {localSource + generating("a", "a.tf", "error", `""`), nil, "warning" + at + "6"},
		"too late":             {localSource + generating("a", "${get_terragrunt_dir()}/a.tf", "overwrite", `""`), nil, "warning" + at + "5"},
		"late, but checked in": {localSource + generating("a", "${get_terragrunt_dir()}/a.tf", "overwrite", `""`), cases.Tree{"live/app/a.tf": ""}, ""},
		"sibling not copied":   {localSource, sibling, "error" + at + "2"},
		"sibling copied":       {sourced(`"../../modules//app"`), sibling, ""},
		"missing in a stack":   {sourced(`"../../../modules/app2"`), cases.Tree{"prod/terragrunt.stack.hcl": ""}, ""},
		"under the backend": {
			localSource + generating("a", "a.tf", "overwrite", `""`) +
				"remote_state {\n  backend = \"s3\"\n  generate = { path = \"a.tf\", if_exists = \"overwrite\" }\n}\n", nil, "warning" + at + "5",
		},
	} {
		if top, unit := loadApp(t, c.config, c.more); strings.Join(describe(top, unit), ", ") != c.want {
			t.Errorf("%s: got %q, want %q", name, describe(top, unit), c.want)
		}
	}
}

func TestReadsAndEngine(t *testing.T) {
	include := "include {\n  path = find_in_parent_folders(\"root.hcl\")\n}\n"
	top, units := load(t, cases.Tree{
		"root.hcl": "locals {\n  common = read_terragrunt_config(find_in_parent_folders(\"common.hcl\"))\n}\n" +
			"terraform_binary = \"${get_env(\"HOME\")}/bin/tofu\"\n" + generating("a", "a.tf", "overwrite", "local.common.locals.text"),
		"common.hcl":       "locals {\n  text = \"# ${basename(get_original_terragrunt_dir())} ${file(\"text\")}\"\n}\n",
		"text":             "shared",
		"a/terragrunt.hcl": include,
		"b/terragrunt.hcl": include,
	})
	if len(units) != 2 {
		t.Fatalf("got %d units", len(units))
	}
	for _, unit := range units {
		name := filepath.Base(unit.Dir)
		var reads []string
		for _, path := range unit.Reads {
			reads = append(reads, relative(top, path))
		}
		if want := []string{name + "/terragrunt.hcl", "common.hcl", "root.hcl", "text"}; !slices.Equal(reads, want) {
			t.Errorf("reads %q, want %q", reads, want)
		}
		if got := string(unit.Generated[0].File.Bytes); got != signatureLine+"# "+name+" shared" || unit.Engine != addrs.OpenTofu {
			t.Errorf("%s generates %q for %q", name, got, unit.Engine)
		}
	}
}

// BenchmarkLoad evaluates a thousand units whose files are parsed already.
func BenchmarkLoad(b *testing.B) {
	tree := cases.Tree{
		"modules/app/main.tf": "",
		"live/account.hcl":    "locals {\n  id = \"1\"\n  region = \"eu\"\n}\n",
		"live/root.hcl": "locals {\n  account = read_terragrunt_config(find_in_parent_folders(\"account.hcl\"))\n}\n" +
			generating("p", "p.tf", "overwrite", "<<-EOT\n  provider \"aws\" {\n    region = \"${local.account.locals.region}\"\n    profile = \"${get_env(\"P\")}\"\n  }\n  EOT"),
	}
	for i := range 1000 {
		tree[fmt.Sprintf("live/%d/terragrunt.hcl", i)] = "include {\n  path = find_in_parent_folders(\"root.hcl\")\n}\n" + localSource
	}
	top, store := cases.Unpack(b, tree), vfs.NewStore()
	dirs := candidates(top, tree)
	for b.Loop() {
		new(terragrunt.Cache).Load(store, top, dirs, nil)
	}
}
