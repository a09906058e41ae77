//go:build !windows

package lsp

import (
	"errors"
	"syscall"
)

// isRunning reports whether there is a process with this ID, whoever owns it.
func isRunning(pid int) bool { return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }
