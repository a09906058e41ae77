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

// kindsOfFile has one name for each kind of file for which an editor must start the server.
var kindsOfFile = []string{
	"a.tofu", "b.tf", "c.tf.json", "d.tofu.json", "e.tftest.hcl", "f.tofutest.hcl", "g.tftest.json", "h.tofutest.json",
	"terragrunt.hcl",
}

// brokenFiles returns an archive in which each kind of file has a syntax error at its start.
func brokenFiles() string {
	archive := "-- package.json --\n{}\n"
	for _, name := range kindsOfFile {
		archive += "-- " + name + " --\n@\n"
	}
	return archive
}

// asDocumented returns the command of a real editor whose only settings are a code block of the manual,
// and the path of those settings.
func asDocumented(t *testing.T, program, language, settingsFile string) (*exec.Cmd, string) {
	if testing.Short() {
		t.Skip("it builds tfwire")
	}
	command, home := exec.Command(tools.Need(t, program)), t.TempDir()
	page, err := os.ReadFile(filepath.Join(tools.Root(t), "docs", "editors.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, block, _ := strings.Cut(string(page), "```"+language+"\n")
	settings, _, _ := strings.Cut(block, "```")
	cases.WriteTree(t, home, cases.Tree{settingsFile: settings})
	command.Env = append(os.Environ(), "PATH="+filepath.Dir(tools.Tfwire(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
	for _, kind := range []string{"CONFIG", "DATA", "STATE", "CACHE"} {
		command.Env = append(command.Env, "XDG_"+kind+"_HOME="+home)
	}
	return command, filepath.Join(home, settingsFile)
}
