package vfs

import "path/filepath"

// Absolute returns a path as seen from a directory.
func Absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// ResolveLinks follows the symbolic links of a path on disk, as far as the path exists.
func ResolveLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if filepath.Dir(path) == path {
		return path
	}
	return filepath.Join(ResolveLinks(filepath.Dir(path)), filepath.Base(path))
}
