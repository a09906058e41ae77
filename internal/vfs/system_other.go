//go:build !unix

package vfs

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// Windows sets the read-only attribute on directories that take new files all the same.
func readOnly(_ string, info fs.FileInfo) bool { return !info.IsDir() && info.Mode()&ownerWrite == 0 }

func copyOwner(*os.File, fs.FileInfo) {}

// lock waits until no other run of tfwire by this user writes anywhere, since Windows cannot lock a directory.
func lock([]string) (unlock func()) {
	unlock, err := lockedfile.MutexAt(filepath.Join(os.TempDir(), "tfwire.lock")).Lock()
	if err != nil {
		return func() {} // Write still checks each file before it replaces it
	}
	return unlock
}
