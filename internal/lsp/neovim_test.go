package lsp

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/tools"
)

// inNeovim runs a script of testdata in a tree, with the settings of the manual as they stand there.
// It returns what the script printed, and the files afterwards.
func inNeovim(t *testing.T, script, archive string, args ...string) (string, cases.Tree) {
	t.Helper()
	command, settings := asDocumented(t, "nvim", "lua", "init.lua")
	script = filepath.Join(tools.Root(t), "internal", "lsp", "testdata", script)
	command.Args = slices.Concat(command.Args, []string{"--headless", "-u", settings, "-l", script}, args)
	command.Dir = cases.Unpack(t, cases.ParseTree(archive))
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

func TestRealNeovimStartsTheServerForEachKindOfFile(t *testing.T) {
	output, _ := inNeovim(t, "neovim_kinds.lua", brokenFiles(), kindsOfFile...)
	for _, name := range kindsOfFile {
		contains(t, output, name+": tfwire_syntax")
	}
	contains(t, output, "package.json has 0 servers")
}
