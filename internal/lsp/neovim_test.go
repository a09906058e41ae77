package lsp

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/tools"
)

// inNeovim runs a script of testdata in a tree, with the settings of the manual as they stand there.
// It returns what the script printed, and the files afterwards.
func inNeovim(t *testing.T, script, archive string) (string, cases.Tree) {
	t.Helper()
	if testing.Short() {
		t.Skip("it builds tfwire")
	}
	nvim, root, home := tools.Need(t, "nvim"), tools.Root(t), t.TempDir()
	page, err := os.ReadFile(filepath.Join(root, "docs", "editors.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, block, _ := strings.Cut(string(page), "```lua\n")
	settings, _, _ := strings.Cut(block, "```")
	cases.WriteTree(t, home, cases.Tree{"init.lua": settings})

	command := exec.Command(nvim, "--headless", "-u", filepath.Join(home, "init.lua"), "-l", filepath.Join(root, "internal", "lsp", "testdata", script))
	command.Dir = cases.Unpack(t, cases.ParseTree(archive))
	command.Env = append(os.Environ(), "PATH="+filepath.Dir(tools.Tfwire(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
	for _, kind := range []string{"CONFIG", "DATA", "STATE", "CACHE"} {
		command.Env = append(command.Env, "XDG_"+kind+"_HOME="+home)
	}
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
	return string(output), cases.ReadTree(t, command.Dir)
}

func TestRealNeovimFindsReferencesAndRenames(t *testing.T) {
	output, files := inNeovim(t, "neovim_rename.lua", passed+"-- .tfwire.hcl --\n")
	contains(t, output, "references: 4", "offered: edge")
	want := cases.ParseTree(strings.ReplaceAll(passed, "aws.edge", "aws.global"))
	for name := range want {
		same(t, []string{files[name]}, want[name])
	}
}

func TestRealNeovimAppliesTheFixThatCreatesAFile(t *testing.T) {
	output, files := inNeovim(t, "neovim.lua", undeclared+pinsTerraform)
	contains(t, output, "shown: tfwire_implicit_namespace at 1:10", "chosen: Declare", "cleared before saving")
	contains(t, files["modules/net/versions.tf"], `source = "terraform-provider-openstack/openstack"`)
}
