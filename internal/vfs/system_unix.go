//go:build unix

package vfs

import (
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
