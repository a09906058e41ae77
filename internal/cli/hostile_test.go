//go:build linux

package cli_test

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tfwire/tfwire/internal/testkit/cases"
	"github.com/tfwire/tfwire/internal/testkit/hostile"
	"github.com/tfwire/tfwire/internal/testkit/tools"
)

// capped runs tfwire with at most 1 GiB of memory and 30 seconds of processor time.
func capped(t *testing.T, dir string, args ...string) (output string, status int) {
	t.Helper()
	cmd := exec.Command("sh", append([]string{"-c", `ulimit -d 1048576 && ulimit -t 30 && exec "$@"`, "sh", tools.Tfwire(t)}, args...)...)
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	err := cmd.Run()
	if status = cmd.ProcessState.ExitCode(); status != 0 && status != 1 {
		t.Fatalf("%q: %v\n%.600s", args, err, &stderr)
	}
	return stdout.String(), status
}

func TestBadInputIsNamedAndHidesNothingElse(t *testing.T) {
	if testing.Short() {
		t.Skip("writes large files")
	}
	for _, input := range hostile.All() {
		t.Run(input.Name, func(t *testing.T) {
			dir := input.Unpack(t)
			output, status := capped(t, dir, "check", "--format", "compact", "--preset", "all")
			bad, sound, _ := strings.Cut(output, hostile.Sound)
			if status != 1 || !strings.Contains(sound, "tfwire_implicit_namespace") {
				t.Errorf("status %d, and the sound module is not reported:\n%.600s", status, output)
			}
			if !strings.Contains(bad, input.Cause) || input.Cause == "" && strings.Contains(bad, " error") {
				t.Errorf("want %q, got:\n%.600s", input.Cause, bad)
			}
			capped(t, dir, "graph")
			capped(t, dir, "check", "--fix", "--unsafe-fixes")
		})
	}
}

func TestAnUnreadableFileIsNamed(t *testing.T) {
	dir := cases.Unpack(t, cases.Tree{"locked.tf": "", "main.tf": "resource \"ansible_host\" \"web\" {}\n"})
	binary, err := os.ReadFile(tools.Tfwire(t))
	cmd := exec.Command("./tfwire", "check", "--format", "compact")
	if cmd.Dir = dir; os.Getuid() == 0 { // root can read anything
		const nobody = 65534
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	err = errors.Join(err, os.WriteFile(dir+"/tfwire", binary, 0o755), os.Chmod(filepath.Dir(dir), 0o755), os.Chmod(dir+"/locked.tf", 0))
	if err != nil {
		t.Fatal(err)
	}
	// The file may declare the source, so nothing is claimed of main.tf.
	if output, err := cmd.Output(); string(output) != "locked.tf:1:1: error: the file cannot be read: permission denied [tfwire_syntax]\n" {
		t.Errorf("%v: %s", err, output)
	}
}
