package vfs

import "path/filepath"

// Absolute returns a path as seen from a directory.
func Absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// ResolveLinks follows the symbolic links of a path as they are on disk now, as far as the path exists.
func ResolveLinks(path string) string { return NewStore().ResolveAsFarAsPossible(path) }
