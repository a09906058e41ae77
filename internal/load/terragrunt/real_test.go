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

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/finding"
	"github.com/tfwire/tfwire/internal/load/terragrunt"
	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/tools"
	"github.com/tfwire/tfwire/internal/vfs"
)

// copyingEngine stands in for the engine, and keeps the files that Terragrunt gives it.
const copyingEngine = `#!/bin/sh
case "$1" in
*version) echo "Terraform v1.15.5" ;;
init) for file in *; do if [ -f "$file" ]; then cp "$file" "$KEEP/"; fi; done ;;
esac
`

// TestAgainstTerragrunt runs the unit live/app of each tree in testdata.
func TestAgainstTerragrunt(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join("testdata", "*.txtar"))
	if err != nil || len(paths) == 0 {
		t.Fatal("no trees in testdata", err)
	}
	engine := writeEngine(t)
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			refused := compare(t, engine, cases.ParseTree(string(txtar.Format(archive))), "live/app")
			if want := strings.HasPrefix(filepath.Base(path), "refused-"); refused != want {
				t.Errorf("refused = %v, but the tree's name says %v", refused, want)
			}
		})
	}
}

func writeEngine(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "engine")
	if err := os.WriteFile(path, []byte(copyingEngine), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

// compare checks that there is an error exactly when Terragrunt refuses the unit, and else that the files are the same.
func compare(t *testing.T, engine string, tree cases.Tree, unitDir string) (refused bool) {
	t.Helper()
	top, kept := cases.Unpack(t, tree), t.TempDir()
	cases.WriteTree(t, top, cases.Tree{".git/objects/.keep": "", ".git/refs/.keep": ""})
	store, dir := vfs.NewStore(), filepath.Join(top, unitDir)
	units := terragrunt.Load(store, top, []string{dir}, nil)
	if len(units) != 1 {
		t.Fatalf("got %d units", len(units))
	}
	unit, predicted := units[0], map[string]string{}
	for _, file := range unit.Files(store) {
		predicted[file.Name] = comparable(string(file.Source.Bytes))
	}

	command := exec.CommandContext(t.Context(), tools.Need(t, "terragrunt"), "run", "--tf-path", engine, "--non-interactive", "--no-color", "--", "init")
	command.Dir, command.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "KEEP=" + kept}
	output, err := command.CombinedOutput()
	refused = err != nil
	if hasError := slices.ContainsFunc(unit.Faults, func(f terragrunt.Fault) bool { return f.Severity == finding.Error }); hasError != refused {
		t.Fatalf("faults: %s\nTerragrunt: %v\n%s", describe(top, unit), err, output)
	}
	if refused {
		return true
	}
	built := map[string]string{}
	for name, content := range cases.ReadTree(t, kept) {
		if configs.IsConfigFile(name) {
			built[name] = comparable(content)
		}
	}
	if diff := cmp.Diff(built, predicted); diff != "" {
		t.Errorf("files (-Terragrunt +predicted):\n%s", diff)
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
