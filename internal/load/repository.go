package load

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/tfwire/tfwire/internal/vfs"
)

// findRepository returns the directory that bounds a run, and whether all of it should be searched for callers.
// Without Git that is the working directory, if it holds everything selected.
func findRepository(store *vfs.Store, workDir string, selected []string) (top string, searchable bool) {
	common := workDir
	if len(selected) > 0 {
		common = vfs.CommonDir(selected)
	}
	if top, ok := store.GitTop(common); ok {
		return top, true
	}
	if home, _ := os.UserHomeDir(); vfs.Within(workDir, common) && workDir != home && workDir != filepath.Dir(workDir) {
		return workDir, true
	}
	return common, len(selected) == 0 || slices.Contains(selected, common)
}

func (l *loader) upwards(dir string) []string { return vfs.Upwards(l.Repository, dir) }
