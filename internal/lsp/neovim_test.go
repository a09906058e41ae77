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

// The settings of Neovim are those of the manual, as they stand there.
func TestRealNeovimAppliesTheFixThatCreatesAFile(t *testing.T) {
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

	command := exec.Command(nvim, "--headless", "-u", filepath.Join(home, "init.lua"), "-l", filepath.Join(root, "internal", "lsp", "testdata", "neovim.lua"))
	command.Dir = cases.Unpack(t, cases.ParseTree(undeclared+pinsTerraform))
	command.Env = append(os.Environ(), "PATH="+filepath.Dir(tools.Tfwire(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
	for _, kind := range []string{"CONFIG", "DATA", "STATE", "CACHE"} {
		command.Env = append(command.Env, "XDG_"+kind+"_HOME="+home)
	}
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
	contains(t, string(output), "shown: tfwire_implicit_namespace at 1:10", "chosen: Declare", "cleared before saving")
	contains(t, cases.ReadTree(t, command.Dir)["modules/net/versions.tf"], `source = "terraform-provider-openstack/openstack"`)
}
