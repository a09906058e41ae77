package vfs

import (
	"path/filepath"
	"strings"
)

// Absolute returns a path as seen from a directory.
func Absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// ResolveLinks follows the symbolic links of a path as they are on disk now, as far as the path exists.
func ResolveLinks(path string) string { return NewStore().ResolveAsFarAsPossible(path) }

// Upwards returns a directory and those above it, nearest first, as far as top.
// A directory that is not within top has none above it.
func Upwards(top, dir string) []string {
	dirs := []string{dir}
	for dir != top && Within(top, dir) {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

// Within reports whether path is dir or lies below it. Both must be clean.
func Within(dir, path string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || rest[0] == filepath.Separator || strings.HasSuffix(dir, string(filepath.Separator)))
}

// CommonDir returns the deepest path that is, or lies above, each of one or more clean paths.
func CommonDir(paths []string) string {
	common := paths[0]
	for _, path := range paths {
		for !Within(common, path) && common != filepath.Dir(common) {
			common = filepath.Dir(common)
		}
	}
	return common
}
