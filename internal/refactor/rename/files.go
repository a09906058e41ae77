package rename

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwire/tfwire/internal/configs"
	"github.com/tfwire/tfwire/internal/load"
	"github.com/tfwire/tfwire/internal/load/localsource"
	"github.com/tfwire/tfwire/internal/text"
)

// filesBelow returns the wanted files of a module's directory, and of the directories below it that are no modules.
// Tests may lie in any of them, since the engines take a -test-directory.
func filesBelow(w *load.Workspace, dir string, wanted func(name string) bool) (paths []string) {
	entries, _ := w.Store.List(dir)
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name); {
		case strings.HasPrefix(entry.Name, "."):
		case !entry.Dir:
			if wanted(entry.Name) {
				paths = append(paths, path)
			}
		case entry.Name == "node_modules", w.Store.Has(path, ".git"), w.Store.Has(path, "terragrunt.hcl"), w.GitIgnores(path, true):
		case entry.Name == "tests" || !localsource.HasConfigFiles(w.Store, path):
			paths = append(paths, filesBelow(w, path, wanted)...)
		}
	}
	return paths
}

var textExtensions = []string{".hcl", ".j2", ".md", ".sh", ".tftpl", ".tmpl", ".tpl", ".yaml", ".yml"}

func isText(name string) bool {
	return configs.IsConfigFile(name) || slices.Contains(textExtensions, filepath.Ext(name)) && !strings.HasPrefix(name, "CHANGELOG")
}

// leftovers returns where the files of some directories, and those that their units read, match a pattern as a whole word.
// It leaves out the matches that touch one of the known ranges.
func leftovers(w *load.Workspace, dirs []string, pattern string, known []text.Range) (found []text.Range) {
	var paths []string
	for _, dir := range dirs {
		paths = append(paths, filesBelow(w, dir, isText)...)
	}
	for _, unit := range w.Units {
		if _, changes := slices.BinarySearch(dirs, unit.Dir); changes {
			paths = append(paths, unit.Reads...)
		}
	}
	byPath := map[string][]text.Range{}
	for _, r := range known {
		r = r.Written()
		byPath[r.File.Path] = append(byPath[r.File.Path], r)
	}
	for _, ranges := range byPath {
		slices.SortFunc(ranges, text.Range.Compare)
	}
	slices.Sort(paths)
	word, seen := regexp.MustCompile(`\b(`+pattern+`)(?:[^\w-]|$)`), map[string]bool{}
	for _, path := range paths {
		file, err := w.Store.Read(path)
		if err != nil || seen[file.Path] || configs.IsGenerated(file.File) {
			continue
		}
		seen[file.Path] = true
		ahead := byPath[file.Path]
		for _, match := range word.FindAllSubmatchIndex(file.Bytes, -1) {
			r := file.Range(match[2], match[3])
			for len(ahead) > 0 && ahead[0].End < r.Start {
				ahead = ahead[1:]
			}
			if len(ahead) == 0 || !ahead[0].Touches(r) {
				found = append(found, r)
			}
		}
	}
	return found
}
