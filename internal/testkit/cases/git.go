package cases

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// Git runs git in a directory, without the user's settings, and returns what it prints.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	command := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
	command.Dir = dir
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "GIT_") })
	command.Env = append(command.Env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return strings.TrimSpace(string(output))
}

// UnpackChange makes a Git repository whose one commit, on main, has the tree before.
// Its working tree has the tree after, which is not yet added.
func UnpackChange(t testing.TB, before, after Tree) string {
	t.Helper()
	dir := Unpack(t, before)
	Git(t, dir, "init", "-q", "--template=")
	Git(t, dir, "add", "-A")
	Git(t, dir, "commit", "-q", "-m", "before")
	for name := range before {
		if _, stays := after[name]; !stays {
			Git(t, dir, "rm", "-q", "--ignore-unmatch", "--", name)
		}
	}
	WriteTree(t, dir, after)
	return dir
}
