//go:build !unix

package vfs

import (
	"io/fs"
	"os"
)

// Windows sets the read-only attribute on directories that take new files all the same.
func readOnly(_ string, info fs.FileInfo) bool { return !info.IsDir() && info.Mode()&ownerWrite == 0 }

func copyOwner(*os.File, fs.FileInfo) {}
