// Package git reads an earlier commit of a repository through the user's git.
// It runs only commands that read: none that fetches, and none that starts a hook or a filter.
package git

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// command returns a git command for the repository at top. A partial clone would download an object that it lacks.
// Newer releases of Git have a switch for that, and older ones are stopped by the empty list of protocols.
func command(top string, args ...string) *exec.Cmd {
	cmd := exec.Command("git", append([]string{"-c", "core.fsmonitor="}, args...)...)
	cmd.Dir = top
	cmd.Env = append(os.Environ(), "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_OPTIONAL_LOCKS=0")
	return cmd
}

// run returns what a git command prints, without the final line end.
func run(top string, args ...string) (string, error) {
	output, err := command(top, args...).Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		lines := strings.Split(strings.TrimSpace(string(exit.Stderr)), "\n")
		cause := lines[0]
		for _, line := range lines {
			if fatal, isFatal := strings.CutPrefix(line, "fatal: "); isFatal {
				cause = fatal
			}
		}
		return "", fmt.Errorf("git %s failed: %s", args[0], cmp.Or(cause, exit.Error()))
	}
	return strings.TrimSuffix(string(output), "\n"), err
}
