package terragrunt_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tfwire/tfwire/internal/addrs"
	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load/remote"
	"github.com/tfwire/tfwire/internal/load/terragrunt"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/tools"
	"github.com/tfwire/tfwire/internal/vfs"
)

// copyingEngine stands in for the engine, and keeps the files and the arguments that Terragrunt gives it.
const copyingEngine = `#!/bin/sh
case "$1" in
*version) echo "Terraform v1.15.5" ;;
init)
  for file in * .terraform.lock.hcl; do if [ -f "$file" ]; then cp "$file" "$KEEP/"; fi; done
  echo "$@" >"$KEEP/arguments" ;;
esac
`

// TestAgainstTerragrunt runs the unit live/app of each tree in testdata.
func TestAgainstTerragrunt(t *testing.T) {
	engine := writeEngine(t)
	forEachTree(t, "testdata", func(t *testing.T, tree cases.Tree) bool { return compare(t, engine, tree, "live/app") })
}

// TestStacksAgainstTerragrunt generates the stack in live of each tree in testdata/stacks, and runs each of its units.
func TestStacksAgainstTerragrunt(t *testing.T) {
	engine := writeEngine(t)
	forEachTree(t, filepath.Join("testdata", "stacks"), func(t *testing.T, tree cases.Tree) (refused bool) {
		top, store := unpackRepository(t, tree), vfs.NewStore()
		units := new(terragrunt.Cache).Load(store, top, candidates(top, tree), nil)
		return compareStack(t, engine, store, top, units)
	})
}

func compareStack(t *testing.T, engine string, store *vfs.Store, top string, units []*terragrunt.Unit, env ...string) (refused bool) {
	t.Helper()
	var predicted, generated []string
	for _, unit := range units {
		predicted = append(predicted, relative(top, unit.Dir))
		unit.Files(store) // the store keeps what it has read before anything is generated
	}
	live := filepath.Join(top, "live")
	if output, err := runTerragrunt(t, live, env, "stack", "generate"); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for name := range cases.ReadTree(t, live) {
		// A nested stack may bring a unit along that is only the source of another.
		if dir, isUnit := strings.CutSuffix(name, "/terragrunt.hcl"); isUnit && filepath.Base(dir) != "inner" {
			generated = append(generated, "live/"+dir)
		}
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(generated)), slices.Sorted(slices.Values(predicted))); diff != "" {
		t.Fatalf("units (-Terragrunt +predicted):\n%s", diff)
	}
	for _, unit := range units {
		refused = compareUnit(t, engine, store, top, unit, env...) || refused
	}
	return refused
}

// TestRemoteSourcesAgainstTerragrunt has Git take a local repository for the remote one, which a stack copies a stack
// from. That copies a unit from it, whose source lies there too.
func TestRemoteSourcesAgainstTerragrunt(t *testing.T) {
	t.Parallel()
	const address = "git::https://example.test/catalog.git//"
	catalog := cases.Unpack(t, cases.Tree{
		"stacks/env/terragrunt.stack.hcl": component("unit", "a", `"`+address+`units/app?ref=${values.ref}"`, "values = values"),
		"units/app/terragrunt.hcl": sourced(`"`+address+`modules/app?ref=${values.ref}"`+"\nexclude_from_copy = [\"**/main.tf\", \"own.tf\"]") +
			generating("p", "replaced.tf", "overwrite", `"# ${values.ref}"`),
		"units/app/own.tf": "# own\n", "units/app/kept.tf": "# kept\n",
		"modules/app/main.tf": "# main\n", "modules/app/replaced.tf": "# replaced\n",
	})
	commit := exec.CommandContext(t.Context(), "sh", "-c",
		"git init -q && git add . && git -c user.name=test -c user.email=test@example.test commit -qm catalog && git tag v1")
	commit.Dir, commit.Env = catalog, []string{"PATH=" + os.Getenv("PATH")}
	if output, err := commit.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	find := func(asked terragrunt.RemoteSource) *remote.Module {
		source, _ := remote.ParseSource(asked.Address, addrs.Terraform)
		return &remote.Module{Source: source, PackageDir: catalog, Dir: filepath.Join(catalog, source.Subdir)}
	}
	tree := cases.Tree{"live/terragrunt.stack.hcl": component("stack", "s", `"`+address+`stacks/env?ref=v1"`, `values = { ref = "v1" }`)}
	top, store := unpackRepository(t, tree), vfs.NewStore()
	units := new(terragrunt.Cache).Load(store, top, candidates(top, tree), find)
	if compareStack(t, writeEngine(t), store, top, units,
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+catalog+".insteadOf", "GIT_CONFIG_VALUE_0=https://example.test/catalog.git") {
		t.Error("Terragrunt refuses the unit")
	}
}

// TestBranchesAgainstTerragrunt sets the environment so that Terragrunt takes each source in turn.
func TestBranchesAgainstTerragrunt(t *testing.T) {
	t.Parallel()
	tree := cases.Tree{
		"live/root.hcl": "locals {\n  base = get_env(\"NEXT\", \"\") == \"\" ? \"../../modules\" : \"../../next\"\n}\n",
		"live/app/terragrunt.hcl": "include \"root\" {\n  path = find_in_parent_folders(\"root.hcl\")\n  expose = true\n}\n" +
			sourced(`"${include.root.locals.base}//app"`),
		"modules/app/main.tf": "# now\n", "next/app/next.tf": "# next\n",
	}
	top, store, engine := unpackRepository(t, tree), vfs.NewStore(), writeEngine(t)
	units := new(terragrunt.Cache).Load(store, top, candidates(top, tree), nil)
	if len(units) != 2 {
		t.Fatalf("got %d units", len(units))
	}
	compareUnit(t, engine, store, top, units[0])
	compareUnit(t, engine, store, top, units[1], "NEXT=yes")
}

// forEachTree runs a comparison for each archive in a directory. Its name says whether Terragrunt refuses it.
func forEachTree(t *testing.T, dir string, run func(*testing.T, cases.Tree) (refused bool)) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, "*.txtar"))
	if err != nil || len(paths) == 0 {
		t.Fatal("no trees in", dir, err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			refused := run(t, cases.ParseTree(string(txtar.Format(archive))))
			if want := strings.HasPrefix(filepath.Base(path), "refused-"); refused != want {
				t.Errorf("refused = %v, but the tree's name says %v", refused, want)
			}
		})
	}
}

func unpackRepository(t *testing.T, tree cases.Tree) (top string) {
	t.Helper()
	top = cases.Unpack(t, tree)
	cases.WriteTree(t, top, cases.Tree{".git/objects/.keep": "", ".git/refs/.keep": "", ".git/HEAD": "ref: refs/heads/main\n"})
	return top
}

func runTerragrunt(t *testing.T, dir string, env []string, arguments ...string) ([]byte, error) {
	t.Helper()
	command := exec.CommandContext(t.Context(), tools.Need(t, "terragrunt"), arguments...)
	command.Dir, command.Env = dir, append([]string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "GIT_ALLOW_PROTOCOL=file", "TG_NON_INTERACTIVE=true", "TG_NO_COLOR=true",
		"TG_EXPERIMENT=stack-dependencies", // autoinclude needs it before 1.1
	}, env...)
	return command.CombinedOutput()
}

func writeEngine(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "engine")
	if err := os.WriteFile(path, []byte(copyingEngine), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

func compare(t *testing.T, engine string, tree cases.Tree, unitDir string) (refused bool) {
	t.Helper()
	top, store := unpackRepository(t, tree), vfs.NewStore()
	units := new(terragrunt.Cache).Load(store, top, []string{filepath.Join(top, unitDir)}, nil)
	if len(units) != 1 {
		t.Fatalf("got %d units", len(units))
	}
	return compareUnit(t, engine, store, top, units[0])
}

// compareUnit checks that there is an error exactly when Terragrunt refuses the unit, and else that the files are
// the same, and that init gets -upgrade if that is predicted.
func compareUnit(t *testing.T, engine string, store *vfs.Store, top string, unit *terragrunt.Unit, env ...string) (refused bool) {
	t.Helper()
	kept, predicted := t.TempDir(), map[string]string{}
	files := unit.Files(store)
	if unit.LockDir != "" {
		files = append(files, configs.ReadFile(store, unit.LockDir, configs.LockFileName))
	}
	for _, file := range files {
		predicted[file.Name] = comparable(string(file.Source.Bytes))
	}

	output, err := runTerragrunt(t, unit.Dir, append(env, "KEEP="+kept), "run", "--tf-path", engine, "--", "init")
	refused = err != nil
	if hasError := slices.ContainsFunc(unit.Faults, func(f terragrunt.Fault) bool { return f.Severity == finding.Error }); hasError != refused {
		t.Fatalf("faults: %s\nTerragrunt: %v\n%s", describe(top, unit), err, output)
	}
	if refused {
		return true
	}
	built := cases.ReadTree(t, kept)
	if upgrades := strings.Contains(built["arguments"], "-upgrade"); upgrades != unit.MayUpgrade {
		t.Errorf("MayUpgrade = %v, but the engine gets %q", unit.MayUpgrade, built["arguments"])
	}
	for name, content := range built {
		if built[name] = comparable(content); !configs.IsConfigFile(name) && name != configs.LockFileName {
			delete(built, name)
		}
	}
	if diff := cmp.Diff(map[string]string(built), predicted); diff != "" {
		t.Errorf("files of %s (-Terragrunt +predicted):\n%s", relative(top, unit.Dir), diff)
	}
	return false
}

// comparable drops what is not predicted: Terragrunt's formatting, and a backend's settings.
func comparable(content string) string {
	content, _, _ = strings.Cut(content, "backend")
	return strings.Join(strings.Fields(content), " ")
}

// describe lists a unit's faults as "severity file:line".
func describe(top string, unit *terragrunt.Unit) []string {
	var faults []string
	for _, fault := range unit.Faults {
		faults = append(faults, fault.Severity.String()+" "+place(top, fault.Range))
	}
	return faults
}
