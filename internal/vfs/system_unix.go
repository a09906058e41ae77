//go:build unix

package vfs

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

func readOnly(path string, info fs.FileInfo) bool {
	return info.Mode()&ownerWrite == 0 || unix.Access(path, unix.W_OK) != nil
}

// copyOwner does what it may: only root can give a file away, but others can often keep its group.
func copyOwner(to *os.File, from fs.FileInfo) {
	if stat, ok := from.Sys().(*syscall.Stat_t); ok && to.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = to.Chown(-1, int(stat.Gid))
	}
}

// lock waits until no other run of tfwire writes in some directories, which must be sorted and distinct.
// A lock ends with its process. Where the file system has none, Write still checks each file before it replaces it.
func lock(dirs []string) (unlock func()) {
	var held []*os.File
	for _, dir := range dirs {
		if handle, err := os.Open(dir); err == nil {
			held = append(held, handle)
			for errors.Is(unix.Flock(int(handle.Fd()), unix.LOCK_EX), unix.EINTR) {
				continue
			}
		}
	}
	return func() {
		for _, handle := range held {
			_ = handle.Close()
		}
	}
}
