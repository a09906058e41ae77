package load

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/tfwire/tfwire/internal/text"
	"github.com/tfwire/tfwire/internal/vfs"
)

type ignorePattern struct {
	gitignore.Pattern
	// literal is text that the last name of any match has. It rules out most names at little cost.
	literal string
}

// ignorePatterns lists the weakest pattern first.
type ignorePatterns []ignorePattern

// match reports whether Git ignores a path, given that it ignores no directory above it.
func (patterns ignorePatterns) match(steps []string, isDir bool) bool {
	for _, pattern := range slices.Backward(patterns) {
		if !strings.Contains(steps[len(steps)-1], pattern.literal) {
			continue
		}
		if result := pattern.Match(steps, isDir); result != gitignore.NoMatch {
			return result == gitignore.Exclude
		}
	}
	return false
}

func readPatterns(store *vfs.Store, path string, domain []string) ignorePatterns {
	file, err := store.Read(path)
	if err != nil {
		return nil
	}
	var patterns ignorePatterns
	for line := range strings.Lines(strings.TrimPrefix(string(file.Bytes), text.BOM)) {
		if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "#") {
			patterns = append(patterns, ignorePattern{gitignore.ParsePattern(line, domain), literalOf(line)})
		}
	}
	return patterns
}

func literalOf(pattern string) string {
	name := strings.TrimRight(strings.TrimPrefix(pattern, "!"), "/ ")
	name = strings.TrimLeft(name[strings.LastIndex(name, "/")+1:], "*?")
	if end := strings.IndexAny(name, `*?[\`); end >= 0 {
		return name[:end]
	}
	return name
}

// GitIgnores reports whether Git would leave out a path of the repository, which need not exist.
func (w *Workspace) GitIgnores(path string, isDir bool) bool {
	relative, err := filepath.Rel(w.Repository, path)
	if err != nil || !filepath.IsLocal(relative) {
		return false
	}
	steps := strings.Split(relative, string(filepath.Separator))
	patterns := readPatterns(w.Store, filepath.Join(w.Repository, ".git", "info", "exclude"), nil)
	for depth := range steps {
		dir := filepath.Join(w.Repository, filepath.Join(steps[:depth]...))
		patterns = append(patterns, readPatterns(w.Store, filepath.Join(dir, ".gitignore"), steps[:depth])...)
		if patterns.match(steps[:depth+1], isDir || depth+1 < len(steps)) {
			return true
		}
	}
	return false
}
