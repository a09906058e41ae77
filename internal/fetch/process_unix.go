//go:build unix

package fetch

import (
	"os/exec"
	"syscall"
)

// detach gives a command a session of its own. It then has no terminal on which SSH could wait for an answer, and
// stopping it stops all that it has started.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
