package load

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/vfs"
)

// GitTop returns the top of the Git repository that holds a directory.
func GitTop(dir string) (string, bool) {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, true
		}
		if dir == filepath.Dir(dir) {
			return "", false
		}
	}
}

// findRepository returns the directory that bounds a run, and whether all of it should be searched for callers.
// Without Git that is the working directory, if it holds everything selected.
func findRepository(workDir string, selected []string) (top string, searchable bool) {
	common := workDir
	if len(selected) > 0 {
		common = vfs.CommonDir(selected)
	}
	if top, ok := GitTop(common); ok {
		return top, true
	}
	if home, _ := os.UserHomeDir(); vfs.Within(workDir, common) && workDir != home && workDir != filepath.Dir(workDir) {
		return workDir, true
	}
	return common, len(selected) == 0 || slices.Contains(selected, common)
}

// upwards returns a directory and those above it, as far as the top of the repository.
func (l *loader) upwards(dir string) []string {
	dirs := []string{dir}
	for dir != l.Repository && vfs.Within(l.Repository, dir) {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}
